"""Find one type for each column of the user's, however its values vary along the stream."""

import json
from collections.abc import Callable, Container, Mapping
from typing import Any

from .rows import NESTED, Columns

# The largest integers that a float and Parquet hold exactly.
_EXACT_IN_FLOAT = 2**53
_INT64 = 2**63
_PARSERS: dict[str, Callable[[str], Any]] = {
    "int": int,
    "float": float,
    "bool": lambda cell: {"true": True, "false": False}[cell.lower()],
    **dict.fromkeys(NESTED, json.loads),
}


class ColumnTypes:
    def __init__(self, skip: Container[str] = ()) -> None:
        self._skip = skip
        self._seen: dict[str, set[str]] = {}

    def add(self, row: Mapping[str, Any]) -> None:
        for name, value in row.items():
            if name not in self._skip:
                self._seen.setdefault(name, set()).add(_type_of(value))

    def columns(self) -> Columns:
        """In order of first appearance. Values of mixed types become text."""
        return {name: _common_type(seen - {"none"}) for name, seen in self._seen.items()}


def _type_of(value: Any) -> str:
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "bool"
    if isinstance(value, int) and abs(value) < _INT64:
        return "int" if abs(value) <= _EXACT_IN_FLOAT else "long"
    return "float" if isinstance(value, float) else "str"


def _common_type(seen: set[str]) -> str:
    for name, covered in [
        ("bool", {"bool"}),
        ("int", {"int", "long"}),
        ("float", {"int", "float"}),
    ]:
        if seen and seen <= covered:
            return name
    return "str"


def coerce(value: Any, column_type: str) -> Any:
    if value is None or column_type not in ("str", "float"):
        return value
    return str(value) if column_type == "str" else float(value)


def parser_of(column_type: str) -> Callable[[str], Any]:
    return _PARSERS.get(column_type, str)


def parse(cell: str, column_type: str) -> Any:
    """The value that a spreadsheet's cell stands for."""
    return parser_of(column_type)(cell) if cell else None
