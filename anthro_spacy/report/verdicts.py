"""Say what the tests found, in plain sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from statsmodels.stats.multitest import multipletests

from ..statistics.effects import CONFOUNDED, PERMUTATION, Effect
from ..statistics.rates import ALPHA, Estimate
from .analysis import Analysis, Test
from .grouping import Grouping
from .tally import Measure
from .templating import p_value, percent, ratio

# A rate from fewer clusters than this is drawn hollow, and not quoted as the end of a trend.
FEW_CLUSTERS = 10
_MOST_NAMED = 3


def verdicts(analysis: Analysis, measure: Measure, trends: bool = True) -> Iterator[str]:
    """One sentence for each grouping that has something to compare."""
    share = f"the share of {measure.title.lower()}"
    if measure.filters is None:
        share = "the share by the readers’ answers"
    for _, found in groupby(analysis.tests_of(measure), lambda test: test.grouping.name):
        tests = list(found)
        grouping, adjusted_for = tests[0].grouping, tests[0].adjusted_for
        if grouping.yearly and not trends:
            continue
        rates = _estimates(analysis, measure, grouping)
        sentence = _trend(share, tests[0], rates) if grouping.yearly else _gaps(share, tests, rates)
        if adjusted_for:
            sentence = f"adjusted for {' and '.join(adjusted_for)}, {sentence}"
        yield f"{sentence[0].upper()}{sentence[1:]}."


def _estimates(
    analysis: Analysis, measure: Measure, grouping: Grouping
) -> dict[int, tuple[Estimate, int]]:
    """Each named group's rate, and its number of clusters."""
    rates = (
        analysis.rate(measure.name, analysis.margin(grouping, n)) for n in range(grouping.named)
    )
    return {n: (rate.estimate, rate.clusters) for n, rate in enumerate(rates) if rate.estimate}


def _trend(share: str, test: Test, rates: dict[int, tuple[Estimate, int]]) -> str:
    effect, labels = test.effect, test.grouping.labels
    if effect.p_value is None:
        return _untested(f"a trend in {share}", effect)
    first, last = min(rates), max(rates)
    span, figures = f"from {labels[first]} to {labels[last]}", _figures(effect, " a year")
    if effect.p_value >= ALPHA:
        return f"{share} shows no clear trend {span} ({figures})"
    values, weights = zip(
        *((rate.value, clusters) for rate, clusters in rates.values()), strict=True
    )
    slope = np.cov(test.grouping.years()[list(rates)], values, aweights=weights)[0, 1]
    rose = effect.odds_ratio.value > 1 if effect.odds_ratio else slope > 0
    ends_agree = values[-1] != values[0] and (values[-1] > values[0]) == rose
    if ends_agree and min(weights[0], weights[-1]) >= FEW_CLUSTERS and not test.adjusted_for:
        before, after = percent(values[0]), percent(values[-1])
        span = f"from {before}% in {labels[first]} to {after}% in {labels[last]}"
    return f"{share} {'rose' if rose else 'fell'} {span} (over all years, {figures})"


def _gaps(share: str, tests: Sequence[Test], rates: dict[int, tuple[Estimate, int]]) -> str:
    grouping = tests[0].grouping
    base = grouping.labels[grouping.reference]
    tested = sorted(
        (test for test in tests if test.effect.p_value is not None),
        key=lambda t: t.effect.p_value or 0,
    )
    if not tested:
        return _untested(f"a difference by {grouping.name} in {share}", tests[0].effect)
    is_clear = multipletests([test.effect.p_value for test in tested], ALPHA, "holm")[0]
    clear = [test for test, passes in zip(tested, is_clear, strict=True) if passes]
    allowing = f", allowing for {len(tested)} comparisons" if tested[1:] else ""
    if not clear:
        nearest = tested[0]
        others = f"any other {grouping.name}{allowing}" if allowing else nearest.group
        figures = f"the nearest is {nearest.group}: " * bool(allowing) + _figures(nearest.effect)
        return f"{share} shows no clear difference between {base} and {others} ({figures})"
    parts = []
    for test in clear[:_MOST_NAMED]:
        effect = test.effect
        own, other = (rates[n or 0][0].value for n in (effect.level, grouping.reference))
        is_higher = effect.odds_ratio.value > 1 if effect.odds_ratio else own > other
        shares = "" if test.adjusted_for else f"{percent(own)}% against {percent(other)}%, "
        way = "higher" if is_higher else "lower"
        parts.append(f"{way} for {test.group} than for {base} ({shares}{_figures(effect)})")
    if more := clear[_MOST_NAMED:]:
        parts.append(f"different for {len(more)} more")
    return f"{share} is {', and '.join(parts)}{allowing}"


def _untested(what: str, effect: Effect) -> str:
    if effect.method == CONFOUNDED:
        return f"{what} cannot be tested, as the groupings do not overlap"
    return f"there are too few cases to test {what}"


def _figures(effect: Effect, per: str = "") -> str:
    figures = []
    if effect.odds_ratio:
        value, low, high = map(ratio, effect.odds_ratio)
        figures.append(f"odds ratio {value}{per}, 95% interval {low}–{high}")
    by = " by permutation" if effect.method == PERMUTATION else ""
    return ", ".join([*figures, f"{p_value(effect.p_value or 0)}{by}"])
