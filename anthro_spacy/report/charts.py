"""Axes for the charts, which the templates draw in percentages so that they fit any width."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..statistics.rates import Rate

_SHARE_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25)
_YEAR_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)
_MAX_SHARE_STEPS = 4
_MAX_YEAR_TICKS = 9


class Axis(NamedTuple):
    start: float
    end: float
    ticks: list[float]

    def at(self, value: float) -> float:
        """How far along the axis a value lies, in percent."""
        return round(100 * (value - self.start) / (self.end - self.start), 2)


def share_axis(rates: Iterable[Rate]) -> Axis:
    """From zero to a round share that holds every interval."""
    top = max((rate.estimate.high for rate in rates if rate.estimate), default=1)
    step = next(step for step in _SHARE_STEPS if top <= step * _MAX_SHARE_STEPS)
    steps = math.ceil(top / step)
    return Axis(0, steps * step, [number * step for number in range(steps + 1)])


def year_axis(years: Sequence[int]) -> Axis:
    first, last = min(years), max(years)
    step = next(step for step in _YEAR_STEPS if (last - first) / step < _MAX_YEAR_TICKS)
    ticks: list[float] = [year for year in range(first, last + 1) if year % step == 0]
    return Axis(first - step / 2, last + step / 2, ticks)
