"""Sets up the personal model's regression: what is observed, what is believed beforehand, and how it is solved."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Floats, Integers, Singles, one_thread, totals
from ifusion.fusion.ordinal.features import CONTEXT, Feature, is_continuous
from ifusion.fusion.ordinal.pooling import Ids
from ifusion.fusion.ordinal.solver import Grouping, Observations, Prior, Regression
from ifusion.fusion.ordinal.thresholds import for_each_shape, shapes

GROUPS = ("pages", "sessions", "tasks")

# Prior variances, in squared log-odds: how far a population may be from the starting model.
_FIXED = {"continuous": 0.06, "PS": 1.0}
_LEARNED = {"sparse": 0.05, "bend": 0.1, "product": 0.0005, "context": 0.03}  # only where the estimate starts
_SHAPE_VARIANCES = np.array([0.3, 0.08, 0.05, 0.03])
_GROUP_VARIANCE = 0.15
_FEWEST_INFORMATIVE = 3  # groups with several ratings, below which nothing shows how much groups differ

_ENOUGH_FOR_POPULATION = 40_000  # ratings; in a larger table, some users stand for all in finding the shared weights
ENOUGH_TO_DROP = 100  # ratings; with fewer, a chance run would undo what the starting model knows
_ROUNDS = 5  # before terms are dropped, and again after


@dataclass(frozen=True)
class Ratings:
    pooled_rows: Integers  # the pooled view that each is a rating of
    levels: Integers
    users: Integers


@dataclass(frozen=True)
class FittedRegression:
    regression: Regression
    users: Integers  # the code, in the pooled views, of each of the regression's users
    groups: list[str]  # those of GROUPS that the regression has


def prior_for(features: list[Feature], weights: dict[str, float], thresholds: Floats, user_variances: Floats) -> Prior:
    cuts = len(thresholds)
    means = np.r_[[weights.get(feature.name, 0.0) for feature in features], np.linalg.solve(shapes(cuts), thresholds)]
    variances = np.r_[
        [(_FIXED | _LEARNED)[_family(feature)] for feature in features], for_each_shape(_SHAPE_VARIANCES, cuts)
    ]
    # No variance is shared between signals, or one that matters would be shrunk for the sake of those that do not.
    families: dict[tuple[str, ...], list[int]] = defaultdict(list)
    terms: dict[str, list[int]] = defaultdict(list)
    for index, feature in enumerate(features):
        if _family(feature) in _LEARNED:
            families[_family(feature), *feature.signals].append(index)
        for signal in feature.signals:
            terms[signal].append(index)
    terms.pop(CONTEXT)
    return Prior(
        means, variances, [*map(np.array, families.values())], user_variances, [*map(np.array, terms.values())]
    )


def _family(feature: Feature) -> str:
    if feature.transform in ("relative", "level"):
        signal = feature.signals[0]
        return "continuous" if is_continuous(signal) else "PS" if signal == "PS" else "sparse"
    return feature.transform if feature.transform in _LEARNED else "context"


@one_thread()
def learn(features: Singles, slopes: int, ratings: Ratings, groups: dict[str, Ids], prior: Prior) -> FittedRegression:
    def solve(given: Ratings, assumed: Prior, learn_population: bool) -> FittedRegression:
        has_rated = np.bincount(given.users) > 0
        groupings = {name: _grouping(name, ids, given) for name, ids in groups.items()}
        groupings = {name: each for name, each in groupings.items() if each.informative.sum() >= _FEWEST_INFORMATIVE}
        users = (has_rated.cumsum() - 1)[given.users]
        observations = Observations(features, given.pooled_rows, slopes, given.levels, users, list(groupings.values()))
        regression = Regression(observations, assumed, learn_population)
        regression.solve(_ROUNDS)
        if learn_population:
            if len(given.levels) >= ENOUGH_TO_DROP:
                regression.drop_unsupported()
            regression.solve(_ROUNDS)
        return FittedRegression(regression, np.flatnonzero(has_rated), list(groupings))

    stride = 1 + len(ratings.levels) // _ENOUGH_FOR_POPULATION
    some = (np.cumsum(np.bincount(ratings.users) > 0)[ratings.users] - 1) % stride == 0
    first = solve(Ratings(ratings.pooled_rows[some], ratings.levels[some], ratings.users[some]), prior, True)
    if some.all():
        return first
    known = replace(prior, means=first.regression.population, user_variances=first.regression.user_variances)
    return solve(ratings, known, False)


def _grouping(name: str, ids: Ids, ratings: Ratings) -> Grouping:
    codes, size = ids.codes[ratings.pooled_rows] + 1, len(ids.names) + 1
    if name == "pages":  # one vote a person, or somebody's return visits would pass for agreement
        codes[pd.Index(ratings.users * size + codes).duplicated()] = 0
    if name == "tasks":  # a session id is a task only if several people share it
        somebody = np.zeros(size, dtype=np.intp)
        somebody[codes] = ratings.users
        informative = totals(codes, somebody[codes] != ratings.users, size) > 0
    else:
        informative = np.bincount(codes, minlength=size) > 1
    informative[0] = False
    return Grouping(codes, informative, _GROUP_VARIANCE)
