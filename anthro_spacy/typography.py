"""A text without the marks that only change how it looks, and the way back to its offsets."""

import re
from bisect import bisect_left, bisect_right

# Soft hyphens, zero-width and direction marks, joiners, and the byte-order mark.
INVISIBLE = re.compile("[\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff]+")
_AUTHORS = r"[A-Za-z][^()\d]{1,60},? (?:19|20)\d\d[a-z]?"
_DROPPED = "|".join(
    [
        INVISIBLE.pattern,
        r"\s?\[\^?\d{1,3}(?:\s?[,;–-]\s?\d{1,3}){0,20}\]",
        rf"\s\((?=[^()]{{0,60}}(?i:,\s\d|et\sal)){_AUTHORS}(?:; {_AUTHORS}){{0,9}}\)",
        r"[¹²³⁴⁵⁶⁷⁸⁹⁰]+",
        r"(?<!\*)\*{1,3}(?=[^\s*])|(?<=[^\s*])\*{1,3}(?!\*)",
        r"(?<!\w)_{1,3}(?=[^\s_])|(?<=[^\s_])_{1,3}(?!\w)",
        # All but the first of a run of spaces.
        r"(?<=[^\S\n])[^\S\n]+",
    ]
)
_MARKS = re.compile(_DROPPED)
_ODD_SPACE = re.compile(r"[^\S\n ]")


class PlainText:
    """Emphasis, citations, invisible characters and odd spaces are gone from `text`."""

    def __init__(self, source: str, marks: re.Pattern[str] = _MARKS) -> None:
        # For each cut: where it lies in `text`, and where it ends in the source.
        self._places: list[int] = []
        self._resumes: list[int] = []
        kept, position, length = [], 0, 0
        for mark in marks.finditer(source):
            kept.append(source[position : mark.start()])
            length += mark.start() - position
            position = mark.end()
            self._places.append(length)
            self._resumes.append(position)
        self.text = "".join([*kept, source[position:]])
        if marks is _MARKS:
            self.text = _ODD_SPACE.sub(" ", self.text)

    def in_source(self, start: int, end: int) -> tuple[int, int]:
        """The same characters in the source, without the marks at either end."""
        if not self._places:
            return start, end
        first = start + self._removed(bisect_right(self._places, start))
        return first, max(first, end + self._removed(bisect_left(self._places, end)))

    def from_source(self, offset: int) -> int:
        cuts = bisect_right(self._resumes, offset)
        place = offset - self._removed(cuts)
        return min(place, self._places[cuts]) if cuts < len(self._places) else place

    def _removed(self, cuts: int) -> int:
        """How many characters the first `cuts` cuts took out."""
        return self._resumes[cuts - 1] - self._places[cuts - 1] if cuts else 0
