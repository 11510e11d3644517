"""Bootstrap intervals for benchmark figures.

A measure takes all the samples at once, one a column, and gives one value for each. A call to
scikit-learn for every sample would take minutes.
"""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.metrics import f1_score

from .tables import Cell

RESAMPLES = 1000


def with_interval(
    measure: Callable[[np.ndarray], np.ndarray], strata: Sequence[np.ndarray]
) -> dict[str, Cell]:
    """`measure` of the row indices, and its 95% interval from resampling within each stratum."""
    random = np.random.default_rng(0)
    everything = np.concatenate(strata)
    resampled = [
        np.concatenate([random.choice(rows, len(rows)) for rows in strata])
        for _ in range(RESAMPLES)
    ]
    value, *others = measure(np.column_stack([everything, *resampled])).tolist()
    low, high = np.percentile(others, [2.5, 97.5]).tolist()
    return {"rows": len(everything), "value": value, "low": low, "high": high}


def f1(truth: np.ndarray, called: np.ndarray) -> np.ndarray:
    """The positive class's F1 in each column; 0 where undefined."""
    return f1_score(truth, called, average=None, zero_division=0)


def macro_f1(truth: np.ndarray, called: np.ndarray) -> np.ndarray:
    """The mean F1 of the positive and the negative class in each column."""
    return (f1(truth, called) + f1(truth == 0, called == 0)) / 2
