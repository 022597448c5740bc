"""A cumulative-logit model with up to two crossed random intercepts, fitted by maximum likelihood.

    P(rating <= k) = sigmoid(threshold k - predictors . coefficients - the intercepts of the row's groups)

The intercepts are integrated out by Laplace's approximation, as in R's `ordinal::clmm`. Each is written as a
standard deviation times a standard normal effect, so that a deviation of 0 is an ordinary point of the search.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize, sparse, special

from ifusion.fusion.arrays import Floats, Integers, one_thread, totals

_MOST_NEWTON_STEPS = 50
_MODE_TOLERANCE = 1e-7
_LONGEST_STEP = 2.0
_DIFFERENCE_STEP = 1e-4
_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class MixedFit:
    coefficients: Floats
    standard_errors: Floats  # of the coefficients; NaN where the data do not determine one
    thresholds: Floats
    deviations: Floats  # of each grouping's intercepts
    log_likelihood: float
    converged: bool


@one_thread()
def fit_mixed_model(predictors: Floats, levels: Integers, groupings: Sequence[Integers]) -> MixedFit:
    """`levels` and each of the one or two `groupings` are numbered from 0, without gaps."""
    likelihood = _Likelihood(predictors, levels, groupings)
    thresholds = special.logit(np.bincount(levels).cumsum()[:-1] / len(levels))
    start = np.r_[np.zeros(predictors.shape[1]), thresholds[0], np.log(np.diff(thresholds)), [0.5] * len(groupings)]

    # The search runs in rough standard errors, in which every direction is about equally steep.
    count = predictors.shape[1]
    scale = np.r_[1 / predictors.std(axis=0), np.ones(len(start) - count)] * np.sqrt(3 / len(levels))

    def scaled(point: Floats) -> tuple[float, Floats]:
        value, gradient = likelihood(start + point * scale)
        return value, gradient * scale

    found = optimize.minimize(scaled, np.zeros(len(start)), jac=True, method="BFGS", options={"gtol": 1e-3})
    best = start + found.x * scale
    value, gradient = likelihood(best)
    steps = _DIFFERENCE_STEP * np.eye(len(best))
    hessian = np.array([likelihood(best + step)[1] - gradient for step in steps]) / _DIFFERENCE_STEP
    variances = np.linalg.pinv((hessian + hessian.T) / 2, rcond=1e-13, hermitian=True).diagonal()[:count]
    coefficients, thresholds, deviations = likelihood.unpack(best)
    errors = np.sqrt(np.where(variances > 0, variances, np.nan))
    converged = bool(np.abs(gradient * scale).max() < 0.05)
    return MixedFit(coefficients, errors, thresholds, np.abs(deviations), -value, converged)


class _Curvature:
    """The Hessian in the random effects. Both of its diagonal blocks are diagonal, so the larger one is eliminated."""

    def __init__(self, small: Integers, large: Integers, deviations: Floats, weights: Floats) -> None:
        self._small, self._large = small, large
        self._diagonal = 1 + deviations[1] ** 2 * totals(large, weights)
        self._ratios = deviations.prod() * weights / self._diagonal[large]
        self._cross = sparse.csr_array((self._ratios, (large, small)))
        schur = -(self._cross.T @ (self._cross * self._diagonal[:, None])).toarray()
        schur[np.diag_indices_from(schur)] += 1 + deviations[0] ** 2 * totals(small, weights)
        self._factor = linalg.cho_factor(schur)

    def log_determinant(self) -> float:
        return float(np.log(self._diagonal).sum() + 2 * np.log(self._factor[0].diagonal()).sum())

    def solve(self, small: Floats, large: Floats) -> list[Floats]:
        first = linalg.cho_solve(self._factor, small - self._cross.T @ large)
        return [first, large / self._diagonal - self._cross @ first]

    def covariances(self) -> tuple[Floats, Floats, Floats]:
        """For each row: the posterior variance of each of its two effects, and their covariance."""
        inverse = linalg.cho_solve(self._factor, np.eye(self._cross.shape[1]))
        between, at_once = np.empty(len(self._large)), _CELLS_AT_ONCE // len(inverse)
        for first in range(0, len(self._diagonal), at_once):
            rows = self._large // at_once == first // at_once
            block = self._cross[first : first + at_once] @ inverse
            between[rows] = -block[self._large[rows] - first, self._small[rows]]
        of_large = 1 / self._diagonal - totals(self._large, self._ratios * between)
        return inverse.diagonal()[self._small], of_large[self._large], between


class _Likelihood:
    """Minus the log-likelihood and its gradient. Each call starts from the last one's random effects.

    The parameters are the coefficients, the first threshold, the logarithms of the gaps, and the deviations.
    """

    def __init__(self, predictors: Floats, levels: Integers, groupings: Sequence[Integers]) -> None:
        self._predictors, self._levels, self._given = predictors, levels, len(groupings)
        both = [*groupings, np.zeros_like(levels)][:2]  # a lone grouping gets a partner whose deviation stays 0
        self._order = np.argsort([codes.max() for codes in both])
        self._groups = [both[index] for index in self._order]
        self._effects = [np.zeros(codes.max() + 1) for codes in self._groups]

    def unpack(self, parameters: Floats) -> tuple[Floats, Floats, Floats]:
        coefficients, cuts, deviations = np.split(parameters, [self._predictors.shape[1], -self._given])
        return coefficients, np.r_[cuts[0], np.exp(cuts[1:].clip(-30, 30))].cumsum(), deviations

    def __call__(self, parameters: Floats) -> tuple[float, Floats]:
        coefficients, thresholds, given = self.unpack(parameters)
        deviations, bounds = np.r_[given, 0.0][self._order], np.r_[-np.inf, thresholds, np.inf]
        fixed = self._predictors @ coefficients
        above, below = bounds[self._levels + 1] - fixed, bounds[self._levels] - fixed
        curvature = self._find_mode(above, below, deviations)

        # A rating's probability is upper * (1 - lower) * (1 - exp(-gap)), where gap is between its two thresholds.
        random, gaps = self._by_row(self._effects, deviations), np.diff(bounds)[self._levels]
        logs = special.log_expit(above - random) + special.log_expit(random - below) + np.log(-np.expm1(-gaps))
        value = (sum(effects @ effects for effects in self._effects) + curvature.log_determinant()) / 2 - logs.sum()

        # The determinant depends on the parameters directly, through the weights, and through the mode.
        upper, lower = special.expit(above - random), special.expit(below - random)
        upper_weight, lower_weight = upper * (1 - upper), lower * (1 - lower)
        *variances, covariance = curvature.covariances()
        leverage = deviations**2 @ variances + 2 * deviations.prod() * covariance
        by_upper, by_lower = leverage * upper_weight * (0.5 - upper), leverage * lower_weight * (0.5 - lower)
        adjoint = curvature.solve(*self._by_group(-by_upper - by_lower, deviations))
        through_mode, closeness = self._by_row(adjoint, deviations), 1 / np.expm1(np.minimum(gaps, 50))
        by_upper += through_mode * upper_weight - (1 - upper) - closeness
        by_lower += through_mode * lower_weight + lower + closeness
        by_score = -by_upper - by_lower

        by_deviation = np.empty(2)
        for index, codes in enumerate(self._groups):
            direct = deviations[index] * variances[index] + deviations[1 - index] * covariance
            by_deviation[self._order[index]] = (
                by_score @ self._effects[index][codes]
                + (upper_weight + lower_weight) @ direct
                + (upper + lower - 1) @ adjoint[index][codes]
            )
        by_threshold = totals(self._levels, by_upper)[:-1] + totals(self._levels, by_lower)[1:]
        by_cut = by_threshold[::-1].cumsum()[::-1] * np.r_[1, np.diff(thresholds)]
        return float(value), np.r_[by_score @ self._predictors, by_cut, by_deviation[: self._given]]

    def _find_mode(self, above: Floats, below: Floats, deviations: Floats) -> _Curvature:
        """Newton's method for the most probable random effects. A step that overshoots is halved."""

        def gradient_and_weights(effects: list[Floats]) -> tuple[list[Floats], Floats]:
            random = self._by_row(effects, deviations)
            upper, lower = special.expit(above - random), special.expit(below - random)
            sums = self._by_group(upper + lower - 1, deviations)
            gradient = [total - each for total, each in zip(sums, effects, strict=True)]
            return gradient, upper * (1 - upper) + lower * (1 - lower)

        gradient, weights = gradient_and_weights(self._effects)
        for _ in range(_MOST_NEWTON_STEPS):
            curvature = _Curvature(self._groups[0], self._groups[1], deviations, weights)
            steps, steepness = curvature.solve(*gradient), np.linalg.norm(np.concatenate(gradient))
            if (longest := np.abs(np.concatenate(steps)).max()) < _MODE_TOLERANCE:
                break
            for share in min(1, _LONGEST_STEP / longest) / 2.0 ** np.arange(12):
                moved = [effects + share * step for effects, step in zip(self._effects, steps, strict=True)]
                gradient, weights = gradient_and_weights(moved)
                if np.linalg.norm(np.concatenate(gradient)) < steepness:
                    break
            self._effects = moved
        return curvature

    def _by_row(self, effects: list[Floats], deviations: Floats) -> Floats:
        rows: Floats = deviations[0] * effects[0][self._groups[0]] + deviations[1] * effects[1][self._groups[1]]
        return rows

    def _by_group(self, rows: Floats, deviations: Floats) -> list[Floats]:
        return [deviation * totals(codes, rows) for deviation, codes in zip(deviations, self._groups, strict=True)]
