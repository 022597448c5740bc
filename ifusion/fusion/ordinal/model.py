"""The default model: an ordinal regression that starts from the population and adapts to each user."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import (
    Floats,
    Singles,
    checked_array,
    checked_names,
    first_rows,
    is_rated,
    look_up,
    numbers,
    one_thread,
    paired,
)
from ifusion.fusion.indicators import INDICATORS
from ifusion.fusion.model import ModelSettings
from ifusion.fusion.ordinal.features import PACE, design_matrix, features_for
from ifusion.fusion.ordinal.fit import GROUPS, Ratings, learn, prior_for
from ifusion.fusion.ordinal.pooling import Ids, PooledViews, pool
from ifusion.fusion.ordinal.scaling import Moments, to_scale
from ifusion.fusion.ordinal.solver import Regression, sigmoid
from ifusion.fusion.ordinal.thresholds import for_each_shape, shapes, stretched
from ifusion.resources import resource_path
from ifusion.signals.declarations import SIGNALS
from ifusion.signals.scale import RATING_POINTS

_SLOPE_VARIANCE = 0.05  # between users, for a signal that the starting model does not have
_FLATTENING = 0.35  # a logistic curve averaged over a normal distribution of variance v is flatter by sqrt(1 + 0.35 v)
_LEAST_GAP = 1e-3


@dataclass(frozen=True)
class Effects:
    """What the ratings said about each user, page, session or task: estimates, and in the last column their variance.

    The last row is for one that was never rated.
    """

    names: "pd.Index[str]"
    rows: Floats

    def of(self, ids: Ids) -> Floats:
        return self.rows[look_up(ids.names, self.names)]

    def to_json(self) -> dict[str, Any]:
        return {"names": self.names.tolist(), "rows": self.rows.tolist()}

    @classmethod
    def from_json(cls, data: dict[str, Any], width: int) -> Self:
        names = checked_names(data["names"])
        rows = checked_array(data["rows"], len(names) + 1, width + 1, limit=1e6)
        checked_array(rows[:, -1], -1, least=0)
        return cls(names, rows)


@dataclass(frozen=True)
class Scored:
    """The parts of a prediction, for each pooled view."""

    pooled: PooledViews
    usual: Floats  # signal, mean or standard deviation, user
    features: Singles
    slopes: Singles  # signal, pooled view: how the user differs from the population
    groups: dict[str, Floats]
    thresholds: Singles  # cut, pooled view
    flattening: Singles
    score: Singles

    def probabilities(self, score: Singles) -> Floats:
        cumulative = np.zeros((len(self.thresholds) + 2, len(score)))
        cumulative[1:-1], cumulative[-1] = sigmoid((self.thresholds - score) / self.flattening), 1
        return np.maximum(np.diff(cumulative, axis=0), 0)


@dataclass(frozen=True)
class OrdinalModel:
    name: ClassVar[str] = "personal"
    usual_signals: ClassVar[tuple[str, ...]] = INDICATORS
    needs_ratings: ClassVar[bool] = False

    signals: tuple[str, ...]
    moments: dict[str, Moments]  # of each signal and of Words
    weights: dict[str, float]  # by feature
    thresholds: Floats
    user_variances: Floats
    user_names: "pd.Index[str]"
    usual: Floats  # signal, mean or standard deviation, user
    users: Effects  # how each one's slopes and thresholds differ from the population's
    groups: dict[str, Effects]
    points: range = RATING_POINTS
    own: tuple[str, ...] = ()  # a researcher's own columns, whose names iFusion has since given to signals

    @classmethod
    def fit(cls, views: pd.DataFrame, settings: ModelSettings, start: "OrdinalModel | None" = None) -> Self:
        start, signals, points = start or starting_model(), settings.signals, settings.points
        cuts = len(points) - 1
        pooled = pool(views, (*signals, "Words"))
        rows = np.flatnonzero(is_rated(views))
        rated, levels = pooled.of_view[rows], numbers(views, "ER")[rows].astype(np.intp) - points[0]
        if len(pooled) < len(views):  # views that were pooled repeat one rating, which counts once
            once = first_rows(paired(rated, levels))
            rated, levels = rated[once], levels[once]

        moments = {
            name: Moments.fit(to_scale(name, values[rated]), start.moments.get(name))
            for name, values in pooled.values.items()
        }
        usual, features = _usual(pooled, signals, moments), features_for(signals)
        slope_variances = dict(zip(start.signals, start.user_variances, strict=False))
        shape_variances = for_each_shape(start.user_variances[len(start.signals) :], cuts)
        variances = np.r_[[slope_variances.get(name, _SLOPE_VARIANCE) for name in signals], shape_variances]
        prior = prior_for(features, start.weights, stretched(start.thresholds, cuts), variances)
        population, groups = prior.means, {}
        users = _user_effects(pooled.users.names[:0], np.zeros((0, len(variances))), variances[None], cuts)
        if len(rated):
            ratings = Ratings(rated, levels, pooled.users.codes[rated])
            ids = {name: getattr(pooled, name) for name in GROUPS if name != "pages" or settings.shared_pages}
            learned = learn(design_matrix(pooled, signals, moments, usual), len(signals), ratings, ids, prior)
            found = learned.regression
            population, variances = found.population, found.user_variances
            posterior = np.vstack([found.user_posterior_variances, variances])
            users = _user_effects(pooled.users.names[learned.users], found.users, posterior, cuts)
            groups = {name: _group_effects(ids[name].names, found, index) for index, name in enumerate(learned.groups)}
        weights = {feature.name: float(weight) for feature, weight in zip(features, population, strict=False)}
        thresholds = shapes(cuts) @ population[-cuts:]
        return cls(signals, moments, weights, thresholds, variances, pooled.users.names, usual, users, groups, points)

    @one_thread()
    def scored(self, views: pd.DataFrame) -> Scored:
        pooled = pool(views, (*self.signals, "Words"), self.own)
        known, users = look_up(pooled.users.names, self.user_names), pooled.users.codes
        # What is usual for somebody new is taken from their views here, which needs no ratings.
        usual = _usual(pooled, self.signals, self.moments) if (known < 0).any() else self.usual[:, :, known]
        usual[:, :, known >= 0] = self.usual[:, :, known[known >= 0]]
        features = design_matrix(pooled, self.signals, self.moments, usual)

        own = self.users.of(pooled.users)
        thresholds = self.thresholds + own[:, len(self.signals) : -1]
        for cut in range(1, len(self.thresholds)):
            thresholds[:, cut] = np.maximum(thresholds[:, cut], thresholds[:, cut - 1] + _LEAST_GAP)
        slopes = own[:, : len(self.signals)].T.astype(np.float32).take(users, axis=1)
        score = np.array(list(self.weights.values()), dtype=np.float32) @ features
        score += (slopes * features[: len(slopes)]).sum(axis=0)
        variance, groups = own[users, -1], {}
        for name, effects in self.groups.items():
            ids = getattr(pooled, name)
            groups[name], group_variance = np.vstack([effects.of(ids), effects.rows[-1]]).T.take(ids.codes, axis=1)
            score += groups[name]
            variance += group_variance
        flattening = np.sqrt(1 + _FLATTENING * variance, dtype=np.float32)
        cuts = thresholds.T.astype(np.float32).take(users, axis=1)
        return Scored(pooled, usual, features, slopes, groups, cuts, flattening, score)

    def probabilities(self, views: pd.DataFrame) -> Floats:
        scored = self.scored(views)
        return scored.probabilities(scored.score).take(scored.pooled.of_view, axis=1).T

    def to_json(self) -> dict[str, Any]:
        return {
            "signals": list(self.signals),
            "own": list(self.own),
            "norms": {name: each.to_json() for name, each in self.moments.items()},
            "weights": self.weights,
            "thresholds": self.thresholds.tolist(),
            "user_variances": self.user_variances.tolist(),
            "readers": self.user_names.tolist(),
            "usual": self.usual.tolist(),
            "users": self.users.to_json(),
            "groups": {name: effects.to_json() for name, effects in self.groups.items()},
        }

    @classmethod
    def from_json(cls, data: dict[str, Any], points: range) -> Self:
        cuts = len(points) - 1
        signals, user_names = tuple(checked_names(data["signals"])), checked_names(data["readers"])
        usual = checked_array(data["usual"], len(signals), 2, len(user_names))
        checked_array(usual[:, 1], -1, least=1e-12)
        return cls(
            signals,
            {name: Moments.from_json(data["norms"][name]) for name in (*signals, "Words")},
            {
                feature.name: float(checked_array(data["weights"][feature.name], limit=1e6))
                for feature in features_for(signals)
            },
            checked_array(data["thresholds"], cuts, limit=1e6),
            checked_array(data["user_variances"], len(signals) + cuts, least=0),
            user_names,
            usual,
            Effects.from_json(data["users"], len(signals) + cuts),
            {name: Effects.from_json(data["groups"][name], 1) for name in GROUPS if name in data["groups"]},
            points,
            tuple(checked_names(data["own"])),
        )


def from_format_1(data: dict[str, Any]) -> dict[str, Any]:
    """The parameters of a released file, in today's form and with the same predictions."""
    own = [signal.column for signal in SIGNALS if signal.since > 1 and signal.column in data["signals"]]
    return data | {"own": own, "weights": data["weights"] | {PACE.name: 0.0}}


