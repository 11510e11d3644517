"""`anthro report`'s table of rates and `anthro audit`'s sample, as Python calls."""

import os
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from ..runs.frames import Names, Source, reading
from ..runs.settings import Execution, Settings
from ..tables.files import Outputs
from .audit_sample import draw_sample
from .corpus import Corpus, Request, Scoring, Unscored, open_files
from .grouping import YEAR
from .study import TABLE_GROUPS, Study
from .tables import rates_table

Path = str | os.PathLike[str]


def rates(
    source: Source,
    by: Names = (),
    *,
    audit: Path | Iterable[Path] = (),
    chat: bool | None = None,
    keep_duplicates: bool = False,
    skip_bad: bool = False,
    workers: int = 1,
    scheduler: str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """The table that `anthro report --export` writes as rates.csv.

    `source` is as in `score`, or names saved results. `options` are `score`'s: `terms`,
    `only_terms`, `forms`, `model`, `text_column` and so on.
    """
    problems: list[str] = []
    request = _request(options, chat, keep_duplicates, skip_bad)
    corpus = _corpus(source, request, problems.append)
    audits = [os.fspath(path) for path in _listed(audit)]
    study = Study(corpus, _listed(by), audits, None, problems.append)
    study.count(Scoring(Execution(workers, scheduler)))
    _, columns, rows = rates_table(study.analysis(TABLE_GROUPS))
    frame = pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(columns[-3:], float))
    if YEAR in columns and not any(isinstance(row[YEAR], str) for row in rows):
        frame = frame.astype({YEAR: "Int64"})
    return _finished(frame, corpus, problems)


def audit(
    source: Source,
    n: int = 200,
    *,
    unit: str | None = None,
    seed: int = 0,
    chat: bool | None = None,
    keep_duplicates: bool = False,
    skip_bad: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """The sample that `anthro audit` writes. `source` and `options` are as in `rates`."""
    problems: list[str] = []
    corpus = _corpus(source, _request(options, chat, keep_duplicates, skip_bad), problems.append)
    return _finished(pd.DataFrame(draw_sample(corpus, n, unit, seed).rows), corpus, problems)


def _request(options: dict[str, Any], *flags: Any) -> Request:
    settings = {name: options.pop(name) for name in vars(Settings()) if name in options}
    return Request(Settings(**settings), reading(**options), *flags)


def _corpus(source: Source, request: Request, warn: Callable[[str], None]) -> Corpus:
    named = [source] if isinstance(source, str) and os.path.exists(source) else []
    if isinstance(source, os.PathLike | list | tuple):
        given = _listed(source)
        named = given if all(isinstance(item, os.PathLike) for item in given) else []
    if named:
        return open_files(list(map(os.fspath, named)), request, Outputs([]), warn)
    return Unscored(lambda inputs: inputs.from_source(source), request, warn)


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | os.PathLike) else list(given or ())


def _finished(frame: pd.DataFrame, corpus: Corpus, problems: list[str]) -> pd.DataFrame:
    corpus.counts.raise_if_failed()
    for problem in problems:
        warnings.warn(problem, stacklevel=3)
    frame.attrs["counts"] = corpus.counts.numbers() | {"copies": corpus.copies.found}
    return frame
