"""Where a stretch of a record's text stands in its file."""

import os
import re
from collections.abc import Sequence
from itertools import islice

from ..readers import ReadOptions, Record
from ..readers.documents.prose import Passage
from ..readers.registry import format_of
from ..readers.source import open_source
from .findings import Change, Edit, Position, edited

# Formats in which a record's anchors are places in the file as an editor shows it.
TEXT_DOCUMENTS = (
    "text",
    "markdown",
    "mdx",
    "notebook",
    "asciidoc",
    "restructured_text",
    "latex",
    "html_page",
)
_TEXT_TABLES = ("delimited", "json_file", "ris", "bibtex")
# Characters that no table format escapes, and how many of them on each side identify a place.
_PLAIN_RUN = re.compile(r"[A-Za-z0-9 ,.()-]*")
_CONTEXT_CHARS = 40
# How far past a record's first line its text may stand.
_RECORD_LINES = 2000
_SPACES = re.compile(r"\s+")
_RULE = re.compile(r"^ *[^\w\s]{3}[^\w\n]*$", re.M)
_LINE_BREAK = re.compile(r"\s*\n\s*")


def format_name(path: str, options: ReadOptions) -> str | None:
    """None for a pipe, which cannot be read twice."""
    if not os.path.isfile(path):
        return None
    with open_source(path, options, lambda problem: None) as source:
        return format_of(source).name


class Positions:
    """Prose knows its own positions. For a table's cell, the words are looked up in the file."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._source = ""
        self.format_name: str | None = None
        self._file: Passage | None = None
        self._record: Record | None = None
        # The last place found, as offsets in the record's text and in the file.
        self._in_text = self._in_file = 0

    def of(self, record: Record, start: int, end: int) -> tuple[Position, Position]:
        """The first character's line and column, and those just past the last. Ask in order."""
        file = self._open(record.source)
        if file and not record.anchors:
            found = self._find(file, record, start)
            if found is not None:
                is_whole = file.text.startswith(record.text[start:end], found)
                return file.position(found), file.position(found + (end - start if is_whole else 1))
        line, column = record.position(end - 1)
        return record.position(start), (line, column + 1)

    def of_edits(
        self, record: Record, edits: Sequence[Edit], cue: int, cue_at: Position
    ) -> tuple[Change, tuple[Change, ...]] | None:
        """The edits as one change and as several, given where a character near them stands.

        None where the file has markup among the words to replace, or has them as code.
        """

        def position(offset: int, past: bool = False) -> Position:
            if not record.anchors:
                return cue_at[0], cue_at[1] + offset - cue
            line, column = record.position(offset - past)
            return line, column + past

        first, last = edits[0].start, edits[-1].end
        # Without the file, the record stands in for it wherever it follows it one to one.
        file = self._open(record.source)
        if file is None:
            line, column = position(first)
            file = Passage(record.text[first:last], line, [column - 1])
        placed = []
        for edit in edits:
            start = _offset(file, position(edit.start))
            end = _offset(file, position(edit.end, past=True))
            if start is None or end is None:
                return None
            original = file.text[start:end]
            if _SPACES.sub(" ", original) != record.text[edit.start : edit.end]:
                return None
            placed.append(Edit(start, end, _keeping_break(edit.text, original)))
        start, end = placed[0].start, placed[-1].end
        if self.format_name != "latex" and _is_code(file.text, start):
            return None
        if self.format_name == "restructured_text" and _is_ruled(file.text, start):
            return None
        whole = Edit(start, end, edited(file.text, placed, start, end))
        return _change(file, whole), tuple(_change(file, edit) for edit in placed)

    def _open(self, path: str) -> Passage | None:
        if path != self._source:
            self._source, self._file, self._in_file = path, None, 0
            self.format_name = format_name(path, self._options)
            if self.format_name in (*TEXT_DOCUMENTS, *_TEXT_TABLES):
                with open_source(path, self._options, lambda problem: None) as source:
                    self._file = Passage(source.text().read())
        return self._file

    def _find(self, file: Passage, record: Record, start: int) -> int | None:
        lines, line = file.line_starts, (record.line or 1) - 1
        if record is not self._record:
            self._record, self._in_text = record, 0
            self._in_file = max(self._in_file, lines[min(line, len(lines) - 1)])
        limit = lines[line + _RECORD_LINES] if line + _RECORD_LINES < len(lines) else len(file.text)
        text, end = record.text, start + _CONTEXT_CHARS
        before = _plain_start(text[max(start - _CONTEXT_CHARS, self._in_text) : start][::-1])[::-1]
        after = _plain_start(text[start:end]) or text[start]
        pattern = re.compile(f"{_wrapped(before.lstrip())}({_wrapped(after)})")
        earlier = sum(m.start(1) < start for m in pattern.finditer(text, self._in_text, end))
        match = next(islice(pattern.finditer(file.text, self._in_file, limit), earlier, None), None)
        if match is None:
            return None
        self._in_text, self._in_file = start + 1, match.start(1) + 1
        return match.start(1)


def _offset(file: Passage, position: Position) -> int | None:
    first_line, first_column = file.position(0)
    index = position[0] - first_line
    if not 0 <= index < len(file.line_starts):
        return None
    offset = file.line_starts[index] + position[1] - (1 if index else first_column)
    return offset if 0 <= offset <= len(file.text) else None


def _change(file: Passage, edit: Edit) -> Change:
    original = file.text[edit.start : edit.end]
    return Change(file.position(edit.start), file.position(edit.end), original, edit.text)


def _keeping_break(replacement: str, original: str) -> str:
    """A line that ended among the replaced words ends at the replacement's last space."""
    line_break = _LINE_BREAK.search(original)
    head, space, tail = replacement.rpartition(" ")
    return head + line_break[0] + tail if line_break and space else replacement


def _is_code(text: str, offset: int) -> bool:
    before = text[text.rfind("\n", 0, offset) + 1 : offset]
    return len(re.findall("`+", before)) % 2 == 1 or before.count("<code") > before.count("</code")


def _is_ruled(text: str, offset: int) -> bool:
    """Whether this is a title or a table, which breaks if its text no longer fits its rules."""
    start, end = text.rfind("\n\n", 0, offset) + 1, text.find("\n\n", offset)
    return bool(_RULE.search(text, start, len(text) if end < 0 else end))


def _plain_start(text: str) -> str:
    match = _PLAIN_RUN.match(text)
    return match[0] if match else ""


def _wrapped(words: str) -> str:
    """A pattern for the words, which the file may break across lines."""
    return r"\s++".join(map(re.escape, re.split(" +", words)))
