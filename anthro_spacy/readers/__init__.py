"""Users' files in, records out."""

from .language import looks_english
from .reading import expand_paths, read_records, read_table, records_from_rows
from .record import Problem, ReadOptions, Record

__all__ = [
    "Problem",
    "ReadOptions",
    "Record",
    "expand_paths",
    "looks_english",
    "read_records",
    "read_table",
    "records_from_rows",
]
