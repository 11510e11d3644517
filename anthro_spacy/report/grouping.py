"""Sort records, or mentions, into groups by a column."""

import os
import re
from array import array
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..errors import AnthroError
from ..tables.rows import TRAITS, Row

YEAR = "year"
OF_MENTIONS = ("entity", "family", "form")
NO_VALUE = "No value"
MAX_COLUMNS = 3
_NUMBER = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]{1,18})?")
_NOT_OFFERED = ("record", "line", *TRAITS)
_MAX_OFFERED = 40


class Values:
    """A value for each record or mention, each spelling kept once. "" is none."""

    def __init__(self, names: Iterable[str] = (), codes: Iterable[int] = ()) -> None:
        self.names = {name: code for code, name in enumerate(names)}
        self.codes = array("i", codes)

    def add(self, name: str) -> None:
        self.codes.append(self.names.setdefault(name, len(self.names)))


class Grouping(NamedTuple):
    """`codes` gives each record's place in `labels`, or each mention's if `of_mentions`.

    The labels from `named` on are leftovers: the rarest values, pooled, and no value.
    """

    name: str
    labels: list[str]
    named: int
    codes: np.ndarray
    of_mentions: bool = False
    yearly: bool = False

    @property
    def reference(self) -> int:
        """The largest group, which the others are compared with."""
        return int(np.bincount(self.codes)[: self.named].argmax())

    def years(self) -> np.ndarray:
        """The year of each label, and 0 for none."""
        return np.array([*map(int, self.labels[: self.named]), 0])


class Column:
    """Gathers the values of the column that a user named, in any letter case."""

    def __init__(self, name: str) -> None:
        self.name = name.strip()
        self.wanted = self.name.casefold()
        # A user's column that is named like one of ours has a prefix, and is the one they mean.
        prefixes = ("",) if self.wanted == YEAR else ("input_", "")
        self._values = {f"{prefix}{self.wanted}": Values() for prefix in prefixes}

    def add(self, record: Row) -> None:
        for name, values in self._values.items():
            values.add(self._value(record, name))

    def fits(self, name: str) -> bool:
        return name.casefold() in self._values

    def values(self) -> Values | None:
        return next((values for values in self._values.values() if any(values.names)), None)

    def check(self, records: Iterable[Row], also: Sequence[str] = ()) -> None:
        """Read on until a record has a value in the column. Fail if none has."""
        offered: dict[str, None] = {}
        for record in records:
            if any(self._value(record, name) for name in self._values):
                return
            filled = (name for name, value in record.items() if _as_text(value))
            offered.update((name.removeprefix("input_"), None) for name in filled)
        is_finding = self.wanted in OF_MENTIONS
        if names := [name for name in offered if name not in _NOT_OFFERED]:
            raise AnthroError(
                f"No record has a value in a column named '{self.name}'. "
                f"Give --by one of: {', '.join([*names[:_MAX_OFFERED], *also])}."
                + (" Entities, families and forms need a table of mentions." * is_finding)
            )

    def _value(self, record: Row, wanted: str) -> str:
        if wanted == self.wanted and (exact := _as_text(record.get(self.name))):
            return exact
        alike = (_as_text(record[name]) for name in _spellings(tuple(record), wanted))
        return next(filter(None, alike), "")


@lru_cache
def _spellings(names: tuple[str, ...], wanted: str) -> list[str]:
    return [name for name in names if name.casefold() == wanted]


def columns_named(names: Iterable[str]) -> list[Column]:
    columns = list({column.wanted: column for column in map(Column, names)}.values())
    if len(columns) > MAX_COLUMNS:
        raise AnthroError(f"--by is given {len(columns)} times, and takes {MAX_COLUMNS} at most.")
    return columns


def grouped(name: str, values: Values, limit: int, of_mentions: bool = False) -> Grouping:
    """Numbers in their order, other values by size. Beyond `limit` they are pooled, but no year."""
    sizes = np.bincount(values.codes)
    names = sorted(filter(None, values.names), key=lambda name: (-sizes[values.names[name]], name))
    yearly = name.casefold() == YEAR and all(name.isdecimal() for name in names)
    rare: list[str] = []
    if len(names) > limit + 1 and not yearly:
        names, rare = names[:limit], names[limit:]
    if all(map(_NUMBER.fullmatch, names)):
        names.sort(key=float)
    labels = [*names, *[f"{len(rare):,} other values"] * bool(rare)]
    labels += [NO_VALUE] * ("" in values.names)
    places = {name: place for place, name in enumerate(names)} | {"": len(labels) - 1}
    codes = np.array([places.get(name, len(names)) for name in values.names], int)[values.codes]
    return Grouping(YEAR if yearly else name, labels, len(names), codes, of_mentions, yearly)


def without_shared_folder(grouping: Grouping, sources: Container[str]) -> Grouping:
    """Groups that are input files keep only the part of the path that tells them apart."""
    paths = grouping.labels[: grouping.named]
    if not all(path in sources for path in paths):
        return grouping
    # Unlike `commonpath`, this takes absolute and relative paths together, as they were typed.
    folder, separator, _ = os.path.commonprefix(paths).rpartition(os.sep)  # noqa: RUF071
    labels = [label.removeprefix(folder + separator) for label in grouping.labels]
    return grouping._replace(labels=labels)


def _as_text(value: Any) -> str:
    # A saved table turns 2 into 2.0 where the column also holds 2.5.
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else " ".join(str(value).split())
