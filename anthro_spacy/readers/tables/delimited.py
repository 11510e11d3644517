"""CSV and its kin: Scopus, Web of Science, files saved by Excel, chat logs."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import filterfalse, islice
from typing import NamedTuple

from ...errors import AnthroError
from ...formula_guard import unguard
from ..columns import holds_prose, names_text
from ..format import Format
from ..limits import MAX_PARSE_CHARS, TOO_LONG
from ..record import Broken, Rows, Table
from ..source import Source
from .grid import HEADER_SEARCH_ROWS, Grid, filled, is_data, named_header, rows_of_grid

_SUFFIXES = (".csv", ".tsv", ".tab")
_SEPARATORS = ",;\t|"
# For a single column: a character that text does not hold.
_NO_SEPARATOR = "\x1f"
_WEB_OF_SCIENCE = re.compile(r"^PT\t(?:[A-Z][A-Z0-9]\t){2}", re.M | re.I)
# Excel's hint at the separator, and the fence of a table copied from a chat or a README.
_NOT_A_ROW = re.compile(r"(?:sep=.|(?:```|~~~)\w*)\s*")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_MAX_REREAD_LINES = 2_000_000


class Layout(NamedTuple):
    separator: str
    width: int
    # The share of rows with `width` cells.
    regularity: float
    has_header: bool = True


def read(source: Source) -> Iterator[Table]:
    if _WEB_OF_SCIENCE.search(source.opening):
        grid = _literal_grid(source)
    else:
        grid = _grid(source, source.once(_named_layout) or source.once(_sniffed_layout))
    rows = rows_of_grid(grid, source.options)
    yield Table(_unguarded(rows) if _is_ours(source) else rows)


def _named_layout(source: Source) -> Layout | None:
    """The layout under which a header names the text column. That settles it, as titles cannot."""
    # The module's limit is global, and its default is below the size of a long article.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_PARSE_CHARS))
    found = []
    for separator in (*_SEPARATORS, _NO_SEPARATOR):
        rows = _top_rows(source, separator)
        at = named_header(rows, source.options)
        if at is not None and (len(rows[at]) > 1 or separator == _NO_SEPARATOR):
            found.append((at, Layout(separator, len(rows[at]), _regularity(rows[at:]))))
    best = max(found, key=lambda f: (f[1].width > 1, f[1].regularity, -f[0]), default=None)
    return best[1] if best else None


def _sniffed_layout(source: Source) -> Layout:
    from clevercsv import Detector

    # Only the shape: clevercsv takes cubic time over a long cell that looks like an address.
    shape = re.sub(r'[^,;\t|"\n]+', "x", source.opening)[:4000]
    dialect = Detector().detect(shape, delimiters=list(_SEPARATORS)) if shape.strip() else None
    separator = (dialect and dialect.delimiter) or _NO_SEPARATOR
    rows = _top_rows(source, separator)
    width = max(Counter(map(len, rows)).most_common(1), default=(0, 0))[0]
    rows = rows[next((at for at, row in enumerate(rows[:6]) if len(row) == width), 0) :]
    if width < 2 or _regularity(rows) < 0.6:
        return Layout(_NO_SEPARATOR, 1, 1.0, False)
    # A Markdown table starts each row with its separator, and prose has a space after a comma.
    has_header = (
        len(rows) > 2
        and _is_plain_header(rows[0])
        and (separator != "|" or bool(rows[0][0]))
        and (separator != "," or ", ".join(rows[0]) not in source.opening)
    )
    return Layout(separator, width, _regularity(rows), has_header)


def _top_rows(source: Source, separator: str) -> list[list[str]]:
    lines = filterfalse(_NOT_A_ROW.fullmatch, io.StringIO(source.opening))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return list(islice(filter(filled, reader), HEADER_SEARCH_ROWS))


def _regularity(rows: list[list[str]]) -> float:
    fitting = sum(len(row) >= len(rows[0]) >= len(filled(row)) for row in rows[1:])
    return fitting / max(1, len(rows) - 1)


def _is_plain_header(cells: list[str]) -> bool:
    names = filled(cells)
    return len(names) > 1 and not is_data(names) and all(len(name.split()) <= 4 for name in names)


def _is_surely_a_table(source: Source) -> bool:
    text = source.opening
    named = source.once(_named_layout)
    if source.suffix in _SUFFIXES:
        return bool(named) or text.startswith('"') or source.once(_sniffed_layout).width > 1
    is_regular = named is not None and named.width > 1 and named.regularity >= 0.5
    return (is_regular or bool(_WEB_OF_SCIENCE.search(text))) and "\n```" not in text


def _may_be_a_table(source: Source) -> bool:
    text = source.opening
    if source.suffix in _SUFFIXES and "\n\n" not in text.strip():
        return True
    # A lone column shows only by its name. "Abstract" with a capital is more likely a heading.
    first_line = text.partition("\n")[0]
    if (first_line.islower() or source.options.text_column) and names_text(
        first_line, source.options
    ):
        return True
    if source.suffix == ".txt" and not holds_prose(text.splitlines()):
        return False
    layout = source.once(_sniffed_layout)
    return layout.has_header and layout.regularity >= 0.9


def _is_ours(source: Source) -> bool:
    header = source.opening.partition("\n")[0]
    return bool(re.search(r'\banthro_version\b|^"*,.*\banthroscore"?$', header))


def _unguarded(rows: Rows) -> Rows:
    """Without the apostrophes by which we keep a spreadsheet from running a cell."""
    for line, row in rows:
        if not isinstance(row, Broken):
            row = {unguard(name): cell and unguard(cell) for name, cell in row.items()}
        yield line, row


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


FORMAT = Format(
    read=read, is_table=True, suffixes=_SUFFIXES, sign=_is_surely_a_table, hint=_may_be_a_table
)
