"""From the store's views and ratings, through the personal model, to every page's inferred interest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ifusion.fusion.api import predict
from ifusion.signals.addresses import site_of
from ifusion.store.history import RATING_COLUMNS, VIEW_COLUMNS, History, SessionState
from ifusion.store.store import Store

CHANCES = [f"P{rating}" for rating in range(1, 6)]
_READING = ["session", "PageID"]
_TYPES = dict.fromkeys(VIEW_COLUMNS, "float64") | {"session": "int64", "PageID": "str"}


def fold_due_sessions(store: Store) -> None:
    """Bring the cached views up to date. Folding holds no lock, and each write is brief, so recording goes on."""
    forgotten = store.state.forgotten
    for session in store.sessions.unfolded():
        views = store.sessions.fold(session)
        with store.transaction():
            if store.state.forgotten != forgotten:
                return
            store.sessions.cache_views(session, views)


class Views:
    """Every view, in time order. An update reads only the sessions that have changed."""

    def __init__(self) -> None:
        self.sessions: dict[int, SessionState] = {}
        self.table = pd.DataFrame(columns=list(VIEW_COLUMNS)).astype(_TYPES)

    def update(self, history: History) -> None:
        known, self.sessions = self.sessions, history.session_states()
        same = {number for number, state in self.sessions.items() if state.folded and known.get(number) == state}
        fresh = pd.DataFrame(history.views(self.sessions.keys() - same), columns=list(VIEW_COLUMNS)).astype(_TYPES)
        table = pd.concat([self.table[self.table["session"].isin(same)], fresh])
        self.table = table.sort_values("Time", kind="stable", ignore_index=True)


@dataclass(frozen=True, eq=False)
class Inference:
    """A reading is all of one session's views of one page, which the model takes together.

    Readings and pages have a `liking`, which is the person's own rating or else the expected one, and a `weight`.
    """

    table: pd.DataFrame  # the views as the model saw them, with ER and Prompt
    readings: pd.DataFrame  # with the model's prediction and explanation
    pages: pd.DataFrame  # by id, the most interesting first; `reading` is the row of the one that speaks for it

    @cached_property
    def medians(self) -> dict[str, float]:
        """Of each signal that the model uses, over the person's readings."""
        values = self.readings.filter(regex="_value$").median()
        return {str(name).removesuffix("_value"): value for name, value in values.items()}

    @classmethod
    def of(cls, views: Views, history: History) -> "Inference | None":
        """None if there is no view."""
        known = pd.DataFrame(history.pages(), columns=["PageID", "url", "host", "title"], dtype="str")
        known = known.set_index("PageID")
        table = views.table.assign(page=known.index.get_indexer(pd.Index(views.table["PageID"])))
        table = table[table["page"] >= 0]
        if table.empty:
            return None
        ratings = pd.DataFrame(history.ratings(), columns=list(RATING_COLUMNS))
        ratings = ratings.astype({"session": "int64", "PageID": "str", "ER": "float64", "Prompt": "str"})
        table = table.merge(ratings, on=_READING, how="left")
        ids = pd.Series({number: state.id for number, state in views.sessions.items()}, dtype="str")
        table = table.assign(UserId="me", SessionId=ids.reindex(table["session"]).array, PS=table["PS"] > 0)
        readings = _readings(predict(table, explained=True))
        return cls(table, readings, _pages(readings, known))


def _weight(liking: "pd.Series[float]") -> "pd.Series[float]":
    """From 0 to 1. By rank, so that it works whether or not the ratings spread wide; cubed, so that the top counts."""
    return liking.rank(pct=True) ** 3


def _readings(predicted: pd.DataFrame) -> pd.DataFrame:
    reading = pd.factorize(predicted["session"] * (predicted["page"].max() + 1) + predicted["page"])[0]
    readings = predicted.iloc[np.unique(reading, return_index=True)[1]].reset_index(drop=True)
    sums = {name: np.bincount(reading, predicted[name]) for name in ("RT", "Printed", "Saved", "Bookmarked")}
    chances, inferred = readings[CHANCES].to_numpy(), readings["PR"].to_numpy(np.float64)
    liking = readings["ER"].fillna(readings["Expected"])
    return readings.assign(
        **sums,
        visits=np.bincount(reading),
        last=predicted["Time"].groupby(reading).max().to_numpy(),
        corrected=(readings["Prompt"] == "correction") & readings["ER"].notna(),
        doubt=(chances * np.abs(np.arange(1, 6) - inferred[:, None])).sum(axis=1),
        liking=liking,
        weight=_weight(liking),
    )


def _pages(readings: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """A page goes by its corrected reading, else its latest rated one, else its longest.

    So a page that was once read closely stays interesting when it is later only glanced at.
    """
    rated_at = readings["Time"].where(readings["ER"].notna(), 0)
    order = np.lexsort((readings["RT"], rated_at, readings["corrected"]))
    speaking = readings[["page", "Expected", "ER", "corrected", "doubt", "liking"]].iloc[order]
    speaking = speaking.drop_duplicates("page", keep="last").reset_index(names="reading").set_index("page").sort_index()
    by_page = readings.assign(kept=readings[["Printed", "Saved", "Bookmarked"]].sum(axis=1) > 0).groupby("page")
    pages = speaking.assign(
        seconds=by_page["RT"].sum(),
        visits=by_page["visits"].sum(),
        last=by_page["last"].max(),
        kept=by_page["kept"].any(),
        asked=by_page["Prompt"].count() > 0,
        interest=speaking["ER"].where(speaking["corrected"], speaking["Expected"]),
        weight=_weight(speaking["liking"]),
    )
    named = known.iloc[pages.index]
    hosts, names = pd.factorize(named["host"])
    sites = pd.Index([site_of(name) if name else "" for name in names], dtype="str")[hosts]
    pages = pages.reset_index().set_axis(named.index).assign(url=named["url"], title=named["title"], site=sites)
    return pages.sort_values(["interest", "last"], ascending=False, kind="stable")
