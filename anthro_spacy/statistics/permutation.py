"""A test for few cases: shuffle a variable among whole clusters."""

import numpy as np
from scipy.stats import random_table

SEED = 0
ROUNDS, ROUND_SIZE = 10, 1000
# Once so many shuffles are as extreme as the data, more would not change the verdict.
_ENOUGH = 150
# Residuals are rounded to this, so that a shuffle is a small table however many clusters it has.
_STEP = 0.05


def permutation_p(
    x: np.ndarray, cases: np.ndarray, totals: np.ndarray, clusters: np.ndarray, strata: np.ndarray
) -> float | None:
    """The two-sided p-value of "the rate does not depend on x within a stratum".

    Each argument has a value for each observation. None where x varies inside a cluster, or
    within no stratum that has cases, so that there is nothing to shuffle.
    """
    _, first, cluster = np.unique(clusters, return_index=True, return_inverse=True)
    if (x != x[first][cluster]).any():
        return None
    _, stratum = np.unique(strata, return_inverse=True)
    shares = (np.bincount(stratum, cases) / np.bincount(stratum, totals))[stratum]
    residuals = np.round(_residuals(cases, totals, shares, cluster) / _STEP)
    nested = (stratum == stratum[first][cluster]).all()
    blocks = stratum[first] if nested else np.zeros(len(first))
    tables = [_table(x[first][blocks == b], residuals[blocks == b]) for b in np.unique(blocks)]
    tables = [(counts, weights) for counts, weights in tables if min(counts.shape) > 1]
    if not tables:
        return None
    observed = abs(sum((counts * weights).sum() for counts, weights in tables))
    random = np.random.default_rng(SEED)
    extreme = drawn = 0
    while drawn < ROUNDS * ROUND_SIZE and extreme < _ENOUGH:
        shuffled = sum(
            np.tensordot(random_table(c.sum(1), c.sum(0)).rvs(ROUND_SIZE, random_state=random), w)
            for c, w in tables
        )
        extreme += int((np.abs(shuffled) >= observed - 1e-6).sum())
        drawn += ROUND_SIZE
    return (extreme + 1) / (drawn + 1)


def _residuals(
    cases: np.ndarray, totals: np.ndarray, shares: np.ndarray, cluster: np.ndarray
) -> np.ndarray:
    """Each cluster's excess of cases, scaled so that long and short clusters vary alike."""
    excess = np.bincount(cluster, cases - totals * shares)
    sizes = np.bincount(cluster, totals)
    variances = np.bincount(cluster, totals * shares * (1 - shares))
    pairs = variances @ (sizes - 1)
    correlation = np.clip((excess @ excess - variances.sum()) / pairs, 0, 1) if pairs else 0
    return excess / np.sqrt(sizes * (1 + (sizes - 1) * correlation))


def _table(x: np.ndarray, residuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many clusters have each pair of values, and what each adds to the covariance."""
    xs, row = np.unique(x, return_inverse=True)
    ys, column = np.unique(residuals, return_inverse=True)
    counts = np.zeros((len(xs), len(ys)), int)
    np.add.at(counts, (row, column), 1)
    return counts, np.outer(xs - x.mean(), ys)
