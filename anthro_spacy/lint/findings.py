"""What `anthro lint` reports."""

from typing import NamedTuple

PRONOUN = "pronoun"
# The rule of a cue that has no category.
OTHER = "other"


class Finding(NamedTuple):
    """The fields are the keys of the JSON output. Lines and columns count from 1."""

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

    @property
    def rule(self) -> str:
        return self.category or OTHER

    @property
    def message(self) -> str:
        return f'"{self.cue}" ({self.rule}), of "{self.mention}": {self.advice}'
