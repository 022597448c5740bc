"""What can be predicted with no indicator at all. A model is worth having only if it beats these."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Floats, coded, levels, look_up, rated_rows

_EVERYBODY_WEIGHT = 0.5  # less than one rating, so it only breaks ties and answers for strangers


@dataclass(frozen=True)
class Constant:
    shares: Floats

    @classmethod
    def fit(cls, views: pd.DataFrame, points: range) -> Self:
        counts = np.bincount(levels(rated_rows(views), points), minlength=len(points))
        return cls(counts / counts.sum())

    def probabilities(self, views: pd.DataFrame) -> Floats:
        return np.tile(self.shares, (len(views), 1))


@dataclass(frozen=True)
class PerUser:
    users: "pd.Index[str]"
    shares: Floats  # the last row is for a user with no ratings

    @classmethod
    def fit(cls, views: pd.DataFrame, points: range) -> Self:
        rated = rated_rows(views)
        codes, users = coded(rated, "UserId")
        cells = codes * len(points) + levels(rated, points)
        counts = np.bincount(cells, minlength=(len(users) + 1) * len(points)).reshape(-1, len(points))
        blended = counts + _EVERYBODY_WEIGHT * Constant.fit(rated, points).shares
        return cls(users, blended / blended.sum(axis=1, keepdims=True))

    def probabilities(self, views: pd.DataFrame) -> Floats:
        codes, users = coded(views, "UserId")
        return self.shares[look_up(users, self.users)[codes]]
