"""Li's naive Bayes, from everybody's ratings or from each user's own."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import (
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

    points: range
    bins: Bins
    ratings: Floats  # rating, group
    cells: Floats  # signal, rating, group, bin

    @classmethod
    def fit(cls, rated: pd.DataFrame, settings: ModelSettings, groups: Integers | None = None) -> Self:
        signals, points = settings.signals, settings.points
        bins = Bins.fit(rated, signals, groups)
        size = bins.edges.shape[2]
        rows = levels(rated, points) if groups is None else levels(rated, points) * size + groups
        first_cell = rows * (BINS + 1)
        cells = np.zeros((len(signals), len(points), size, BINS))
        for index, code in enumerate(bins.codes(rated, groups)):
            counted = np.bincount(first_cell + code, minlength=len(points) * size * (BINS + 1))
            cells[index] = counted.reshape(len(points), size, BINS + 1)[..., :MISSING]
        return cls(
            points,
            bins,
            np.bincount(rows, minlength=len(points) * size).reshape(len(points), size).astype(np.float64),
            cells,
        )

    def probabilities(self, views: pd.DataFrame, groups: Integers | None = None) -> Floats:
        likelihoods = np.ones((*self.cells.shape[:-1], BINS + 1))  # the last bin leaves a missing value out
        seen = self.cells.sum(axis=3) + self.bins.sizes()[:, None, :]
        likelihoods[..., :MISSING] = (self.cells + 1) / seen[..., None]
        joint = np.empty((len(self.points), len(views)))
        joint[:] = (self.ratings if groups is None else self.ratings[:, groups]) + 1
        for table, code in zip(likelihoods, self.bins.codes(views, groups), strict=True):
            cell = code if groups is None else groups * (BINS + 1) + code
            joint *= table.reshape(len(self.points), -1).take(cell, axis=1)
        joint /= joint.sum(axis=0)
        return joint.T

    def to_json(self) -> dict[str, Any]:
        return self.bins.to_json() | {"ratings": self.ratings.tolist(), "cells": self.cells.tolist()}

    @classmethod
    def from_json(cls, data: dict[str, Any], points: range, groups: int = 1) -> Self:
        bins = Bins.from_json(data, groups)
        cells = checked_array(data["cells"], len(bins.signals), len(points), groups, BINS, least=0)
        return cls(points, bins, checked_array(data["ratings"], len(points), groups, least=0), cells)


@dataclass(frozen=True)
class Independent:
    name: ClassVar[str] = "nb-independent"
    usual_signals: ClassVar[tuple[str, ...]] = LI_INDICATORS
    needs_ratings: ClassVar[bool] = True

    counts: Counts

    @property
    def signals(self) -> tuple[str, ...]:
        return self.counts.bins.signals

    @property
    def points(self) -> range:
        return self.counts.points

    @classmethod
    def fit(cls, views: pd.DataFrame, settings: ModelSettings) -> Self:
        return cls(Counts.fit(rated_rows(views), settings))

    def probabilities(self, views: pd.DataFrame) -> Floats:
        return self.counts.probabilities(views)

    def to_json(self) -> dict[str, Any]:
        return self.counts.to_json()

    @classmethod
    def from_json(cls, data: dict[str, Any], points: range) -> Self:
        return cls(Counts.from_json(data, points))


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

    @property
    def points(self) -> range:
        return self.counts.points

    @classmethod
    def fit(cls, views: pd.DataFrame, settings: ModelSettings) -> Self:
        rated = rated_rows(views)
        groups, users = coded(rated, "UserId")
        return cls(users, Counts.fit(rated, settings, groups))

    def own_ratings(self, views: pd.DataFrame) -> Floats:
        """For each view, how many ratings its user gave in training."""
        return np.append(self.counts.ratings.sum(axis=0), 0)[self._groups(views)]

    def probabilities(self, views: pd.DataFrame) -> Floats:
        groups = self._groups(views)
        probabilities = self.counts.probabilities(views, np.maximum(groups, 0))
        probabilities[groups < 0] = 1 / len(self.points)
        return probabilities

    def _groups(self, views: pd.DataFrame) -> Integers:
        codes, users = coded(views, "UserId")
        return look_up(users, self.users)[codes]

    def to_json(self) -> dict[str, Any]:
        return {"users": self.users.tolist()} | self.counts.to_json()

    @classmethod
    def from_json(cls, data: dict[str, Any], points: range) -> Self:
        users = checked_names(data["users"])
        return cls(users, Counts.from_json(data, points, max(len(users), 1)))
