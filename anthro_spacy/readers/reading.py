"""The ways in: files, folders, standard input and rows held in memory."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..errors import AnthroError
from .documents.latex import is_fragment
from .failures import NeedsOptionError, NothingToReadError, describe
from .language import mark_foreign
from .paths import Input, PathLike, Paths, find_inputs, partitions_of
from .record import Broken, OnProblem, Problem, ProblemKind, ReadOptions, Record, Row, Table
from .registry import format_of
from .rows import RowReader
from .source import Source, open_source
from .values import scalar, valid_text

_UNASKED = ReadOptions()


def _log(problem: Problem) -> None:
    logging.getLogger("anthro_spacy").warning("%s", problem)


def expand_paths(paths: Paths, on_problem: OnProblem | None = None) -> list[str]:
    """The files that `read_records` would read."""
    return [found.path for found in find_inputs(paths, on_problem or (lambda problem: None))]


def read_records(
    paths: Paths, options: ReadOptions = _UNASKED, on_problem: OnProblem | None = None
) -> Iterator[Record]:
    """The records of files, folders and standard input ("-"), one at a time.

    What is lost or passed over goes to `on_problem`, or else to the log, and the other files go
    on. AnthroError is raised for a named file that needs an option or holds no text, and for a
    lone file that fails before its first record.
    """
    report = on_problem or _log
    # A LaTeX chapter is best read through its document, which defines its commands.
    inputs = sorted(find_inputs(paths, report), key=lambda found: is_fragment(found.path))
    done: set[str] = set()
    for found in inputs:
        if os.path.realpath(found.path) in done:
            continue
        has_begun = False
        try:
            for record in mark_foreign(_records(found.path, options, report, done)):
                has_begun = True
                yield record
        except AnthroError as error:
            if _stops_the_run(error, found, is_all=len(inputs) == 1 and not has_begun):
                raise
            report(_problem(valid_text(found.path), error))


def read_table(
    path: PathLike, options: ReadOptions = _UNASKED, on_problem: OnProblem | None = None
) -> Iterator[Row]:
    """A table's rows as they stand: every column under its own name, and rows without text too."""
    with open_source(os.fspath(path), options, on_problem or _log) as source:
        found = format_of(source)
        if not found.is_table:
            raise AnthroError(f"{source.name}: this is no table. Give CSV, JSON, Excel or Parquet.")
        for table in found.read(source):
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
    return mark_foreign(RowReader(name, table, options, on_problem or _log))


def _records(
    path: str, options: ReadOptions, on_problem: OnProblem, done: set[str]
) -> Iterator[Record]:
    try:
        with open_source(path, options, on_problem, done) as source:
            if source.is_empty:
                source.report(None, "the file is empty.", "note")
            elif (found := format_of(source)).is_table:
                yield from _table_records(source, found.read(source))
            else:
                yield from found.read(source)
    except (AnthroError, BrokenPipeError):
        raise
    except Exception as error:
        raise AnthroError(f"{valid_text(path)}: cannot be read: {describe(error)}.") from error


def _table_records(source: Source, tables: Iterable[Table]) -> Iterator[Record]:
    """One sheet's fault spares the others."""
    partitions = partitions_of(source.name)
    failures: list[tuple[Table, AnthroError]] = []
    count, has_rows = 0, False
    for table in tables:
        count += 1
        reader = RowReader(source.name, table, source.options, source.on_problem, partitions)
        try:
            yield from reader
        except (NeedsOptionError, NothingToReadError) as error:
            failures.append((table, error))
        has_rows |= reader.row_count > 0
    if not has_rows and not source.has_lost:
        source.report(None, "holds no rows to read.", "note")
    if failures and len(failures) == count:
        raise max((error for _, error in failures), key=lambda e: isinstance(e, NeedsOptionError))
    for table, failure in failures:
        problem = _problem(source.name, failure)
        kind: ProblemKind = problem.kind if problem.is_loss else "note"
        message = f"sheet {table.sheet}: {problem.message}"
        source.on_problem(replace(problem, message=message, kind=kind))


def _stops_the_run(error: AnthroError, found: Input, is_all: bool) -> bool:
    is_a_wrong_call = isinstance(error, NeedsOptionError | NothingToReadError)
    return not found.in_folder and (is_all or is_a_wrong_call)


def _problem(name: str, error: AnthroError) -> Problem:
    place, _, message = str(error).removeprefix(name).partition(": ")
    if not str(error).startswith(name):
        place, message = "", str(error)
    kind: ProblemKind = "skipped_file" if isinstance(error, NothingToReadError) else "unread_file"
    return Problem(name, int(place[1:]) if place[1:].isdecimal() else None, message, kind)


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
