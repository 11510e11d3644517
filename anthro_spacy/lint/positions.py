"""Where a stretch of a record's text stands in its file."""

import os
import re
from itertools import islice

from ..readers import ReadOptions, Record
from ..readers.detect import detect
from ..readers.documents.prose import Passage
from ..readers.source import open_source

Position = tuple[int, int]

_TEXT_TABLES = ("delimited", "json_file", "ris", "bibtex")
# Characters that no table format escapes, and how many of them on each side identify a place.
_PLAIN_RUN = re.compile(r"[A-Za-z0-9 ,.()-]*")
_CONTEXT_CHARS = 40
# How far past a record's first line its text may stand.
_RECORD_LINES = 2000


class Positions:
    """Prose knows its own positions. For a table's cell, the words are looked up in the file."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._source = ""
        self._file: Passage | None = None
        self._record: Record | None = None
        # The last place found, as offsets in the record's text and in the file.
        self._in_text = self._in_file = 0

    def of(self, record: Record, start: int, end: int) -> tuple[Position, Position]:
        """The first character's line and column, and those just past the last. Ask in order."""
        if not record.anchors and (file := self._open(record.source)):
            found = self._find(file, record, start)
            if found is not None:
                is_whole = file.text.startswith(record.text[start:end], found)
                return file.position(found), file.position(found + (end - start if is_whole else 1))
        line, column = record.position(end - 1)
        return record.position(start), (line, column + 1)

    def _open(self, path: str) -> Passage | None:
        if path != self._source:
            self._source, self._file, self._in_file = path, None, 0
            # A pipe cannot be read twice.
            if os.path.isfile(path):
                with open_source(path, self._options, lambda problem: None) as source:
                    if detect(source) in _TEXT_TABLES:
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


def _plain_start(text: str) -> str:
    match = _PLAIN_RUN.match(text)
    return match[0] if match else ""


def _wrapped(words: str) -> str:
    """A pattern for the words, which the file may break across lines."""
    return r"\s++".join(map(re.escape, re.split(" +", words)))
