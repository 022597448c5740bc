"""Items from a catalog that the person has loaded."""

from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from ifusion.errors import IFusionError
from ifusion.fusion.arrays import Flags
from ifusion.i18n import tr
from ifusion.preferences.link_suggestions import Taste, host_to_open, mentions
from ifusion.preferences.types import CatalogSuggestions, Suggestion
from ifusion.recommender.attributes import ViewingHistory
from ifusion.recommender.blend import Blend
from ifusion.recommender.catalog import Catalog, read_catalog
from ifusion.recommender.methods import Selection
from ifusion.tables.read.raw_table import name_key

MOST_ITEMS = 8
_MOST_BY_WORDS = 20_000  # items that are read for liked terms, when no item has been visited
_ADDRESS_COLUMNS = ("url", "link", "address", "producturl")
_AFTER_THE_NAME = r"(?: [-–—|·] | by | \(| on Steam$).*"  # "Emma by Jane Austen | Books" is about "Emma"


class _PreparedCatalog:
    """A catalog, ready to be matched with pages and ranked."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.recommender = Blend(catalog)
        self.titles = catalog.titles()
        self.names = _bare(self.titles)
        columns = [name for name in catalog.table.cells.columns if name_key(name) in _ADDRESS_COLUMNS]
        self.urls = catalog.cells(columns[0]).fillna("") if columns else pd.Series("", self.titles.index)

    def suggestion(self, row: int, why: str) -> Suggestion:
        url = self.urls.iloc[row]
        return Suggestion(title=self.titles.iloc[row][:200], url=url if host_to_open(url) else "", site="", why=why)


@lru_cache(1)
def _prepare(file: Path, _version: str) -> _PreparedCatalog:
    return _PreparedCatalog(read_catalog(file))


def _bare(titles: "pd.Series[str]") -> "pd.Series[str]":
    return titles.astype("str").str.replace(_AFTER_THE_NAME, "", regex=True).str.strip().str.lower()


def suggest_items(
    file: Path, version: str, pages: pd.DataFrame, items: pd.DataFrame, taste: Taste, dismissed: Collection[str]
) -> CatalogSuggestions:
    """`version` changes when the file does. `items` are those that visited pages describe."""
    try:
        prepared = _prepare(file, version)
    except IFusionError as error:
        return CatalogSuggestions(file=file.name, note=str(error), items=[])
    wanted = ~prepared.urls.isin(dismissed).to_numpy()
    history = _visited(prepared, pages, items)
    if len(history.rows):
        profile = prepared.recommender.profile(history)
        rows, _ = Selection(MOST_ITEMS, None, wanted).best(profile, history.rows)
        note = tr("preferences.catalog_ranked", count=len(history.rows), total=len(prepared.catalog))
        return CatalogSuggestions(
            file=file.name, note=note, items=[prepared.suggestion(r, profile.reason(r)) for r in rows]
        )
    matched = _by_words(prepared, taste, wanted)
    note = tr("preferences.catalog_by_words" if matched else "preferences.catalog_no_match")
    return CatalogSuggestions(file=file.name, note=note, items=matched)


def _visited(prepared: _PreparedCatalog, pages: pd.DataFrame, items: pd.DataFrame) -> ViewingHistory:
    """An item was looked at if a page had its id, its address or its title."""
    liking = pages["liking"]
    by_name = pd.concat([liking.set_axis(_bare(pages["title"])), items["liking"].set_axis(_bare(items["name"]))])
    by_name = by_name[by_name.index != ""].groupby(level=0).max()
    by_address = liking.groupby(pages["url"]).max()
    found = np.fmax.reduce(
        [
            known.reindex(keys).to_numpy(np.float64)
            for known, keys in ((liking, prepared.catalog.ids), (by_address, prepared.urls), (by_name, prepared.names))
        ]
    )
    rows = np.flatnonzero(~np.isnan(found))
    return ViewingHistory(rows, found[rows], is_time=False)


def _by_words(prepared: _PreparedCatalog, taste: Taste, wanted: Flags) -> list[Suggestion]:
    catalog = prepared.catalog
    described = [catalog.roles["description"]] if "description" in catalog.roles else []
    texts = prepared.titles[:_MOST_BY_WORDS]
    for name in [*described, *(each.name for each in catalog.texts[:5])]:
        texts = texts + " " + catalog.cells(name)[:_MOST_BY_WORDS].fillna("").str[:200]
    scored = [(*taste.of_text(text), row) for row, text in enumerate(texts.tolist())]
    best: dict[str, tuple[int, list[str]]] = {}  # one item for each term, or the most liked would take every place
    for score, liked, row in sorted(scored, key=lambda each: -each[0]):
        if score > 0 and liked and wanted[row]:
            best.setdefault(liked[0], (row, liked))
    return [prepared.suggestion(row, mentions(liked)) for row, liked in list(best.values())[:MOST_ITEMS]]
