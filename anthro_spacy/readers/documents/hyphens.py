"""Tells a hyphen that only breaks a line ("under-stands") from a true one ("low-cost")."""

import re
from collections.abc import Container, Iterable
from functools import cache

from ..source import Source

_WORD = re.compile(r"\w+(?:-\w+)*")
_LINE_END = re.compile(r"(\w+(?:-\w+)*) ?[-‐]$")
_SOFT_HYPHEN = "\xad"


class Hyphens:
    """The document's own spelling decides, and failing that an English word list."""

    def __init__(self, source: Source, lines: Iterable[str]) -> None:
        source.require("spellchecker", "pyspellchecker")
        self._spellings = {word for line in lines for word in _WORD.findall(line.lower())}

    def mend(self, line: str, following: str) -> tuple[str, bool]:
        """The line as it should read, and whether the next one joins it without a space."""
        if line.endswith(_SOFT_HYPHEN):
            return line.replace(_SOFT_HYPHEN, ""), True
        line = line.replace(_SOFT_HYPHEN, "")
        left, right = _LINE_END.search(line[-60:]), _WORD.match(following)
        if not left or not right:
            return line, False
        stem = line[:-1].rstrip()
        if self._is_one_word(left[1], right[0]):
            return stem, True
        # A dash between words, or a hyphen left hanging as in "short- and long-term".
        if line[-2] == " " or right[0] in ("and", "or"):
            return line, False
        return stem + "-", True

    def _is_one_word(self, left: str, right: str) -> bool:
        if f"{left}-{right}".lower() in self._spellings:
            return False
        if (left + right).lower() in self._spellings:
            return True
        left, right = left.rpartition("-")[2], right.partition("-")[0]
        if not (left + right).isalpha() or left.isupper() != right.isupper() or right.istitle():
            return False
        left, right, words = left.lower(), right.lower(), _english()
        return left + right in words or not (left in words and right in words)


@cache
def _english() -> Container[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker().word_frequency.dictionary)
