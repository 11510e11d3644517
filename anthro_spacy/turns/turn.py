"""A Doc read once into plain lists, which the rules scan far faster than tokens."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

_APOSTROPHES = str.maketrans("’‘`´？", "''''?")


class Match(NamedTuple):
    """The character offsets of words that fired a feature or one of our signals."""

    start: int
    end: int
    name: str


def read_lexicon(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf8")


def split_entries(entries: str) -> list[str]:
    return [entry.strip() for entry in entries.split(",")]


@cache
def word_tables() -> dict[str, Any]:
    return tomllib.loads(read_lexicon("words.toml"))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(split_entries(word_tables()["lists"][name]))


@cache
def built_list(name: str) -> frozenset[str]:
    """A list that the `lexicons` step wrote."""
    lines = read_lexicon(f"{name}.txt").splitlines()
    return frozenset(line for line in lines if not line.startswith("#"))


def by_spelling(table: dict[str, str]) -> dict[str, str]:
    return {spelling: word for word in table for spelling in split_entries(table[word])}


@cache
def _spellings() -> dict[str, str]:
    return by_spelling(word_tables()["spellings"])


def lefts_of(token: Token) -> list[Token]:
    """`token.lefts` can crash the interpreter on a Doc with no parse."""
    return list(token.lefts) if token.has_dep() else []


class Turn:
    """The tokens that are not white space. `words` has them in lower case and standard spelling."""

    def __init__(self, doc: Doc | Span) -> None:
        self.text = doc.text
        self.tokens = [token for token in doc if not token.is_space]
        self.written = [token.text for token in self.tokens]
        self.is_word = [any(map(str.isalnum, word)) for word in self.written]
        lowered = [word.lower() for word in self.written]
        plain = [word if word.isascii() else word.translate(_APOSTROPHES) for word in lowered]
        spellings = _spellings()
        self.words = [spellings.get(word, word) for word in plain]
        # "don't" and "guest-house" are one word each, though several tokens.
        self.length = sum(any(map(str.isalnum, chunk)) for chunk in self.text.split())
        self.sentences = self._sentences(doc)

    def _sentences(self, doc: Doc | Span) -> list[range]:
        """Those that hold a word. Trailing punctuation or emoji join the sentence before."""
        openings = {token.i for token in doc if token.is_sent_start}
        starts: list[int] = []
        previous, pending = -1, 0 if self.tokens else None
        for index, token in enumerate(self.tokens):
            if not openings.isdisjoint(range(previous + 1, token.i + 1)):
                pending = index
            if pending is not None and self.is_word[index]:
                starts.append(pending)
                pending = None
            previous = token.i
        ends = [*starts[1:], len(self.tokens)]
        return [range(start, end) for start, end in zip(starts, ends, strict=False)]

    def word(self, index: int) -> str:
        """The word at `index`, or "" beyond either end."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def has_word_at(self, index: int) -> bool:
        return 0 <= index < len(self.words) and self.is_word[index]

    def match(self, name: str, start: int, stop: int) -> Match:
        last = stop - 1
        return Match(self.tokens[start].idx, self.tokens[last].idx + len(self.written[last]), name)
