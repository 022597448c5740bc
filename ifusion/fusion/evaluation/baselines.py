"""What can be predicted with no indicator at all. A model is worth having only if it beats these."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import LEVELS, Floats, coded, levels, look_up, rated_rows

_EVERYBODY_WEIGHT = 0.5  # less than one rating, so it only breaks ties and answers for strangers


@dataclass(frozen=True)
class Constant:
    shares: Floats

    @classmethod
    def fit(cls, views: pd.DataFrame) -> Self:
        counts = np.bincount(levels(rated_rows(views)), minlength=LEVELS)
        return cls(counts / counts.sum())

    def probabilities(self, views: pd.DataFrame) -> Floats:
        return np.tile(self.shares, (len(views), 1))


@dataclass(frozen=True)
class PerUser:
    users: "pd.Index[str]"
    shares: Floats  # the last row is for a user with no ratings

    @classmethod
    def fit(cls, views: pd.DataFrame) -> Self:
        rated = rated_rows(views)
        codes, users = coded(rated, "UserId")
        counts = np.bincount(codes * LEVELS + levels(rated), minlength=(len(users) + 1) * LEVELS).reshape(-1, LEVELS)
        blended = counts + _EVERYBODY_WEIGHT * Constant.fit(rated).shares
        return cls(users, blended / blended.sum(axis=1, keepdims=True))

    def probabilities(self, views: pd.DataFrame) -> Floats:
        codes, users = coded(views, "UserId")
        return self.shares[look_up(users, self.users)[codes]]
