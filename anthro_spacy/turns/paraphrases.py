"""A linear model for the attributions that the grammar has no pattern for.

It weighs a sentence's word n-grams, and each word's meaning. The meaning is a sentence encoder's
vector of the word, multiplied out in training, so a look-up is all that is left to do here.
"""

import re
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy
import srsly
from numpy.typing import NDArray

WEIGHTS_FILE = "paraphrases.msgpack"
# The first class is "no attribution".
CLASSES = (None, "personhood", "feelings", "life", "relationship")
BIAS = "bias"
MEANING = "meaning="
_LONGEST_SENTENCE = 25
_YOU = frozenset({"you", "your", "yours", "yourself"})
# A "you" that is only about the task at hand: "if you can", "what you are saying".
_IN_PASSING = re.compile(
    r"\b(?:if you (?:can|could|would|will|like|do not mind)"
    r"|what you (?:are |were )?(?:say|saying|said|mean|meant|asking|talking|telling|wrote))\b"
)


def is_addressed(words: list[str]) -> bool:
    """The model knows only short sentences that speak of the bot as "you"."""
    if len(words) > _LONGEST_SENTENCE:
        return False
    return not _YOU.isdisjoint(_IN_PASSING.sub("", " ".join(words)).split())


def terms_of(words: list[str]) -> dict[str, float]:
    """`words` is a sentence as the grammar reads it."""
    words = [word for word in words if word != "?"]
    triples = [words[i : i + 3] for i in range(len(words) - 2) if "you" in words[i : i + 3]]
    grams = dict.fromkeys([*words, *map(" ".join, pairwise(words)), *map(" ".join, triples)])
    meanings = dict.fromkeys(word for word in words if word != ",")
    return {
        BIAS: 1.0,
        **{f"words={gram}": len(grams) ** -0.5 for gram in grams},
        **{MEANING + word: len(meanings) ** -0.5 for word in meanings},
    }


@cache
def _weights() -> tuple[dict[str, int], NDArray[numpy.float16]]:
    stored = srsly.msgpack_loads((files(__package__) / WEIGHTS_FILE).read_bytes())
    return {term: row for row, term in enumerate(stored["terms"])}, stored["weights"]


def likely_attribution(words: list[str]) -> str | None:
    """The likeliest kind, if the kinds together are likelier than no attribution."""
    if not is_addressed(words):
        return None
    rows, weights = _weights()
    known = {rows[term]: value for term, value in terms_of(words).items() if term in rows}
    odds = numpy.exp(numpy.array(list(known.values())) @ weights[list(known)])
    return CLASSES[1 + int(odds[1:].argmax())] if odds[1:].sum() > odds[0] else None
