"""Bootstrap intervals for benchmark figures."""

from collections.abc import Callable, Sequence

import numpy as np

from .tables import Cell

RESAMPLES = 1000


def with_interval(
    measure: Callable[[np.ndarray], float], strata: Sequence[np.ndarray]
) -> dict[str, Cell]:
    """`measure` of the row indices, and its 95% interval from resampling within each stratum."""
    random = np.random.default_rng(0)
    resampled = [
        measure(np.concatenate([random.choice(rows, len(rows)) for rows in strata]))
        for _ in range(RESAMPLES)
    ]
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    everything = np.concatenate(strata)
    return {"rows": len(everything), "value": float(measure(everything)), "low": low, "high": high}
