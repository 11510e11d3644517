"""What every reader takes and gives."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Scalar = str | int | float | bool | None
Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Record:
    """One text to score: an abstract, a paragraph or a chat turn."""

    id: str
    text: str
    source: str = ""
    line: int | None = None
    year: int | None = None
    conversation: str | None = None
    role: str | None = None
    fields: dict[str, Scalar] = field(default_factory=dict, hash=False)
    # (offset in text, line, column) wherever the text stops following its source one to one.
    anchors: tuple[tuple[int, int, int], ...] = field(default=(), repr=False)
    # The (start, end) stretches of text that an "anthro: ignore" comment covers.
    ignored: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    # In another language than English. A short turn or paragraph goes by those around it.
    foreign: bool = False
    # In lower case and without "https://doi.org/", so that two exports spell it alike.
    doi: str | None = None
    title: str | None = None
    # In a document, the nearest heading above. A heading's own record has itself.
    heading: str | None = None

    def position(self, offset: int) -> tuple[int, int]:
        """The 1-based line and column, in the source file, of the character at `offset`."""
        index = bisect_right(self.anchors, offset, key=lambda anchor: anchor[0])
        if index == 0:
            return self.line or 1, offset + 1
        start, line, column = self.anchors[index - 1]
        return line, column + offset - start

    def is_ignored(self, offset: int) -> bool:
        """Whether an "anthro: ignore" comment covers the character at `offset`."""
        return any(start <= offset < end for start, end in self.ignored)


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What the user may say where a file leaves doubt. Each is a flag, such as --text-column."""

    text_column: str | None = None
    id_column: str | None = None
    year_column: str | None = None
    conversation_column: str | None = None
    role_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    # The speakers of a chat log who are the bot. Its flag is --bot.
    bots: tuple[str, ...] = ()
    # The caller counts the two sides apart, so any column of speakers must say which is which.
    as_chat: bool = False

    def __post_init__(self) -> None:
        names = [self.bots] if isinstance(self.bots, str) else self.bots or ()
        object.__setattr__(self, "bots", tuple(names))


ProblemKind = Literal[
    "broken",  # Text is lost: a record, a line or a page.
    "unread_file",  # Text is lost: a file or a sheet, or the rest of one.
    "no_text",  # A record is truly empty.
    "skipped_file",  # A file holds no prose: a picture, source code, settings.
    "note",  # Nothing is lost, but the user should know.
]


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that went wrong without stopping the run."""

    source: str
    line: int | None
    message: str
    kind: ProblemKind = "broken"

    @property
    def is_loss(self) -> bool:
        """Whether text is missing from the results because of this."""
        return self.kind in ("broken", "unread_file")

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}:{self.line}"
        return f"{place}: {self.message}"


OnProblem = Callable[[Problem], None]


class Broken(NamedTuple):
    """Stands where a row should have been, and says why it is missing."""

    reason: str


# Each row comes with the line on which it starts.
Rows = Iterator[tuple[int, Row | Broken]]


class Table(NamedTuple):
    """Rows that share their columns. Only a workbook holds several, told apart by `sheet`."""

    rows: Rows
    sheet: str | None = None
