"""Builds paragraph records that remember where each character stood in the source."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...errors import AnthroError
from ..limits import MAX_BLOCKS, TOO_MANY_BLOCKS
from ..record import Record
from ..values import valid_text

IGNORE = r"\banthro: ?ignore\b"
_IGNORE = re.compile(IGNORE, re.I)
# A longer paragraph ends at its next sentence end, or at twice the length if none comes.
PARAGRAPH_CHARS = 50_000
_HEADING_CHARS = 200
_WORD = re.compile(r"\S{1,1000}")
_SENTENCE_END = (".", "!", "?", '."', ".”")
_NO_PROSE = re.compile(r"[\d !-/:-@\[-`{-~]*")


class Passage:
    """Source text that starts on `line`. `indents` is what was cut from the front of each line."""

    def __init__(self, text: str, line: int = 1, indents: Sequence[int] = ()) -> None:
        self.text = text
        self._line = line
        self._indents = indents
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def position(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self.line_starts, offset) - 1
        indent = self._indents[index] if index < len(self._indents) else 0
        return self._line + index, indent + offset - self.line_starts[index] + 1

    def stands_alone(self, start: int, end: int) -> bool:
        """Whether nothing else shares a line with this stretch."""
        before = self.text[max(0, start - 200) : start].rpartition("\n")[2]
        after = self.text[end : end + 200].partition("\n")[0]
        return not (before + after).strip()


@dataclass(slots=True)
class _Paragraph:
    words: list[str] = field(default_factory=list)
    size: int = 0
    anchors: list[tuple[int, int, int]] = field(default_factory=list)
    ignored_from: int | None = None
    is_heading: bool = False


class Paragraphs:
    """A reader feeds prose in, and takes records out. Runs of space become one space."""

    def __init__(self, name: str, heading: str | None = None) -> None:
        self._name = name
        self.heading = heading
        self._count = 0
        self._open = _Paragraph()
        self._closed: list[_Paragraph] = []
        self._spaced = False
        self._ignored_lines: set[int] = set()
        self._ignore_next = False

    def copy(self, passage: Passage, start: int = 0, end: int | None = None) -> None:
        """Add a stretch of the source as it stands."""
        end = len(passage.text) if end is None else end
        for word in _WORD.finditer(passage.text, start, end):
            self._spaced |= word.start() > start
            self._add(word[0], *passage.position(word.start()))
            start = word.end()
        self._spaced |= start < end

    def insert(self, text: str, passage: Passage, offset: int) -> None:
        """Add what the markup at `offset` stands for, such as "é" for "&eacute;"."""
        if text.isspace():
            self.space()
        elif text:
            self._add(" ".join(text.split()), *passage.position(offset))

    def space(self, wanted: bool = True) -> None:
        self._spaced = wanted

    def comment(self, passage: Passage, start: int, end: int) -> None:
        """Obey a comment that says "anthro: ignore"."""
        if not (marker := _IGNORE.search(passage.text, start, end)):
            return
        if passage.stands_alone(start, end):
            self._ignore_next = True
        else:
            self._ignored_lines.update(passage.position(at)[0] for at in (start, marker.start()))

    def forget_lines(self) -> None:
        """Line numbers start again, as they do in each cell of a notebook."""
        self._ignored_lines.clear()

    def end(self, is_heading: bool = False) -> None:
        if self._open.words:
            self._open.is_heading = is_heading
            self._closed.append(self._open)
            self._open = _Paragraph()
        if len(self._closed) > MAX_BLOCKS:
            raise AnthroError(f"{self._name}: {TOO_MANY_BLOCKS}.")

    def take(self) -> Iterator[Record]:
        """The paragraphs ended so far. Call it only once their last line has been read whole."""
        closed, self._closed = self._closed, []
        for paragraph in closed:
            text = valid_text("".join(paragraph.words))
            if not _NO_PROSE.fullmatch(text):
                self._count += 1
                self.heading = text[:_HEADING_CHARS] if paragraph.is_heading else self.heading
                yield Record(
                    id=f"{self._name}:{self._count}",
                    text=text,
                    source=self._name,
                    line=paragraph.anchors[0][1],
                    anchors=tuple(paragraph.anchors),
                    ignored=tuple(self._ignored(paragraph)),
                    heading=self.heading,
                )

    def finish(self) -> Iterator[Record]:
        self.end()
        return self.take()

    def _add(self, word: str, line: int, column: int) -> None:
        paragraph = self._open
        if paragraph.size > PARAGRAPH_CHARS and (
            paragraph.size > 2 * PARAGRAPH_CHARS
            or (self._spaced and paragraph.words[-1].endswith(_SENTENCE_END))
        ):
            self._ignore_next |= paragraph.ignored_from is not None
            self.end()
            paragraph = self._open
        if self._spaced and paragraph.words:
            paragraph.words.append(" ")
            paragraph.size += 1
        if self._ignore_next and paragraph.ignored_from is None:
            paragraph.ignored_from = paragraph.size
        self._spaced = self._ignore_next = False
        last = paragraph.anchors[-1] if paragraph.anchors else None
        if not last or (last[1], last[2] + paragraph.size - last[0]) != (line, column):
            paragraph.anchors.append((paragraph.size, line, column))
        paragraph.words.append(word)
        paragraph.size += len(word)

    def _ignored(self, paragraph: _Paragraph) -> Iterator[tuple[int, int]]:
        if paragraph.ignored_from is not None:
            yield paragraph.ignored_from, paragraph.size
        ends = [anchor[0] for anchor in paragraph.anchors[1:]] + [paragraph.size]
        for (start, line, _), end in zip(paragraph.anchors, ends, strict=True):
            if line in self._ignored_lines:
                yield start, end
