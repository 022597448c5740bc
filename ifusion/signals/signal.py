"""What a signal's declaration consists of, and the ways of folding a view's events into one value."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from ifusion.signals.events import EventType

ColumnType = Literal["text", "integer", "number", "flag", "time"]
# How the values of several views of one page become one. Empty values are left out. For a flag, max means "any".
Pooling = Literal["sum", "max", "min", "mean", "mean_over_time"]


@dataclass(slots=True)
class ViewLog:
    """What happened in one view."""

    details: Mapping[str, Sequence[Mapping[str, Any]]]  # of its events, in order, by kind
    reading_time: float
    active_time: float
    media_time: float
    samples: Sequence[float]  # the camera's, taken while reading time ran


Folding = Callable[[ViewLog], float | None]  # None is "not measured"


@dataclass(frozen=True)
class Signal:
    column: str
    attribute: str  # of PageView, and the column of the `views` table
    type: ColumnType
    meaning: str  # for the codebook
    _: KW_ONLY
    fold: Folding
    pool: Pooling
    consent: str  # the key of a whole sentence that tells participants of it; signals may share one
    event: EventType | None = None  # None if it follows from the events of other signals
    unit: str = ""
    maximum: float | None = None
    more: str = ""  # the key of the reason that is given when there was more of it than usual
    less: str = ""
    indicator: bool = True  # models learn from it unless told otherwise
    needs_camera: bool = False
    since: int = 1  # the version of the events that first captured it. It is empty in views from before


def count(kind: str) -> Folding:
    return lambda log: len(log.details[kind]) if kind in log.details else 0


def happened(*kinds: str) -> Folding:
    return lambda log: not log.details.keys().isdisjoint(kinds)


def total(kind: str, detail: str) -> Folding:
    return lambda log: round(sum([each.get(detail, 0.0) for each in log.details.get(kind, ())], 0.0), 3)


def latest(kind: str, detail: str) -> Folding:
    """Empty if there was no such event."""
    return lambda log: log.details[kind][-1][detail] if kind in log.details else None
