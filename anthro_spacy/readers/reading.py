"""The ways in: files, folders, standard input and rows held in memory."""

import importlib
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..errors import AnthroError
from .detect import TABLES, detect
from .paths import PathLike, Paths, find_inputs
from .record import Broken, OnProblem, Problem, ReadOptions, Record, Row, Table
from .rows import RowReader
from .source import HEAD_BYTES, NothingToReadError, Source, open_source
from .values import scalar, valid_text

_UNASKED = ReadOptions()


def _log(problem: Problem) -> None:
    logging.getLogger("anthro_spacy").warning("%s", problem)


def expand_paths(paths: Paths, on_problem: OnProblem | None = None) -> list[str]:
    """The files that `read_records` would read, in its order."""
    return [found.path for found in find_inputs(paths, on_problem or (lambda problem: None))]


_FAMILY = {
    name: family
    for family, names in {
        "tables": "delimited json_file parquet xlsx",
        "bibliographies": "bibtex ris tagged",
        "documents": "docx html_page latex markdown pdf text",
    }.items()
    for name in names.split()
}


def read_records(
    paths: Paths, options: ReadOptions = _UNASKED, on_problem: OnProblem | None = None
) -> Iterator[Record]:
    """The records of files, folders and standard input ("-"), one at a time.

    What is lost or passed over goes to `on_problem`, or else to the log. A named file that cannot
    be read raises AnthroError; one found in a folder is a problem, and the others go on.
    """
    report = on_problem or _log
    for path, in_folder in find_inputs(paths, report):
        try:
            with open_source(path, options, report) as source:
                yield from _records(source)
        except AnthroError as error:
            if not in_folder:
                raise
            name = valid_text(path)
            message = str(error).removeprefix(name).lstrip(": ")
            is_sound = isinstance(error, NothingToReadError)
            report(Problem(name, None, message, "skipped_file" if is_sound else "broken"))


def read_table(
    path: PathLike, options: ReadOptions = _UNASKED, on_problem: OnProblem | None = None
) -> Iterator[Row]:
    """A table's rows as they stand: every column under its own name, and rows without text too."""
    with open_source(os.fspath(path), options, on_problem or _log) as source:
        name = detect(source)
        if name not in TABLES:
            raise AnthroError(f"{source.name}: this is no table. Give CSV, JSON, Excel or Parquet.")
        for index, table in enumerate(_read(name, source)):
            if index:
                source.report(None, f"sheet {table.sheet} is left out. See --sheet.", "note")
                continue
            for line, row in table.rows:
                if isinstance(row, Broken):
                    source.report(line, row.reason)
                else:
                    yield {valid_text(column): _valid_cell(cell) for column, cell in row.items()}


def records_from_rows(
    rows: Iterable[Any],
    options: ReadOptions = _UNASKED,
    on_problem: OnProblem | None = None,
    name: str = "",
) -> Iterator[Record]:
    """The records of strings, dicts or a DataFrame. Without an id column, ids count from 1."""
    if isinstance(rows, str | Mapping):
        rows = [rows]
    elif hasattr(rows, "itertuples") and hasattr(rows, "columns"):
        columns = list(rows.columns)
        rows = (dict(zip(columns, row, strict=True)) for row in rows.itertuples(index=False))
    table = Table((number, _python_row(row, options)) for number, row in enumerate(rows, 1))
    return iter(RowReader(name, table, options, on_problem or _log))


def _records(source: Source) -> Iterator[Record]:
    name = detect(source)
    if not source.head.strip(b" \t\r\n\xef\xbb\xbf") and len(source.head) < HEAD_BYTES:
        source.report(None, "the file is empty.", "note")
    elif name in TABLES:
        for table in _read(name, source):
            yield from RowReader(source.name, table, source.options, source.on_problem)
    else:
        yield from _read(name, source)


def _read(format_name: str, source: Source) -> Any:
    """Each reader is imported when first needed, to keep start-up short."""
    return importlib.import_module(f".{_FAMILY[format_name]}.{format_name}", __package__).read(
        source
    )


def _valid_cell(cell: Any) -> Any:
    return valid_text(cell) if isinstance(cell, str) else cell


def _python_row(row: Any, options: ReadOptions) -> Row | Broken:
    if isinstance(row, Mapping):
        return {str(column): _python_value(value) for column, value in row.items()}
    value = _python_value(row)
    if isinstance(value, str) or (not isinstance(value, list | tuple) and scalar(value) is None):
        return {options.text_column or "text": value}
    return Broken(f"the row is of type {type(row).__name__}, not a string or a dict.")


def _python_value(value: Any) -> Any:
    """NumPy's and pandas' values as Python's own."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    return value.tolist() if hasattr(value, "tolist") else value
