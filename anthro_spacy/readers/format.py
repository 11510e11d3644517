"""What a format's module offers to the registry."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from .source import Source

Test = Callable[[Source], object]


@dataclass(frozen=True, kw_only=True)
class Format:
    """How to read a format, and four tests that recognise it, from the surest to the weakest."""

    # Gives Tables if `is_table`, and Records otherwise.
    read: Callable[[Source], Iterator[Any]]
    is_table: bool = False
    suffixes: tuple[str, ...] = ()
    # Its bytes say so. Only this test may be put to a file that is not text.
    magic: Test | None = None
    # It opens as only this format does, or it is markup that only its extension can tell apart.
    opening: Test | None = None
    # Something further in gives it away.
    sign: Test | None = None
    # Nothing speaks against it.
    hint: Test | None = None

    @property
    def name(self) -> str:
        return self.read.__module__.rpartition(".")[2]


def opens_with(pattern: str) -> Test:
    return lambda source: re.match(pattern, source.opening)


def holds(pattern: str) -> Test:
    """A Markdown file's fences may hold any format, so a file with fences passes no such test."""
    return lambda source: "\n```" not in source.opening and re.search(pattern, source.opening, re.M)


def is_named(*suffixes: str) -> Test:
    return lambda source: source.suffix in suffixes
