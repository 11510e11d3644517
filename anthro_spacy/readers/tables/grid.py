"""Finds the header in a grid of cells, as CSV files and worksheets hold, and names the cells."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ..columns import is_running_text, names_text
from ..record import Broken, ReadOptions, Rows

Cells = Sequence[Any]
Grid = Iterator[tuple[int, Cells | Broken]]

HEADER_SEARCH_ROWS = 60


def filled(cells: Cells) -> list[str]:
    return [text for cell in cells if cell is not None and (text := str(cell).strip())]


def named_header(rows: Sequence[Cells], options: ReadOptions) -> int | None:
    """The first row that names a text column and, unlike a title, spans the table."""
    width = _usual_width(rows)
    for index, row in enumerate(rows):
        names = filled(row)
        # "text" may also be a value, below a header that names no text column.
        if index and len(filled(rows[0])) >= len(names) and is_data(row):
            continue
        if 2 * len(names) > width and any(
            len(name) < 300 and names_text(name, options) for name in names
        ):
            return index
    return None


def is_data(cells: Cells) -> bool:
    """Column names are no sentences, though a survey's may be questions."""
    texts = filled(cells)
    if any(re.fullmatch(r"\d+", text) for text in texts[:1]) and any(
        is_running_text([text]) for text in texts
    ):
        return True
    return any(is_running_text([text]) and text.endswith((".", "!")) for text in texts)


def rows_of_grid(grid: Grid, options: ReadOptions) -> Rows:
    grid = (
        (line, row) for line, row in grid if isinstance(row, Broken) or any(map(_has_value, row))
    )
    top = list(islice(grid, HEADER_SEARCH_ROWS))
    sound = [(line, row) for line, row in top if not isinstance(row, Broken)]
    if not sound:
        yield from ((line, row) for line, row in chain(top, grid) if isinstance(row, Broken))
        return
    cells = [row for _, row in sound]
    index = named_header(cells, options)
    has_header = index is not None
    if index is None:
        width = _usual_width(cells)
        # One short of the width, as pandas leaves its index column unnamed.
        least = max(width - 1, min(width, 2))
        index = next(i for i, row in enumerate(cells) if len(filled(row)) >= least)
        has_header = not is_data(cells[index])
    header = cells[index] if has_header else [None] * len(cells[index])
    names = _names(header, cells[index:])
    first_line = sound[index][0] + has_header
    for line, row in chain(top, grid):
        if line < first_line or row == header:
            continue
        if isinstance(row, Broken):
            yield line, row
        elif any(map(_has_value, row[len(header) :])):
            reason = f"the row has {len(row)} cells but the header has {len(header)}."
            yield line, Broken(f"{reason} A cell that holds the separator needs quotes.")
        else:
            yield line, {name: row[i] if i < len(row) else None for i, name in names.items()}


def _has_value(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def _usual_width(rows: Sequence[Cells]) -> int:
    """The later half decides, as export details above a short table may outnumber its rows."""
    widths = Counter(len(filled(row)) for row in rows[len(rows) // 2 :])
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _names(header: Cells, rows: Sequence[Cells]) -> dict[int, str]:
    """Blank and repeated names are spelt as pandas spells them. Wholly blank columns go."""
    in_use = {index for row in rows for index, cell in enumerate(row) if _has_value(cell)}
    names: dict[int, str] = {}
    seen: Counter[str] = Counter()
    for index, cell in enumerate(header):
        if index in in_use:
            name = str(cell) if _has_value(cell) else f"Unnamed: {index}"
            names[index] = f"{name}.{seen[name]}" if seen[name] else name
            seen[name] += 1
    return names
