"""Read saved results back, refuse those that would give wrong rates, and tell them from inputs."""

import os
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..errors import AnthroError
from ..readers import Record
from ..tables import companion
from ..tables.column_types import coerce
from ..tables.files import META_SUFFIX, beside
from ..tables.formats import FORMATS, format_of
from ..tables.rows import TRAITS, VERSION_COLUMN, Columns, Row, renamed, traits_of
from ..tables.spool import Spool
from .counts import Counts
from .settings import METHODS, Settings
from .tasks import TASKS, Task
from .tasks.task import Entry

_AS_SAVED = "Use the table and its companion as they were saved, or score the input files again."


@dataclass(frozen=True)
class SavedResults:
    """A result file. `meta` is the first line of its companion, or {} if that is gone."""

    path: Path
    task: Task
    columns: Columns
    meta: dict[str, Any]
    # The file's names for columns that go by another now.
    moved: dict[str, str]

    @property
    def version(self) -> str | None:
        """The version of en_anthro, and the model, that gave the scores."""
        return self.meta.get(VERSION_COLUMN) or next(self.rows(), {}).get(VERSION_COLUMN)

    @property
    def counts(self) -> Counts:
        return Counts.from_meta(self.meta)

    @property
    def settings(self) -> Settings:
        saved = self.meta.get("settings", {})
        return Settings(**{name: saved[name] for name in vars(Settings()) if name in saved})

    @property
    def digest(self) -> str | None:
        """Equal for one run saved in two formats."""
        return self.meta.get("digest")

    @property
    def scored_foreign(self) -> int:
        """How many foreign texts have scores, as version 0.2 gave them."""
        return self.meta.get("counts", {}).get("not_english", 0) - self.counts.not_english

    def rows(self) -> Iterator[Row]:
        """The table's rows as they stand, with every column, in its type."""
        stored = self.columns | {old: self.columns[new] for old, new in self.moved.items()}
        with _readable(self.path):
            for row in format_of(self.path).read(self.path, stored):
                yield self.task.completed(self._typed(row, self.columns))

    def records(self) -> Iterator[Row]:
        return (about for about, _ in self.tabulated())

    def tabulated(self) -> Iterator[Entry]:
        """Each record that was scored, with its rows, once it is sure that the table is whole."""
        findings = {*self.task.findings, *METHODS, VERSION_COLUMN}
        columns = {name: type_ for name, type_ in self.columns.items() if name not in findings}
        with Spool[tuple]() as spool:
            # A spreadsheet may have sorted the rows.
            places: defaultdict[int, array] = defaultdict(lambda: array("q"))
            for row in self._checked_rows():
                places[row["record"]].append(spool.add(tuple(row.values())))
            for about in self._listed(columns, map(self._named, spool)):
                rows = [self._named(spool.at(place)) for place in places.pop(about["record"], ())]
                rows.sort(key=lambda row: row.get("start_char") or 0)
                if rows and self.task.has_row_per_record:
                    about |= {name: rows[0][name] for name in columns}
                    about["record_text"] = rows[0]["text"]
                elif rows and any(rows[0][name] != about[name] for name in ("source", "year")):
                    raise self._mixed()
                yield about, rows

    def _named(self, values: tuple) -> Row:
        return dict(zip(self.columns, values, strict=True))

    def _checked_rows(self) -> Iterator[Row]:
        if not self.meta:
            raise AnthroError(
                f"{self.path}: {self._companion.name} is missing or is another table's, and only "
                f"it tells which records were scored and what was lost. {_AS_SAVED}"
            )
        digest, seen, count, version = companion.TableDigest(), set(), 0, self.version
        for row in self.rows():
            if row[VERSION_COLUMN] != version:
                raise AnthroError(
                    f"{self.path}: it mixes results of the versions {self.version} and "
                    f"{row[VERSION_COLUMN]}, which cannot be compared. {_AS_SAVED}"
                )
            count += 1
            digest.add(row)
            if self.task.has_row_per_record and row["record"] in seen:
                raise AnthroError(
                    f"{self.path}: record {row['record']} is there twice. To join results, "
                    "name each file as it was saved."
                )
            seen.add(row["record"])
            yield row
        if count != self.meta["rows"]:
            raise AnthroError(
                f"{self.path}: it has {count:,} rows but was saved with {self.meta['rows']:,}, "
                f"so its rates would be wrong. {_AS_SAVED}"
            )
        if self.digest not in (None, str(digest)):
            raise self._mixed()

    def _listed(self, columns: Columns, rows: Iterable[Row]) -> Iterator[Row]:
        if self.digest is None and self.task.has_row_per_record:
            # Version 0.2 listed the records only where the table did not.
            for row in rows:
                yield {"record": row["record"], **traits_of(Record("", row["text"] or ""))}
            return
        with _readable(self._companion):
            for about in companion.read_records(self._companion):
                yield self._typed(about, columns | TRAITS)

    def _typed(self, row: Row, columns: Columns) -> Row:
        if self.moved:
            row = {self.moved.get(name, name): value for name, value in row.items()}
        return {name: coerce(row.get(name), column_type) for name, column_type in columns.items()}

    def _mixed(self) -> AnthroError:
        return AnthroError(
            f"{self.path}: its rows are not those that {self._companion.name} was saved with, so "
            f"they were edited or come from another run. {_AS_SAVED}"
        )

    @property
    def _companion(self) -> Path:
        return beside(self.path, META_SUFFIX)


