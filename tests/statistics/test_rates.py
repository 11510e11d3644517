import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anthro_spacy.statistics.rates import Estimate, difference, rate

units = st.lists(
    st.integers(0, 30).flatmap(lambda total: st.tuples(st.integers(0, total), st.just(total))),
    min_size=1,
    max_size=80,
)


def width(found):
    return found.estimate.high - found.estimate.low


def corpus(random, records, share):
    """Records of about three mentions, each record with a leaning of its own."""
    totals = random.geometric(1 / 3, records)
    return random.binomial(totals, random.beta(2 * share, 2 * (1 - share), records)), totals


def test_the_rate_pools_mentions_and_counts_only_units_that_have_some():
    found = rate([1, 0, 0], [1, 3, 0])
    assert (found.hits, found.total, found.units, found.estimate.value) == (1, 4, 2, 0.25)


@pytest.mark.parametrize("totals", [[], [0, 0]])
def test_nothing_out_of_nothing_has_no_estimate(totals):
    assert rate(totals, totals) == (0, 0, 0, None)


def test_it_agrees_with_drawing_records_one_by_one():
    random = np.random.default_rng(5)
    hits, totals = corpus(random, 400, 0.3)
    drawn = random.integers(400, size=(5000, 400))
    expected = np.quantile(hits[drawn].sum(1) / totals[drawn].sum(1), [0.025, 0.975])
    assert rate(hits, totals).estimate[1:] == pytest.approx(expected, abs=0.004)


def test_repeating_a_mention_within_its_record_adds_no_certainty():
    once = rate([1, 0] * 100, [1] * 200)
    assert rate([25, 0] * 100, [25] * 200).estimate == once.estimate
    assert width(rate([1, 0] * 2500, [1] * 5000)) == pytest.approx(width(once) / 5, rel=0.1)


@pytest.mark.parametrize(
    ("hits", "totals", "expected"),
    [
        ([0] * 10, [1] * 10, (0, 0.2775)),
        ([0] * 10, [50] * 10, (0, 0.2775)),
        ([1] * 10, [1] * 10, (0.7225, 1)),
        ([5], [10], (0.0546, 0.9454)),
    ],
)
def test_where_every_resample_is_alike_the_interval_is_wilsons(hits, totals, expected):
    assert rate(hits, totals).estimate[1:] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("records", "share"), [(3, 0.3), (20, 0.05), (100, 0.02), (300, 0.3)])
def test_intervals_cover_the_true_share(records, share):
    random = np.random.default_rng(1)
    estimates = [rate(*corpus(random, records, share)).estimate for _ in range(200)]
    assert np.mean([low <= share <= high for _, low, high in estimates]) >= 0.91


@given(units, st.randoms())
def test_an_interval_holds_its_rate_whatever_the_order(pairs, random):
    found = rate(*zip(*pairs, strict=True))
    random.shuffle(pairs)
    assert rate(*zip(*pairs, strict=True)) == found
    if found.total:
        assert 0 <= found.estimate.low <= found.estimate.value <= found.estimate.high <= 1
        assert width(found) > 0


def test_a_difference_adds_the_facing_sides_of_both_intervals():
    change = difference(Estimate(0.2, 0.15, 0.23), Estimate(0.5, 0.46, 0.62))
    assert change == pytest.approx((0.3, 0.25, 0.43))
