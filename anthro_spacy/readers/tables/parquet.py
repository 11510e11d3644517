"""Parquet, through pyarrow, a few rows at a time."""

from collections.abc import Iterator
from typing import Any

from ..failures import describe
from ..format import Format
from ..limits import MAX_PARSE_CHARS, TOO_LONG, check_packing
from ..record import Broken, Row, Rows, Table
from ..source import Source

_BATCH_ROWS = 256
# Short rows repeat in real tables, and cost little to read. Only longer ones can make a bomb.
_LONG_ROW_BYTES = 10_000


def read(source: Source) -> Iterator[Table]:
    parquet = source.require("pyarrow.parquet", "pyarrow")
    with source.seekable() as file:
        with source.parsing("Parquet"):
            metadata = parquet.read_metadata(file)
            # Buffered reads keep memory level even when the file is one huge row group. A value
            # that many rows share stays one value until we know what the rows come to.
            table = parquet.ParquetFile(
                file,
                buffer_size=1 << 20,
                pre_buffer=False,
                read_dictionary=_shared_columns(metadata),
            )
        yield Table(_rows(source.name, table, packed=file.seek(0, 2)))


def _columns(group: Any) -> list[Any]:
    return [group.column(index) for index in range(group.num_columns)]


def _shared_columns(metadata: Any) -> list[str]:
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    return list(
        {
            column.path_in_schema
            for group in groups
            for column in _columns(group)
            if column.physical_type == "BYTE_ARRAY" and column.has_dictionary_page
        }
    )


def _rows(name: str, table: Any, packed: int) -> Rows:
    from pyarrow import ArrowException

    last = unpacked = 0
    for index in range(table.num_row_groups):
        group = table.metadata.row_group(index)
        number, last = last, last + group.num_rows
        row_bytes = _stored_row_bytes(group)
        if row_bytes > MAX_PARSE_CHARS:
            yield number + 1, Broken(f"rows {number + 1} to {last} are {TOO_LONG}.")
            continue
        size = min(_BATCH_ROWS, MAX_PARSE_CHARS // row_bytes)
        try:
            for batch in table.iter_batches(size, row_groups=[index], use_threads=False):
                batch_bytes = _unpacked_bytes(batch)
                if batch_bytes > _LONG_ROW_BYTES * len(batch):
                    unpacked += batch_bytes
                    check_packing(name, packed, unpacked)
                for row in _python_rows(batch):
                    number += 1
                    yield number, row
        except (ArrowException, OSError) as error:
            yield number + 1, Broken(f"rows {number + 1} to {last} are damaged: {describe(error)}")


def _stored_row_bytes(group: Any) -> int:
    columns = _columns(group)
    average = (group.total_byte_size + sum(c.num_values for c in columns)) // max(1, group.num_rows)
    # Where each value may repeat the one before it for free, any may be as long as its column.
    repeating = sum(c.total_uncompressed_size for c in columns if "DELTA_BYTE_ARRAY" in c.encodings)
    return max(1, average, min(repeating, MAX_PARSE_CHARS))


def _unpacked_bytes(batch: Any) -> int:
    return sum(map(_value_bytes, batch.columns))


def _value_bytes(array: Any) -> int:
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_dictionary(array.type) and not pa.types.is_primitive(array.type.value_type):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if pa.types.is_struct(array.type):
        return sum(map(_value_bytes, array.flatten()))
    if hasattr(array, "offsets"):
        start, end = array.offsets[0].as_py(), array.offsets[-1].as_py()
        return _value_bytes(array.values[start:end])
    return int(array.nbytes)


def _python_rows(batch: Any) -> Iterator[Row | Broken]:
    fault = f"the row is {TOO_LONG}."
    if _unpacked_bytes(batch) <= MAX_PARSE_CHARS:
        try:
            yield from batch.to_pylist()
            return
        except (ValueError, OverflowError) as error:
            fault = f"the row holds a damaged value: {describe(error)}."
    if len(batch) == 1:
        yield Broken(fault)
    else:
        for index in range(len(batch)):
            yield from _python_rows(batch.slice(index, 1))


FORMAT = Format(
    read=read,
    is_table=True,
    suffixes=(".parquet",),
    magic=lambda source: source.head.startswith(
        b"PAR1" if source.suffix == ".parquet" else b"PAR1\x15"
    ),
)
