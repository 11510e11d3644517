"""Rates with 95% intervals that allow for clusters: records, documents or conversations.

The mentions of one abstract share an author and a topic, so they are no independent draws.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import betainc

ALPHA = 0.05
# The expected design effect weighs as much as this many clusters with a case.
_PRIOR_CLUSTERS = 3


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Rate(NamedTuple):
    """`cases` out of `total`, in so many `clusters`. Nothing out of nothing has no estimate."""

    cases: float
    total: float
    clusters: int
    estimate: Estimate | None


def rate(cases: ArrayLike, totals: ArrayLike, expected: float = 1) -> Rate:
    """The pooled rate, given each cluster's cases and total.

    The interval is the mid-p binomial one, at the size of an equally precise simple sample.
    `expected` is the `bunching` of the corpus that these clusters are a part of.
    """
    found, sizes = _filled(cases, totals)
    if not len(sizes):
        return Rate(0, 0, 0, None)
    count, total = float(found.sum()), float(sizes.sum())
    effect = _design_effect(found, sizes, expected)
    hits, misses = round(count / effect, 9), round((total - count) / effect, 9)
    estimate = Estimate(count / total, _lower_bound(hits, misses), 1 - _lower_bound(misses, hits))
    return Rate(_whole(count), _whole(total), len(sizes), estimate)


def _whole(count: float) -> float:
    """A count has a fraction only where readers disagree."""
    return int(count) if count.is_integer() else count


def bunching(cases: ArrayLike, totals: ArrayLike) -> float:
    """The correlation within clusters: 0 if cases fall independently, 1 if all or none do."""
    found, sizes = _filled(cases, totals)
    worst = _worst_effect(sizes) if len(sizes) else 1
    return min((_design_effect(found, sizes, 1) - 1) / (worst - 1), 1) if worst > 1 else 1


def _filled(cases: ArrayLike, totals: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    sizes = np.asarray(totals, float)
    return np.asarray(cases, float)[sizes > 0], sizes[sizes > 0]


def _worst_effect(totals: np.ndarray) -> float:
    return max(float(totals @ totals / totals.sum()), 1)


def _design_effect(cases: np.ndarray, totals: np.ndarray, expected: float) -> float:
    """How many observations are worth one independent one.

    Few cases cannot show how much they bunch, so the observed effect is drawn smoothly towards
    the expected one.
    """
    worst = _worst_effect(totals)
    prior = 1 + (worst - 1) * expected
    evidence = int(min(np.count_nonzero(cases), np.count_nonzero(totals - cases))) - 1
    if evidence < 1 or worst == 1:
        return prior
    share = cases.sum() / totals.sum()
    observed = np.square(cases - share * totals).sum() / (totals.sum() * share * (1 - share))
    weight = evidence / (evidence + _PRIOR_CLUSTERS)
    return max(float(observed), 1) ** weight * prior ** (1 - weight)


@lru_cache(maxsize=4096)
def _lower_bound(hits: float, misses: float) -> float:
    if not hits:
        return 0.0

    def excess(share: float) -> float:
        more = betainc(hits + 1, misses, share) if misses else 0
        return (betainc(hits, misses + 1, share) + more - ALPHA) / 2

    return brentq(excess, 0, 1)
