"""The allow-list."""

import re
from collections.abc import Iterable
from functools import cache

from spacy.tokens import Span

_WORD = re.compile(r"[^\W_]+")


@cache
def _by_word(allow: tuple[str, ...]) -> dict[str, list[tuple[list[str], int]]]:
    """Each word's entries, with its place in them."""
    index: dict[str, list[tuple[list[str], int]]] = {}
    for entry in allow:
        words = _WORD.findall(entry.lower())
        for place, word in enumerate(words):
            index.setdefault(word, []).append((words, place))
    return index


def is_allowed(cue: Span, allow: tuple[str, ...]) -> bool:
    """Whether an entry covers a word of the cue. Words match as written or by their lemma."""
    reach = 2 * max(map(len, allow), default=0)
    before = list(_forms(cue.doc[max(cue.start - reach, 0) : cue.start]))
    own = list(_forms(cue))
    forms = [*before, *own, *_forms(cue.doc[cue.end : cue.end + reach])]
    for at in range(len(before), len(before) + len(own)):
        for words, place in (entry for f in forms[at] for entry in _by_word(allow).get(f, ())):
            found = forms[at - place : at - place + len(words)] if at >= place else []
            if len(found) == len(words) and all(map(set.__contains__, found, words)):
                return True
    return False


def _forms(span: Span) -> Iterable[set[str]]:
    for token in span:
        parts = _WORD.findall(token.lower_)
        if len(parts) == 1:
            # The lemmatizer leaves the plural of a capitalized noun as it is.
            yield {parts[0], token.lemma_.lower(), parts[0].removesuffix("s")}
        else:
            yield from ({part} for part in parts)
