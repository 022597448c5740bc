"""Searching and filtering pages, and giving them as rows."""

import time
from datetime import UTC, datetime

import pandas as pd

from ifusion.preferences.explain import reasons_for
from ifusion.preferences.inference import CHANCES, Inference
from ifusion.preferences.types import FoundPages, PageQuery, PageRow, RatingCandidate

_MOST_WORDS = 12
_ORDERS = {"rating": "ER", "unsure": "doubt", "latest": "last", "time": "seconds"}
_REMEMBERED_FOR, _LONG_ENOUGH = 86_400, 5  # seconds


def utc_text(unix: float) -> str:
    return datetime.fromtimestamp(round(unix), UTC).isoformat().replace("+00:00", "Z")


def find_pages(inference: Inference, query: PageQuery, of_topic: "pd.Index[str] | None" = None) -> FoundPages:
    pages = inference.pages
    if of_topic is not None:
        pages = pages[pages.index.isin(of_topic)]
    if query.site:
        pages = pages[pages["site"] == query.site]
    if query.days is not None:
        pages = pages[pages["last"] >= time.time() - query.days * 86_400]
    if query.only != "all":
        pages = pages[pages["kept"] if query.only == "kept" else pages["ER"].notna() == (query.only == "rated")]
    if words := query.text.split()[:_MOST_WORDS]:
        text = _folded(pages["title"] + " " + pages["url"])
        for word in _folded(pd.Series(words, dtype="str")):
            text = text[text.str.contains(word, regex=False)]
        pages = pages[pages.index.isin(text.index)]
    if query.order != "interest":
        pages = pages.sort_values(_ORDERS[query.order], ascending=False, kind="stable")
    followed = _rows(inference, inference.pages.loc[[query.follow]]) if query.follow in inference.pages.index else []
    rows = _rows(inference, pages.iloc[query.offset : query.offset + query.limit])
    return FoundPages(query, len(pages), rows, next(iter(followed), None))


def _folded(text: "pd.Series[str]") -> "pd.Series[str]":
    """So that "creme" finds "Crème"."""
    return text.str.normalize("NFKD").str.replace("[\u0300-\u036f]", "", regex=True).str.lower()


def _rows(inference: Inference, pages: pd.DataFrame) -> list[PageRow]:
    readings = inference.readings.iloc[pages["reading"]].to_dict("records")
    return [
        PageRow(
            id=reading["PageID"],
            url=page["url"],
            title=page["title"],
            site=page["site"],
            session=reading["SessionId"],
            interest=round(page["interest"], 3),
            expected=round(reading["Expected"], 3),
            inferred=int(reading["PR"]),
            chances=[round(reading[name], 4) for name in CHANCES],
            sure=round(reading[CHANCES[int(reading["PR"]) - 1]], 4),
            why=reasons_for(reading, inference.medians),
            rating=None if pd.isna(page["ER"]) else int(page["ER"]),
            corrected=page["corrected"],
            seconds=round(page["seconds"], 1),
            visits=page["visits"],
            last=utc_text(page["last"]),
        )
        for page, reading in zip(pages.to_dict("records"), readings, strict=True)
    ]


def candidates(inference: Inference) -> list[RatingCandidate]:
    """Pages never asked about, read lately and for long enough to be remembered."""
    readings, pages = inference.readings, inference.pages
    fresh = readings[(readings["last"] >= time.time() - _REMEMBERED_FOR) & (readings["RT"] >= _LONG_ENOUGH)]
    fresh = fresh[~fresh["PageID"].isin(pages.index[pages["asked"]])]
    longest = fresh.sort_values("RT").drop_duplicates("PageID", keep="last")
    return [RatingCandidate(*row) for row in longest[["SessionId", "PageID", "doubt"]].itertuples(index=False)]
