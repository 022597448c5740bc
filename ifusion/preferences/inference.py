"""From the store's views and ratings, through the personal model, to every page's inferred interest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ifusion.fusion.api import predict
from ifusion.fusion.arrays import PROBABILITY_COLUMNS
from ifusion.preferences.page_kinds import (
    ERROR_TITLE,
    SEARCH_ADDRESS,
    SIGN_IN_ADDRESS,
    SIGN_IN_TITLE,
    TOUCHES,
    UNTOUCHED_SECONDS,
)
from ifusion.signals.addresses import site_of
from ifusion.store.history import RATING_COLUMNS, VIEW_COLUMNS, History, SessionState
from ifusion.store.store import Store

_MEAN_WEIGHT = 0.25
_READING = ["session", "PageID"]


def fold_due_sessions(store: Store) -> None:
    """Bring the cached views up to date. Folding holds no lock, and each write is brief, so recording goes on."""
    forgotten = store.state.forgotten
    for session in store.sessions.unfolded():
        views = store.sessions.fold(session)
        with store.transaction():
            if store.state.forgotten != forgotten:
                return
            store.sessions.cache_views(session, views)


def _view_table(rows: Sequence[Sequence[Any]]) -> pd.DataFrame:
    """With the types given, since pandas takes longer to guess them than SQLite to read the rows."""
    values = np.array(rows, [(name, object if name == "PageID" else np.float64) for name in VIEW_COLUMNS])
    return pd.DataFrame(values).astype({"session": "int64", "PageID": "str"})


class Views:
    """Every view, in time order. An update reads only the sessions that have changed."""

    def __init__(self) -> None:
        self.sessions: dict[int, SessionState] = {}
        self.table = _view_table([])

    def update(self, history: History) -> None:
        known, self.sessions = self.sessions, history.session_states()
        same = {number for number, state in self.sessions.items() if state.folded and known.get(number) == state}
        fresh = _view_table(history.views(self.sessions.keys() - same))
        table = pd.concat([self.table[self.table["session"].isin(same)], fresh])
        self.table = table.sort_values("Time", kind="stable", ignore_index=True)


@dataclass(frozen=True, eq=False)
class Inference:
    """A reading is all of one session's views of one page, which the model takes together.

    Readings and pages have a `liking`, which is the person's own rating or else the expected one, and a `weight`.
    Those that are `left_out` have no liking.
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
        table = table.assign(
            UserId="me", SessionId=ids.reindex(table["session"]).array, PS=table["PS"].astype("boolean")
        )
        # Older views of a page that could not scroll have a depth of 1.
        table["ScrollDepth"] = table["ScrollDepth"].mask((table["ScrollDepth"] == 1) & (table["SC"] == 0))
        readings = _readings(predict(table, explained=True), known)
        return cls(table, readings, _pages(readings, known))


def _weight(rows: pd.DataFrame) -> "pd.Series[float]":
    """From 0 to 1. By rank, so that it works whether or not the ratings spread wide; cubed, so that the top counts."""
    weight = rows["liking"].rank(pct=True) ** 3
    return weight.mask(rows["left_out"] == "untimed", _MEAN_WEIGHT).fillna(0)


def _readings(predicted: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    reading = pd.factorize(predicted["session"] * (predicted["page"].max() + 1) + predicted["page"])[0]
    views = predicted.groupby(reading)
    readings = predicted.iloc[np.unique(reading, return_index=True)[1]].reset_index(drop=True)
    readings[["RT", *TOUCHES]] = views[["RT", *TOUCHES]].sum(min_count=1)
    readings[["ScrollDepth", "Words", "last"]] = views[["ScrollDepth", "Words", "Time"]].max()
    readings["ErrorPage"] = views["ErrorPage"].min()
    chances, inferred = readings[PROBABILITY_COLUMNS].to_numpy(), readings["PR"].to_numpy(np.float64)
    left_out = _left_out(readings, known)
    readings = readings.assign(
        visits=np.bincount(reading),
        corrected=(readings["Prompt"] == "correction") & readings["ER"].notna(),
        doubt=(chances * np.abs(np.arange(1, 6) - inferred[:, None])).sum(axis=1),
        left_out=left_out,
        liking=readings["ER"].fillna(readings["Expected"]).where(left_out == ""),
    )
    return readings.assign(weight=_weight(readings))


def _left_out(readings: pd.DataFrame, known: pd.DataFrame) -> "pd.Series[str]":
    """Why a reading says nothing of what the person likes, or else empty."""
    sounds_like_error = known["title"].str.contains(ERROR_TITLE).to_numpy()[readings["page"]]
    is_error = (readings["ErrorPage"] > 0).fillna(False) | (readings["ErrorPage"].isna() & sounds_like_error)
    is_sign_in = known["title"].str.contains(SIGN_IN_TITLE) | known["url"].str.contains(SIGN_IN_ADDRESS)
    is_touched = readings[list(TOUCHES)].sum(axis=1) > 0
    is_silent = ~is_touched & readings["ER"].isna()
    # Where scrolling was not measured, or the person never touches a page, its absence says nothing.
    is_untouched = is_silent & (readings["SC"] == 0) & (readings["RT"] >= UNTOUCHED_SECONDS) & bool(is_touched.any())
    why = pd.Series("", readings.index, dtype="str").mask(is_silent & readings["RT"].isna(), "untimed")
    why = why.mask(is_untouched, "untouched").mask(is_sign_in.to_numpy()[readings["page"]], "sign_in")
    is_search = known["url"].str.contains(SEARCH_ADDRESS).to_numpy()[readings["page"]]
    return why.mask(is_search, "search").mask(is_error, "error")


def _pages(readings: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """A page goes by its corrected reading, else its latest rated one, else its longest.

    So a page that was once read closely stays interesting when it is later only glanced at.
    """
    rated_at = readings["Time"].where(readings["ER"].notna(), 0)
    order = np.lexsort((readings["RT"].fillna(0), rated_at, readings["corrected"], readings["left_out"] == ""))
    chosen = readings[["page", "Expected", "ER", "RT", "corrected", "doubt", "liking", "left_out"]].iloc[order]
    chosen = chosen.drop_duplicates("page", keep="last").reset_index(names="reading").set_index("page").sort_index()
    by_page = readings.assign(kept=readings[["Printed", "Saved", "Bookmarked"]].sum(axis=1) > 0).groupby("page")
    interest, counts = chosen["ER"].where(chosen["corrected"], chosen["Expected"]), chosen["left_out"] == ""
    pages = chosen.assign(
        seconds=by_page["RT"].sum(min_count=1),
        visits=by_page["visits"].sum(),
        last=by_page["last"].max(),
        kept=by_page["kept"].any(),
        asked=by_page["Prompt"].count() > 0,
        interest=interest.where(counts, interest.min()),
        weight=_weight(chosen),
        standing=counts * 2 + (chosen["left_out"] == "untimed"),
    )
    named = known.iloc[pages.index]
    hosts, names = pd.factorize(named["host"])
    sites = pd.Index([site_of(name) if name else "" for name in names], dtype="str")[hosts]
    pages = pages.reset_index().set_axis(named.index).assign(url=named["url"], title=named["title"], site=sites)
    return pages.sort_values(["standing", "interest", "visits", "last"], ascending=False, kind="stable")


def content_pages(pages: pd.DataFrame) -> pd.DataFrame:
    """Without error pages, sign-in forms, lists of results and untouched tabs."""
    return pages[pages["standing"] > 0]