@cache
def starting_model() -> OrdinalModel:
    """The population that every fit starts from. `models/starting-model.md` says where its numbers come from."""
    data = json.loads(resource_path("models", "starting-model.json").read_bytes())
    return OrdinalModel.from_json(data["parameters"], RATING_POINTS)


def _usual(pooled: PooledViews, signals: tuple[str, ...], moments: dict[str, Moments]) -> Floats:
    users = pooled.users
    usual = np.empty((len(signals), 2, len(users.names)))
    for index, name in enumerate(signals):
        usual[index] = moments[name].of_users(pooled.scaled(name), users.codes, len(users.names))
    return usual


def _user_effects(names: "pd.Index[str]", found: Floats, posterior: Floats, cuts: int) -> Effects:
    """The last column adds the variances of the slopes and of the thresholds' shift. The last row is a stranger's."""
    found = np.vstack([found, np.zeros(found.shape[1])])
    variance = posterior[:, : posterior.shape[1] - cuts + 1].sum(axis=1)
    return Effects(names, np.column_stack([found[:, :-cuts], found[:, -cuts:] @ shapes(cuts).T, variance]))


def _group_effects(names: "pd.Index[str]", found: Regression, index: int) -> Effects:
    rows = np.column_stack([found.effects[index], found.effect_posterior_variances[index]])[1:]
    seen = np.flatnonzero(rows[:, 0])
    return Effects(names[seen], np.vstack([rows[seen], [0, found.group_variances[index]]]))
