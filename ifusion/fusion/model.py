"""What every model is: fitted on a table, it gives each view five probabilities, and it can be written as JSON."""

from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

import pandas as pd

from ifusion.errors import InputError
from ifusion.fusion.arrays import PROBABILITY_COLUMNS, Floats, Integers

DECISIONS = ("median", "map")
_TIE = 1e-9  # probabilities closer than this are equal, so that rounding never decides


@dataclass(frozen=True)
class ModelSettings:
    signals: tuple[str, ...]
    threshold: int | None = None  # nb-hybrid's; None finds it in the training data
    shared_pages: bool = True  # whether personal learns from other people's ratings of a page


class Model(Protocol):
    name: ClassVar[str]
    usual_signals: ClassVar[tuple[str, ...]]  # used, where a table has them, unless others are asked for
    needs_ratings: ClassVar[bool]

    @property
    def signals(self) -> tuple[str, ...]: ...

    @classmethod
    def fit(cls, views: pd.DataFrame, settings: ModelSettings) -> Self: ...

    def probabilities(self, views: pd.DataFrame) -> Floats:
        """A row for each view and a column for each rating. It never reads `ER`."""

    def to_json(self) -> dict[str, Any]: ...

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self: ...


def checked_decision(decision: str | None) -> str:
    if decision not in (None, *DECISIONS):
        raise InputError(f"the decision must be median or map, not {decision!r}")
    return decision or "median"


def decide(probabilities: Floats, decision: str) -> Integers:
    """The predicted rating, from 1 to 5. A tie goes to the lower one."""
    if decision == "map":
        best: Integers = (probabilities >= probabilities.max(axis=1, keepdims=True) - _TIE).argmax(axis=1)
        return best + 1
    below_median: Integers = (probabilities[:, :-1].cumsum(axis=1) < 0.5 - _TIE).sum(axis=1)
    return below_median + 1


def prediction_columns(probabilities: Floats, decision: str) -> dict[str, Any]:
    """`PR`, and `P1` to `P5`."""
    return {"PR": decide(probabilities, decision)} | dict(zip(PROBABILITY_COLUMNS, probabilities.T, strict=True))
