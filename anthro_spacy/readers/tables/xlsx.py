"""Excel workbooks, through openpyxl."""

import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...errors import AnthroError
from ..columns import is_running_text
from ..limits import MAX_XLSX_BYTES
from ..record import Table
from ..source import Source
from .grid import HEADER_SEARCH_ROWS, Cells, filled, named_header, rows_of_grid

_EXCEL_ROWS = 1_048_576
_WHAT = "an Excel workbook"


def read(source: Source) -> Iterator[Table]:
    openpyxl = source.require("openpyxl", "openpyxl")
    with source.seekable() as file:
        with source.parsing(_WHAT), warnings.catch_warnings():
            # It warns about styles and extensions, which hold no text.
            warnings.simplefilter("ignore")
            source.check_archive(zipfile.ZipFile(file), MAX_XLSX_BYTES)
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            sheets = _choose_sheets(source, book.worksheets)
        for sheet in sheets:
            rows = rows_of_grid(_grid(source, sheet), source.options)
            yield Table(rows, sheet.title if len(sheets) > 1 else None)


def _grid(source: Source, sheet: Any) -> Iterator[tuple[int, Cells]]:
    from openpyxl.utils.escape import unescape

    with source.parsing(_WHAT):
        # Many exporters declare a wrong size, and openpyxl would stop there.
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > _EXCEL_ROWS:
                raise AnthroError(f"{source.name}: has rows past Excel's limit of {_EXCEL_ROWS:,}.")
            yield (
                number,
                [
                    unescape(cell).replace("\r\n", "\n") if isinstance(cell, str) else cell
                    for cell in row
                ],
            )


def _choose_sheets(source: Source, sheets: list[Any]) -> list[Any]:
    """The sheet asked for; else all that name a text column; else the one most like a table."""
    if wanted := source.options.sheet:
        for sheet in sheets:
            if sheet.title.strip().casefold() == wanted.strip().casefold():
                return [sheet]
        if wanted.isdecimal() and 1 <= int(wanted) <= len(sheets):
            return [sheets[int(wanted) - 1]]
        names = ", ".join(sheet.title for sheet in sheets)
        raise AnthroError(
            f"{source.name}: there is no sheet {wanted!r}. Sheets: {names}. Name one with --sheet."
        )
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    tops = {
        sheet: list(
            islice((row for _, row in _grid(source, sheet) if filled(row)), HEADER_SEARCH_ROWS)
        )
        for sheet in visible
    }
    named = [sheet for sheet in visible if named_header(tops[sheet], source.options) is not None]
    if named:
        return named
    best = max(visible, key=lambda sheet: _wordy_rows(tops[sheet]))
    if sum(map(bool, tops.values())) > 1:
        source.report(None, f"only sheet {best.title} is read. Name another with --sheet.", "note")
    return [best]


def _wordy_rows(rows: list[Cells]) -> tuple[int, int]:
    """Notes have running text too, but seldom anything beside it."""
    wordy = [row for row in rows if any(is_running_text([cell]) for cell in row)]
    return sum(len(filled(row)) > 1 for row in wordy), len(wordy)
