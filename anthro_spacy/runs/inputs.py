"""A run's records, with a count of what was read and a warning for what was not."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import AnthroError
from ..readers import Problem, ReadOptions, Record, looks_english, read_records, records_from_rows
from ..readers.paths import find_inputs
from ..tables.files import is_companion, is_standard_output, refuse_to_overwrite, same_file
from ..tables.results import holds_mentions, is_result_file

# Warnings that may hold for thousands of records are given this often, and counted after that.
_REPEATS = 5
# Shorter texts recur by chance. The second limit keeps memory flat on an archive.
_MIN_DUPLICATE_CHARS = 100
_MAX_REMEMBERED_TEXTS = 200_000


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

    def from_files(
        self,
        paths: Sequence[str],
        outputs: Sequence[Path] = (),
        is_ours: Callable[[str], bool] = is_result_file,
    ) -> Iterator[Record]:
        """Fails at once if a path is missing, or if one of `outputs` would replace an input.

        In a folder, the files that `is_ours` knows as earlier results are no inputs.
        """
        problems: list[Problem] = []
        files = []
        listed = find_inputs(paths, problems.append)
        for found in listed:
            if is_companion(found.path) and not found.in_folder and len(listed) == 1:
                raise AnthroError(
                    f"{found.path}: this only accompanies a result file. Name that file instead."
                )
            if is_companion(found.path) or (found.in_folder and is_standard_output(found.path)):
                continue
            if is_standard_output(found.path):
                raise AnthroError(f"{found.path}: standard output goes to this input file.")
            if not (found.in_folder and is_ours(found.path)):
                files.append(found)
                if not self.options.text_column and holds_mentions(found.path):
                    message = (
                        "these are earlier results, and their text column holds only the mentions. "
                        "Name the files that they came from."
                    )
                    problems.append(Problem(found.path, None, message, "note"))
            elif not any(same_file(found.path, output) for output in outputs):
                message = "passed over: it holds earlier results."
                problems.append(Problem(found.path, None, message, "skipped_file"))
        refuse_to_overwrite([found.path for found in files], outputs)
        for problem in problems:
            if not is_companion(problem.source):
                self.on_problem(problem)
        records = read_records(files, self.options, self.on_problem)
        return self._checked(self._noting_duplicates(records))

    def from_rows(
        self, rows: Iterable[Mapping[str, Any] | str], name: str = ""
    ) -> Iterator[Record]:
        return self._checked(records_from_rows(rows, self.options, self.on_problem, name))

    def on_problem(self, problem: Problem) -> None:
        self.counts.broken += problem.kind == "broken"
        self.counts.no_text += problem.kind == "no_text"
        self.counts.skipped_files += problem.kind == "skipped_file"
        if problem.kind != "no_text" or self.counts.no_text <= _REPEATS:
            self.warn(str(problem))

    def _noting_duplicates(self, records: Iterable[Record]) -> Iterator[Record]:
        """Overlapping exports would count a paper twice in its year."""
        seen: set[int] = set()
        count, first = 0, None
        for record in records:
            if record.year and not record.role and len(record.text) >= _MIN_DUPLICATE_CHARS:
                if (digest := hash(record.text)) in seen:
                    count, first = count + 1, first or record
                elif len(seen) < _MAX_REMEMBERED_TEXTS:
                    seen.add(digest)
            yield record
        if first:
            message = (
                f"this text repeats an earlier record's ({count:,} such in all). "
                "Every copy is counted, so check whether your files overlap."
            )
            self.on_problem(Problem(first.source, first.line, message, "note"))

    def _checked(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            if self.user_turns_only and record.role not in (None, "user"):
                self.counts.other_roles += 1
                continue
            if not looks_english(record.text):
                self.counts.not_english += 1
                if self.counts.not_english <= _REPEATS:
                    message = "this text does not look English, so its scores mean little."
                    self.on_problem(Problem(record.source, record.line, message, "note"))
            self.counts.used += 1
            yield record
        if self.counts.broken and not self.counts.used:
            raise AnthroError("No record could be read. The warnings say why.")
