"""The commands as Python calls that return a DataFrame."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import fields, replace
from itertools import chain, islice
from typing import Any, TypeAlias

import pandas as pd

from ..errors import AnthroError
from ..readers import ReadOptions
from ..tables.column_types import ColumnTypes, coerce
from ..tables.rows import TRAITS
from .inputs import Inputs
from .processed import TEXT_KEY, is_doc, results_in
from .run import analyse
from .settings import FAST_LANE, METHODS, Execution, Settings
from .tasks import CONVERSATIONS, MENTIONS, REPLIES, TEXTS, TURNS, Result, Task

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Iterable[Any]
Names: TypeAlias = str | Iterable[str]

_DTYPES = {"str": "string", "int": "Int64", "float": "float64", "bool": "boolean"}


def score(
    source: Source,
    *,
    per_text: bool = False,
    methods: Names = (),
    terms: Names = (),
    ignore_terms: Names = (),
    only_terms: bool = False,
    forms: Names = (),
    model: str | os.PathLike[str] | None = None,
    device: str | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    skip_bad: bool = False,
    **read_options: Any,
) -> pd.DataFrame:
    """The table of `anthro score`: one row per mention of an AI, or with `per_text` per record.

    A `source` that is one string or Path names a file or folder, and so does each Path in a
    list. Strings in a list or Series are texts; dicts and a DataFrame's rows are records. Docs
    that have been through the pipeline are not scored again.
    `read_options` are the command's: `text_column`, `id_column`, `bot` and so on.
    """
    given: list[Any] = [methods, terms, ignore_terms, device, forms, only_terms, model]
    task, execution = TEXTS if per_text else MENTIONS, Execution(workers, scheduler)
    return _frame(task, source, reading(**read_options), Settings(*given), execution, skip_bad)


def chat(
    source: Source,
    *,
    per_conversation: bool = False,
    replies: bool = False,
    workers: int = 1,
    scheduler: str | None = None,
    skip_bad: bool = False,
    **read_options: Any,
) -> pd.DataFrame:
    """The table of `anthro chat`: one row per user turn, or with `replies` per reply by the bot.

    `per_conversation` gives the roll-up instead. `source` and `read_options` are as in `score`.
    """
    task = CONVERSATIONS if per_conversation else REPLIES if replies else TURNS
    execution = Execution(workers, scheduler)
    return _frame(task, source, reading(**read_options), FAST_LANE, execution, skip_bad)


def reading(bot: Any = None, **options: Any) -> ReadOptions:
    """A Python call's keywords for reading. `bot` and `bots` mean the same."""
    if unknown := options.keys() - {field.name for field in fields(ReadOptions)}:
        raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
    return ReadOptions(**options | ({"bots": bot} if bot else {}))


def _frame(
    task: Task,
    source: Any,
    options: ReadOptions,
    settings: Settings,
    execution: Execution,
    skip_bad: bool,
) -> pd.DataFrame:
    source, holds_docs = _peeked(source)
    options = task.reading(replace(options, text_column=TEXT_KEY) if holds_docs else options)
    with _as_warnings() as problems:
        inputs = Inputs(options, problems.append, task.takes, skip_bad=skip_bad, keep_foreign=True)
        # All is read first, so that a loss raises before the long work.
        read: list[Any] = list(
            results_in(task, source, inputs) if holds_docs else inputs.from_source(source)
        )
        inputs.counts.raise_if_failed()
    if holds_docs:
        frame = _tabulated(task, *_as_scored(read, settings))
    else:
        with closing(analyse(task, read, settings, execution)) as results:
            frame = _tabulated(task, results, settings.methods)
    frame.attrs["counts"] = inputs.counts.numbers()
    return frame


def _peeked(source: Any) -> tuple[Any, bool]:
    """The source again, and whether it holds Docs."""
    if is_doc(source) and not (isinstance(source, tuple) and is_doc(source[-1])):
        return [source], True
    if isinstance(source, str | os.PathLike | pd.DataFrame | Mapping):
        return source, False
    items = iter(source)
    first = list(islice(items, 1))
    return chain(first, items), any(map(is_doc, first))


def _as_scored(results: list[Result], settings: Settings) -> tuple[list[Result], Sequence[str]]:
    """Docs' results with the methods that scored them. Of the settings, only `forms` can apply."""
    mentions = [m for result in results if isinstance(result.found, list) for m in result.found]
    methods = [method for method in METHODS if any(method in m["scores"] for m in mentions)]
    asked = replace(settings, forms=(), methods=tuple(set(settings.methods) - set(methods)))
    if asked != FAST_LANE and (mentions or replace(asked, methods=()) != FAST_LANE):
        raise AnthroError(
            "These Docs are scored already, so terms, methods, model and device cannot apply. "
            "Set them in the pipeline's config, or give the texts."
        )
    for result in results:
        if settings.forms and result.found:
            result.found[:] = [m for m in result.found if m["form"] in settings.forms]
    return results, sorted({*methods, *settings.methods})


def _tabulated(task: Task, results: Iterable[Result], methods: Sequence[str]) -> pd.DataFrame:
    types = ColumnTypes(skip={*task.columns(methods), *TRAITS})
    rows = []
    for about, found in task.tabulate(results, methods):
        types.add(about or next(iter(found), {}))
        rows += found
    return pd.DataFrame(
        {
            name: pd.Series(
                [coerce(row.get(name), type_) for row in rows], dtype=_DTYPES.get(type_, object)
            )
            for name, type_ in task.columns(methods, types.columns()).items()
        }
    )


@contextmanager
def _as_warnings() -> Iterator[list[str]]:
    problems: list[str] = []
    yield problems
    for problem in problems:
        warnings.warn(problem, stacklevel=5)
