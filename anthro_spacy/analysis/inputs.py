"""A run's records, with a count of what was read and a warning for what was not."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..readers import (
    Problem,
    ReadOptions,
    Record,
    expand_paths,
    looks_english,
    read_records,
    records_from_rows,
)
from .files import refuse_to_overwrite

# Warnings that may hold for thousands of records are given this often, and counted after that.
_REPEATS = 5


@dataclass
class Counts:
    used: int = 0
    broken: int = 0
    no_text: int = 0
    other_roles: int = 0
    not_english: int = 0
    skipped_files: int = 0

    @property
    def skipped(self) -> int:
        return self.broken + self.no_text + self.other_roles


class Inputs:
    """Gives the records of files or rows, and keeps their `counts`."""

    def __init__(
        self, options: ReadOptions, warn: Callable[[str], None], user_turns_only: bool = False
    ) -> None:
        self.options = options
        self.warn = warn
        self.user_turns_only = user_turns_only
        self.counts = Counts()

    def from_files(self, paths: Sequence[str], outputs: Sequence[Path] = ()) -> Iterator[Record]:
        """Fails at once if a path is missing, or if one of `outputs` would replace an input."""
        files = expand_paths(paths)
        refuse_to_overwrite(files, outputs)
        return self._checked(read_records(files, self.options, self.on_problem))

    def from_rows(self, rows: Iterable[Mapping[str, Any] | str], name: str) -> Iterator[Record]:
        return self._checked(records_from_rows(rows, self.options, self.on_problem, name))

    def on_problem(self, problem: Problem) -> None:
        self.counts.broken += problem.kind == "broken"
        self.counts.no_text += problem.kind == "no_text"
        self.counts.skipped_files += problem.kind == "skipped_file"
        if problem.kind != "no_text" or self.counts.no_text <= _REPEATS:
            self.warn(str(problem))

    def _checked(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            if self.user_turns_only and record.role not in (None, "user"):
                self.counts.other_roles += 1
                continue
            if not looks_english(record.text):
                self.counts.not_english += 1
                if self.counts.not_english <= _REPEATS:
                    message = "this text does not look English, so its scores mean little"
                    self.on_problem(Problem(record.source, record.line, message, "note"))
            self.counts.used += 1
            yield record
