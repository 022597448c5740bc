"""Li's hybrid: everybody's model until a user has given enough ratings, and their own from there on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Floats, checked_array, coded, numbers, rated_rows
from ifusion.fusion.model import ModelSettings, decide
from ifusion.fusion.naive_bayes import Dependent, Independent
from ifusion.fusion.splits import earlier_pages, in_time_order, page_places, user_folds
from ifusion.signals.columns import LI_INDICATORS

OWN_RATINGS = (5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 2000, 5000)  # where the two are compared
_FOLDS = 3
_LATER_SHARE = 0.25
FEWEST_TESTED = 30  # a comparison on fewer views is noise
_ENOUGH_VIEWS = 30_000  # to find the threshold; a larger table lends it only some of its users


@dataclass(frozen=True)
class Hybrid:
    name: ClassVar[str] = "nb-hybrid"
    usual_signals: ClassVar[tuple[str, ...]] = LI_INDICATORS
    needs_ratings: ClassVar[bool] = True

    independent: Independent
    dependent: Dependent
    threshold: int | None  # None: never

    @property
    def signals(self) -> tuple[str, ...]:
        return self.independent.signals

    @property
    def points(self) -> range:
        return self.independent.points

    @classmethod
    def fit(cls, views: pd.DataFrame, settings: ModelSettings) -> Self:
        threshold = _find_threshold(views, settings) if settings.threshold is None else settings.threshold
        return cls(Independent.fit(views, settings), Dependent.fit(views, settings), threshold)

    def probabilities(self, views: pd.DataFrame) -> Floats:
        probabilities = self.independent.probabilities(views)
        if self.threshold is not None:
            own = self.dependent.own_ratings(views) >= self.threshold
            probabilities[own] = self.dependent.probabilities(views[own])
        return probabilities

    def to_json(self) -> dict[str, Any]:
        return {
            "threshold": self.threshold,
            "independent": self.independent.to_json(),
            "dependent": self.dependent.to_json(),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any], points: range) -> Self:
        threshold = None if data["threshold"] is None else int(checked_array(data["threshold"], least=0))
        independent = Independent.from_json(data["independent"], points)
        return cls(independent, Dependent.from_json(data["dependent"], points), threshold)


def crossing(sizes: Sequence[int], dependent: Sequence[float], independent: Sequence[float]) -> int | None:
    """The number of own ratings at which the dependent model's d is lower, never to be higher again, if any."""
    found = None
    for size, own, shared in reversed(list(zip(sizes, dependent, independent, strict=True))):
        if own > shared:
            break
        if own < shared:
            found = size
    return found


def _find_threshold(views: pd.DataFrame, settings: ModelSettings) -> int | None:
    """Compare the two on each user's later views: one trained on other users, one on the user's first ratings."""
    rated = rated_rows(views)
    users, names = coded(rated, "UserId")
    if len(names) < 2:
        return None
    rated = rated[users % min(1 + len(rated) // _ENOUGH_VIEWS, len(names) // 2) == 0]
    rated = rated.iloc[in_time_order(rated)]
    place, earlier = page_places(rated), earlier_pages(rated, _LATER_SHARE)
    later = place >= earlier

    def errors(model: Independent | Dependent, tested: pd.DataFrame) -> Floats:
        return np.abs(decide(model.probabilities(tested), "median", model.points) - numbers(tested, "ER"))

    shared = np.empty(len(rated))
    for held in user_folds(rated, _FOLDS, np.random.default_rng(0)):
        shared[held] = errors(Independent.fit(rated[~held], settings), rated[held])
    sizes, dependent, independent = [], [], []
    for size in OWN_RATINGS:
        able = earlier >= size
        if (able & later).sum() < FEWEST_TESTED:
            break
        sizes.append(size)
        dependent.append(errors(Dependent.fit(rated[able & (place < size)], settings), rated[able & later]).mean())
        independent.append(shared[able & later].mean())
    return crossing(sizes, dependent, independent)
