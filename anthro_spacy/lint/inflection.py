"""Puts a replacement into the form of the word that it replaces."""

import re

from ..plurals import plural

# The Penn tags of a verb's forms besides the base.
_TAGS = ("VBZ", "VBG", "VBD", "VBN")
# Only the verbs that the advice uses.
_IRREGULAR = {
    verb: dict(zip(_TAGS, forms.split(), strict=True))
    for verb, forms in {
        "be": "is being was been",
        "find": "finds finding found found",
        "fit": "fits fitting fitted fitted",
        "give": "gives giving gave given",
        "go": "goes going went gone",
        "have": "has having had had",
        "leave": "leaves leaving left left",
        "lose": "loses losing lost lost",
        "run": "runs running ran run",
        "send": "sends sending sent sent",
        "show": "shows showing showed shown",
    }.items()
}
_DOUBLES_ITS_END = frozenset({"drop", "flag", "infer", "omit", "output", "skip", "stop"})
_BE_FOR_PLURAL = {"VBP": "are", "VBD": "were"}


def conjugate(phrase: str, tag: str, plural_subject: bool = False) -> str:
    """'go on to' as VBZ is 'goes on to'."""
    verb, space, rest = phrase.partition(" ")
    if verb == "be" and (tag == "VBP" or (tag == "VBD" and plural_subject)):
        verb = _BE_FOR_PLURAL[tag]
    elif tag in _TAGS:
        verb = _IRREGULAR[verb][tag] if verb in _IRREGULAR else _regular(verb, tag)
    return verb + space + rest


def pluralize(phrase: str) -> str:
    """'source of advice' gives 'sources of advice'."""
    noun, of, rest = phrase.partition(" of ")
    return plural(noun) + of + rest


def _regular(verb: str, tag: str) -> str:
    if tag == "VBZ":
        return plural(verb)
    stem = verb + verb[-1] if verb in _DOUBLES_ITS_END else verb.removesuffix("e")
    return f"{stem}ing" if tag == "VBG" else f"{_y_to_i(stem)}ed"


def _y_to_i(word: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "i", word)
