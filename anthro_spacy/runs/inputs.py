"""A run's records, with a count of what was read and a warning for what was not."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..errors import AnthroError
from ..readers import Problem, ReadOptions, Record, read_records, records_from_rows
from ..readers.paths import Input, find_inputs
from ..readers.source import STDIN
from ..tables.files import Outputs, is_companion, is_standard_output, same_file
from ..tables.rows import VERSION_COLUMN
from .counts import Counts
from .ours import is_our_output

# Warnings that may hold for thousands of records are given this often, and counted after that.
_REPEATS = 5


class Inputs:
    """Gives the records of files or rows, and keeps their `counts`.

    Records that `takes` turns down are counted apart. Foreign ones are left out, unless
    `keep_foreign`.
    """

    def __init__(
        self,
        options: ReadOptions,
        warn: Callable[[str], None],
        takes: Callable[[Record], bool] = lambda record: True,
        *,
        skip_bad: bool = False,
        keep_foreign: bool = False,
    ) -> None:
        self.options = options
        self.warn = warn
        self.takes = takes
        self.keep_foreign = keep_foreign
        self.counts = Counts(accepted=skip_bad)

    def from_files(
        self,
        paths: Sequence[str],
        outputs: Outputs | None = None,
        is_ours: Callable[[str], bool] = is_our_output,
    ) -> Iterator[Record]:
        """Fails at once if a path is missing, or if `outputs` may not be written.

        In a folder, the files that `is_ours` knows as earlier results are no inputs.
        """
        problems: list[Problem] = []
        outputs = outputs or Outputs([])
        files = []
        for found in _without_our_own(find_inputs(paths, problems.append)):
            if not (found.in_folder and is_ours(found.path)):
                files.append(found)
            elif not any(same_file(found.path, output) for output in outputs.paths):
                message = "passed over: it holds earlier results."
                problems.append(Problem(found.path, None, message, "skipped_file"))
        outputs.check(found.path for found in files)
        if paths and not files and not problems:
            raise AnthroError(f"There is nothing to read in {', '.join(paths)}.")
        for problem in problems:
            if not is_companion(problem.source):
                self.on_problem(problem)
        return self._checked(read_records(files, self.options, self.on_problem))

    def from_rows(
        self, rows: Iterable[Mapping[str, Any] | str], name: str = ""
    ) -> Iterator[Record]:
        return self._checked(records_from_rows(rows, self.options, self.on_problem, name))

    def from_source(self, source: Any, outputs: Outputs | None = None) -> Iterator[Record]:
        """The records of a Python call's argument, whose type alone decides how it is read."""
        if isinstance(source, str) and not os.path.exists(source) and source != STDIN:
            shown = source if len(source) <= 200 else f"{source[:200]}…"
            raise AnthroError(
                f"{shown}: no such file or folder. To score a text, put it in a list."
            )
        if isinstance(source, str | os.PathLike):
            return self.from_files([os.fspath(source)], outputs)
        if hasattr(source, "columns"):
            named = [name for name in source.index.names if name and name not in source.columns]
            return self.from_rows(source.reset_index(named) if named else source)
        items = [source] if isinstance(source, Mapping) else list(source)
        paths = [os.fspath(item) for item in items if isinstance(item, os.PathLike)]
        if paths and len(paths) < len(items):
            raise AnthroError("The list mixes paths with texts. Make every file's name a Path.")
        return self.from_files(paths, outputs) if paths else self.from_rows(items)

    def on_problem(self, problem: Problem) -> None:
        self.counts.add(problem)
        if problem.kind != "no_text" or self.counts.no_text <= _REPEATS:
            self.warn(str(problem))

    def _checked(self, records: Iterable[Record]) -> Iterator[Record]:
        counts = self.counts
        for record in records:
            self._refuse_bare_mentions(record)
            if record.foreign:
                counts.not_english += 1
                if counts.not_english <= _REPEATS:
                    message = "this text is not English, so it gets no score."
                    self.on_problem(Problem(record.source, record.line, message, "note"))
                if self.keep_foreign:
                    yield record
            else:
                counts.used += self.takes(record)
                counts.other_roles += not self.takes(record)
                yield record
        if counts.used or counts.not_english:
            return
        if counts.lost:
            first = f" {counts.losses[0]}" if counts.losses else ""
            raise AnthroError(f"No record could be read.{first}")
        if counts.no_text:
            whose = "by a user " if counts.other_roles else ""
            raise AnthroError(f"No record {whose}has any text. Name its column with --text-column.")
        if counts.skipped_files and not counts.other_roles:
            raise AnthroError("There is nothing to read: every file was passed over.")

    def _refuse_bare_mentions(self, record: Record) -> None:
        fields = record.fields
        if "cue_words" not in fields and not (VERSION_COLUMN in fields and "entity" in fields):
            return
        if not (self.options.text_column and "text" in fields):
            raise AnthroError(
                f"{record.source}: this is a table of mentions, whose text column holds bare "
                "names. Start from the files that it came from, or score its sentences with "
                "--text-column sentence."
            )


def _without_our_own(listed: list[Input]) -> Iterator[Input]:
    """Less companions, and the file that standard output goes to."""
    for found in listed:
        if is_companion(found.path):
            if not found.in_folder and len(listed) == 1:
                raise AnthroError(
                    f"{found.path}: this only accompanies a result file. Name that file instead."
                )
        elif not is_standard_output(found.path):
            yield found
        elif not found.in_folder:
            raise AnthroError(f"{found.path}: standard output goes to this input file.")
