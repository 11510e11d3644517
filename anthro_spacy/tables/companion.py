"""The file beside a result table: what the run was, and every record that it scored."""

import gzip
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import AnthroError
from .formats import json_line
from .rows import VERSION_COLUMN, Row

FORMAT = 1
# Cells that tell one run's rows from another's, and that a spreadsheet saves as it found them.
_IDENTIFYING = ("record", "source", "line", "year", "start_char", VERSION_COLUMN)
_NO_LETTERS = re.compile(r"[\W\d_]+")
_ASCII_NO_LETTERS = bytes(byte for byte in range(128) if not chr(byte).isalpha())


class TableDigest:
    """Ties a table to its companion. It is the same in any format, and in any order of rows."""

    def __init__(self) -> None:
        self._sum = 0

    def add(self, row: Row) -> None:
        words = row.get("sentence") or row.get("text") or ""
        # The pattern alone would do, at ten times the cost.
        words = words.encode(errors="replace").translate(None, _ASCII_NO_LETTERS).decode()
        words = words if words.isascii() else _NO_LETTERS.sub("", words)
        described = repr([*map(row.get, _IDENTIFYING), words]).encode()
        self._sum += int.from_bytes(hashlib.blake2b(described, digest_size=16).digest())

    def __str__(self) -> str:
        return f"{self._sum % 2**128:032x}"


def write(path: Path, meta: dict[str, Any], records: Iterable[Row]) -> None:
    with path.open("wb") as raw, gzip.GzipFile("", "wb", 6, raw, mtime=0) as file:
        file.write(_encoded({"format": FORMAT, **meta}))
        file.writelines(map(_encoded, records))


def read_meta(path: Path) -> dict[str, Any]:
    with gzip.open(path) as file:
        meta = json.loads(file.readline())
    if meta["format"] > FORMAT:
        raise AnthroError(f"{path}: a later en_anthro wrote this. Upgrade to read it.")
    return meta


def read_records(path: Path) -> Iterator[Row]:
    with gzip.open(path) as file:
        next(file)
        yield from map(json.loads, file)


def _encoded(row: Row) -> bytes:
    return json_line(row).encode(errors="replace")
