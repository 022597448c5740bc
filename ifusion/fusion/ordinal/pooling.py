"""Views pooled into readings: all of a user's views of one page in one session and step, which share one rating."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Flags, Floats, Integers, coded, first_rows, numbers, paired, places, totals
from ifusion.fusion.indicators import LARGEST_VALUE
from ifusion.fusion.ordinal.scaling import to_scale
from ifusion.fusion.splits import in_time_order
from ifusion.signals.declarations import SIGNALS
from ifusion.signals.signal import Pooling

_POOLING = {signal.column: signal.pool for signal in SIGNALS}


@dataclass(frozen=True)
class Ids:
    codes: Integers  # for each reading; -1 where it has none
    names: "pd.Index[str]"


@dataclass(frozen=True)
class PooledViews:
    of_view: Integers
    values: dict[str, Floats]
    visits: Integers
    users: Ids
    pages: Ids
    sessions: Ids  # one user's session
    tasks: Ids  # the session id alone: in a study, several users may share it
    order: Integers  # the readings, by time
    place: Integers  # in the session, from 0
    is_last: Flags
    own: tuple[str, ...]  # columns that count as a researcher's own, whatever the registry says of their names

    def __len__(self) -> int:
        return len(self.visits)

    def scaled(self, name: str) -> Floats:
        return self.values[name] if name in self.own else to_scale(name, self.values[name])


def pool(views: pd.DataFrame, columns: tuple[str, ...], own: tuple[str, ...] = ()) -> PooledViews:
    """Without a session, nothing says that two views belong together, and each is a reading of its own."""
    (users, user_names), (pages, page_names) = coded(views, "UserId"), coded(views, "PageID")
    tasks, task_names = coded(views, "SessionId")
    alone = np.asarray(task_names == "")[tasks]
    sessions = paired(users, tasks)
    first = first_rows(sessions)
    session_names = user_names[users[first]] + "\t" + task_names[tasks[first]]

    of_view = paired(sessions, np.where(alone, len(page_names) + np.arange(len(views)), pages))
    if "Step" in views:  # a page that is read in two tasks can be rated for each
        of_view = paired(of_view, coded(views, "Step")[0])
    first = first_rows(of_view)
    order = in_time_order(views.filter(["UserId", "Start"]).iloc[first]) if "Start" in views else np.arange(len(first))
    sessions, alone = sessions[first], alone[first]
    place = np.empty(len(first), dtype=np.intp)
    place[order] = places(sessions[order])
    return PooledViews(
        of_view,
        {name: _pooled(views, name, of_view, len(first), name in own) for name in columns},
        np.bincount(of_view),
        Ids(users[first], user_names),
        Ids(pages[first], page_names),
        Ids(np.where(alone, -1, sessions), session_names),
        Ids(np.where(alone, -1, tasks[first]), task_names),
        order,
        place,
        place == np.bincount(sessions)[sessions] - 1,
        own,
    )


def _pooled(views: pd.DataFrame, name: str, of_view: Integers, size: int, is_own: bool) -> Floats:
    # A researcher's own column may be a share, which no sum would suit.
    pooling: Pooling = "mean" if is_own else _POOLING.get(name, "mean")
    return pooled_values(numbers(views, name), pooling, of_view, size, lambda: numbers(views, "RT"))


def pooled_values(
    values: Floats, pooling: Pooling, of_view: Integers, size: int, reading_times: Callable[[], Floats]
) -> Floats:
    """`of_view` numbers the `size` readings in order of appearance."""
    values = np.clip(values, -LARGEST_VALUE, LARGEST_VALUE)
    if size == len(values):
        return values
    pooled = np.full(size, np.nan)
    if pooling in ("max", "min"):
        (np.fmax if pooling == "max" else np.fmin).at(pooled, of_view, values)
        return pooled
    weights = (~np.isnan(values)).astype(np.float64)
    if pooling == "mean_over_time":  # a view of unknown or no length still counts a little
        weights *= np.fmax(np.minimum(reading_times(), LARGEST_VALUE), 1)
    weight = totals(of_view, weights)
    total = totals(of_view, np.where(weights > 0, values * weights, 0))
    np.divide(total, 1 if pooling == "sum" else weight, out=pooled, where=weight > 0)
    return pooled
