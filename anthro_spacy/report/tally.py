"""Count results as they stream past. An item is a row of results: a mention, a text or a turn."""

from abc import ABC, abstractmethod
from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..errors import AnthroError
from ..statistics.effects import Sample
from ..tables.rows import Row
from .clusters import DOCUMENT, RECORD, cluster_of
from .examples import Passage, Passages
from .grouping import YEAR, Column, Grouping, Values, grouped, without_shared_folder

RECORDS, CLUSTERS = "records", "clusters"
Description = tuple[Mapping[str, float], Mapping[str, Iterable[str]]]


class Measure(NamedTuple):
    """The share of `total` that are `cases`. Both name amounts, but a `total` of RECORDS or
    CLUSTERS asks for the share of those with any case. `filters` find the cases' examples."""

    name: str
    title: str
    cases: str
    total: str
    denominator: str
    filters: Mapping[str, str] | None
    tone: str = "warm"
    # The filters that find the examples of the total.
    among: Mapping[str, str] = {}

    @property
    def is_of_items(self) -> bool:
        return self.total not in (RECORDS, CLUSTERS)


class Breakdown(NamedTuple):
    """A table of the commonest values of the filter `facet`, among the items that pass `among`."""

    name: str
    title: str
    facet: str
    among: Mapping[str, str]
    limit: int | None = None


