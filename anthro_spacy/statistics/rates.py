"""Rates with 95% intervals that resample whole units: records, or conversations.

The mentions of one abstract share an author and a topic, so they are no independent draws.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 2000
SEED = 0
# With fewer units than this on either side of a rate, resampling alone is too sure of itself.
SPARSE_UNITS = 20
_Z = 1.959964


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Rate(NamedTuple):
    """`hits` out of `total`, drawn from so many `units`. Nothing out of nothing has no estimate."""

    hits: int
    total: int
    units: int
    estimate: Estimate | None


def rate(hits: ArrayLike, totals: ArrayLike) -> Rate:
    """The pooled rate, given each unit's hits and total. The units' order has no bearing."""
    units = np.column_stack([hits, totals]).astype(np.int64)
    units = units[units[:, 1] > 0]
    if not len(units):
        return Rate(0, 0, 0, None)
    hit, total = units.T
    value = hit.sum() / total.sum()
    bounds = [value, *_bootstrap(units)]
    if min(np.count_nonzero(hit), np.count_nonzero(total - hit)) < SPARSE_UNITS:
        # Kish's effective size: one observation a unit, and fewer where some units dominate.
        bounds += _wilson(value, float(total.sum()) ** 2 / np.square(total, dtype=float).sum())
    estimate = Estimate(float(value), float(max(min(bounds), 0)), float(min(max(bounds), 1)))
    return Rate(int(hit.sum()), int(total.sum()), len(units), estimate)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """`second` minus `first`, for separate groups, by Newcombe's square-and-add method."""
    change = second.value - first.value
    below = math.hypot(second.value - second.low, first.high - first.value)
    above = math.hypot(second.high - second.value, first.value - first.low)
    return Estimate(change, change - below, change + above)


def _bootstrap(units: np.ndarray) -> list[float]:
    # Equal units are interchangeable, so draw how often each sort is taken: a few hundred
    # numbers a resample, however many units there are.
    base = units[:, 1].max() + 1
    sorts, counts = np.unique(units[:, 0] * base + units[:, 1], return_counts=True)
    draws = np.random.default_rng(SEED).multinomial(len(units), counts / len(units), RESAMPLES)
    hits, totals = np.divmod(sorts, base)
    return list(np.quantile((draws @ hits) / (draws @ totals), [0.025, 0.975]))


def _wilson(value: float, size: float) -> list[float]:
    centre = value + _Z**2 / (2 * size)
    reach = _Z * math.sqrt(value * (1 - value) / size + _Z**2 / (4 * size**2))
    return [(centre + side * reach) / (1 + _Z**2 / size) for side in (-1, 1)]
