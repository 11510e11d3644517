"""Cut a text into runs at the edges of its mentions, cues and signals, which may overlap."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

# Only these kinds of signal are named in the text. The others are on nearly every word, and are
# listed after it.
_NAMED_SIGNALS = ("attribution", "politeness")
# HumaniCA's column names, where they do not speak for themselves.
_SIGNAL_WORDS = {
    "conditional_vb": "conditional verbs",
    "excuses": "“please”, “sorry”",
    "imper_quest": "commands",
    "neutral_references": "“it”",
    "self_references": "“I”, “me”, “my”",
    "sensitive_data": "dates, times, contact or card details",
    "simple_quest": "short questions",
    "thanksgiving": "thanks",
    "whq": "wh- and yes-or-no questions",
    "you_references": "“you”, “your”",
}


class Mark(NamedTuple):
    """`kind` picks the style, `tag` is printed after the words, and `hint` shows on hovering."""

    start: int
    end: int
    kind: str
    tag: str
    hint: str


class Run(NamedTuple):
    """Text under one set of marks. `ending` holds the marks that stop with it."""

    text: str
    kinds: list[str]
    ending: list[Mark]


def in_words(name: str) -> str:
    return name.replace("_", " ")


def signal_in_words(signal: Mapping[str, Any]) -> str:
    return _SIGNAL_WORDS.get(signal["name"]) or in_words(signal["name"])


def mention_marks(mention: Mapping[str, Any]) -> Iterator[Mark]:
    label = mention["label"] or "unscored"
    score = "" if mention["score"] is None else f"{mention['score']:.2f}"
    for tag in (in_words(label), score):
        yield Mark(mention["start_char"], mention["end_char"], label, tag, "")
    for cue in mention["cues"]:
        stance = [name for name in ("negated", "quoted") if cue[name]]
        tag = in_words(", ".join([cue["category"] or "cue", *stance]))
        yield Mark(cue["start_char"], cue["end_char"], "cue", tag, in_words(cue["structure"] or ""))


def signal_marks(signals: Iterable[Mapping[str, Any]]) -> Iterator[Mark]:
    for signal in signals:
        kind, name = signal["kind"], signal_in_words(signal)
        tag = kind if kind in _NAMED_SIGNALS else ""
        yield Mark(signal["start_char"], signal["end_char"], kind, tag, f"{kind}: {name}")


def claim_marks(claims: Iterable[Mapping[str, Any]]) -> list[Mark]:
    return [Mark(c["start_char"], c["end_char"], "claim", c["name"], "") for c in claims]


def runs(text: str, marks: Iterable[Mark], offset: int = 0) -> list[Run]:
    """`text` begins at `offset` in the text that the marks refer to, and cuts them off."""
    starting: defaultdict[int, list[Mark]] = defaultdict(list)
    ending: defaultdict[int, list[Mark]] = defaultdict(list)
    for mark in dict.fromkeys(marks):
        start, end = max(mark.start - offset, 0), min(mark.end - offset, len(text))
        if start < end:
            starting[start].append(mark)
            ending[end].append(mark)
    found = []
    active: Counter[str] = Counter()
    for start, end in pairwise(sorted({0, len(text), *starting, *ending})):
        active.update(mark.kind for mark in starting[start])
        found.append(Run(text[start:end], sorted(+active), ending[end]))
        active.subtract(mark.kind for mark in ending[end])
    return found
