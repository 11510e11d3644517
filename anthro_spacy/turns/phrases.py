"""The features that are fixed words and phrases: courtesies, pronouns and services."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .turn import Match, Turn, split_entries, word_tables


class _Phrase(NamedTuple):
    words: list[str]
    feature: str | None
    stands_alone: bool = False


@cache
def _by_first_word() -> dict[str, list[_Phrase]]:
    tables = word_tables()
    groups = [(None, tables["false_friends"]["phrases"], False)]
    groups += [(name, entries, False) for name, entries in tables["phrases"].items()]
    groups += [(name, entries, True) for name, entries in tables["exclamations"].items()]
    phrases = [
        _Phrase(entry.split(), feature, alone)
        for feature, entries, alone in groups
        for entry in split_entries(entries)
    ]
    index: dict[str, list[_Phrase]] = {}
    for phrase in sorted(phrases, key=lambda phrase: -len(phrase.words)):
        index.setdefault(phrase.words[0], []).append(phrase)
    return index


def find_phrases(turn: Turn) -> Iterator[Match]:
    """The longest phrase at each word. "Thank you" is thanksgiving and a you-reference too."""
    index = _by_first_word()
    covered_until: dict[str | None, int] = {}
    for start, word in enumerate(turn.words):
        for words, feature, stands_alone in index.get(word, ()):
            stop = start + len(words)
            if turn.words[start:stop] != words or (stands_alone and _in_clause(turn, start, stop)):
                continue
            is_free = start >= max(covered_until.get(None, 0), covered_until.get(feature, 0))
            if is_free and not _is_other_word(turn, start):
                covered_until[feature] = stop
                if feature:
                    yield turn.match(feature, start, stop)
            break


def _in_clause(turn: Turn, start: int, stop: int) -> bool:
    return turn.has_word_at(start - 1) or turn.has_word_at(stop)


def _is_other_word(turn: Turn, index: int) -> bool:
    """The "IT" of "an IT department", and the letters of "(i)" and "U.S."."""
    written, before, after = turn.written[index], turn.word(index - 1), turn.word(index + 1)
    if written == "IT":
        return not "".join(turn.written[max(index - 1, 0) : index + 2]).isupper()
    if len(written) == 1:
        return after in (")", "]", "=", "/", "-", "+") or before in ("/", "-", "[", "=", "+")
    return False
