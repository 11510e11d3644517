"""The records to lint. Text that cannot be read is an error, and the other files go on."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from ..errors import AnthroError
from ..readers import Problem, ReadOptions, Record
from ..runs.counts import Counts
from ..runs.inputs import Inputs


class LintInputs(Inputs):
    def __init__(self, options: ReadOptions, say: Callable[[str], None], skip_bad: bool) -> None:
        super().__init__(options, lambda message: say(f"warning: {message}"))
        self.say = say
        self.skip_bad = skip_bad
        self.errors: list[str] = []
        self.total = Counts()

    def from_each(self, paths: Iterable[str]) -> Iterator[Record]:
        """A file that several of the paths lead to, or that one of them includes, is given once."""
        done: set[str] = set()
        real_path = cache(os.path.realpath)
        for path in dict.fromkeys(paths):
            self.counts, sources = Counts(), set()
            for record in self._from_one(path):
                sources.add(real_path(record.source))
                if real_path(record.source) in done:
                    self.total.used -= 1
                else:
                    yield record
            done |= sources
            self.total += self.counts
        if self.total.lost and not (self.total.used or self.errors):
            self.fail("No text could be read.")

    def on_problem(self, problem: Problem) -> None:
        if problem.is_loss and not self.skip_bad:
            self.counts.add(problem)
            self.fail(str(problem))
        else:
            super().on_problem(problem)

    def fail(self, message: str) -> None:
        self.errors.append(message)
        self.say(f"error: {message}")

    def _from_one(self, path: str) -> Iterator[Record]:
        try:
            yield from self.from_files([path])
        except AnthroError as error:
            if self.counts.lost and not self.counts.used:
                return  # Each loss has been told.
            if os.path.isdir(path):
                return self.fail(f"{path}: {error}")
            self.counts.unread_files += 1
            (self.warn if self.skip_bad and os.path.exists(path) else self.fail)(str(error))
        else:
            if os.path.isdir(path) and not (self.counts.used or self.counts.lost):
                self.fail(f"{path}: nothing was checked, as no file in this folder holds English.")
