"""The formats of a result table, one file each."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...errors import AnthroError
from ..rows import Columns, Row
from . import csv_file, json_lines, parquet, xlsx
from .csv_file import write as write_csv
from .json_lines import json_line, json_text

__all__ = ["FORMATS", "format_of", "json_line", "json_text", "write_csv"]


class Format(NamedTuple):
    write: Callable[[Path, Columns, Iterable[Row]], None]
    read: Callable[[Path, Columns], Iterator[Row]]
    column_names: Callable[[Path], list[str]]
    max_rows: int | None = None


FORMATS = {
    ".csv": Format(csv_file.write, csv_file.read, csv_file.column_names),
    ".xlsx": Format(xlsx.write, xlsx.read, xlsx.column_names, xlsx.MAX_ROWS),
    ".jsonl": Format(json_lines.write, json_lines.read, json_lines.column_names),
    ".parquet": Format(parquet.write, parquet.read, parquet.column_names),
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise AnthroError(f"{path}: a result file's name ends in one of {', '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]
