import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom
from simulated import corpus

from anthro_spacy.statistics.rates import bunching, rate

SHARES = (0.01, 0.03, 0.1, 0.3)
clusters = st.lists(
    st.integers(0, 30).flatmap(lambda total: st.tuples(st.integers(0, total), st.just(total))),
    min_size=1,
    max_size=80,
)


def width(found):
    return found.estimate.high - found.estimate.low


def test_the_rate_pools_mentions_and_counts_only_clusters_that_have_some():
    found = rate([1, 0, 0], [1, 3, 0])
    assert (found.cases, found.total, found.clusters, found.estimate.value) == (1, 4, 2, 0.25)


@pytest.mark.parametrize("totals", [[], [0, 0]])
def test_nothing_out_of_nothing_has_no_estimate(totals):
    assert rate(totals, totals) == (0, 0, 0, None)


def test_for_independent_records_the_interval_is_mid_p():
    _, low, high = rate(np.arange(40) < 7, np.ones(40)).estimate
    assert binom.sf(7, 40, low) + binom.pmf(7, 40, low) / 2 == pytest.approx(0.025)
    assert binom.cdf(6, 40, high) + binom.pmf(7, 40, high) / 2 == pytest.approx(0.025)


def test_it_agrees_with_resampling_records():
    random = np.random.default_rng(5)
    cases, totals = corpus(random, 400, 0.3)
    drawn = random.integers(400, size=(5000, 400))
    expected = np.quantile(cases[drawn].sum(1) / totals[drawn].sum(1), [0.025, 0.975])
    assert rate(cases, totals).estimate[1:] == pytest.approx(expected, abs=0.004)


def test_repeating_a_mention_within_its_record_adds_no_certainty():
    assert rate([25, 0] * 100, [25] * 200).estimate == rate([1, 0] * 100, [1] * 200).estimate
    assert rate([0] * 10, [50] * 10).estimate == rate([0] * 10, [1] * 10).estimate


def test_a_group_with_few_cases_learns_from_the_corpus_how_they_bunch():
    expected = bunching(*corpus(np.random.default_rng(0), 3000, 0.1, mentions=5, correlation=0.2))
    assert expected == pytest.approx(0.2, abs=0.05)
    assert width(rate([0] * 50, [5] * 50, expected)) < width(rate([0] * 50, [5] * 50)) / 2


@pytest.mark.parametrize("mentions", [1, 4])
def test_widths_do_not_jump(mentions):
    totals = np.full(300, mentions)
    widths = np.array([width(rate(np.arange(300) < n, totals)) for n in range(4, 120)])
    assert np.abs(np.diff(np.log(widths))).max() < 0.1


def test_intervals_of_records_cover_the_true_share():
    coverage = []
    for size in (30, 55, 100, 300, 1000, 3000):
        counts = np.arange(min(size, int(0.4 * size) + 20) + 1)
        _, low, high = np.array(
            [rate(np.arange(size) < n, np.ones(size)).estimate for n in counts]
        ).T
        shares = np.linspace(0.01, 0.3, 59)[:, None]
        coverage += list(
            (binom.pmf(counts, size, shares) * ((low <= shares) & (shares <= high))).sum(1)
        )
    assert 0.93 <= np.mean(coverage) <= 0.98
    assert min(coverage) >= 0.9


@pytest.mark.parametrize("correlation", [0.05, 0.4])
def test_intervals_of_mentions_cover_the_true_share(correlation):
    random = np.random.default_rng(1)

    def covered(size, share):
        found = [rate(*corpus(random, size, share, 3, correlation)).estimate for _ in range(300)]
        return np.mean([low <= share <= high for _, low, high in found])

    coverage = [covered(size, share) for size in (30, 100, 300, 3000) for share in SHARES]
    assert 0.93 <= np.mean(coverage) <= 0.98
    assert min(coverage) >= 0.9


@given(clusters, st.randoms())
def test_an_interval_holds_its_rate_whatever_the_order(pairs, random):
    found = rate(*zip(*pairs, strict=True))
    random.shuffle(pairs)
    assert rate(*zip(*pairs, strict=True)).estimate == pytest.approx(found.estimate)
    if found.total:
        assert 0 <= found.estimate.low <= found.estimate.value <= found.estimate.high <= 1
        assert width(found) > 0
