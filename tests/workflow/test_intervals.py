"""The benchmarks' figures, against scikit-learn called on one sample at a time."""

from collections import namedtuple

import numpy as np
import pytest
from sklearn.metrics import f1_score

from anthro_spacy.workflow.benchmarks.anthroset_ours import comparison_table
from anthro_spacy.workflow.benchmarks.intervals import macro_f1, with_interval
from anthro_spacy.workflow.datasets.anthroset import POSITIVE_ONLY, TWO_CLASS

Row = namedtuple("Row", "number label structure split")


def expected_f1(truth, called):
    return f1_score(truth, called, labels=[0, 1], average="macro", zero_division=0)


@pytest.mark.parametrize("rows", [1, 2, 30])
@pytest.mark.parametrize("positive_share", [0, 0.3, 1])
def test_each_column_is_a_sample_of_its_own(rows, positive_share):
    truth, called = np.random.default_rng(0).random((2, rows, 6)) < positive_share
    expected = list(map(expected_f1, truth.T, called.T))
    assert macro_f1(truth.astype(int), called).tolist() == pytest.approx(expected)


def test_a_shares_interval_is_the_binomial_one():
    hits = np.arange(400) < 100
    figures = with_interval(lambda i: hits[i].mean(axis=0), [np.arange(400)])
    margin = 1.96 * (0.25 * 0.75 / 400) ** 0.5
    expected = {"rows": 400, "value": 0.25, "low": 0.25 - margin, "high": 0.25 + margin}
    assert figures == pytest.approx(expected, abs=0.006)


def test_anthrosets_structures_are_pooled_and_averaged():
    both, positive = TWO_CLASS[0], POSITIVE_ONLY[0]
    truth, called = [1, 1, 0, 0, 1, 1, 1, 1], [1, 0, 0, 0, 1, 1, 1, 0]
    rows = [Row(i, label, both if i < 4 else positive, "open") for i, label in enumerate(truth)]
    table = comparison_table({"ours": dict(zip(rows, map(bool, called), strict=True))}, "open")
    assert {row["measure"]: row["value"] for row in table.rows} == pytest.approx(
        {
            "all: pooled macro-F1": (4 / 5 + 2 / 3) / 2,
            "all: mean of structures": (11 / 15 + 3 / 4) / 2,
            f"by structure: {both} macro-F1": 11 / 15,
            f"by structure: {positive} recall": 3 / 4,
        }
    )