class Tally(ABC):
    """Keeps a few numbers for each record and item, and the items' texts on disk."""

    template: ClassVar[str]
    measures: ClassVar[Sequence[Measure]]
    breakdowns: ClassVar[Sequence[Breakdown]] = ()
    # The measures whose tests open the page.
    headline: ClassVar[Sequence[str]]
    # The columns of an item that it can be grouped by.
    item_columns: ClassVar[Sequence[str]] = ()
    # The filter that sorts examples, and how many of each sort are drawn.
    sort_filter: ClassVar[str]
    example_limits: ClassVar[Mapping[str, int]]

    def __init__(self, columns: Sequence[Column], passages: Passages | None) -> None:
        self.columns = columns
        self.passages = passages
        self.sources: dict[str, None] = {}
        self.record_of = array("i")
        self._year = next((column for column in columns if column.wanted == YEAR), Column(YEAR))
        # Most items are alike but for their text, so each kind is described once, at the end.
        self._kinds: dict[Hashable, int] = {}
        self._kind_of = array("i")
        self._scores: defaultdict[str, array] = defaultdict(lambda: array("d"))
        self._clusters: dict[Hashable, int] = {}
        self._cluster_of = array("i")
        self._cluster_kinds: set[str] = set()

    def add(self, about: Row, rows: Sequence[Row]) -> None:
        kind, key = cluster_of(about)
        self._cluster_kinds.add(DOCUMENT if kind == RECORD and key in self._clusters else kind)
        self._cluster_of.append(self._clusters.setdefault(key, len(self._clusters)))
        self.sources[about["source"]] = None
        for column in dict.fromkeys([*self.columns, self._year]):
            column.add(about)
        if self.passages and rows:
            self.passages.begin_record(about)
        for row in rows:
            if row["score"] is None and row.get("mentions") != 0:
                raise AnthroError(
                    f"{row['source']}: record {row['id']} has no score. Score it again."
                )
            self._add(row)

    def __len__(self) -> int:
        return len(self._cluster_of)

    @property
    def is_one_cluster(self) -> bool:
        """Then the question is about that document or log alone, and its records are the units."""
        return len(self._clusters) == 1

    @property
    def cluster_kinds(self) -> list[str]:
        return [RECORD] if self.is_one_cluster else sorted(self._cluster_kinds)

    def clusters(self) -> np.ndarray:
        """For each record, the number of its cluster."""
        return np.arange(len(self)) if self.is_one_cluster else np.array(self._cluster_of)

    def amounts(self, name: str) -> np.ndarray:
        """For each item. Like all below, it is for when the counting is done."""
        if name in self._scores:
            items, values = np.reshape(self._scores[name], (-1, 2)).T
            return np.bincount(items.astype(int), values, len(self.record_of))
        return np.array(self._described[0].get(name) or np.zeros(len(self._kinds)))[self._kind_of]

    @cached_property
    def index(self) -> defaultdict[str, dict[str, np.ndarray]]:
        """For each filter of the examples and each of its values, the items that have it."""
        items = np.argsort(self._kind_of).astype(np.int32)
        of_kind = np.split(items, np.cumsum(np.bincount(self._kind_of)))
        found: defaultdict[str, dict[str, np.ndarray]] = defaultdict(dict)
        for name, kinds_by_value in self._described[1].items():
            for value, kinds in kinds_by_value.items():
                found[name][value] = np.concatenate([of_kind[kind] for kind in kinds])
        return found

    @cached_property
    def _described(self) -> tuple[dict[str, array], dict[str, dict[str, list[int]]]]:
        """Each amount for every kind, and the kinds that have each value of each filter."""
        amounts: defaultdict[str, array] = defaultdict(lambda: array("d"))
        kinds: dict[str, dict[str, list[int]]] = {}
        for kind, number in self._kinds.items():
            its_amounts, filters = self._describe(kind)
            for name, amount in its_amounts.items():
                amounts[name].append(amount)
            for name, values in filters.items():
                by_value = kinds.setdefault(name, {})
                for value in dict.fromkeys(values):
                    by_value.setdefault(value, []).append(number)
        return amounts, kinds

    def groupings(self, limit: int) -> list[Grouping]:
        """By the columns that the user named, or else by year if any record has one."""
        found = (self.grouping(column, limit) for column in self.columns or [self._year])
        return [grouping for grouping in found if grouping]

    def by_year(self) -> Grouping | None:
        return self.grouping(self._year, 0)

    def grouping(self, column: Column, limit: int) -> Grouping | None:
        if values := column.values():
            return without_shared_folder(grouped(column.name, values, limit), self.sources)
        return self.by_item(column.wanted, limit)

    def by_item(self, name: str, limit: int) -> Grouping | None:
        if not self.record_of or name not in self.item_columns:
            return None
        codes = np.zeros(len(self.record_of), int)
        for code, items in enumerate(self.index[name].values()):
            codes[items] = code
        return grouped(name, Values(self.index[name], codes.tolist()), limit, of_mentions=True)

    def observe(
        self, measure: Measure, groupings: Sequence[Grouping]
    ) -> tuple[list[np.ndarray], Sample]:
        """The measure's counts, and for each grouping the group that each count falls in."""
        record = np.array(self.record_of, int)
        cases, totals = self.amounts(measure.cases), self.amounts(measure.total)
        is_any = not measure.is_of_items
        if not any(grouping.of_mentions for grouping in groupings):
            # Records with no item count too.
            cases = np.bincount(record, cases, len(self))
            totals = totals if is_any else np.bincount(record, totals, len(self))
            record = np.arange(len(self))
        codes = [g.codes if g.of_mentions else g.codes[record] for g in groupings]
        clusters = self.clusters()[record]
        if not is_any:
            return codes, Sample(cases, totals, clusters)
        unit = record if measure.total == RECORDS else np.array(self._cluster_of)[record]
        key = np.ravel_multi_index(
            [unit, *codes], [len(self), *(len(grouping.labels) for grouping in groupings)]
        )
        _, first, place = np.unique(key, return_index=True, return_inverse=True)
        has_any = (np.bincount(place, cases) > 0).astype(float)
        return [c[first] for c in codes], Sample(has_any, np.ones(len(first)), clusters[first])

    def passing(self, filters: Mapping[str, str]) -> np.ndarray:
        """For each item, whether it has all these values."""
        found = np.zeros(len(self.record_of), int)
        for name, value in filters.items():
            found[self.index[name].get(value, [])] += 1
        return found == len(filters)

    def breakdown(self, name: str, filters: Mapping[str, str]) -> Counter[str]:
        """For each value of a filter, how many of the items that pass `filters` have it."""
        passes = self.passing(filters)
        return +Counter({v: int(passes[items].sum()) for v, items in self.index[name].items()})

    @abstractmethod
    def _add(self, row: Row) -> None:
        """Call `_item`, unless the row holds nothing to count."""

    @abstractmethod
    def _describe(self, kind: Any) -> Description:
        """The amounts that such an item adds, and its values for each filter."""

    def _item(
        self, kind: Hashable, passage: Passage, scores: Iterable[tuple[str, float]] = ()
    ) -> None:
        """`kind` holds all that `_describe` needs. `scores` are amounts of this item's own."""
        for name, score in scores:
            self._scores[name].extend((len(self.record_of), score))
        self.record_of.append(len(self._cluster_of) - 1)
        self._kind_of.append(self._kinds.setdefault(kind, len(self._kinds)))
        if self.passages:
            self.passages.add(passage)


def commonest(counts: Counter[str], limit: int | None = None) -> list[tuple[str, int]]:
    """As `most_common`, with ties in alphabetical order and not in the rows'."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:limit]


def folded(words: str) -> str:
    return " ".join(words.lower().split())
