"""The rates of a tally in its groups, and the tests between them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..statistics.correction import corrected
from ..statistics.effects import TOO_FEW, Effect, Sample, Variable, effects
from ..statistics.rates import Rate, bunching, rate
from .audit import Audit
from .audit_units import RECORD
from .grouping import Grouping
from .tally import RECORDS, Measure, Tally

# A group, by its place among each grouping's labels. None pools a grouping.
Cell = tuple[int | None, ...]
NO_RATE = Rate(0, 0, 0, None)


class Test(NamedTuple):
    measure: Measure
    grouping: Grouping
    effect: Effect
    adjusted_for: list[str]

    @property
    def group(self) -> str | None:
        return None if self.effect.level is None else self.grouping.labels[self.effect.level]


class Analysis:
    def __init__(
        self, tally: Tally, groupings: Sequence[Grouping], audit: Audit | None = None
    ) -> None:
        self.tally, self.groupings, self.audit = tally, groupings, audit
        self.overall: Cell = (None,) * len(groupings)
        self.audit_measures = _audit_measures(audit.frame.unit) if audit else []
        self.measures = {m.name: m for m in (*tally.measures, *self.audit_measures)}
        self._rates: dict[str, dict[Cell, Rate]] = {}
        self._tests: dict[str, list[Test]] = {}

    def rates(self, measure: Measure) -> dict[Cell, Rate]:
        """In every group that occurs, of each grouping alone and together, and over all."""
        if measure.name not in self._rates:
            self._rates[measure.name] = found = {}
            for places in self._selections():
                chosen = [self.groupings[place] for place in places]
                if self.applies(measure, chosen):
                    for codes, its_rate in self._rates_by(measure, chosen).items():
                        found[self._cell(places, codes)] = its_rate
        return self._rates[measure.name]

    def rate(self, name: str, cell: Cell | None = None) -> Rate:
        return self.rates(self.measures[name]).get(cell or self.overall, NO_RATE)

    def margin(self, grouping: Grouping, group: int) -> Cell:
        """The cell of one group, with every other grouping pooled."""
        return tuple(group if other is grouping else None for other in self.groupings)

    def labels(self, cell: Cell) -> list[str | None]:
        pairs = zip(self.groupings, cell, strict=True)
        return [None if group is None else grouping.labels[group] for grouping, group in pairs]

    @cached_property
    def cells(self) -> list[Cell]:
        """In the order of a table: a group's parts, then the group."""
        found = self.rates(self.tally.measures[0])
        return sorted(found, key=lambda cell: [np.inf if c is None else c for c in cell])

    def applies(self, measure: Measure, groupings: Sequence[Grouping]) -> bool:
        """Readers judge no single mention, and every group of mentions has some."""
        is_of_records = measure in self.audit_measures or measure.filters == {}
        return not (is_of_records and any(grouping.of_mentions for grouping in groupings))

    @cached_property
    def tests(self) -> list[Test]:
        """Each grouping's effects, adjusted for the others'."""
        measures = [m for m in self.measures.values() if m not in self.audit_measures[:-1]]
        return [test for measure in measures for test in self.tests_of(measure)]

    def tests_of(self, measure: Measure) -> list[Test]:
        if measure.name not in self._tests:
            self._tests[measure.name] = list(self._tested(measure))
        return self._tests[measure.name]

    def _tested(self, measure: Measure) -> Iterator[Test]:
        groupings = [g for g in self.groupings if self.applies(measure, [g])]
        codes, sample = self._observe(measure, groupings)
        variables, used = [], sample.totals > 0
        for grouping, values in zip(groupings, codes, strict=True):
            if grouping.yearly:
                used &= values < grouping.named
                variables.append(Variable(grouping.years()[values]))
            else:
                variables.append(Variable(values, grouping.reference))
        sample = Sample(*(values[used] for values in sample))
        variables = [variable._replace(values=variable.values[used]) for variable in variables]
        for grouping, variable in zip(groupings, variables, strict=True):
            others = [other for other in variables if other is not variable]
            found = {effect.level: effect for effect in effects(sample, variable, others)}
            levels = [None] if grouping.yearly else range(grouping.named)
            adjusted_for = [other.name for other in groupings if other is not grouping]
            for level in levels if grouping.named > 1 else ():
                if level is None or level != variable.reference:
                    effect = found.get(level, Effect(level, None, None, TOO_FEW))
                    yield Test(measure, grouping, effect, adjusted_for)

    def accuracy(self) -> tuple[Rate, Rate]:
        """The classifier's precision and recall, by the audit's readers."""
        assert self.audit
        records, flagged, answers = self.audit.sample()
        clusters = self.tally.clusters()[records]
        precision, recall = (Sample(flagged * answers, of, clusters) for of in (flagged, answers))
        return _by_group([], precision)[()], _by_group([], recall)[()]

    def means(self, amount: str, count: str) -> dict[Cell, float]:
        """The first amount's sum over the second's, in every group where that has one."""
        found = {}
        for places in self._selections():
            measure = Measure(amount, "", amount, count, "", None)
            codes, sample = self.tally.observe(measure, [self.groupings[p] for p in places])
            for key, (total, size) in _sums(codes, sample).items():
                if size.sum():
                    found[self._cell(places, key)] = total.sum() / size.sum()
        return found

    def _selections(self) -> Iterator[tuple[int, ...]]:
        places = range(len(self.groupings))
        return (part for size in range(len(places) + 1) for part in combinations(places, size))

    def _cell(self, places: Sequence[int], codes: Sequence[int]) -> Cell:
        return tuple(map(dict(zip(places, codes, strict=True)).get, range(len(self.groupings))))

    def _observe(
        self, measure: Measure, groupings: Sequence[Grouping]
    ) -> tuple[list[np.ndarray], Sample]:
        if not self.audit or measure not in self.audit_measures:
            return self.tally.observe(measure, groupings)
        records, _, answers = self.audit.sample()
        sample = Sample(answers, np.ones(len(records)), self.tally.clusters()[records])
        return [grouping.codes[records] for grouping in groupings], sample

    def _rates_by(self, measure: Measure, groupings: Sequence[Grouping]) -> dict[tuple, Rate]:
        codes, sample = self._observe(measure, groupings)
        if not self.audit or measure not in self.audit_measures:
            return _by_group(codes, sample)
        population = self.audit.population(self.tally.clusters())
        flagged = _by_group([grouping.codes for grouping in groupings], population)
        if measure != self.audit_measures[-1]:
            return flagged
        ours = self.audit.sample()[1]
        confirmed, missed = (
            _by_group(codes, Sample(sample.cases * side, side, sample.clusters))
            for side in (ours, 1 - ours)
        )
        return {
            key: read._replace(estimate=corrected(flagged[key], confirmed[key], missed[key]))
            for key, read in _by_group(codes, sample).items()
        }


