"""Rates corrected for the classifier's errors, from people's reading of a random sample.

This is prediction-powered inference (Angelopoulos et al. 2023) with its tuned weight. For a
yes-or-no prediction it comes to: the share flagged times the readers' rate among the flagged,
plus the share not flagged times their rate among those.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .rates import Estimate, Rate


class Agreement(NamedTuple):
    """`kappa` is Cohen's. It has no value where both readers always gave the same one answer."""

    shared: int
    agreed: int
    kappa: float | None


def corrected(flagged: Rate, confirmed: Rate, missed: Rate) -> Estimate | None:
    """`confirmed` and `missed` are the readers' yes among the sample's flagged and other texts.

    The parts' intervals are combined by squaring and adding (Newcombe 1998). The usual normal
    interval would shrink to a point where the readers happen to meet no error.
    """
    if not flagged.estimate or not (confirmed.estimate or missed.estimate):
        return None
    share = flagged.estimate
    # Where the sample holds no such text, our label stands, and any rate is possible.
    right = confirmed.estimate or Estimate(1, 0, 1)
    wrong = missed.estimate or Estimate(0, 0, 1)
    parts = [(share.value, right), (1 - share.value, wrong), (right.value - wrong.value, share)]
    moves = [sorted(slope * (end - part.value) for end in part[1:]) for slope, part in parts]
    below, above = (math.hypot(*side) for side in zip(*moves, strict=True))
    value = share.value * right.value + (1 - share.value) * wrong.value
    return Estimate(value, max(value - below, 0), min(value + above, 1))


def agreement(first: ArrayLike, second: ArrayLike) -> Agreement:
    """Of two readers' yes-or-no answers to the same texts."""
    one, other = np.asarray(first, bool), np.asarray(second, bool)
    agreed = int((one == other).sum())
    by_chance = one.mean() * other.mean() + (1 - one.mean()) * (1 - other.mean())
    kappa = float((agreed / len(one) - by_chance) / (1 - by_chance)) if by_chance < 1 else None
    return Agreement(len(one), agreed, kappa)
