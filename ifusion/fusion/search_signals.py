"""The signals of searching, worked out from a table's `Query`, `Title` and `Text` as the browser records them."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Floats, Integers, coded, first_rows, numbers, paired, places
from ifusion.fusion.indicators import measured
from ifusion.fusion.splits import in_time_order
from ifusion.signals.query_match import query_match
from ifusion.tables.read.raw_table import name_key


def with_search_signals(views: pd.DataFrame, wanted: Collection[str]) -> pd.DataFrame:
    """With those of the wanted signals that the table has no values for, and that follow from its other columns."""
    lacking = [name for name in ("QueryNo", "QueryClicks", "QueryMatch") if name in wanted]
    lacking = [name for name in lacking if not measured(views, [name])]
    if not lacking:
        return views
    queries, number = _text(views, "Query"), numbers(views, "QueryNo")
    if not (queries != "").any() and np.isnan(number).all():
        return views
    sessions = paired(coded(views, "UserId")[0], coded(views, "SessionId")[0])
    searches = paired(sessions, pd.factorize(queries.str.casefold())[0])
    found = {}
    if "QueryNo" in lacking and "SessionId" in views:  # typed again, a query keeps its number
        is_numbered = (queries != "") & (views["SessionId"].fillna("") != "")
        found["QueryNo"] = _query_numbers(views, sessions, searches, np.flatnonzero(is_numbered))
    if "QueryClicks" in lacking:
        searches = paired(searches, pd.factorize(number, use_na_sentinel=False)[0])
        results = first_rows(paired(searches, coded(views, "PageID")[0]))
        is_result = (queries != "") | ~np.isnan(number)
        found["QueryClicks"] = np.where(is_result, np.bincount(searches[results])[searches], np.nan)
    if "QueryMatch" in lacking:
        found["QueryMatch"] = _matches(queries, _text(views, "Title"), _text(views, "Text"))
    return views.assign(**{name: values for name, values in found.items() if not np.isnan(values).all()})


def _text(views: pd.DataFrame, column: str) -> "pd.Series[str]":
    heading = next((name for name in views.columns if name_key(name) == name_key(column)), None)
    if heading is None:
        return pd.Series("", views.index, dtype="str")
    text = views[heading].astype("str").fillna("").str.strip()
    return text.mask(text == "NA", "")  # how R writes a missing value


def _query_numbers(views: pd.DataFrame, sessions: Integers, searches: Integers, rows: Integers) -> Floats:
    rows = rows[in_time_order(views.filter(["UserId", "Start"]).iloc[rows])]
    in_order = pd.factorize(searches[rows])[0]
    found = np.full(len(views), np.nan)
    found[rows] = places(sessions[rows][first_rows(in_order)])[in_order] + 1
    return found


def _matches(*texts: "pd.Series[str]") -> Floats:
    rows = list(zip(*(text.tolist() for text in texts), strict=True))
    matches = {row: query_match(*row) for row in set(rows) if row[0]}
    return np.array([matches.get(row) for row in rows], dtype=np.float64)
