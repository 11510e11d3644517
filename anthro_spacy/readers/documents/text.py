"""Plain text, a line at a time."""

import re
from collections.abc import Iterator

from ..format import Format
from ..record import Record
from ..source import Source
from ..values import valid_text
from .prose import IGNORE, Paragraphs, Passage

_MARKER = re.compile(rf"(?:(?:<!--|[%#\[(]|//|\.\.) ?)?{IGNORE}(?: ?(?:-->|[\])]))?", re.I)
_LIST_ITEM = re.compile(r"\s*(?:[*•]|-|\d{1,2}[.)])\s+[A-Z]")
_HYPHENATED = re.compile(r"[^\W\d]-")
# Nobody wraps this wide, so a longer line that ends a sentence is a paragraph of its own.
_WRAP_CHARS = 200


def read(source: Source) -> Iterator[Record]:
    paragraphs = Paragraphs(source.name)
    for number, line in source.lines():
        line = valid_text(line).rstrip()
        if not line or _LIST_ITEM.match(line):
            paragraphs.end()
        if line:
            add_unmarked(paragraphs, Passage(line, number))
            paragraphs.space(not _HYPHENATED.fullmatch(line[-2:]))
        if len(line) > _WRAP_CHARS and line[-1] in '.!?"”)':
            paragraphs.end()
        yield from paragraphs.take()
    yield from paragraphs.finish()


def add_unmarked(paragraphs: Paragraphs, passage: Passage) -> None:
    """Add text of a format that has no comments, where a bare "anthro: ignore" serves as one."""
    start = 0
    for marker in _MARKER.finditer(passage.text):
        paragraphs.copy(passage, start, marker.start())
        paragraphs.comment(passage, *marker.span())
        start = marker.end()
    paragraphs.copy(passage, start)


FORMAT = Format(read=read, suffixes=(".txt", ".text"))
