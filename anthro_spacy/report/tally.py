"""Count results as they stream past, keeping numbers for each record but no texts."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from ..errors import AnthroError
from ..statistics.rates import Rate, rate
from ..tables.rows import VERSION_COLUMN, Row
from .examples import Sample
from .grouping import Grouping

RECORDS = "records"


class Measure(NamedTuple):
    """The share of `total` that are `hits`. With no `total`, the share of units with any hit."""

    title: str
    hits: str
    total: str | None
    denominator: str


class Tally(ABC):
    """Takes every record, and each row after its record. A unit is what intervals resample."""

    template: ClassVar[str]
    measures: ClassVar[Sequence[Measure]]
    example_limits: ClassVar[Mapping[str, int]]

    def __init__(self, grouping: Grouping) -> None:
        self.grouping = grouping
        self.sample = Sample(self.example_limits)
        self.sources: dict[str, None] = {}
        self.versions: set[str] = set()
        self.units: dict[Hashable, int] = {}
        self.unit_of: list[int] = []
        self._counts: defaultdict[str, defaultdict[int, float]] = defaultdict(
            lambda: defaultdict(int)
        )
        self._columns: dict[str, np.ndarray] = {}

    def add_record(self, about: Row) -> int:
        """Returns the record's position, by which its rows are added."""
        position = len(self.unit_of)
        self.unit_of.append(self.units.setdefault(self._unit(position, about), len(self.units)))
        self.grouping.add(about)
        self.sources[about["source"]] = None
        self._count(position, {RECORDS: 1})
        return position

    def add_row(self, position: int, row: Row) -> None:
        if row["score"] is None and row.get("mentions") != 0:
            raise AnthroError(f"{row['source']}: record {row['id']} has no score. Score it again.")
        self.versions.add(row[VERSION_COLUMN])
        self._add(position, row)

    def __contains__(self, name: str) -> bool:
        return name in self._counts

    def sum(self, name: str, members: Sequence[int] | None = None) -> float:
        """Over these records, or over all. Like `rate`, it is for when the counting is done."""
        return self._column(name, members).sum().item()

    def rate(self, measure: Measure, members: Sequence[int] | None = None) -> Rate:
        _, unit = np.unique(self._column("unit", members), return_inverse=True)
        hits = np.bincount(unit, self._column(measure.hits, members))
        if measure.total is None:
            return rate(hits > 0, np.ones_like(hits))
        return rate(hits, np.bincount(unit, self._column(measure.total, members)))

    @abstractmethod
    def _add(self, position: int, row: Row) -> None: ...

    def _unit(self, position: int, about: Row) -> Hashable:
        return position

    def _count(self, position: int, amounts: Mapping[str, float]) -> None:
        for name, amount in amounts.items():
            self._counts[name][position] += amount

    def _column(self, name: str, members: Sequence[int] | None) -> np.ndarray:
        if name not in self._columns:
            counts: Mapping[int, float] = self._counts.get(name, {})
            values = (
                self.unit_of if name == "unit" else [counts.get(n, 0) for n in range(len(self))]
            )
            self._columns[name] = np.array(values)
        return self._columns[name] if members is None else self._columns[name][members]

    def __len__(self) -> int:
        return len(self.unit_of)


def commonest(counts: Counter[str], limit: int | None = None) -> list[tuple[str, int]]:
    """As `most_common`, with ties in alphabetical order and not in the rows'."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:limit]


def folded(words: str) -> str:
    return " ".join(words.lower().split())
