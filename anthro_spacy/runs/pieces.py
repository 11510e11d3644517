"""Cut long texts into pieces, and gather pieces into batches of bounded size."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..readers import Record

PIECE_CHARS = 25_000
BATCH_CHARS = 50_000
BATCH_PIECES = 128

# From the best place to cut to the worst: a paragraph's end, a sentence's, a line's, a word's.
_BREAKS = [
    re.compile(pattern)
    for pattern in (
        r"\n[ \t\r]{0,80}\n\s*",
        r"(?<=[\w)\]][a-z0-9)\]])(?<!\bMrs)(?<!\bProf)(?<!\bal)(?<!\bvs)"
        r"[.!?][\"'”’)]?\s+(?=[\"'“‘(]?[A-Z])(?<![A-Z][a-z]\. )",
        r"[.!?][\"'”’)]?\s+",
        r"\n\s*",
        r"\s+",
    )
]


class Piece(NamedTuple):
    record: Record
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.record.text[self.start : self.end]


def cut(record: Record) -> Iterator[Piece]:
    """Pieces that cover the record's text exactly. Most records are one piece."""
    start = 0
    while len(record.text) - start > PIECE_CHARS:
        end = _last_break(record.text, start + PIECE_CHARS // 2, start + PIECE_CHARS)
        yield Piece(record, start, end)
        start = end
    yield Piece(record, start, len(record.text))


def _last_break(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, earliest, latest)]:
            return ends[-1]
    return latest


def batches(records: Iterable[Record]) -> Iterator[list[Piece]]:
    """Batches depend on the texts alone, so every run scores a text beside the same others."""
    batch: list[Piece] = []
    chars = 0
    for record in records:
        for piece in cut(record):
            batch.append(piece)
            chars += piece.end - piece.start
            if chars >= BATCH_CHARS or len(batch) == BATCH_PIECES:
                yield batch
                batch, chars = [], 0
    if batch:
        yield batch