def _audit_measures(unit: str) -> list[Measure]:
    """The corrected measure comes last. Its counts, and its tests, are of the readers' answers."""
    units = f"{unit}s"
    title = f"{units.capitalize()} with an anthropomorphic mention"
    plain = Measure(
        f"anthropomorphic_{units}", title, "", RECORDS, units, {"label": "anthropomorphic"}
    )
    title = f"{units.capitalize()}, corrected by the readers"
    correction = Measure(f"corrected_{units}", title, "", RECORDS, units, None, "cool")
    return [correction] if unit == RECORD else [plain, correction]


def _by_group(codes: Sequence[np.ndarray], sample: Sample) -> dict[tuple, Rate]:
    expected = bunching(*_sums([], sample)[()]) if codes and len(sample.cases) else 1
    return {key: rate(sums[0], sums[1], expected) for key, sums in _sums(codes, sample).items()}


def _sums(codes: Sequence[np.ndarray], sample: Sample) -> dict[tuple, np.ndarray]:
    """For each group, a row of its clusters' cases and a row of their totals."""
    shape = [int(values.max(initial=0)) + 1 for values in (*codes, sample.clusters)]
    keys, place = np.unique(
        np.ravel_multi_index([*codes, sample.clusters], shape), return_inverse=True
    )
    counts = np.array([np.bincount(place, sample.cases), np.bincount(place, sample.totals)])
    groups, starts = np.unique(keys // shape[-1], return_index=True)
    return {
        tuple(map(int, np.unravel_index(group, shape[:-1]))): part
        for group, part in zip(groups, np.split(counts, starts[1:], axis=1), strict=False)
    }
