"""From a catalog and a table of views to each user's recommendations."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from ifusion.errors import InputError
from ifusion.recommender.attributes import Scale, ViewingHistory
from ifusion.recommender.catalog import Catalog, Columns, catalog_of, some_of
from ifusion.recommender.filters import matching
from ifusion.recommender.methods import Selection, method_named
from ifusion.tables.read.rating_scale import StatedScale
from ifusion.tables.read.raw_table import quoted
from ifusion.tables.read.reader import Source, read_table
from ifusion.tables.read.views import numbered_views

USUAL_TOP = 10
MAX_ROWS = 50_000_000
MAX_EXPLAINED = 200_000

Interest = Literal["time", "fusion", "rating"]


def recommend(
    catalog: Source | Catalog,
    views: Source,
    *,
    method: str = "blend",
    top: int | None = None,
    above: float | None = None,
    all: bool = False,
    where: str | Collection[str] | Mapping[str, object] = (),
    weights: Mapping[str, float] | None = None,
    text: Collection[str] = (),
    numbers: Collection[str] = (),
    ignore: Collection[str] = (),
    separators: Mapping[str, str] | None = None,
    positive_above: float = 0.0,
    interest: Interest = "time",
    model: Path | str | None = None,
    assigned: bool = False,
    explain: bool = False,
    encoding: str | None = None,
    scale: StatedScale = None,
) -> pd.DataFrame:
    """Rank each user's unseen items, as `UserId, PageID, Rank, Desirability`.

    `catalog` and `views` are data frames or paths. The result holds the `top` ten, or those `above` a desirability,
    or `all`. `explain` adds `Title` and `Reason`, and `attrs["notes"]` says how the tables were understood.
    docs/recommender.md describes the other options.
    """
    if all and (top is not None or above is not None):
        raise InputError("ask for all items, or for the top ones or those above a threshold, but not both.")
    if top is not None and top < 1:
        raise InputError(f"top is {top}, but must be at least 1.")
    if above is not None and not 0 <= above <= 1:
        raise InputError(f"the threshold is {above:g}, but desirability runs from 0 to 1.")
    columns = Columns(weights or {}, text, numbers, ignore, separators or {})
    interest = "fusion" if model else interest
    table = numbered_views(views, encoding, scale=scale, in_order=interest == "fusion")
    if not isinstance(catalog, Catalog):
        catalog = catalog_of(read_table(catalog, encoding), columns, table["PageID"].array)
    elif columns != Columns():
        raise InputError("this catalog has been read already; give its weights and column kinds to read_catalog.")
    if isinstance(where, Mapping):
        where = [f"{name}={value}" for name, value in where.items()]
    allowed = matching(catalog, [where] if isinstance(where, str) else where) if where else None
    selection = Selection(USUAL_TOP if top is None and above is None and not all else top, above, allowed)

    notes = catalog.notes()
    name = "The views" if isinstance(views, pd.DataFrame) else str(views)
    seen = _seen_items(catalog, table, name, interest, model, notes)
    histories = dict(_histories(seen, interest == "time", not assigned))
    if blank := [user for user, history in histories.items() if np.isinf(Scale.of(history.interest).deviation)]:
        notes.append(f"{name}: no item stands out by {interest} for the users {some_of(pd.Index(blank))}.")

    ranked = _ranked(catalog, histories, method, positive_above, selection, explain)
    ranked.attrs["notes"] = notes
    return ranked


def _interest_of(views: pd.DataFrame, name: str, interest: Interest, model: Path | str | None) -> pd.Series:
    if interest == "fusion":
        from ifusion.fusion.api import table_and_model

        _, inputs, fitted = table_and_model(views, model)
        expected = fitted.probabilities(inputs) @ np.array(fitted.points)  # it parts items that PR would tie
        return pd.Series(expected, views.index)
    if interest not in ("time", "rating"):
        raise InputError(f"interest is {quoted(interest)}, but must be time, fusion or rating.")
    column = "RT" if interest == "time" else "ER"
    if column not in views:
        raise InputError(f"there is no column {column}. Add it, or take the interest from the fusion model.", name)
    return views[column]


def _seen_items(
    catalog: Catalog, views: pd.DataFrame, name: str, interest: Interest, model: Path | str | None, notes: list[str]
) -> pd.Series:
    """The interest in each item, by user and catalog row."""
    notes += views.attrs["notes"]
    rows = catalog.rows_of(views["PageID"])
    known = rows >= 0
    unknown = some_of(pd.Index(views["PageID"][~known].unique()))
    if not known.any():
        ids = f"{catalog.table.cells.columns[0]}, the catalog's first column, has {some_of(catalog.ids, 3)}"
        ids += "".join(f" ({note.rstrip('.')})" for note in catalog.table.notes if "row numbers" in note)
        raise InputError(f"no PageID is in the catalog. The views have {unknown or 'no rows'}, but {ids}.", name)
    if unknown:
        notes.append(f"{name}: views of items that are not in the catalog were skipped: {unknown}.")
        users = pd.Index(views["UserId"].unique())
        if len(lost := users.difference(pd.Index(views["UserId"][known]), sort=False)):
            notes.append(f"{name}: these users saw no item of the catalog, and get no rows: {some_of(lost)}.")
    by_item = _interest_of(views, name, interest, model)[known].groupby(
        [views["UserId"][known], rows[known]], sort=False
    )
    return by_item.sum(min_count=1) if interest == "time" else by_item.mean()


def _histories(seen: pd.Series, is_time: bool, chosen: bool) -> Iterator[tuple[str, ViewingHistory]]:
    users, names = pd.factorize(seen.index.get_level_values(0))
    rows, interest = seen.index.get_level_values(1).to_numpy(np.intp), seen.to_numpy(np.float64)
    each = np.split(np.lexsort((rows, users)), np.cumsum(np.bincount(users))[:-1])
    for user, own in zip(names, each, strict=True):
        yield user, ViewingHistory(rows[own], interest[own], is_time, chosen)


def _ranked(
    catalog: Catalog,
    histories: dict[str, ViewingHistory],
    method: str,
    positive_above: float,
    selection: Selection,
    explain: bool,
) -> pd.DataFrame:
    recommender = method_named(method, catalog, positive_above)
    most = MAX_EXPLAINED if explain else MAX_ROWS
    offered = len(catalog) if selection.allowed is None else int(selection.allowed.sum())
    too_many = InputError(f"the result would have more than {most:,} rows. Ask for fewer items or fewer users.")
    if selection.above is None and len(histories) * min(selection.top or offered, offered) > most:
        raise too_many
    chosen, scores, reasons, total = [], [], [], 0
    for history in histories.values():
        profile = recommender.profile(history)
        rows, desirabilities = selection.best(profile, history.rows)
        if (total := total + len(rows)) > most:
            raise too_many
        chosen.append(rows)
        scores.append(desirabilities)
        if explain:
            reasons += [profile.reason(row) for row in rows]
    sizes, rows = np.array([len(rows) for rows in chosen]), np.concatenate(chosen)
    ranked = pd.DataFrame(
        {
            "UserId": pd.Index(list(histories), dtype="str").repeat(sizes),
            "PageID": catalog.ids.take(rows),
            "Rank": np.arange(1, len(rows) + 1) - np.repeat(np.cumsum(sizes) - sizes, sizes),
            "Desirability": np.concatenate(scores),
        }
    )
    if explain:
        ranked = ranked.assign(Title=catalog.titles().array.take(rows), Reason=pd.array(reasons, dtype="str"))
    return ranked
