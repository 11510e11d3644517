"""From the network's probabilities to a mention's score and label."""

import math
from typing import NamedTuple

from ..schema import ANTHROPOMORPHIC, INCONCLUSIVE, NOT_ANTHROPOMORPHIC
from .reading import Prediction


class Calibration(NamedTuple):
    """Platt scaling, and the thresholds that belong to one set of weights."""

    slope: float = 1.0
    intercept: float = 0.0
    # The scores between which a mention is inconclusive.
    band: tuple[float, float] = (0.4, 0.6)
    # How likely words must be to refer to an AI, to be a mention.
    mention_threshold: float = 0.5

    def score(self, prediction: Prediction) -> float:
        return prediction.is_ai / (
            1 + math.exp(-self.slope * log_odds(prediction) - self.intercept)
        )

    def label(self, score: float) -> str:
        low, high = self.band
        if score >= high:
            return ANTHROPOMORPHIC
        return NOT_ANTHROPOMORPHIC if score <= low else INCONCLUSIVE


def log_odds(prediction: Prediction) -> float:
    """For the human reading against the plain one; an unclear case counts half for each."""
    half = prediction.unclear / 2 + 1e-9
    return math.log((prediction.human + half) / (prediction.plain + half))
