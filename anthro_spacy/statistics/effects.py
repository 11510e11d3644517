"""Trends and differences between groups, by logistic regression with clustered errors."""

import warnings
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse, stats
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from .permutation import permutation_p
from .rates import ALPHA, Estimate

REGRESSION = "logistic regression with clustered errors"
PERMUTATION = "permutation test"
TOO_FEW = "too few cases to test"
CONFOUNDED = "cannot be told apart from the other grouping"

# In clusters with a case that bear on an effect. From AMPLE on, the regression's p-value holds.
AMPLE = 20
_FEWEST_FOR_REGRESSION = 5
_FEWEST_FOR_PERMUTATION = 3
_CURVED_BELOW = 0.01
# Under separation the fit runs off to infinity, and a log odds ratio's error with it.
_SEPARATED_ERROR = 50


class Variable(NamedTuple):
    """A value for each observation: a year if there is no `reference`, else a group's number."""

    values: np.ndarray
    reference: int | None = None


class Effect(NamedTuple):
    """Of one more year, or of the group `level` against the reference. None is unknown."""

    level: int | None
    odds_ratio: Estimate | None
    p_value: float | None
    method: str


class Sample(NamedTuple):
    """So many cases of so many trials, for each observation, and the cluster that it lies in."""

    cases: np.ndarray
    totals: np.ndarray
    clusters: np.ndarray


def effects(sample: Sample, variable: Variable, others: Sequence[Variable] = ()) -> list[Effect]:
    """The effects of a variable, adjusted for the others. Every total is above zero."""
    levels = _levels(variable)
    if not levels:
        return []
    if _evidence(sample) < _FEWEST_FOR_PERMUTATION:
        return [Effect(level, None, None, TOO_FEW) for level in levels]
    model = _Model(sample, [variable, *others])
    if any(other.reference is None for other in others):
        # A straight line would leave a jump in the years to pass for a gap between groups.
        as_groups = (Variable(other.values, other.values.min()) for other in others)
        free = _Model(sample, [variable, *as_groups])
        gain, spent = model.deviance - free.deviance, free.rank - model.rank
        if spent and stats.chi2.sf(gain, spent) < _CURVED_BELOW:
            model = free
    strata = _combined([other.values for other in others], len(variable.values))
    return [
        _effect(sample, variable, level, strata, model, column)
        for column, level in enumerate(levels, 1)
    ]


def _effect(
    sample: Sample,
    variable: Variable,
    level: int | None,
    strata: np.ndarray,
    model: "_Model",
    column: int,
) -> Effect:
    if not model.identifies(column):
        has_reference = level is None or variable.reference in variable.values
        return Effect(level, None, None, CONFOUNDED if has_reference else TOO_FEW)
    ratio, p_value, evidence = model.wald(column)
    if evidence >= AMPLE:
        return Effect(level, ratio, p_value, REGRESSION)
    x = variable.values
    used = np.full(len(x), True) if level is None else (x == level) | (x == variable.reference)
    part = Sample(*(values[used] for values in sample))
    if _evidence(part) >= _FEWEST_FOR_PERMUTATION:
        if (shuffled := permutation_p(x[used], *part, strata[used])) is not None:
            return Effect(level, ratio, shuffled, PERMUTATION)
        if evidence >= _FEWEST_FOR_REGRESSION:
            return Effect(level, ratio, p_value, REGRESSION)
    return Effect(level, None, None, TOO_FEW)


class _Model:
    """Fitted to the cells that the variables form, which are few however large the corpus."""

    def __init__(self, sample: Sample, variables: Sequence[Variable]) -> None:
        cell = _combined([variable.values for variable in variables], len(sample.cases))
        first = np.unique(cell, return_index=True)[1]
        columns = (c for v in variables for c in _columns(v._replace(values=v.values[first])))
        self.design = np.column_stack([np.ones(len(first)), *columns])
        cases, totals = np.bincount(cell, sample.cases), np.bincount(cell, sample.totals)
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            # It warns of separation, which `wald` sees for each coefficient.
            warnings.simplefilter("ignore")
            outcomes = np.column_stack([cases, totals - cases])
            fit = GLM(outcomes, self.design, Binomial()).fit(maxiter=50)
            self.deviance, self.params, shares = fit.deviance, fit.params, fit.mu
        self.rank = np.linalg.matrix_rank(self.design)
        self.spreads = np.maximum(shares * (1 - shares), 1e-12)
        root = np.linalg.pinv(self.design * np.sqrt(totals * self.spreads)[:, None], rcond=1e-12)
        self.covariance = root @ root.T
        place = np.unique(sample.clusters, return_inverse=True)[1], cell
        self.totals = sparse.csr_array((sample.totals, place))
        self.residuals = sparse.csr_array((sample.cases - sample.totals * shares[cell], place))

    def identifies(self, column: int) -> bool:
        return np.linalg.matrix_rank(np.delete(self.design, column, axis=1)) < self.rank

    def wald(self, column: int) -> tuple[Estimate | None, float | None, float]:
        """The odds ratio, its p-value, and about how many clusters with a case they rest on."""
        plain = np.sqrt(self.covariance[column, column])
        if plain > _SEPARATED_ERROR:
            return None, None, 0
        pull = self.design @ self.covariance[column]
        # A few long clusters can settle an effect, so clusters count by their part in its
        # variance (Carter, Schnepel and Steigerwald 2017).
        parts = self.totals @ (self.spreads * pull**2)
        clusters = parts.sum() ** 2 / (parts @ parts)
        if clusters < 2:
            return None, None, 0
        # It takes about this many such clusters to hold one case, or one non-case.
        rarity = np.maximum(1 / (self.totals @ self.spreads) - 2, 2)
        evidence = parts.sum() ** 2 / (parts**2 @ rarity)
        squares = (self.residuals @ pull) ** 2 * clusters / (clusters - 1)
        error, slope = max(np.sqrt(squares.sum()), plain), self.params[column]
        # What clustering adds to the variance is itself estimated, often from a few clusters
        # full of cases. Satterthwaite's degrees of freedom allow for that.
        doubt = (1 - (plain / error) ** 2) ** 2 * (squares @ squares) / error**4
        freedom = 1 / max(1 / (clusters - 1), doubt)
        reach = stats.t.isf(ALPHA / 2, freedom) * error
        ratio = Estimate(*np.exp(np.clip([slope, slope - reach, slope + reach], -99, 99)).tolist())
        return ratio, float(2 * stats.t.sf(abs(slope) / error, freedom)), evidence


def _levels(variable: Variable) -> list[int | None]:
    found = np.unique(variable.values).tolist()
    if variable.reference is None:
        return [None] if len(found) > 1 else []
    return [level for level in found if level != variable.reference]


def _columns(variable: Variable) -> Iterator[np.ndarray]:
    for level in _levels(variable):
        values = variable.values
        yield values - values.mean() if level is None else values == level


def _combined(columns: Sequence[np.ndarray], length: int) -> np.ndarray:
    """Numbers the combinations of values that occur."""
    number = np.zeros(length, int)
    for column in columns:
        values, codes = np.unique(column, return_inverse=True)
        number = np.unique(number * len(values) + codes, return_inverse=True)[1]
    return number


def _evidence(sample: Sample) -> int:
    """The clusters with a case, or those with a non-case if they are fewer."""
    sides = sample.cases > 0, sample.cases < sample.totals
    return min(len(np.unique(sample.clusters[side])) for side in sides)
