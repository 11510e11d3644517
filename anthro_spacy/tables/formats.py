"""Write and read result tables as CSV, JSON Lines and Parquet."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..about import __version__
from ..errors import AnthroError
from ..runs.settings import METHODS
from ..schema import CLASSIFIER
from .column_types import coerce
from .rows import NESTED, VERSION_COLUMN, Columns, Row

ROW_GROUP_ROWS = 5000
ROW_GROUP_CHARS = 8_000_000
_MAX_HEADER_BYTES = 1 << 26
# What a spreadsheet would run as a formula, after any apostrophes that guard it already.
_FORMULA = re.compile(r"'*+(?:[\t\r\n]|\s*+[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[+-](?:[0-9]++(?:[.,][0-9]*+)?|[.,][0-9]++)(?:[eE][+-]?[0-9]++)?%?")


def guard(text: str) -> str:
    """The text as a cell that a spreadsheet will not run."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if guard(cell[1:]) == cell else cell


def json_line(row: Row) -> str:
    line = json.dumps(row, ensure_ascii=False)
    # Some readers take these for the end of a line.
    for character in "\x85\u2028\u2029":
        line = line.replace(character, f"\\u{ord(character):04x}")
    return f"{line}\n"


def write_jsonl(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf8", errors="replace", newline="\n") as file:
        file.writelines(json_line({name: row.get(name) for name in columns}) for row in rows)


def read_jsonl(path: Path, columns: Columns) -> Iterator[Row]:
    with path.open("rb") as file:
        yield from (json.loads(line) for line in file if line.strip())


def _jsonl_names(path: Path) -> list[str]:
    with path.open("rb") as file:
        first = json.loads(file.readline(_MAX_HEADER_BYTES).strip() or b"{}")
    return list(first) if isinstance(first, dict) else []


def write_csv(path: Path, columns: Iterable[str], rows: Iterable[Row]) -> None:
    # Excel needs the byte order mark. Quotes keep a text whole where ";" separates cells too.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(guard, columns))
        writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return guard(value) if isinstance(value, str) else value


def _csv_lines(path: Path) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    with path.open(encoding="utf-8-sig", newline="") as file:
        yield from ([unguard(cell) for cell in cells] for cells in csv.reader(file) if cells)


def read_csv(path: Path, columns: Columns) -> Iterator[Row]:
    parsers: dict[str, Callable[[str], Any]] = {
        "int": int,
        "float": float,
        "bool": lambda cell: {"true": True, "false": False}[cell.lower()],
        **dict.fromkeys(NESTED, json.loads),
    }
    lines = _csv_lines(path)
    names = next(lines, [])
    for cells in lines:
        yield {
            name: parsers.get(columns[name], str)(cell) if cell else None
            for name, cell in zip(names, cells, strict=True)
        }


def _csv_names(path: Path) -> list[str]:
    return next(_csv_lines(path), [])


def _arrow_schema(columns: Columns) -> Any:
    import pyarrow as pa

    text, flag = pa.string(), pa.bool_()
    place = {"text": text, "start_char": pa.int64(), "end_char": pa.int64()}
    cue = {**place, "structure": text, "category": text, "negated": flag, "quoted": flag}
    types = {
        "str": text,
        "int": pa.int64(),
        "float": pa.float64(),
        "bool": flag,
        "cues": pa.list_(pa.struct(cue)),
        "scores": pa.struct(dict.fromkeys((CLASSIFIER, *METHODS), pa.float64())),
        "signals": pa.list_(pa.struct({"name": text, "kind": text, **place})),
    }
    fields = {name: types[column_type] for name, column_type in columns.items()}
    return pa.schema(fields, metadata={VERSION_COLUMN: __version__})


def write_parquet(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = _arrow_schema(columns)
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        for group in _row_groups(rows):
            values = {n: [coerce(row.get(n), t) for row in group] for n, t in columns.items()}
            writer.write_table(pa.table(values, schema))


def _row_groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group: list[Row] = []
    chars = 0
    for row in rows:
        group.append(row)
        chars += sum(len(value) for value in row.values() if isinstance(value, str))
        if len(group) == ROW_GROUP_ROWS or chars > ROW_GROUP_CHARS:
            yield group
            group, chars = [], 0
    if group:
        yield group


def read_parquet(path: Path, columns: Columns) -> Iterator[Row]:
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        for batch in pq.ParquetFile(file).iter_batches(ROW_GROUP_ROWS):
            for row in batch.to_pylist():
                if columns.get("scores") == "scores":
                    row["scores"] = {k: v for k, v in row["scores"].items() if v is not None}
                yield row


def _parquet_names(path: Path) -> list[str]:
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        return pq.read_schema(file).names


class Format(NamedTuple):
    write: Callable[[Path, Columns, Iterable[Row]], None]
    read: Callable[[Path, Columns], Iterator[Row]]
    column_names: Callable[[Path], list[str]]


FORMATS = {
    ".csv": Format(write_csv, read_csv, _csv_names),
    ".jsonl": Format(write_jsonl, read_jsonl, _jsonl_names),
    ".parquet": Format(write_parquet, read_parquet, _parquet_names),
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise AnthroError(f"{path}: a result file's name ends in one of {', '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]
