"""CSV and its kin: Scopus, Web of Science, files saved by Excel, chat logs."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import filterfalse, islice
from typing import NamedTuple

from ...errors import AnthroError
from ..limits import MAX_PARSE_CHARS, TOO_LONG
from ..record import Broken, Table
from ..source import Source
from .grid import HEADER_SEARCH_ROWS, Grid, filled, is_data, named_header, rows_of_grid

# For a single column: a character that text does not hold.
_NO_SEPARATOR = "\x1f"
_WEB_OF_SCIENCE = re.compile(r"^PT\t(?:[A-Z][A-Z0-9]\t){2}", re.M | re.I)
# Excel's hint at the separator, and the fence of a table copied from a chat or a README.
_NOT_A_ROW = re.compile(r"(?:sep=.|(?:```|~~~)\w*)\s*")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_MAX_REREAD_LINES = 2_000_000


class Layout(NamedTuple):
    """Fields are in order of weight, so the best layout is the greatest."""

    names_text: bool
    # The share of rows with `width` cells.
    regularity: float
    starts_at_top: bool
    width: int
    has_header: bool
    separator: str

    @property
    def is_certain(self) -> bool:
        return self.names_text and self.width > 1 and self.regularity >= 0.5

    @property
    def is_likely(self) -> bool:
        return self.has_header and self.width > 1 and self.regularity >= 0.9


def layout_of(source: Source) -> Layout:
    # The module's limit is global, and its default is below the size of a long article.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_PARSE_CHARS))
    if header := _WEB_OF_SCIENCE.search(source.opening):
        width = source.opening[header.start() :].partition("\n")[0].count("\t") + 1
        return Layout(True, 1.0, True, width, True, "\t")
    best = max(_try(source, separator) for separator in ",;\t|")
    single = _try(source, _NO_SEPARATOR)
    if best.is_certain or (best.width > 1 and best.regularity >= 0.6 and not single.names_text):
        return best
    return best if best.names_text and best.width > 1 else single


def _try(source: Source, separator: str) -> Layout:
    lines = filterfalse(_NOT_A_ROW.fullmatch, io.StringIO(source.opening))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = list(islice(filter(filled, reader), HEADER_SEARCH_ROWS))
    named = named_header(rows, source.options)
    if named is not None and (len(rows[named]) > 1 or separator == _NO_SEPARATOR):
        width = len(rows[named])
        rows = rows[named:]
    else:
        named = None
        widths = Counter(len(row) for row in rows).most_common(1)
        width = widths[0][0] if widths else 0
        rows = rows[next((i for i, row in enumerate(rows[:6]) if len(row) == width), 0) :]
    if not rows or (width < 2 and separator != _NO_SEPARATOR):
        return Layout(False, 0.0, False, 1, False, separator)
    regular = sum(len(row) >= width >= len(filled(row)) for row in rows[1:])
    # A Markdown table starts each row with its separator.
    has_header = (
        len(rows) > 2 and _is_plain_header(rows[0]) and (separator != "|" or bool(rows[0][0]))
    )
    if named is None and separator == "," and source.suffix != ".csv":
        has_header = has_header and ", ".join(rows[0]) not in source.opening
    regularity = regular / max(1, len(rows) - 1)
    return Layout(named is not None, regularity, named == 0, width, has_header, separator)


def _is_plain_header(cells: list[str]) -> bool:
    names = filled(cells)
    return len(names) > 1 and not is_data(names) and all(len(name.split()) <= 4 for name in names)


def read(source: Source) -> Iterator[Table]:
    layout = layout_of(source)
    grid = (
        _literal_grid(source) if _WEB_OF_SCIENCE.search(source.opening) else _grid(source, layout)
    )
    yield Table(rows_of_grid(grid, source.options))


class _Lines:
    """Remembers the lines of the row being parsed, so that they can be read again."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._fresh = source.lines()
        self._again: deque[tuple[int, str]] = deque()
        self._reread = 0
        self._size = 0
        self.row: list[tuple[int, str]] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        number, line = self._again.popleft() if self._again else next(self._fresh)
        self.row.append((number, line))
        # Each line held costs memory beyond its characters.
        self._size += max(len(line), 40)
        if self._size > MAX_PARSE_CHARS:
            raise csv.Error(TOO_LONG)
        # Space after a closing quote is an error to the csv module. Doubled quotes close nothing.
        bare = line.rstrip(" \n")
        return bare + "\n" if (len(bare) - len(bare.rstrip('"'))) % 2 else line

    def start_row(self) -> None:
        self.row = []
        self._size = 0

    def keep_first_line_only(self) -> None:
        self._again.extendleft(reversed(self.row[1:]))
        self._reread += len(self.row) - 1
        number = self.row[0][0]
        if self._reread > _MAX_REREAD_LINES + 10 * number:
            raise AnthroError(
                f"{self._source.name}:{number}: too many quotes are left open to tell the rows "
                "apart. Export the table again."
            )


def _literal_grid(source: Source) -> Grid:
    """Web of Science's quotes are part of the text, and need not pair up."""
    for number, line in source.lines():
        if not _NOT_A_ROW.fullmatch(line):
            yield number, _split(line.rstrip("\n"), "\t")


def _split(line: str, separator: str) -> list[str]:
    """Only a cell that is properly quoted from end to end loses its quotes."""
    return [
        cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell
        for cell in line.split(separator)
    ]


def _grid(source: Source, layout: Layout) -> Grid:
    """The csv module's rows, except that a quote left open costs one row and not all the rest."""
    lines = _Lines(source)
    reader = csv.reader(lines, delimiter=layout.separator, skipinitialspace=True, strict=True)
    while True:
        lines.start_row()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        number, first = lines.row[0]
        swallowed_rows = (
            cells is not None
            and len(lines.row) > 1
            and len(cells) != layout.width == first.count(layout.separator) + 1
        )
        if cells is None or swallowed_rows:
            lines.keep_first_line_only()
            yield number, _stray_quotes(first.rstrip("\n"), layout)
        elif not _NOT_A_ROW.fullmatch(first):
            yield number, cells


def _stray_quotes(line: str, layout: Layout) -> list[str] | Broken:
    """Files written without a CSV library leave the quotes in their text as they are."""
    separator = layout.separator
    if separator in ("\t", _NO_SEPARATOR) or line.count('"') % 2 == 0:
        lenient = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        for cells in (_split(line, separator), lenient):
            if len(cells) == layout.width:
                return cells
    return Broken(f"a quote opened in this row is never closed, or the row is {TOO_LONG}.")
