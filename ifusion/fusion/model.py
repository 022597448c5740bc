"""What every model is: fitted on a table, it gives each view a probability for each rating, and can be saved."""

from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

import pandas as pd

from ifusion.errors import InputError
from ifusion.fusion.arrays import Floats, Integers
from ifusion.signals.scale import RATING_POINTS

DECISIONS = ("median", "map")
_TIE = 1e-9  # probabilities closer than this are equal, so that rounding never decides


@dataclass(frozen=True)
class ModelSettings:
    signals: tuple[str, ...]
    threshold: int | None = None  # nb-hybrid's; None finds it in the training data
    shared_pages: bool = True  # whether personal learns from other people's ratings of a page
    points: range = RATING_POINTS  # of the rating scale


class Model(Protocol):
    name: ClassVar[str]
    usual_signals: ClassVar[tuple[str, ...]]  # used, where a table has them, unless others are asked for
    needs_ratings: ClassVar[bool]

    @property
    def signals(self) -> tuple[str, ...]: ...

    @property
    def points(self) -> range: ...

    @classmethod
    def fit(cls, views: pd.DataFrame, settings: ModelSettings) -> Self: ...

    def probabilities(self, views: pd.DataFrame) -> Floats:
        """A row for each view and a column for each rating. It never reads `ER`."""

    def to_json(self) -> dict[str, Any]: ...

    @classmethod
    def from_json(cls, data: dict[str, Any], points: range) -> Self: ...


def checked_decision(decision: str | None) -> str:
    if decision not in (None, *DECISIONS):
        raise InputError(f"the decision must be median or map, not {decision!r}")
    return decision or "median"


def decide(probabilities: Floats, decision: str, points: range) -> Integers:
    """The predicted rating. A tie goes to the lower one."""
    if decision == "map":
        best: Integers = (probabilities >= probabilities.max(axis=1, keepdims=True) - _TIE).argmax(axis=1)
        return best + points[0]
    below_median: Integers = (probabilities[:, :-1].cumsum(axis=1) < 0.5 - _TIE).sum(axis=1)
    return below_median + points[0]


def prediction_columns(probabilities: Floats, decision: str, points: range) -> dict[str, Any]:
    """`PR`, and a probability named for each rating: `P1` to `P5`, or `P0` to `P3`."""
    chances = {f"P{rating}": column for rating, column in zip(points, probabilities.T, strict=True)}
    return {"PR": decide(probabilities, decision, points)} | chances
