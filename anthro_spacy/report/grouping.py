"""Sort records into groups by one of their columns."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..errors import AnthroError
from ..tables.rows import Row

YEAR = "year"
MAX_GROUPS = 20
_NUMBER = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{1,18})?")
_NOT_OFFERED = ("record", "line")
_MAX_OFFERED = 40


class Group(NamedTuple):
    """`members` are records, by position. A `leftover` holds missing values or the rarest."""

    name: str
    members: list[int]
    leftover: bool = False


class Grouping:
    """By the column that the user named, or else by year."""

    def __init__(self, column: str | None) -> None:
        self.required = column is not None
        self.column = YEAR if column is None else column.strip()
        self._wanted = self.column.casefold()
        # A user's column that is named like one of ours has a prefix, and is the one they mean.
        self._values: dict[str, list[str | None]] = {f"input_{self._wanted}": [], self._wanted: []}
        if not self.required:
            del self._values[f"input_{YEAR}"]

    @property
    def is_yearly(self) -> bool:
        return self._wanted == YEAR and self._chosen() is self._values[YEAR]

    def check(self, records: Iterable[Row]) -> None:
        """Read on until a record has a value in the column. Fail if none has."""
        if not self.required:
            return
        offered: dict[str, None] = {}
        for record in records:
            if any(self._value(record, name) for name in self._values):
                return
            filled = (name for name, value in record.items() if _as_text(value))
            offered.update((name.removeprefix("input_"), None) for name in filled)
        if names := [name for name in offered if name not in _NOT_OFFERED]:
            raise AnthroError(
                f"No record has a value in a column named '{self.column}'. "
                f"Give --by one of: {', '.join(names[:_MAX_OFFERED])}. "
                "(Findings, such as entities and cues, are broken down without it.)"
            )

    def add(self, record: Row) -> None:
        for name, values in self._values.items():
            values.append(self._value(record, name))

    def groups(self) -> list[Group]:
        """Numbers in their order, other values by size. Empty if no record has a value."""
        members: defaultdict[str | None, list[int]] = defaultdict(list)
        for position, value in enumerate(self._chosen()):
            members[value].append(position)
        names = sorted(filter(None, members), key=lambda name: (-len(members[name]), name))
        if not names:
            return []
        rare: list[str] = []
        if len(names) > MAX_GROUPS + 1 and not self.is_yearly:
            names, rare = names[:MAX_GROUPS], names[MAX_GROUPS:]
        if all(map(_NUMBER.fullmatch, names)):
            names.sort(key=float)
        groups = [Group(name, members[name]) for name in names]
        if rare:
            pooled = [position for name in rare for position in members[name]]
            groups.append(Group(f"{len(rare):,} other values", pooled, leftover=True))
        if None in members:
            groups.append(Group("No value", members[None], leftover=True))
        return groups

    def _chosen(self) -> list[str | None]:
        return next(filter(any, self._values.values()), self._values[self._wanted])

    def _value(self, record: Row, wanted: str) -> str | None:
        if wanted == self._wanted and (exact := _as_text(record.get(self.column))):
            return exact
        alike = (_as_text(value) for name, value in record.items() if name.casefold() == wanted)
        return next(filter(None, alike), None)


def _as_text(value: Any) -> str | None:
    # A saved table turns 2 into 2.0 where the column also holds 2.5.
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else " ".join(str(value).split()) or None
