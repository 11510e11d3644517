import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact
from simulated import corpus

from anthro_spacy.statistics.effects import (
    CONFOUNDED,
    PERMUTATION,
    REGRESSION,
    TOO_FEW,
    Sample,
    Variable,
    effects,
)


def records(*groups):
    """A sample of independent records, and their groups, from each group's cases and size."""
    cases = np.concatenate([np.arange(size) < n for n, size in groups]).astype(float)
    codes = np.repeat(np.arange(len(groups)), [size for _, size in groups])
    return Sample(cases, np.ones(len(cases)), np.arange(len(cases))), codes


def test_adjusted_effects_are_statsmodels_on_the_single_mentions():
    random = np.random.default_rng(0)
    years, venues = random.integers(2017, 2026, 3000), random.integers(3, size=3000)
    cases, totals = corpus(random, 3000, 1 / (1 + np.exp(2 - 0.1 * (years - 2021) - 0.2 * venues)))
    record = np.repeat(np.arange(3000), totals)
    outcomes = np.concatenate([np.arange(t) < n for n, t in zip(cases, totals, strict=True)])
    design = np.column_stack([np.ones(3000), years - 2021, venues == 1, venues == 2])[record]
    fit = sm.Logit(outcomes, design).fit(disp=0, cov_type="cluster", cov_kwds={"groups": record})
    sample, year, venue = (
        Sample(cases, totals, np.arange(3000)),
        Variable(years),
        Variable(venues, 0),
    )
    found = effects(sample, year, [venue]) + effects(sample, venue, [year])
    expected = np.exp(np.column_stack([fit.params, fit.conf_int()]))[1:]
    assert np.array([effect.odds_ratio for effect in found]) == pytest.approx(expected, rel=0.005)
    assert [effect.p_value for effect in found] == pytest.approx(fit.pvalues[1:], abs=0.005)
    assert {effect.method for effect in found} == {REGRESSION}


@pytest.mark.parametrize("groups", [[(0, 50), (8, 50)], [(3, 200), (4, 30)], [(5, 60), (6, 60)]])
def test_with_few_cases_the_p_value_is_fishers(groups):
    sample, codes = records(*groups)
    [effect] = effects(sample, Variable(codes, 0))
    exact = fisher_exact([[cases, size - cases] for cases, size in groups]).pvalue
    assert (effect.method, effect.p_value) == (PERMUTATION, pytest.approx(exact, abs=0.003))
    assert (effect.odds_ratio is None) == (groups[0][0] == 0)


def test_a_group_without_cases_spoils_no_other_comparison():
    sample, codes = records((100, 400), (200, 400), (0, 40))
    large, empty = effects(sample, Variable(codes, 0))
    assert (large.method, large.odds_ratio.value) == (REGRESSION, pytest.approx(3))
    assert (empty.odds_ratio, empty.p_value < 0.01) == (None, True)


def test_what_cannot_be_tested_is_said_to_be():
    sample, codes = records((0, 100), (2, 100))
    assert effects(sample, Variable(codes, 0)) == [(1, None, None, TOO_FEW)]
    two_documents = Sample(np.array([10, 90]), np.array([200, 200]), np.arange(2))
    assert effects(two_documents, Variable(np.arange(2), 0))[0].method == TOO_FEW
    sample, codes = records((30, 100), (60, 100))
    assert effects(sample, Variable(codes, 0), [Variable(2020 + codes)])[0].method == CONFOUNDED


def test_a_jump_in_the_years_is_no_gap_between_venues():
    # Both venues have 5% for three years and then 40%, but they publish in different years.
    sizes = [(400, 40), (40, 40), (40, 1000), (400, 40)]
    shares = (0.05, 0.05, 0.05, 0.4)
    cells = [(int(n * share), n) for pair, share in zip(sizes, shares, strict=True) for n in pair]
    sample, codes = records(*cells)
    [effect] = effects(sample, Variable(codes % 2, 0), [Variable(2020 + codes // 2)])
    assert effect.odds_ratio.value == pytest.approx(1)


@pytest.mark.parametrize("mentions", [1, 5])
def test_a_true_null_is_seldom_rejected(mentions):
    random = np.random.default_rng(2)
    rejected = []
    for size, share in [(30, 0.3), (100, 0.1), (300, 0.01), (300, 0.3), (3000, 0.03)]:
        for _ in range(50):
            sample = Sample(*corpus(random, size, share, mentions), np.arange(size))
            years, groups = random.integers(2017, 2026, size), random.binomial(1, 0.3, size)
            found = effects(sample, Variable(years)) + effects(sample, Variable(groups, 0))
            rejected += [(effect.p_value or 1) < 0.05 for effect in found]
    assert 0.02 < np.mean(rejected) < 0.065


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 4, st.integers(0, 12)), min_size=1, max_size=40))
def test_any_counts_give_an_answer(rows):
    cases, others, years, groups, clusters = np.array(rows).T
    sample = Sample(cases, cases + others + (cases == 0), clusters)
    year, group = Variable(2020 + years), Variable(groups, 0)
    for _, ratio, p_value, _ in effects(sample, year, [group]) + effects(sample, group, [year]):
        assert p_value is None or 0 < p_value <= 1
        assert ratio is None or 0 < ratio.low <= ratio.value <= ratio.high < np.inf
