"""What an evaluation compares, and the one place where a model is trained and tested."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import numpy as np
import pandas as pd

from ifusion.fusion import bayes_net
from ifusion.fusion.arrays import Flags, Floats, coded, first_rows, is_rated
from ifusion.fusion.evaluation.baselines import Constant, PerUser
from ifusion.fusion.indicators import choose_signals
from ifusion.fusion.model import Model, ModelSettings
from ifusion.fusion.naive_bayes import Independent
from ifusion.fusion.ordinal.model import OrdinalModel
from ifusion.fusion.registry import MODELS
from ifusion.fusion.splits import user_pages
from ifusion.signals.scale import RATING_POINTS

CONSTANT, PER_USER = "constant", "per-user"
NO_INDICATORS, RT_ALONE = "no-indicators", "RT alone"
WITHOUT_PAGES = "personal, no page term"


@dataclass(frozen=True)
class Plan:
    model: str = OrdinalModel.name  # the one that the report features
    signals: tuple[str, ...] = ()  # none: each model's usual ones
    decision: str = "median"
    threshold: int | None = None
    seed: int = 0
    points: range = RATING_POINTS  # of the table's rating scale
    folds: int = 5
    later_share: float = 0.3
    repeats: int = 3  # of each training size

    def random(self, purpose: str) -> np.random.Generator:
        """A stream for each purpose, so that a change in one analysis leaves the others as they were."""
        return np.random.default_rng([self.seed, *purpose.encode()])


class Predictor(Protocol):
    def probabilities(self, views: pd.DataFrame) -> Floats: ...


@dataclass(frozen=True)
class Competitor:
    model: str
    signals: tuple[str, ...]
    fit: Callable[[pd.DataFrame], Predictor]
    alone: bool = False  # one indicator of several, for comparison with their fusion

    @property
    def name(self) -> str:
        return f"{self.signals[0]} alone" if self.alone else self.model

    @property
    def columns(self) -> dict[str, str]:
        return {"Model": self.model, "Signals": "+".join(self.signals)}


def held_out(competitor: Competitor, views: pd.DataFrame, training: Flags, tested: Flags) -> Floats:
    """Probabilities for the tested rows. Fitting sees the training rows alone, and predicting sees no rating.

    Predicting does see the tested users' other views, as it would in use: they show what is usual for each.
    """
    users = coded(views, "UserId")[0]
    shown = np.isin(users, users[tested])
    return competitor.fit(views[training]).probabilities(views[shown].drop(columns="ER"))[tested[shown]]


def varying(views: pd.DataFrame, signals: tuple[str, ...]) -> tuple[str, ...]:
    """Those that are not the same in every rated view."""
    rated = is_rated(views)
    return tuple(name for name in signals if name in views and views[name][rated].nunique() > 1)


def competitors_for(views: pd.DataFrame, plan: Plan) -> list[Competitor]:
    """The baselines, every model that can run here, and each indicator alone in the featured model and in Li's."""
    found = [
        Competitor(CONSTANT, (), partial(Constant.fit, points=plan.points)),
        Competitor(PER_USER, (), partial(PerUser.fit, points=plan.points)),
    ]
    singles, settings = [], partial(ModelSettings, threshold=plan.threshold, points=plan.points)
    for name, model_class in MODELS.items():
        signals = varying(views, choose_signals(views, plan.signals, model_class.usual_signals))
        is_network = model_class is bayes_net.BayesNet
        cannot_run = is_network and not (bayes_net.is_installed() and len(signals) <= bayes_net.MOST_SIGNALS)
        if not signals or (cannot_run and name != plan.model):
            continue
        if name == plan.model:  # a network with no indicators is naive Bayes with none
            empty = _competitor(Independent if is_network else model_class, settings(()))
            found.insert(2, replace(empty, model=NO_INDICATORS))
        found.append(_competitor(model_class, settings(signals)))
        if model_class is OrdinalModel and _pages_are_shared(views):
            found.append(replace(_competitor(model_class, settings(signals, shared_pages=False)), model=WITHOUT_PAGES))
        if name in (plan.model, Independent.name):
            for one in dict.fromkeys((*varying(views, ("RT",)), *signals)):
                if (one,) != signals:
                    singles.append(replace(_competitor(model_class, settings((one,))), alone=True))
    return found + singles


def _competitor(model_class: type[Model], settings: ModelSettings) -> Competitor:
    return Competitor(model_class.name, settings.signals, lambda training: model_class.fit(training, settings))


def _pages_are_shared(views: pd.DataFrame) -> bool:
    return len(first_rows(user_pages(views))) > views["PageID"].nunique()
