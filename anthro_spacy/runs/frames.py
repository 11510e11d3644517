"""The commands as Python calls that return a DataFrame."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import asdict
from typing import Any, TypeAlias

import pandas as pd

from ..errors import AnthroError
from ..readers import ReadOptions, Record
from ..tables.column_types import ColumnTypes, coerce
from ..tables.conversations import roll_up
from ..tables.rows import own_columns, tabulate
from .inputs import Inputs
from .run import analyse
from .settings import Execution, Settings

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Iterable[Any]

_DTYPES = {"str": "string", "int": "Int64", "float": "float64", "bool": "boolean"}


def score(
    source: Source,
    *,
    per_text: bool = False,
    methods: str | Iterable[str] = (),
    terms: str | Iterable[str] = (),
    ignore_terms: str | Iterable[str] = (),
    device: str | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    **read_options: str | None,
) -> pd.DataFrame:
    """The table of `anthro score`: one row per mention of an AI, or with `per_text` per record.

    A `source` that is one string or Path names a file or folder, and so does each Path in a
    list. Strings in a list or Series are texts; dicts and a DataFrame's rows are records.
    `read_options` are the command's: `text_column`, `id_column`, `year_column` and so on.
    """
    settings = Settings("mentions", _listed(methods), _listed(terms), _listed(ignore_terms), device)
    kind = "texts" if per_text else "mentions"
    return _frame(kind, source, read_options, settings, Execution(workers, scheduler))


def chat(
    source: Source,
    *,
    per_conversation: bool = False,
    workers: int = 1,
    scheduler: str | None = None,
    **read_options: str | None,
) -> pd.DataFrame:
    """The table of `anthro chat`: one row per user turn, or with `per_conversation` the roll-up.

    `source` and `read_options` are as in `score`.
    """
    kind = "conversations" if per_conversation else "turns"
    return _frame(kind, source, read_options, Settings("turns"), Execution(workers, scheduler))


def _listed(names: str | Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _frame(
    kind: str,
    source: Source,
    read_options: Mapping[str, str | None],
    settings: Settings,
    execution: Execution,
) -> pd.DataFrame:
    problems: list[str] = []
    inputs = Inputs(ReadOptions(**read_options), problems.append, settings.task == "turns")
    fields = ColumnTypes(skip=own_columns(kind))
    rows = []
    try:
        with closing(analyse(_records(inputs, source), settings, execution)) as results:
            for about, found in tabulate(kind, results, settings.methods):
                fields.add(about)
                rows += found
    finally:
        for problem in problems:
            warnings.warn(problem, stacklevel=3)
    if kind == "conversations":
        rows = list(roll_up(rows))
    frame = pd.DataFrame(
        {
            name: pd.Series(
                [coerce(row.get(name), type_) for row in rows], dtype=_DTYPES.get(type_, object)
            )
            for name, type_ in own_columns(kind, settings.methods, fields.columns()).items()
        }
    )
    frame.attrs["counts"] = asdict(inputs.counts)
    return frame


def _records(inputs: Inputs, source: Source) -> Iterator[Record]:
    if isinstance(source, str) and not os.path.exists(source) and source != "-":
        shown = source if len(source) <= 200 else f"{source[:200]}…"
        raise AnthroError(f"{shown}: no such file or folder. To score a text, put it in a list.")
    if isinstance(source, str | os.PathLike):
        return inputs.from_files([os.fspath(source)])
    if isinstance(source, pd.DataFrame):
        named = [name for name in source.index.names if name and name not in source.columns]
        return inputs.from_rows(source.reset_index(named) if named else source)
    items = [source] if isinstance(source, Mapping) else list(source)
    paths = [os.fspath(item) for item in items if isinstance(item, os.PathLike)]
    if paths and len(paths) < len(items):
        raise AnthroError("The list mixes paths with texts. Make every file's name a Path.")
    return inputs.from_files(paths) if paths else inputs.from_rows(items)
