import math

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from ifusion.fusion.evaluation.statistics import correlation_test, groups_test, mean_test

samples = st.lists(st.integers(-50, 50), min_size=2, max_size=12)


def test_a_mean_worked_out_by_hand():
    # Mean 4, standard deviation 2. With two degrees of freedom, p is 1 - t / sqrt(2 + t²), and the tabled t is 4.3027.
    found = mean_test([6, 4, math.nan, 2])
    assert (found.n, found.df, found.estimate, found.effect) == (3, 2, 4, 2)
    assert found.t == pytest.approx(math.sqrt(12))
    assert found.p == pytest.approx(1 - math.sqrt(12 / 14))
    assert (found.low, found.high) == pytest.approx((-0.9683, 8.9683), abs=1e-4)
    assert (found.effect_low, found.effect_high) == pytest.approx((0.04, 3.96), abs=1e-4)  # sqrt(1/3 + 4/6) is 1


def test_a_correlation_worked_out_by_hand():
    found = correlation_test([1, 2, 3, 4, 5], [6, 6, 4, 2, math.nan])
    r = -7 / math.sqrt(5 * 11)
    assert (found.n, found.estimate, found.effect) == pytest.approx((4, r, r))
    assert found.p == pytest.approx(1 - abs(r))  # as it is for any four points
    assert (found.low, found.high) == pytest.approx([math.tanh(math.atanh(r) + z) for z in (-1.96, 1.96)], abs=1e-4)


@pytest.mark.filterwarnings("ignore:Precision loss")
@given(samples, samples)
def test_the_t_tests_agree_with_scipy(first, second):
    assume(len(set(first)) > 1)
    for ours, theirs in (
        (mean_test(first, 3), stats.ttest_1samp(first, 3)),
        (groups_test(first, second), stats.ttest_ind(first, second, equal_var=False)),
    ):
        expected = (theirs.statistic, theirs.df, theirs.pvalue, *theirs.confidence_interval())
        assert (ours.t, ours.df, ours.p, ours.low, ours.high) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("values", [[], [5], [5, 5, 5]])
def test_too_little_data_gives_no_verdict(values):
    for found in (mean_test(values), groups_test(values, values), correlation_test(values, range(len(values)))):
        assert math.isnan(found.p) and found.direction == 0
