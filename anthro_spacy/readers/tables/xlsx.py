"""Excel workbooks, through openpyxl."""

import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...errors import AnthroError
from ..columns import is_running_text, key
from ..failures import NeedsOptionError
from ..format import Format
from ..limits import MAX_XLSX_BYTES
from ..record import ReadOptions, Table
from ..source import Source
from .grid import HEADER_SEARCH_ROWS, Cells, filled, named_header, rows_of_grid

_EXCEL_ROWS = 1_048_576
# How far down a sheet its header may stand.
_TITLE_ROWS = 6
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
    """The sheet asked for; or else all that hold the table, which may go on over several."""
    if wanted := source.options.sheet:
        for sheet in sheets:
            if sheet.title.strip().casefold() == wanted.strip().casefold():
                return [sheet]
        if wanted.isdecimal() and 1 <= int(wanted) <= len(sheets):
            return [sheets[int(wanted) - 1]]
        names = ", ".join(sheet.title for sheet in sheets)
        raise NeedsOptionError(
            f"{source.name}: there is no sheet {wanted!r}. Sheets: {names}. Name one with --sheet."
        )
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    tops = {
        sheet: list(
            islice((row for _, row in _grid(source, sheet) if filled(row)), HEADER_SEARCH_ROWS)
        )
        for sheet in visible
    }
    if any("anthro_version" in row for row in tops[visible[0]][:1]):
        return visible[:1]  # A second sheet of our own holds only the ends of long cells.
    named = [sheet for sheet in visible if named_header(tops[sheet], source.options) is not None]
    chosen = named or [max(visible, key=lambda sheet: _wordy_rows(tops[sheet]))]
    header = {name for sheet in chosen for name in _header(tops[sheet], source.options)}
    chosen = [
        sheet
        for sheet in visible
        if sheet in chosen or any(_is_like(row, header) for row in tops[sheet][:_TITLE_ROWS])
    ]
    for sheet in sheets:
        if sheet not in chosen and (sheet not in tops or tops[sheet]):
            # Notes are no loss, but a table of text is.
            is_table = _wordy_rows(tops.get(sheet, []))[0] > 0
            if sheet not in tops:
                top = islice(_grid(source, sheet), _TITLE_ROWS)
                is_table = any(_is_like(row, header) for _, row in top)
            message = f"sheet {sheet.title} is not read. Name it with --sheet."
            source.report(None, message, "unread_file" if is_table else "note")
    return chosen


def _header(rows: list[Cells], options: ReadOptions) -> set[str]:
    at = named_header(rows, options)
    row = max(rows[:_TITLE_ROWS], key=lambda row: len(filled(row)), default=[])
    return set(map(key, filled(row if at is None else rows[at])))


def _is_like(row: Cells, header: set[str]) -> bool:
    names = set(map(key, filled(row)))
    return 2 * len(names & header) >= len(names) and 2 * len(names & header) >= len(header) > 0


def _wordy_rows(rows: list[Cells]) -> tuple[int, int]:
    """Notes have running text too, but seldom anything beside it."""
    wordy = [row for row in rows if any(is_running_text([cell]) for cell in row)]
    return sum(len(filled(row)) > 1 for row in wordy), len(wordy)


FORMAT = Format(
    read=read,
    is_table=True,
    suffixes=(".xlsx", ".xlsm"),
    magic=lambda source: "xl/workbook.xml" in source.archive_names,
)
