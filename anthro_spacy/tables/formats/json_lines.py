"""JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..rows import Columns, Row

_MAX_HEADER_BYTES = 1 << 26
# These steer a terminal or reorder its line, and some readers take three for a line's end.
_UNSAFE = re.compile(r"[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def json_text(value: Any, indent: int | None = None) -> str:
    """JSON that is safe to print."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def json_line(row: Row) -> str:
    return f"{json_text(row)}\n"


def write(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf8", errors="replace", newline="\n") as file:
        file.writelines(json_line({name: row.get(name) for name in columns}) for row in rows)


def read(path: Path, columns: Columns) -> Iterator[Row]:
    with path.open("rb") as file:
        yield from (json.loads(line) for line in file if line.strip())


def column_names(path: Path) -> list[str]:
    with path.open("rb") as file:
        first = json.loads(file.readline(_MAX_HEADER_BYTES).strip() or b"{}")
    return list(first) if isinstance(first, dict) else []
