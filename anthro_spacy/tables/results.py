"""Read saved results back, and tell them from inputs."""

import csv
import gzip
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import AnthroError
from ..runs.settings import METHODS
from .column_types import coerce
from .files import META_SUFFIX, beside
from .formats import FORMATS, format_of
from .rows import FINDINGS, KINDS, VERSION_COLUMN, Columns, Row, own_columns

META_FORMAT = 1
_DAMAGE = (ValueError, LookupError, TypeError, EOFError, csv.Error, gzip.BadGzipFile, zlib.error)


@dataclass(frozen=True)
class SavedResults:
    """A result file. `meta` is the first line of its companion, or {} if that is gone."""

    path: Path
    kind: str  # One of rows.KINDS.
    columns: Columns
    meta: dict[str, Any]

    @property
    def version(self) -> str | None:
        """The version of en_anthro that gave the scores."""
        return self.meta.get(VERSION_COLUMN) or next(self.rows(), {}).get(VERSION_COLUMN)

    def rows(self) -> Iterator[Row]:
        """The table's rows, with every column, in its type."""
        with _readable(self.path):
            for row in format_of(self.path).read(self.path, self.columns):
                yield _typed(row, self.columns)

    def records(self) -> Iterator[Row]:
        """Every record that was scored, with a mention or without. Rows name it by `record`."""
        findings = {*FINDINGS[self.kind], *METHODS, VERSION_COLUMN}
        columns = {name: type_ for name, type_ in self.columns.items() if name not in findings}
        if self.kind != "mentions":
            yield from (_typed(row, columns) for row in self.rows())
            return
        companion = beside(self.path, META_SUFFIX)
        if not self.meta:
            raise AnthroError(
                f"{self.path}: {companion.name} is missing, and only it lists the records that "
                "have no mention. Put it back, or start from the input files."
            )
        if (found := sum(1 for _ in self.rows())) != self.meta["rows"]:
            raise AnthroError(
                f"{self.path}: it has {found:,} rows but was saved with {self.meta['rows']:,}, "
                "so its rates would be wrong. Use the file as it was saved."
            )
        with _readable(companion), gzip.open(companion) as file:
            next(file)
            yield from (_typed(json.loads(line), columns) for line in file)


def read_results(path: str | os.PathLike[str]) -> SavedResults:
    """Open a file that `anthro score` or `anthro chat` wrote. Its rows are read on demand."""
    path = Path(path)
    if not path.is_file():
        raise AnthroError(f"{path}: no such file.")
    with _readable(path):
        names = format_of(path).column_names(path)
    meta = _read_meta(beside(path, META_SUFFIX))
    # An empty JSON Lines file has no header.
    names = names or list(meta.get("columns", ()))
    kind = _kind_of(names)
    if kind is None:
        raise AnthroError(f"{path}: this is not a result of `anthro score` or `anthro chat`.")
    if meta.get("kind") != kind:
        meta = {}
    types = meta.get("columns", {}) | own_columns(kind, METHODS)
    return SavedResults(path, kind, {name: types.get(name, "any") for name in names}, meta)


def is_result_file(path: str | os.PathLike[str]) -> bool:
    """Whether `anthro score` or `anthro chat` wrote this file, going by its columns."""
    path = Path(path)
    if path.suffix.lower() not in FORMATS or not path.is_file():
        return False
    try:
        names = format_of(path).column_names(path)
    except (*_DAMAGE, OSError, RecursionError):
        return False
    if path.stat().st_size == 0:
        return beside(path, META_SUFFIX).exists()
    return _kind_of(names) is not None


def holds_mentions(path: str) -> bool:
    """Whether this is a saved table of mentions, whose `text` column is no record's text."""
    if not is_result_file(path):
        return False
    return _kind_of(format_of(Path(path)).column_names(Path(path))) == "mentions"


def _kind_of(names: list[str]) -> str | None:
    return next((kind for kind in KINDS if own_columns(kind).keys() <= set(names)), None)


def _typed(row: Row, columns: Columns) -> Row:
    return {name: coerce(row.get(name), column_type) for name, column_type in columns.items()}


def _read_meta(companion: Path) -> dict[str, Any]:
    if not companion.exists():
        return {}
    with _readable(companion), gzip.open(companion) as file:
        meta = json.loads(file.readline())
        if meta["format"] > META_FORMAT:
            raise AnthroError(f"{companion}: a later en_anthro wrote this. Upgrade to read it.")
    return meta


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise AnthroError(
            f"{path}: this result file is damaged, or a spreadsheet saved it in another encoding. "
            "Save it as CSV UTF-8, or score the input files again."
        ) from error
    except _DAMAGE as error:
        raise AnthroError(f"{path}: this result file is damaged ({error}).") from error
