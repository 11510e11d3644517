"""What the classifier is shown of a turn: named values, most of them zero and left out.

Saved weights are tied to these names and scales. To change one, add a new architecture version.
"""

from collections import Counter
from itertools import combinations, pairwise
from math import log, log1p

from spacy.tokens import Doc

from .features import ATTRIBUTION, FEATURES, Reading, present
from .requests import opening_word
from .turn import Turn

# A long turn is mostly pasted material. How it addresses the bot shows in its opening.
_OPENING_TOKENS = 60
_OPENING_CHARS = 40
_COURTESIES = ("gratitude", "thanksgiving", "excuses", "greetings")
_PRONOUNS = ("self_references", "you_references")
_CLAUSES = frozenset({"advcl", "relcl", "ccomp", "xcomp"})


def evidence_of(doc: Doc, reading: Reading) -> dict[str, float]:
    """Names with "=" come from an open set, such as words. The others describe any turn."""
    opening = Turn(doc[:_OPENING_TOKENS])
    evidence = {
        **_features(reading),
        **_signals(reading),
        **_grammar(opening),
        **_typing(opening.text, doc[-3:].text.rstrip()),
        **_wording(opening),
    }
    return {name: float(value) for name, value in evidence.items() if value}


def _features(reading: Reading) -> dict[str, float]:
    """The 20 features, and the sums that HumaniCA's annotators were told to go by."""
    features = reading.features
    names = present(features)
    telling = [name for name in names if name != "neu"]
    pairs = combinations(telling, 2) if len(telling) < 7 else ()
    return {
        **features,
        "words": log1p(min(features["words"], 100)) / 2,
        "sentences": log1p(min(features["sentences"], 5)),
        **{f"{n} words": 0.5 * (features["words"] >= n) for n in (4, 8, 12, 16, 25, 50)},
        "degree": reading.degree,
        "high degree": reading.degree >= 0.5,
        "total weight": sum(FEATURES[name].weight for name in names) / 2,
        "courtesy": max(features[name] for name in _COURTESIES),
        **{f"pair={first} {second}": 0.4 for first, second in pairs},
    }


def _signals(reading: Reading) -> dict[str, float]:
    counts = Counter(signal["name"] for signal in reading.signals)
    early = {signal["name"] for signal in reading.signals if signal["start_char"] < _OPENING_CHARS}
    placed = (*_PRONOUNS, *_COURTESIES, "imper_quest", "whq")
    return {
        ATTRIBUTION: any(signal["kind"] == ATTRIBUTION for signal in reading.signals),
        **{f"more {name}": log(min(counts[name], 4)) for name in _PRONOUNS if counts[name]},
        **{f"early {name}": 0.7 for name in placed if name in early},
    }


def _grammar(opening: Turn) -> dict[str, float]:
    tags = [token.tag_ for token in opening.tokens]
    evidence = {
        "verbs": log1p(min(sum(tag.startswith("VB") for tag in tags), 6)) / 2,
        "modal": 0.5 * ("MD" in tags),
        "subordinate": 0.5 * any(token.dep_ in _CLAUSES for token in opening.tokens),
    }
    for sentence in opening.sentences[:3]:
        at = opening_word(opening, sentence)
        for start in (opening.words[at : at + 1], opening.words[at : at + 2], tags[at : at + 2]):
            evidence[f"start={' '.join(start)}"] = 0.2
    return evidence


def _typing(text: str, ending: str) -> dict[str, float]:
    return {
        "lower case": 0.5 * text[:1].islower(),
        "digit": 0.5 * any(map(str.isdigit, text)),
        **{f"has {mark}": 0.5 * (mark in text) for mark in ("?", "!", ",", ": ", '"', "\n")},
        **{f"ends {mark}": 0.5 * ending.endswith(mark) for mark in ".?!"},
        "no end mark": 0.5 * (not ending.endswith((".", "?", "!"))),
    }


def _wording(opening: Turn) -> dict[str, float]:
    words = ["^", *opening.words, "$"]
    grams = dict.fromkeys([*words, *map(" ".join, pairwise(words))])
    return {
        "says i": "i" in grams,
        **{f"says {word}": 0.5 * (word in grams) for word in ("me", "my", "we")},
        **{f"words={gram}": 2 * len(grams) ** -0.5 for gram in grams},
    }
