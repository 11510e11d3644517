"""The records to lint. A file that cannot be read is an error, and the other files go on."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from ..errors import AnthroError
from ..readers import Problem, ReadOptions, Record
from ..runs.inputs import Inputs


class LintInputs(Inputs):
    def __init__(
        self, options: ReadOptions, warn: Callable[[str], None], on_error: Callable[[str], None]
    ) -> None:
        super().__init__(options, warn)
        self.on_error = on_error
        self.errors: list[str] = []

    def from_each(self, paths: Iterable[str]) -> Iterator[Record]:
        """A file that several of the paths lead to is read once."""
        done: set[str] = set()
        for path in dict.fromkeys(paths):
            try:
                for source, records in groupby(self.from_files([path]), attrgetter("source")):
                    if os.path.realpath(source) not in done:
                        done.add(os.path.realpath(source))
                        yield from records
            except AnthroError as error:
                self._fail(str(error))

    def on_problem(self, problem: Problem) -> None:
        if problem.kind == "broken":
            self.counts.broken += 1
            self._fail(str(problem))
        else:
            super().on_problem(problem)

    def _fail(self, message: str) -> None:
        self.errors.append(message)
        self.on_error(message)
