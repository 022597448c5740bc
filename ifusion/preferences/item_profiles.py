"""DESIRE's profile of the items that visited pages describe, with inferred interest in place of viewing time."""

import numpy as np
import pandas as pd

from ifusion.preferences.topics.contents import Contents
from ifusion.preferences.types import ItemProfile
from ifusion.recommender.attributes import ViewingHistory
from ifusion.recommender.catalog import Columns, read_catalog
from ifusion.recommender.desire import Desire

_KINDS = {
    "products": ("Product", "ProductGroup"),
    "books": ("Book", "Audiobook"),
    "films and series": ("Movie", "TVSeries"),
    "recipes": ("Recipe",),
    "games": ("VideoGame", "Game"),
    "music": ("MusicAlbum", "MusicRecording"),
    "courses": ("Course",),
    "apps": ("SoftwareApplication", "MobileApplication"),
    "restaurants and hotels": ("Restaurant", "Hotel"),
    "vehicles": ("Car", "Vehicle"),
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names}
_TEXTS = ("brand", "author", "director", "genre", "category", "cuisine")
_NUMBERS = ("price", "pages", "minutes")
_FEWEST_ITEMS = 2  # DESIRE compares items with each other
_STANDS_OUT = 0.05
_MOST_LIKED, _MOST_DISLIKED = 3, 1


def seen_items(contents: Contents, pages: pd.DataFrame) -> pd.DataFrame:
    """One row for each item, with the liking of the best page about it."""
    rows = [
        {name: value for name in (*_TEXTS, "name", "currency") if isinstance(value := item.get(name), str) and value}
        | {name: value for name in _NUMBERS if isinstance(value := item.get(name), float)}
        | {"kind": kind, "page": page}
        for page, content in contents.pages.items()
        for item in content.items
        if (kind := _KIND_OF.get(str(item.get("type"))))
    ]
    items = pd.DataFrame(rows, columns=["kind", "page", "name", "currency", *_TEXTS, *_NUMBERS])
    items["liking"] = pages["liking"].reindex(items["page"]).to_numpy()
    items = items.dropna(subset=["name", "liking"]).sort_values("liking", ascending=False, kind="stable")
    return items.drop_duplicates(["kind", "name"])


def item_profiles(items: pd.DataFrame) -> list[ItemProfile]:
    found = [_profile(str(kind), own) for kind, own in items.groupby("kind") if len(own) >= _FEWEST_ITEMS]
    return sorted((each for each in found if each["weights"] or each["ideals"]), key=lambda each: -each["items"])


def _profile(kind: str, items: pd.DataFrame) -> ItemProfile:
    profile = ItemProfile(kind=kind, items=len(items), weights={}, ideals={})
    table = items[[*_TEXTS, *_NUMBERS]].astype(dict.fromkeys(_NUMBERS, float)).reset_index(drop=True)
    # Prices in different currencies cannot be averaged, so only the commonest one counts.
    for currency in items["currency"][items["price"].notna()].mode()[:1]:
        table[f"price in {currency[:8]}"] = table.pop("price").where(items["currency"].to_numpy() == currency)
    table = table.dropna(axis="columns", how="all")
    if table.columns.empty:
        return profile
    texts = [name for name in table.columns if name in _TEXTS]
    numbers = [name for name in table.columns if name not in _TEXTS]
    catalog = read_catalog(table.reset_index(names="id"), Columns(text=texts, numbers=numbers))
    desire = Desire(catalog).profile(ViewingHistory(np.arange(len(items)), items["liking"].to_numpy(), is_time=False))
    profile["ideals"] = {name: round(ideal, 2) for name, ideal in desire.ideals.items()}
    every = desire.value_weights()
    for attribute in catalog.texts:
        weights, counts = every[attribute.name], dict(zip(attribute.values, attribute.counts, strict=True))
        # One item can give its author the top weight, so values met more often are listed first.
        ranked = sorted(weights, key=lambda value: -weights[value] * counts[value] / (counts[value] + 2))
        liked = [value for value in ranked if weights[value] >= _STANDS_OUT][:_MOST_LIKED]
        disliked = [value for value in ranked if weights[value] <= -_STANDS_OUT][-_MOST_DISLIKED:]
        if liked:
            profile["weights"][attribute.name] = {value: round(weights[value], 3) for value in liked + disliked}
    return profile
