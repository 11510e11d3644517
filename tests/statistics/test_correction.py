import numpy as np
import pytest
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
from sklearn.metrics import cohen_kappa_score

from anthro_spacy.statistics.correction import agreement, corrected
from anthro_spacy.statistics.rates import rate


def classified(random, size, share, recall, false_alarms=0.01):
    truth = random.random(size) < share
    return truth, random.random(size) < np.where(truth, recall, false_alarms)


def correct(truth, flags, read):
    """The first `read` records are the sample."""
    answers, ours = truth[:read], flags[:read]
    return corrected(
        rate(flags, np.ones(len(flags))), rate(answers & ours, ours), rate(answers & ~ours, ~ours)
    )


@pytest.mark.parametrize("recall", [0.5, 0.9])
def test_it_agrees_with_ppi_python(recall):
    truth, flags = classified(np.random.default_rng(0), 20_000, 0.3, recall, 0.05)
    data = [values.astype(float) for values in (truth[:1000], flags[:1000], flags[1000:])]
    expected = np.ravel([ppi_mean_pointestimate(*data), *ppi_mean_ci(*data, alpha=0.05)])
    assert correct(truth, flags, 1000) == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize("recall", [0.5, 0.2])
@pytest.mark.parametrize(("share", "read"), [(0.03, 200), (0.1, 30), (0.1, 200), (0.3, 100)])
def test_the_interval_covers_the_truth_though_the_classifier_misses_most(share, read, recall):
    random = np.random.default_rng(1)
    found = np.array([correct(*classified(random, 1500, share, recall), read) for _ in range(300)])
    assert np.mean((found[:, 1] <= share) & (share <= found[:, 2])) >= 0.92
    assert found[:, 0].mean() == pytest.approx(share, abs=0.008)


def test_a_sample_without_errors_leaves_doubt():
    flags = np.arange(100_000) % 10 == 0
    value, low, high = correct(flags, flags, 100)
    assert (value, low < 0.08, high > 0.12) == (pytest.approx(0.1), True, True)
    assert correct(flags, flags, 0) is None


def test_agreement_is_cohens():
    one, other = classified(np.random.default_rng(0), 200, 0.3, 0.7, 0.1)
    assert agreement(one, other) == (
        200,
        sum(one == other),
        pytest.approx(cohen_kappa_score(one, other)),
    )
    assert agreement([False] * 5, [False] * 5) == (5, 5, None)
