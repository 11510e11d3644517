"""Parquet, with nested cells as lists and structs."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...about import __version__
from ...schema import ANTHROSCORE, ATYPICAL_ANIMACY, CLASSIFIER
from ..column_types import coerce
from ..rows import LISTS, VERSION_COLUMN, Columns, Row

ROW_GROUP_ROWS = 5000
ROW_GROUP_CHARS = 8_000_000
_SCORERS = (CLASSIFIER, ANTHROSCORE, ATYPICAL_ANIMACY)


def write(path: Path, columns: Columns, rows: Iterable[Row]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema(_fields(columns), metadata={VERSION_COLUMN: __version__})
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        for group in _row_groups(rows):
            values = {n: [coerce(row.get(n), t) for row in group] for n, t in columns.items()}
            writer.write_table(pa.table(values, schema))


def read(path: Path, columns: Columns) -> Iterator[Row]:
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        for batch in pq.ParquetFile(file).iter_batches(ROW_GROUP_ROWS):
            for row in batch.to_pylist():
                if columns.get("scores") == "scores":
                    row["scores"] = {k: v for k, v in row["scores"].items() if v is not None}
                yield row


def column_names(path: Path) -> list[str]:
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        return pq.read_schema(file).names


def _fields(columns: Columns) -> dict[str, Any]:
    import pyarrow as pa

    types = {"str": pa.string(), "int": pa.int64(), "float": pa.float64(), "bool": pa.bool_()}
    types["scores"] = pa.struct(dict.fromkeys(_SCORERS, pa.float64()))
    return {
        name: pa.list_(pa.struct(_fields(LISTS[type_]))) if type_ in LISTS else types[type_]
        for name, type_ in columns.items()
    }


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