def read_results(path: str | os.PathLike[str]) -> SavedResults:
    """Open a file that `anthro score` or `anthro chat` wrote. Its rows are read on demand."""
    path = Path(path)
    if not path.is_file():
        raise AnthroError(f"{path}: no such file.")
    with _readable(path):
        names = format_of(path).column_names(path)
    meta = {}
    if (its_companion := beside(path, META_SUFFIX)).exists():
        with _readable(its_companion):
            meta = companion.read_meta(its_companion)
    # An empty JSON Lines file has no header.
    names = names or list(meta.get("columns", ()))
    task = _task_of(names)
    if task is None:
        raise AnthroError(f"{path}: this is not a result of `anthro score` or `anthro chat`.")
    if meta.get("kind") != task.name:
        meta = {}
    # A user's field may have had a name that has since become one of ours.
    fields = names if meta and "digest" not in meta else []
    moved = {old: new for new, old in renamed({n: n for n in fields}, task.added_since).items()}
    types = {moved.get(name, name): type_ for name, type_ in meta.get("columns", {}).items()}
    types |= task.columns(METHODS)
    present = [*(moved.get(name, name) for name in names), *task.added_since]
    columns = {name: types.get(name, "any") for name in present}
    return SavedResults(path, task, columns, meta, {a: b for a, b in moved.items() if a != b})


def read_alike(paths: Iterable[str | os.PathLike[str]]) -> list[SavedResults]:
    """Open several result files, provided that their rows can be counted together."""
    first, *others = map(read_results, paths)
    for saved in others:
        both = f"{first.path} and {saved.path}"
        if saved.task is not first.task:
            raise AnthroError(
                f"{first.path} holds {first.task.name} and {saved.path} holds {saved.task.name}. "
                "Report on them apart."
            )
        if saved.version != first.version:
            raise AnthroError(
                f"{both} come from different versions or models ({first.version} and "
                f"{saved.version}), whose scores cannot be compared. Score all the input files "
                "with one."
            )
        if _what_counts(saved.settings) != _what_counts(first.settings):
            raise AnthroError(
                f"{both} were scored with different --term, --ignore-term, --only-terms or "
                "--forms, so their mentions cannot be counted together. Score them alike."
            )
    return [first, *others]


def is_result_file(path: str | os.PathLike[str]) -> bool:
    """Whether `anthro score` or `anthro chat` wrote this file, going by its columns."""
    path = Path(path)
    if path.suffix.lower() not in FORMATS or not path.is_file():
        return False
    if path.stat().st_size == 0:
        return beside(path, META_SUFFIX).exists()
    try:
        with _readable(path):
            return _task_of(format_of(path).column_names(path)) is not None
    except (AnthroError, PermissionError):
        return False


def is_replaceable(path: str) -> bool:
    """Whether this is a result file to which the user has added no column."""
    if not is_result_file(path):
        return False
    names = format_of(Path(path)).column_names(Path(path))
    try:
        saved = read_results(path).meta.get("columns")
    except AnthroError:
        saved = None
    return set(names) <= set(saved) if saved else names[-1:] == [VERSION_COLUMN]


def _what_counts(settings: Settings) -> Settings:
    return replace(settings, methods=(), device=None, model=None)


def _task_of(names: list[str]) -> Task | None:
    fitting = [task for task in TASKS if task.columns().keys() <= {*names, *task.added_since}]
    return max(fitting, key=lambda task: len(task.columns()), default=None)


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        yield
    except (AnthroError, PermissionError, MemoryError):
        raise
    except UnicodeDecodeError as error:
        raise AnthroError(
            f"{path}: this result file is damaged, or a spreadsheet saved it in another encoding. "
            "Save it as CSV UTF-8, or score the input files again."
        ) from error
    except Exception as error:  # Each format's library has errors of its own.
        raise AnthroError(f"{path}: this result file is damaged ({error}).") from error
