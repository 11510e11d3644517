"""What `anthro lint` reports."""

from collections.abc import Iterable
from typing import Any, NamedTuple

PRONOUN = "pronoun"
# The rule of a cue that has no category.
OTHER = "other"

# A line and a column of a file, both from 1.
Position = tuple[int, int]


class Edit(NamedTuple):
    """Replaces the characters of a text from `start` to just before `end`."""

    start: int
    end: int
    text: str


def edited(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """A stretch of the text with the edits in it made. They come in the text's order."""
    parts = []
    for edit in edits:
        parts += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join(parts) + text[start:end]


class Change(NamedTuple):
    """An edit at its place in the file."""

    start: Position
    end: Position
    original: str
    replacement: str


class Fix(NamedTuple):
    """One range that holds all the `changes`, which are what is written back."""

    line: int
    column: int
    end_line: int
    end_column: int
    original: str
    replacement: str
    kind: str
    automatic: bool
    sentence: str
    changes: tuple[Change, ...]


class Finding(NamedTuple):
    """The fields are the keys of the JSON output."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    id: str
    cue: str
    category: str | None
    structure: str | None
    mention: str
    score: float | None
    negated: bool
    quoted: bool
    advice: str
    suggestions: tuple[str, ...]
    sentence: str
    heading: str | None = None
    page: int | None = None
    fix: Fix | None = None

    @property
    def rule(self) -> str:
        return self.category or OTHER

    @property
    def message(self) -> str:
        return f'"{self.cue}" ({self.rule}), of "{self.mention}": {self.advice}'

    def as_dict(self) -> dict[str, Any]:
        fix = self.fix and {k: v for k, v in self.fix._asdict().items() if k != "changes"}
        return {**self._asdict(), "fix": fix}


def compatible(fixes: Iterable[Fix]) -> list[Change]:
    """The changes to one file, in order. Of two fixes that touch the same words, the first wins."""
    taken: dict[int, list[Change]] = {}
    for fix in fixes:
        lines = range(fix.line, fix.end_line + 1)
        near = [change for line in lines for change in taken.get(line, ())]
        if not any(a.start < b.end and b.start < a.end for a in fix.changes for b in near):
            for line in lines:
                taken.setdefault(line, []).extend(fix.changes)
    return sorted({change for changes in taken.values() for change in changes})
