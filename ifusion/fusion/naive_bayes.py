"""Li's naive Bayes, from everybody's ratings or from each user's own."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import (
    LEVELS,
    Floats,
    Integers,
    checked_array,
    checked_names,
    coded,
    levels,
    look_up,
    rated_rows,
)
from ifusion.fusion.bins import BINS, MISSING, Bins
from ifusion.fusion.model import ModelSettings
from ifusion.signals.columns import LI_INDICATORS


@dataclass(frozen=True)
class Counts:
    """All that naive Bayes learns, for each group of rows."""

    bins: Bins
    ratings: Floats  # rating, group
    cells: Floats  # signal, rating, group, bin

    @classmethod
    def fit(cls, rated: pd.DataFrame, signals: tuple[str, ...], groups: Integers | None = None) -> Self:
        bins = Bins.fit(rated, signals, groups)
        size = bins.edges.shape[2]
        rows = levels(rated) if groups is None else levels(rated) * size + groups
        first_cell = rows * (BINS + 1)
        cells = np.zeros((len(signals), LEVELS, size, BINS))
        for index, code in enumerate(bins.codes(rated, groups)):
            counted = np.bincount(first_cell + code, minlength=LEVELS * size * (BINS + 1))
            cells[index] = counted.reshape(LEVELS, size, BINS + 1)[..., :MISSING]
        return cls(bins, np.bincount(rows, minlength=LEVELS * size).reshape(LEVELS, size).astype(np.float64), cells)

    def probabilities(self, views: pd.DataFrame, groups: Integers | None = None) -> Floats:
        likelihoods = np.ones((*self.cells.shape[:-1], BINS + 1))  # the last bin leaves a missing value out
        seen = self.cells.sum(axis=3) + self.bins.sizes()[:, None, :]
        likelihoods[..., :MISSING] = (self.cells + 1) / seen[..., None]
        joint = np.empty((LEVELS, len(views)))
        joint[:] = (self.ratings if groups is None else self.ratings[:, groups]) + 1
        for table, code in zip(likelihoods, self.bins.codes(views, groups), strict=True):
            cell = code if groups is None else groups * (BINS + 1) + code
            joint *= table.reshape(LEVELS, -1).take(cell, axis=1)
        joint /= joint.sum(axis=0)
        return joint.T

    def to_json(self) -> dict[str, Any]:
        return self.bins.to_json() | {"ratings": self.ratings.tolist(), "cells": self.cells.tolist()}

    @classmethod
    def from_json(cls, data: dict[str, Any], groups: int = 1) -> Self:
        bins = Bins.from_json(data, groups)
        cells = checked_array(data["cells"], len(bins.signals), LEVELS, groups, BINS, least=0)
        return cls(bins, checked_array(data["ratings"], LEVELS, groups, least=0), cells)


@dataclass(frozen=True)
class Independent:
    name: ClassVar[str] = "nb-independent"
    usual_signals: ClassVar[tuple[str, ...]] = LI_INDICATORS
    needs_ratings: ClassVar[bool] = True

    counts: Counts

    @property
    def signals(self) -> tuple[str, ...]:
        return self.counts.bins.signals

    @classmethod
    def fit(cls, views: pd.DataFrame, settings: ModelSettings) -> Self:
        return cls(Counts.fit(rated_rows(views), settings.signals))

    def probabilities(self, views: pd.DataFrame) -> Floats:
        return self.counts.probabilities(views)

    def to_json(self) -> dict[str, Any]:
        return self.counts.to_json()

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(Counts.from_json(data))


@dataclass(frozen=True)
class Dependent:
    """Of somebody who has rated nothing it knows nothing, and finds every rating as likely."""

    name: ClassVar[str] = "nb-dependent"
    usual_signals: ClassVar[tuple[str, ...]] = LI_INDICATORS
    needs_ratings: ClassVar[bool] = True

    users: "pd.Index[str]"
    counts: Counts

    @property
    def signals(self) -> tuple[str, ...]:
        return self.counts.bins.signals

    @classmethod
    def fit(cls, views: pd.DataFrame, settings: ModelSettings) -> Self:
        rated = rated_rows(views)
        groups, users = coded(rated, "UserId")
        return cls(users, Counts.fit(rated, settings.signals, groups))

    def own_ratings(self, views: pd.DataFrame) -> Floats:
        """For each view, how many ratings its user gave in training."""
        return np.append(self.counts.ratings.sum(axis=0), 0)[self._groups(views)]

    def probabilities(self, views: pd.DataFrame) -> Floats:
        groups = self._groups(views)
        probabilities = self.counts.probabilities(views, np.maximum(groups, 0))
        probabilities[groups < 0] = 1 / LEVELS
        return probabilities

    def _groups(self, views: pd.DataFrame) -> Integers:
        codes, users = coded(views, "UserId")
        return look_up(users, self.users)[codes]

    def to_json(self) -> dict[str, Any]:
        return {"users": self.users.tolist()} | self.counts.to_json()

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        users = checked_names(data["users"])
        return cls(users, Counts.from_json(data, max(len(users), 1)))
