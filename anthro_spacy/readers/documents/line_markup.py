"""What AsciiDoc and reStructuredText share: blocks made of lines, with inline marks."""

import re
from collections.abc import Mapping

from ...errors import AnthroError
from ..limits import MAX_BLOCKS, TOO_MANY_BLOCKS
from ..source import Source
from .prose import Paragraphs, Passage

_MAX_DEPTH = 4


def lines_of(source: Source) -> list[str]:
    text = source.document()
    if text.count("\n") > MAX_BLOCKS:
        raise AnthroError(f"{source.name}: {TOO_MANY_BLOCKS}.")
    return [line.rstrip() for line in text.split("\n")]


class Blocks:
    """Gathers a paragraph's lines, and adds its words without the inline markup.

    Of each match of `inline`, a group named `words…` is kept and searched again, one named
    `literal…` is kept as it stands, and one named `name` is looked up in `names`.
    """

    def __init__(self, name: str, inline: re.Pattern[str], names: Mapping[str, str]) -> None:
        self.paragraphs = Paragraphs(name)
        self._inline = inline
        self._names = names
        self._first = 0
        self._parts: list[str] = []
        self._indents: list[int] = []

    @property
    def is_open(self) -> bool:
        return bool(self._parts)

    def add(self, index: int, line: str, start: int = 0, end: int | None = None) -> None:
        """Add part of the line with this index to the open paragraph."""
        if not self._parts:
            self._first = index
        while self._first + len(self._parts) < index:
            self._parts.append("")
            self._indents.append(0)
        self._parts.append(line[start:end])
        self._indents.append(start)

    def end(self, is_heading: bool = False) -> None:
        if self._parts:
            passage = Passage("\n".join(self._parts), self._first + 1, self._indents)
            self._parts, self._indents = [], []
            self._copy(passage, 0, len(passage.text), 0)
            self.paragraphs.end(is_heading)

    def comment(self, index: int, line: str) -> None:
        self.paragraphs.comment(Passage(line, index + 1), 0, len(line))

    def _copy(self, passage: Passage, start: int, end: int, depth: int) -> None:
        for mark in self._inline.finditer(passage.text, start, end) if depth < _MAX_DEPTH else ():
            self.paragraphs.copy(passage, start, mark.start())
            for group, text in mark.groupdict().items():
                if text and group.startswith("words"):
                    self._copy(passage, *mark.span(group), depth + 1)
                elif text and group.startswith("literal"):
                    self.paragraphs.copy(passage, *mark.span(group))
                elif text and group == "name":
                    self.paragraphs.insert(self._names.get(text, ""), passage, mark.start())
            start = mark.end()
        self.paragraphs.copy(passage, start, end)
