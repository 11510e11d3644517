"""Measures of agreement between true and predicted labels."""

import numpy as np
from numpy.typing import ArrayLike


def precision_recall_f1(
    truth: ArrayLike, predicted: ArrayLike, label: int
) -> tuple[float, float, float]:
    """For one label; 0 where undefined."""
    is_true, is_predicted = np.asarray(truth) == label, np.asarray(predicted) == label
    hits, trues, guesses = (int(x.sum()) for x in (is_true & is_predicted, is_true, is_predicted))
    return hits / max(guesses, 1), hits / max(trues, 1), 2 * hits / max(trues + guesses, 1)


def macro_f1(truth: ArrayLike, predicted: ArrayLike) -> float:
    """The mean F1 of the negative (0) and the positive (1) class."""
    return sum(precision_recall_f1(truth, predicted, label)[2] for label in (0, 1)) / 2
