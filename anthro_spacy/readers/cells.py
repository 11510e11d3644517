"""Makes flat cells of a nested row."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from .columns import key, leaf_of, names_text
from .record import ReadOptions, Row

_MAX_DEPTH = 6


class Cells(NamedTuple):
    # Scalars under names such as "meta.year", with lists of strings joined.
    values: Row
    # The names from more than one level down. They can be read, but do not travel as fields.
    deep: set[str]


def cells_of(row: Row, options: ReadOptions) -> Cells:
    cells = Cells({}, set())
    _add(cells, row, "", 0)
    # Lists of objects are looked into only where the user points, as with "paragraphs.text".
    for path in (options.text_column, options.id_column, options.year_column):
        if path and "." in path and path not in cells.values:
            found = _along(row, path.replace("[", ".").replace("]", "").split("."))
            if found:
                cells.values[path] = found[0] if len(found) == 1 else "\n".join(map(str, found))
                cells.deep.add(path)
    return cells


def _add(cells: Cells, row: Row, prefix: str, depth: int) -> None:
    for own_name, value in row.items():
        name = f"{prefix}{own_name}"
        if isinstance(value, dict):
            if "date-parts" not in value:
                if depth < _MAX_DEPTH:
                    _add(cells, value, f"{name}.", depth + 1)
                continue
            value = "-".join(f"{part!s:0>2}" for part in _along(value, ["date-parts", "0"]))
        elif isinstance(value, list):
            if not value or not all(isinstance(item, str) for item in value):
                continue
            value = (" " if names_text(leaf_of(name)) else "; ").join(value)
            if depth:
                cells.deep.add(name)
        cells.values[name] = value
        if depth > 1:
            cells.deep.add(name)


def _along(start: Any, path: Iterable[str]) -> list[Any]:
    """The scalars at the end of a path. A step into a list takes an index, or else every item."""
    values = [start]
    for step in filter(None, path):
        if step.isdecimal() and any(isinstance(value, list) for value in values):
            values = [v[int(step)] for v in values if isinstance(v, list) and int(step) < len(v)]
        else:
            values = [
                inner
                for value in _spread(values)
                if isinstance(value, dict)
                for name, inner in value.items()
                if key(str(name)) == key(step)
            ]
    return [v for v in _spread(values) if v is not None and not isinstance(v, dict | list)]


def _spread(values: list[Any]) -> list[Any]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]
