"""Sets up the personal model's regression: what is observed, what is believed beforehand, and how it is solved."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Floats, Integers, Singles, totals
from ifusion.fusion.ordinal.features import Term, is_graded
from ifusion.fusion.ordinal.pooling import Ids
from ifusion.fusion.ordinal.solver import SHAPES, Grouping, Observations, Prior, Regression
from ifusion.fusion.threads import one_thread

GROUPS = ("pages", "sessions", "tasks")

# Prior variances, in squared log-odds: how far a population may be from the starting model.
_SURE = {"graded": 0.06, "PS": 1.0}
_LEARNED = {"occasional": 0.05, "bend": 0.1, "product": 0.03, "context": 0.03}  # only where the estimate starts
_SHAPE_VARIANCES = (0.3, 0.08, 0.05, 0.03)
_GROUP_VARIANCE = 0.15
_FEWEST_TELLING = 3  # groups with several ratings, below which nothing shows how much groups differ

_ENOUGH_FOR_POPULATION = 40_000  # ratings; in a larger table, some users stand for all in finding the shared weights
_ROUNDS, _ROUNDS_WITH_POPULATION_KNOWN = 12, 5


@dataclass(frozen=True)
class Ratings:
    readings: Integers  # what each is a rating of
    levels: Integers
    users: Integers


@dataclass(frozen=True)
class Learned:
    regression: Regression
    users: Integers  # the code, in the readings, of each of the regression's users
    groups: list[str]  # those of GROUPS that the regression has


def prior_for(terms: list[Term], weights: dict[str, float], thresholds: Floats, user_variances: Floats) -> Prior:
    families = np.array([_family(term) for term in terms])
    means = np.r_[[weights.get(term.name, 0.0) for term in terms], np.linalg.solve(SHAPES, thresholds)]
    variances = np.r_[[(_SURE | _LEARNED)[family] for family in families], _SHAPE_VARIANCES]
    pools = [np.flatnonzero(families == family) for family in _LEARNED if family in families]
    return Prior(means, variances, pools, user_variances)


def _family(term: Term) -> str:
    if term.kind in ("relative", "level"):
        signal = term.signals[0]
        return "graded" if is_graded(signal) else "PS" if signal == "PS" else "occasional"
    return term.kind if term.kind in _LEARNED else "context"


@one_thread()
def learn(terms: Singles, slopes: int, ratings: Ratings, groups: dict[str, Ids], prior: Prior) -> Learned:
    def solve(given: Ratings, belief: Prior, learn_population: bool) -> Learned:
        has_rated = np.bincount(given.users) > 0
        groupings = {name: _grouping(name, ids, given) for name, ids in groups.items()}
        groupings = {name: each for name, each in groupings.items() if each.telling.sum() >= _FEWEST_TELLING}
        users = (has_rated.cumsum() - 1)[given.users]
        observations = Observations(terms, given.readings, slopes, given.levels, users, list(groupings.values()))
        regression = Regression(observations, belief, learn_population)
        regression.solve(_ROUNDS if learn_population else _ROUNDS_WITH_POPULATION_KNOWN)
        return Learned(regression, np.flatnonzero(has_rated), list(groupings))

    stride = 1 + len(ratings.levels) // _ENOUGH_FOR_POPULATION
    some = (np.cumsum(np.bincount(ratings.users) > 0)[ratings.users] - 1) % stride == 0
    first = solve(Ratings(ratings.readings[some], ratings.levels[some], ratings.users[some]), prior, True)
    if some.all():
        return first
    known = replace(prior, means=first.regression.population, user_variances=first.regression.user_variances)
    return solve(ratings, known, False)


def _grouping(name: str, ids: Ids, ratings: Ratings) -> Grouping:
    codes, size = ids.codes[ratings.readings] + 1, len(ids.names) + 1
    if name == "pages":  # one vote a person, or somebody's return visits would pass for agreement
        codes[pd.Index(ratings.users * size + codes).duplicated()] = 0
    if name == "tasks":  # a session id is a task only if several people share it
        somebody = np.zeros(size, dtype=np.intp)
        somebody[codes] = ratings.users
        telling = totals(codes, somebody[codes] != ratings.users, size) > 0
    else:
        telling = np.bincount(codes, minlength=size) > 1
    telling[0] = False
    return Grouping(codes, telling, _GROUP_VARIANCE)
