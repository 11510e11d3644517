"""CSV that Excel opens rightly and safely."""

import csv
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...formula_guard import guard, guard_json, unguard
from ..column_types import parser_of
from ..rows import Columns, Row


def write(path: Path, columns: Iterable[str], rows: Iterable[Row]) -> None:
    # Excel needs the byte order mark.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(guard, columns))
        writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)


def read(path: Path, columns: Columns) -> Iterator[Row]:
    lines = _lines(path)
    names = list(map(unguard, next(lines, [])))
    parsers = [None if columns[name] == "str" else parser_of(columns[name]) for name in names]
    for cells in lines:
        texts = [unguard(cell) if "'" in cell else cell for cell in cells]
        yield {
            name: (parse(text) if parse else text) if text else None
            for name, parse, text in zip(names, parsers, texts, strict=True)
        }


def column_names(path: Path) -> list[str]:
    return list(map(unguard, next(_lines(path), [])))


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return guard_json(json.dumps(value, ensure_ascii=False))
    return guard(value) if isinstance(value, str) else value


def _lines(path: Path) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    with path.open(encoding="utf-8-sig", newline="") as file:
        yield from filter(None, csv.reader(file))
