"""Parquet, through pyarrow, a few rows at a time."""

from collections.abc import Iterator
from typing import Any

from ..limits import MAX_PARSE_CHARS, TOO_LONG
from ..record import Broken, Row, Rows, Table
from ..source import Source, describe

_BATCH_ROWS = 256


def read(source: Source) -> Iterator[Table]:
    parquet = source.require("pyarrow.parquet", "pyarrow")
    with source.seekable() as file:
        with source.parsing("Parquet"):
            # Buffered reads keep memory level even when the file is one huge row group.
            table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        yield Table(_rows(table))


def _rows(table: Any) -> Rows:
    from pyarrow import ArrowException

    last = 0
    for index in range(table.num_row_groups):
        group = table.metadata.row_group(index)
        number, last = last, last + group.num_rows
        row_bytes = max(1, group.total_byte_size // max(1, group.num_rows))
        if row_bytes > MAX_PARSE_CHARS:
            yield number + 1, Broken(f"rows {number + 1} to {last} are {TOO_LONG}.")
            continue
        size = min(_BATCH_ROWS, MAX_PARSE_CHARS // row_bytes)
        try:
            for batch in table.iter_batches(size, row_groups=[index], use_threads=False):
                for row in _python_rows(batch):
                    number += 1
                    yield number, row
        except (ArrowException, OSError) as error:
            yield number + 1, Broken(f"rows {number + 1} to {last} are damaged: {describe(error)}")


def _python_rows(batch: Any) -> list[Row | Broken]:
    try:
        return list(batch.to_pylist())
    except (ValueError, OverflowError) as error:
        if len(batch) == 1:
            return [Broken(f"the row holds a damaged value: {describe(error)}.")]
        return [row for index in range(len(batch)) for row in _python_rows(batch.slice(index, 1))]
