"""What is usual for a signal, among everybody and for each user."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ifusion.fusion.arrays import Floats, Integers, checked_array, totals
from ifusion.fusion.indicators import REGISTERED

# How many pooled views the wider mean or deviation counts for, against those at hand.
_START_WEIGHT, _MEAN_WEIGHT, _STD_WEIGHT = 20, 3, 10
_LEAST_STD = 1e-12


def _is_logged(signal: str) -> bool:
    """Times and counts are; shares, flags and a researcher's own columns are not."""
    column = REGISTERED.get(signal)
    return column is not None and column.type != "flag" and column.maximum is None


def to_scale(signal: str, values: Floats) -> Floats:
    return np.log1p(values) if _is_logged(signal) else values


def from_scale(signal: str, values: Floats) -> Floats:
    return np.expm1(values) if _is_logged(signal) else values


@dataclass(frozen=True)
class Moments:
    """Everybody's mean and standard deviation, on the signal's scale."""

    mean: float
    std: float

    @classmethod
    def fit(cls, values: Floats, start: "Moments | None") -> Self:
        values = values[~np.isnan(values)]
        if start is None:
            return cls(float(values.mean()), max(float(values.std()), _LEAST_STD)) if len(values) else cls(0, 1)
        count = len(values) + _START_WEIGHT
        mean = (values.sum() + _START_WEIGHT * start.mean) / count
        variance = (((values - mean) ** 2).sum() + _START_WEIGHT * start.std**2) / count
        return cls(float(mean), float(np.sqrt(variance)))

    def of_users(self, values: Floats, users: Integers, size: int) -> Floats:
        """Each user's mean and standard deviation, as two rows: near everybody's while they have read little."""
        known = ~np.isnan(values)
        offsets = np.where(known, values - self.mean, 0)
        count, total, squares = (totals(users, part, size) for part in (known, offsets, offsets**2))
        mean = total / (count + _MEAN_WEIGHT)
        scatter = np.maximum(squares - 2 * mean * total + count * mean**2, 0)
        std = np.sqrt((scatter + _STD_WEIGHT * self.std**2) / (count + _STD_WEIGHT))
        return np.array([self.mean + mean, np.maximum(std, _LEAST_STD)])

    def to_json(self) -> dict[str, float]:
        return {"mean": self.mean, "spread": self.std}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(float(checked_array(data["mean"])), float(checked_array(data["spread"], least=_LEAST_STD)))
