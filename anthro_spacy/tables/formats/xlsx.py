"""Excel workbooks, in which text is typed as text: no formula, date or number is made of it."""

import json
import math
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import count, zip_longest
from pathlib import Path
from typing import Any

from ...errors import AnthroError
from ...readers.limits import MAX_XLSX_BYTES, check_packing
from ..column_types import coerce, parse
from ..rows import Columns, Row

# Excel's limits, less the header.
MAX_ROWS = 1_048_575
_MAX_COLUMNS = 16_384
_MAX_CELL_CHARS = 32_767
_MAX_EXACT_NUMBER = 10**15
# A text over the limit goes on in a row of a second sheet, which its cell names.
_CONTINUED = "continued"
_POINTER = re.compile(rf"… \[{_CONTINUED}: (\d+)\]\Z")
_POINTER_ROOM = 40
# XML cannot hold these, so Excel writes them as _x001B_.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(columns) > _MAX_COLUMNS:
        raise AnthroError(f"Excel holds {_MAX_COLUMNS:,} columns at most. Write another format.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("results")
    sheet.freeze_panes = "A2"
    numbers = count(1)

    def text_cell(text: str) -> Any:
        cell = WriteOnlyCell(sheet, _escaped(text))
        cell.data_type, cell.number_format = "s", "@"
        return cell

    def cell_of(value: Any) -> Any:
        if value is None or _is_exact_number(value):
            return value
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        if _fits(text, _MAX_CELL_CHARS) and not _POINTER.search(text):
            return text_cell(text)
        first, *rest = _parts(text)
        if (number := next(numbers)) == 1:
            book.create_sheet(_CONTINUED)
        book[_CONTINUED].append([number, *map(text_cell, rest)])
        return text_cell(f"{first}… [{_CONTINUED}: {number}]")

    sheet.append([cell_of(name) for name in columns])
    for row in rows:
        sheet.append([cell_of(coerce(row.get(name), type_)) for name, type_ in columns.items()])
    with path.open("wb") as file:
        book.save(file)


def read(path: Path, columns: Columns) -> Iterator[Row]:
    with _opened(path) as book:
        continued = book[_CONTINUED].values if _CONTINUED in book else ()
        ends = {str(cells[0]): "".join(map(_text, cells[1:])) for cells in continued if cells}

        def whole(value: Any) -> str:
            return _POINTER.sub(lambda pointer: ends[pointer[1]], _text(value))

        lines = book.worksheets[0].values
        names = _names(next(lines, ()))
        for cells in lines:
            if any(cell is not None for cell in cells):
                pairs = zip_longest(names, cells[: len(names)])
                yield {name: parse(whole(cell), columns[name]) for name, cell in pairs}


def column_names(path: Path) -> list[str]:
    with _opened(path) as book:
        return _names(next(book.worksheets[0].values, ()))


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    from zipfile import ZipFile

    from openpyxl import load_workbook

    with ZipFile(path) as archive:
        sizes = {part.filename: part.file_size for part in archive.infolist()}
    check_packing(str(path), path.stat().st_size, sum(sizes.values()))
    # Only the sheets are streamed.
    if sum(size for name, size in sizes.items() if "/worksheets/" not in name) > MAX_XLSX_BYTES:
        raise AnthroError(f"{path}: it unpacks to over the limit of {MAX_XLSX_BYTES:,} bytes.")
    # openpyxl warns of styles that it does not keep.
    with warnings.catch_warnings(action="ignore"):
        book = load_workbook(path, read_only=True, data_only=True)
    with closing(book):
        yield book


def _names(header: Iterable[Any]) -> list[str]:
    names = list(map(_text, header))
    while names and not names[-1]:
        names.pop()
    return names


def _text(value: Any) -> str:
    from openpyxl.utils.escape import unescape

    return "" if value is None else unescape(value) if isinstance(value, str) else str(value)


def _is_exact_number(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) < _MAX_EXACT_NUMBER


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _fits(text: str, room: int) -> bool:
    return len(_escaped(text).encode("utf-16-le")) <= 2 * room


def _parts(text: str) -> Iterator[str]:
    room = _MAX_CELL_CHARS - _POINTER_ROOM
    start = 0
    while start < len(text):
        part = text[start : start + room]
        while not _fits(part, room):
            part = part[: len(part) * 3 // 4]
        yield part
        start += len(part)
