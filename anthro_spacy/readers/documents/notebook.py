"""Jupyter notebooks: the Markdown cells, each word placed in the notebook's own JSON."""

import json
import json.scanner
import re
from collections.abc import Iterator
from dataclasses import replace
from json.decoder import scanstring  # type: ignore[attr-defined]
from typing import Any

from ..format import Format
from ..limits import MAX_DOCX_BYTES
from ..record import Record
from ..source import Source
from ..values import valid_text
from .markdown import add_markdown, without_front_matter
from .prose import Paragraphs, Passage

_OPENING = re.compile(r'\s*\{\s*"cells"\s*:\s*\[\s*\{.{0,2000}?"cell_type"', re.S)
# One character of a JSON string. A pair of escapes may stand for one.
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.S)


class _Placed(str):
    """A string that knows where it stands in the file."""

    span: tuple[int, int]


def read(source: Source) -> Iterator[Record]:
    # Pictures among the outputs make notebooks large.
    file = Passage(source.document(MAX_DOCX_BYTES))
    with source.parsing("a notebook"):
        notebook = _decoded(file.text)
        sheets = notebook.get("worksheets") or [notebook]
        cells = [cell for sheet in sheets for cell in sheet["cells"]]
    paragraphs = Paragraphs(source.name)
    for cell in cells:
        if cell.get("cell_type") == "markdown" and cell.get("source"):
            parts = cell["source"] if isinstance(cell["source"], list) else [cell["source"]]
            offsets = [
                m.start() for part in parts for m in _CHARACTER.finditer(file.text, *part.span)
            ]
            text = Passage(valid_text("".join(parts)).replace("\r", " "))
            add_markdown(paragraphs, source.name, without_front_matter(text.text))
            yield from (_placed(record, text, offsets, file) for record in paragraphs.finish())
            paragraphs.forget_lines()


def _decoded(text: str) -> Any:
    def placed_string(text: str, start: int, strict: bool) -> tuple[str, int]:
        value, end = scanstring(text, start, strict)
        placed = _Placed(value)
        placed.span = (start, end - 1)
        return placed, end

    # Only the scanner that is written in Python lets us see its strings.
    decoder: Any = json.JSONDecoder(strict=False)
    decoder.parse_string = placed_string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    return decoder.decode(text)


def _placed(record: Record, cell: Passage, offsets: list[int], file: Passage) -> Record:
    """The record with its places in the cell turned into places in the file."""
    anchors: list[tuple[int, int, int]] = []
    for index in range(len(record.text)):
        line, column = record.position(index)
        in_cell = min(cell.line_starts[line - 1] + column - 1, len(offsets) - 1)
        line, column = file.position(offsets[in_cell])
        if not anchors or (anchors[-1][1], anchors[-1][2] + index - anchors[-1][0]) != (
            line,
            column,
        ):
            anchors.append((index, line, column))
    return replace(record, line=anchors[0][1], anchors=tuple(anchors))


FORMAT = Format(
    read=read,
    suffixes=(".ipynb",),
    opening=lambda source: source.suffix == ".ipynb" or _OPENING.match(source.opening),
)
