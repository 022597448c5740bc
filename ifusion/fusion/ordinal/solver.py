"""A cumulative-logit regression in which users, pages and sessions each differ a little from the population.

    P(rating <= k) = sigmoid(the user's threshold k - score)
    score = weights . features + the user's slopes . the first features + the effects of page, session and task

Newton's method finds the most probable values. How far each kind of effect is shrunk is estimated along the way
(empirical Bayes, by MacKay's update), so one that explains nothing fades out.

The probability of one rating factors into sigmoid(upper - score) * sigmoid(score - lower) * (1 - exp(lower - upper)):
two logistic observations and a term in the thresholds alone. Every derivative below comes from that.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from ifusion.fusion.arrays import Flags, Floats, Integers, Singles, totals
from ifusion.fusion.ordinal.selection import unsupported
from ifusion.fusion.ordinal.thresholds import shapes

_UNSEEN = 0.02  # of a rating, credited to each middle level, which keeps a user's thresholds apart
_USER_PRIOR_WEIGHT = 2  # in users: how much the variance that we start from counts for
_LONGEST_STEP = 2.0
_TOLERANCE = 0.02
_PINNED = 1e-10  # the prior variance that holds a weight at 0
_DROPPED_SLOPE_VARIANCE = 0.003  # can still grow, where a signal means opposite things to different users


@dataclass(frozen=True)
class Grouping:
    codes: Integers  # for each observation, from 1; 0 is no group
    informative: Flags  # for each code: whether it has ratings enough to show how much groups differ
    variance: float  # to start from


@dataclass(frozen=True)
class Observations:
    features: Singles  # feature, pooled view
    pooled_rows: Integers  # the column of `features` for each observation
    slopes: int  # how many of the first features have a slope for each user
    levels: Integers
    users: Integers  # numbered without gaps
    groupings: list[Grouping]


@dataclass(frozen=True)
class Prior:
    """The population's parameters are the features' weights and then the amount of each threshold shape."""

    means: Floats
    variances: Floats
    families: list[Integers]  # parameters that share a variance, which is learned
    user_variances: Floats  # of each slope and then each threshold shape
    terms: list[Integers] = field(default_factory=list)  # parameters that may be dropped together


class Regression:
    def __init__(self, observations: Observations, prior: Prior, learn_population: bool = True) -> None:
        self._prior, self._groupings, self._learn_population = prior, observations.groupings, learn_population
        self._slopes, users = observations.slopes, observations.users
        counts = np.bincount(users)
        self._cuts = cuts = len(prior.user_variances) - self._slopes
        self._basis, self._gaps = shapes(cuts), np.diff(shapes(cuts), axis=0)

        self.population, self._variances = prior.means.copy(), prior.variances.copy()
        self._covariance: Floats = np.diag(prior.variances)  # of the population's parameters
        self.user_variances = prior.user_variances.copy()
        self.users = np.zeros((len(counts), self._slopes + cuts))  # how each differs from the population
        self.user_posterior_variances = np.tile(self.user_variances, (len(counts), 1))
        self.group_variances = [grouping.variance for grouping in self._groupings]
        self.effects = [np.zeros(len(grouping.informative)) for grouping in self._groupings]
        self.effect_posterior_variances = [np.zeros(len(grouping.informative)) for grouping in self._groupings]

        # Each user's observations fill whole blocks of one width, so that sums by user are batched matrix products.
        self._width = int(np.clip(len(users) // len(counts) // 4, 1, 64))
        blocks = -(-counts // self._width)
        self._first_block = blocks.cumsum() - blocks
        self._block_user = np.repeat(np.arange(len(counts)), blocks)
        padding = self._first_block * self._width - (counts.cumsum() - counts)
        source = np.full(blocks.sum() * self._width, -1)
        source[np.arange(len(users)) + np.repeat(padding, counts)] = np.argsort(users, kind="stable")
        real, levels = source >= 0, observations.levels[source]

        # Padding lies between thresholds of minus and plus infinity, where it has no gradient and no weight.
        first_slot = np.repeat(self._block_user, self._width) * (cuts + 2)
        upper, lower = np.where(real, levels + 1, cuts + 1), np.where(real, levels, 0)
        self._upper_slot, self._lower_slot = first_slot + upper, first_slot + lower
        self._is_upper, self._is_lower = (cut == np.arange(1, cuts + 1)[:, None] for cut in (upper, lower))
        self._codes = [grouping.codes[source] for grouping in self._groupings]
        used = np.bincount(users * (cuts + 1) + observations.levels, minlength=len(counts) * (cuts + 1))
        self._middle_ratings = used.reshape(-1, cuts + 1)[:, 1:-1] + _UNSEEN
        learned = observations.features if learn_population else observations.features[: self._slopes]
        self._features = learned.take(observations.pooled_rows[source], axis=1)
        self._score = (self.population[:-cuts].astype(np.float32) @ observations.features)[
            observations.pooled_rows[source]
        ]

    def solve(self, most_rounds: int) -> None:
        for _ in range(most_rounds):
            change = self._step_users()
            for index in range(len(self._groupings)):
                change = max(change, self._step_groups(index))
            if change < _TOLERANCE:
                break

    def drop_unsupported(self) -> None:
        """Hold at 0, from the next round on, the terms that the ratings speak against."""
        prior = self._prior
        dropped = unsupported(prior.terms, prior.means, self._variances, self.population, self._covariance)
        self._variances[dropped] = _PINNED
        slopes, user_variances = np.flatnonzero(dropped[: self._slopes]), prior.user_variances.copy()
        user_variances[slopes] = _DROPPED_SLOPE_VARIANCE
        families = [kept for family in prior.families if len(kept := family[~dropped[family]])]
        means = np.where(dropped, 0, prior.means)
        self._prior = replace(prior, means=means, families=families, user_variances=user_variances)

    def _shapes(self) -> Floats:
        return self.population[-self._cuts :] + self.users[:, -self._cuts :]

    def _cumulative(self) -> tuple[Singles, Singles]:
        """For each observation, the probability of its rating or less, and of less."""
        thresholds = np.empty((len(self.users), self._cuts + 2), dtype=np.float32)
        thresholds[:, 0], thresholds[:, 1:-1], thresholds[:, -1] = -np.inf, self._shapes() @ self._basis.T, np.inf
        return (
            sigmoid(thresholds.take(self._upper_slot) - self._score),
            sigmoid(thresholds.take(self._lower_slot) - self._score),
        )

    def _blocks(self, rows: Singles) -> Singles:
        return rows.reshape(len(rows), len(self._block_user), self._width).transpose(1, 0, 2)

    def _by_user(self, blocks: Singles) -> Floats:
        return np.add.reduceat(blocks, self._first_block, dtype=np.float64)

    def _step_users(self) -> float:
        """One Newton step for the users and the population together."""
        slopes, features, cuts = self._slopes, self._features, self._cuts
        upper, lower = self._cumulative()
        upper_weight, lower_weight = upper * (1 - upper), lower * (1 - lower)
        weight, residual = upper_weight + lower_weight, upper + lower - 1

        # Rows whose products with the features give the curvature in each slope and threshold, and then the gradient.
        rows = np.empty((slopes + cuts + 1, len(residual)), dtype=np.float32)
        np.multiply(features[:slopes], weight, out=rows[:slopes])
        rows[slopes:-1], rows[-1] = self._is_upper * upper_weight + self._is_lower * lower_weight, residual
        products = self._by_user(self._blocks(rows) @ self._blocks(features).transpose(0, 2, 1))
        ones = np.ones(self._width, dtype=np.float32)
        cut_weight = self._by_user(self._blocks(rows[slopes:-1]) @ ones)
        cut_gradient = self._by_user(self._blocks(self._is_upper * (1 - upper) - self._is_lower * lower) @ ones)
        gaps = self._shapes() @ self._gaps.T
        closeness = 1 / np.expm1(np.minimum(gaps, 50))
        gap_gradient = self._middle_ratings * closeness

        # For each user: the curvature between their own parameters and the population's, and the gradient.
        curvature = np.empty((len(self.users), slopes + cuts, len(features) + cuts))
        curvature[:, :slopes, :-cuts] = products[:, :slopes]
        curvature[:, slopes:, :-cuts] = -self._basis.T @ products[:, slopes:-1]
        curvature[:, :slopes, -cuts:] = curvature[:, slopes:, :slopes].transpose(0, 2, 1)
        curvature[:, slopes:, -cuts:] = (self._basis.T * cut_weight[:, None]) @ self._basis
        curvature[:, slopes:, -cuts:] += (self._gaps.T * (gap_gradient * (1 + closeness))[:, None]) @ self._gaps
        gradient = np.hstack([products[:, -1], cut_gradient @ self._basis + gap_gradient @ self._gaps])

        own = np.r_[:slopes, -cuts:0]
        covariance = np.linalg.inv(curvature[:, :, own] + np.diag(1 / self.user_variances))
        step = (covariance @ (gradient[:, own] - self.users / self.user_variances)[:, :, None])[:, :, 0]
        change = 0.0
        if self._learn_population:
            gain = covariance @ curvature
            shared_step = self._step_population(curvature, gain, gradient, step, weight)
            step -= gain @ shared_step
            change = float(np.abs(shared_step).max())
        step /= np.maximum(np.abs(step).max(axis=1, keepdims=True) / _LONGEST_STEP, 1)
        self.users += step
        self._score += (
            step[self._block_user, None, :slopes].astype(np.float32) @ self._blocks(features[:slopes])
        ).ravel()
        self._keep_apart(gaps)

        self.user_posterior_variances = np.einsum("uii->ui", covariance)
        self.user_variances = _variance(
            self.users,
            self.user_posterior_variances,
            self.user_variances,
            self._prior.user_variances,
            _USER_PRIOR_WEIGHT,
        )
        return max(change, float(np.sqrt((step**2).mean(axis=0).max())))

    def _step_population(
        self, curvature: Floats, gain: Floats, gradient: Floats, user_steps: Floats, weight: Singles
    ) -> Floats:
        """Solve for the population with the users' parameters eliminated (the Schur complement)."""
        size, features, prior, cuts = len(self.population), self._features, self._prior, self._cuts
        hessian = np.empty((size, size))
        weighted = features * np.sqrt(weight)
        hessian[:-cuts, :-cuts] = weighted @ weighted.T
        hessian[-cuts:] = curvature[:, -cuts:].sum(axis=0)
        hessian[:-cuts, -cuts:] = hessian[-cuts:, :-cuts].T
        stacked = curvature.reshape(-1, size).T
        covariance = np.linalg.inv(hessian + np.diag(1 / self._variances) - stacked @ gain.reshape(-1, size))
        total_gradient = gradient.sum(axis=0) - (self.population - prior.means) / self._variances
        step: Floats = covariance @ (total_gradient - stacked @ user_steps.ravel())
        step /= max(np.abs(step).max() / _LONGEST_STEP, 1)
        self.population += step
        self._covariance = np.asarray(covariance, np.float64)
        self._score += step[:-cuts].astype(np.float32) @ features
        for family in prior.families:
            offsets, posterior = (
                (self.population - prior.means)[family],
                np.asarray(covariance.diagonal()[family], float),
            )
            self._variances[family] = _variance(
                offsets, posterior, self._variances[family[0]], prior.variances[family[0]]
            )
        return step

    def _keep_apart(self, gaps_before: Floats) -> None:
        """A full step can carry thresholds past each other, so no gap may close by more than three quarters."""
        missing = np.maximum(gaps_before / 4 - self._shapes() @ self._gaps.T, 0)
        self.users[:, self._slopes + 1 :] += missing @ np.linalg.inv(self._gaps[:, 1:]).T

    def _step_groups(self, index: int) -> float:
        codes, effects, variance = self._codes[index], self.effects[index], self.group_variances[index]
        upper, lower = self._cumulative()
        posterior = 1 / (totals(codes, upper * (1 - upper) + lower * (1 - lower), len(effects)) + 1 / variance)
        step = (totals(codes, upper + lower - 1, len(effects)) - effects / variance) * posterior
        step = np.clip(step, -_LONGEST_STEP, _LONGEST_STEP)
        step[0] = 0
        effects += step
        self._score += step.astype(np.float32).take(codes)
        grouping = self._groupings[index]
        self.effect_posterior_variances[index] = posterior
        self.group_variances[index] = float(
            _variance(effects[grouping.informative], posterior[grouping.informative], variance, grouping.variance)
        )
        return float(np.sqrt((step**2).mean()))


def sigmoid(values: Singles) -> Singles:
    return np.asarray(np.tanh(values / 2) / 2 + 0.5, np.float32)  # unlike exp, tanh cannot overflow


def _variance(
    effects: Floats, posterior: Floats, current: Floats | float, start: Floats | float, start_weight: float = 1
) -> Floats:
    """The effects' sum of squares over the number of them that the data, and not the shrinking, determined.

    `posterior` is the posterior variance of each effect.
    """
    variance: Floats = ((effects**2).sum(axis=0) + start_weight * start) / (
        np.maximum(1 - posterior / current, 0).sum(axis=0) + start_weight
    )
    return variance
