"""How good predictions are, with intervals that take users as the sample. It knows nothing of models."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from ifusion.fusion.arrays import Floats, Integers, totals
from ifusion.fusion.evaluation.statistics import FEWEST_PEOPLE, LEVEL
from ifusion.fusion.model import decide

WITHIN = "Within-person Spearman"
MEASURES = ("d", "d per rating", "RMSE", "Spearman", WITHIN)
FEWEST_RANKED = 3  # views, for a user's rank correlation
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Score:
    """A measure, and the jackknife's pseudo-value for each user: their spread gives its standard error."""

    value: float
    per_user: Floats  # NaN for a user of whom the measure says nothing

    def __sub__(self, other: "Score") -> "Score":
        return Score(self.value - other.value, self.per_user - other.per_user)

    def sample(self) -> Floats:
        return self.per_user[~np.isnan(self.per_user)]

    def interval(self) -> dict[str, float]:
        """The value and its 95% t-interval, which is missing if the users are too few."""
        reach = self._standard_error() * float(special.stdtrit(len(self.sample()) - 1, (1 + LEVEL) / 2))
        return {"Value": self.value, "Low": self.value - reach, "High": self.value + reach}

    def p(self) -> float:
        """Two-sided, against a value of 0."""
        t = abs(self.value) / np.maximum(self._standard_error(), 1e-9)
        return float(2 * special.stdtr(len(self.sample()) - 1, -t))

    def _standard_error(self) -> float:
        sample = self.sample()
        return float(sample.std(ddof=1) / np.sqrt(len(sample))) if len(sample) >= FEWEST_PEOPLE else np.nan


@dataclass(frozen=True)
class Truth:
    ratings: Floats
    users: Integers  # numbered without gaps
    shares: Floats  # of its rating that each view carries: a page read twice in a session was rated once
    points: range

    @cached_property
    def ranks(self) -> Floats:
        return _centred_ranks(self.ratings, np.zeros_like(self.users))

    @cached_property
    def ranks_within_users(self) -> Floats:
        return _centred_ranks(self.ratings, self.users)


def scores(truth: Truth, probabilities: Floats, decision: str) -> dict[str, Score]:
    errors = np.abs(decide(probabilities, decision, truth.points) - truth.ratings)
    expected = probabilities @ np.array(truth.points)
    squares = _means_leaving_out(truth.users, (expected - truth.ratings) ** 2)
    rounded = expected.round(6)  # so that rounding errors rank nothing
    return {
        "d": mean_score(truth.users, errors),
        "d per rating": mean_score(truth.users, errors, truth.shares),
        "RMSE": _jackknife(np.sqrt(np.maximum(squares, 0))),
        "Spearman": _spearman(truth, rounded),
        WITHIN: _spearman_within_users(truth, rounded),
    }


def mean_score(users: Integers, values: Floats, weights: Floats | None = None) -> Score:
    return _jackknife(_means_leaving_out(users, values, weights))


def _means_leaving_out(users: Integers, values: Floats, weights: Floats | None = None) -> Floats:
    """The mean of all the rows, and then without each user's in turn."""
    weights = np.ones(len(values)) if weights is None else weights
    total, weight = (part.sum() - np.r_[0, totals(users, part)] for part in (values * weights, weights))
    means: Floats = total / np.where(weight > 1e-9, weight, np.nan)
    return means


def _jackknife(values: Floats) -> Score:
    whole, users = values[0], len(values) - 1
    return Score(float(whole), users * whole - (users - 1) * values[1:])


def _spearman(truth: Truth, expected: Floats) -> Score:
    guessed, given = _centred_ranks(expected, np.zeros_like(truth.users)), truth.ranks
    parts = (guessed, given, guessed**2, given**2, guessed * given)
    x, y, xx, yy, xy = (_means_leaving_out(truth.users, part) for part in parts)
    spread = np.maximum(xx - x**2, 0) * np.maximum(yy - y**2, 0)
    return _jackknife((xy - x * y) / np.sqrt(np.where(spread > 1e-6, spread, np.nan)))


def _spearman_within_users(truth: Truth, expected: Floats) -> Score:
    """The mean over users whose ratings differ. To predict the same for all of a user's views scores 0."""
    guessed, given = _centred_ranks(expected, truth.users), truth.ranks_within_users
    xx, yy, xy = (totals(truth.users, part) for part in (guessed**2, given**2, guessed * given))
    is_ranked = (yy > 0) & (np.bincount(truth.users) >= FEWEST_RANKED)
    each = np.where(is_ranked, xy / np.sqrt(np.maximum(xx * yy, 1e-12)), np.nan)
    return Score(float(each[is_ranked].mean()) if is_ranked.any() else np.nan, each)


def _centred_ranks(values: Floats, groups: Integers) -> Floats:
    return np.asarray(pd.Series(values).groupby(groups).rank() - (np.bincount(groups)[groups] + 1) / 2, np.float64)


def confusion(truth: Truth, probabilities: Floats, decision: str) -> pd.DataFrame:
    size, lowest = len(truth.points), truth.points[0]
    cells = (truth.ratings.astype(np.intp) - lowest) * size + decide(probabilities, decision, truth.points) - lowest
    given, predicted = np.indices((size, size)).reshape(2, -1) + lowest
    return pd.DataFrame({"ER": given, "PR": predicted, "Views": np.bincount(cells, minlength=size**2)})


def calibration(truth: Truth, probabilities: Floats) -> pd.DataFrame:
    """For each tenth of the probability scale: how often a rating that was given such a probability came true."""
    came_true = (truth.ratings[:, None] == np.array(truth.points)).ravel().astype(np.float64)
    stated, users = probabilities.ravel(), truth.users.repeat(len(truth.points))
    bins, rows = np.minimum(stated * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(np.intp), []
    for cases in (bins == each for each in np.unique(bins)):
        observed, *bounds = mean_score(pd.factorize(users[cases])[0], came_true[cases]).interval().values()
        rows.append((stated[cases].mean(), observed, cases.sum(), *np.clip(bounds, 0, 1)))
    return pd.DataFrame(rows, columns=["Predicted", "Observed", "Cases", "Low", "High"])
