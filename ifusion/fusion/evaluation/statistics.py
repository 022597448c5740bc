"""The reports' t-tests and correlations, each with an effect size and 95% intervals."""

import warnings
from dataclasses import dataclass
from math import nan
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

ALPHA, LEVEL = 0.05, 0.95
FEWEST_PEOPLE = 8  # a report gives no verdict on fewer
_NORMAL = float(stats.norm.ppf((1 + LEVEL) / 2))
_NOISE = 1e-12


@dataclass(frozen=True)
class TestResult:
    """What cannot be computed, for too few cases or none that differ, is NaN. All p-values are two-sided."""

    n: int
    null: float = 0.0  # what the estimate would be with no effect
    estimate: float = nan
    low: float = nan
    high: float = nan
    t: float = nan
    df: float = nan
    p: float = nan
    effect_name: str = "d"
    effect: float = nan
    effect_low: float = nan
    effect_high: float = nan

    @property
    def direction(self) -> int:
        """1 or -1 when the interval lies wholly above or below the null, else 0."""
        return int(self.low > self.null) - int(self.high < self.null)


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Holm's correction for several tests. One that could not be made stays NaN, and does not count."""
    corrected = np.array(p_values, np.float64)
    made = corrected.argsort()[: len(_known(corrected))]
    corrected[made] = np.minimum(np.maximum.accumulate(corrected[made] * np.arange(len(made), 0, -1)), 1)
    return corrected


def _known(values: ArrayLike) -> NDArray[np.float64]:
    numbers = np.asarray(values, np.float64)
    return numbers[~np.isnan(numbers)]


def _t_result(n: int, null: float, estimate: float, test: Any, d: float, d_error: float) -> TestResult:
    """`test` is the result of one of SciPy's t-tests."""
    low, high, t, df, p = map(float, (*test.confidence_interval(LEVEL), test.statistic, test.df, test.pvalue))
    return TestResult(n, null, estimate, low, high, t, df, p, "d", d, d - _NORMAL * d_error, d + _NORMAL * d_error)


def mean_test(values: ArrayLike, null: float = 0.0) -> TestResult:
    """A one-sample t-test; on differences it is the paired test. Cohen's d has its large-sample interval."""
    known = _known(values)
    n = len(known)
    mean = float(known.mean()) if n else nan
    if n < 2 or (deviation := float(known.std(ddof=1))) < _NOISE:
        return TestResult(n, null, mean)
    d = (mean - null) / deviation
    return _t_result(n, null, mean, stats.ttest_1samp(known, null), d, (1 / n + d**2 / (2 * n)) ** 0.5)


def groups_test(first: ArrayLike, second: ArrayLike) -> TestResult:
    """Welch's t-test of the first mean less the second. Cohen's d uses the pooled standard deviation."""
    a, b = _known(first), _known(second)
    n = len(a) + len(b)
    difference = float(a.mean() - b.mean()) if len(a) and len(b) else nan
    if min(len(a), len(b)) < 2 or max(a.std(), b.std()) < _NOISE:
        return TestResult(n, 0.0, difference)
    sizes, variances = np.array([len(a), len(b)]), np.array([a.var(ddof=1), b.var(ddof=1)])
    d = difference / float((sizes - 1) @ variances / (n - 2)) ** 0.5
    d_error = float((1 / sizes).sum() + d**2 / (2 * n)) ** 0.5
    # SciPy warns of lost precision where all of one group are alike.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return _t_result(n, 0.0, difference, stats.ttest_ind(a, b, equal_var=False), d, d_error)


def correlation_test(first: ArrayLike, second: ArrayLike) -> TestResult:
    """Pearson's r, which is its own effect size, with Fisher's interval."""
    both = np.array([first, second], np.float64)
    x, y = both[:, ~np.isnan(both).any(axis=0)]
    n = len(x)
    if n < 3 or min(x.std(), y.std()) < _NOISE:
        return TestResult(n, effect_name="r")
    result = stats.pearsonr(x, y)
    r, (low, high) = float(result.statistic), map(float, result.confidence_interval(LEVEL))
    t = r * ((n - 2) / (1 - r**2)) ** 0.5 if abs(r) < 1 else nan
    return TestResult(n, 0.0, r, low, high, t, n - 2, float(result.pvalue), "r", r, low, high)
