"""Searching and filtering pages, and giving them as rows."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import PROBABILITY_COLUMNS
from ifusion.i18n import tr
from ifusion.preferences.explain import reasons_for
from ifusion.preferences.inference import Inference
from ifusion.preferences.topics.tfidf import Terms
from ifusion.preferences.types import FoundPages, PageQuery, PageRow, RatingCandidate

_MOST_WORDS = 12
_ORDERS = {"rating": "ER", "unsure": "doubt", "latest": "last", "time": "seconds"}
_REMEMBERED_FOR, _LONG_ENOUGH = 86_400, 5  # seconds


def utc_text(unix: float) -> str:
    return datetime.fromtimestamp(round(unix), UTC).isoformat().replace("+00:00", "Z")


def rounded(value: float, digits: int) -> float | None:
    return None if pd.isna(value) else round(float(value), digits)


def find_pages(
    inference: Inference, query: PageQuery, of_topic: "pd.Index[str] | None" = None, terms: Terms | None = None
) -> FoundPages:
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
        for word in words:
            has_it = text.str.contains(_folded(pd.Series([word], dtype="str"))[0], regex=False)
            text = text[has_it | text.index.isin(_with_term(terms, word) if terms else [])]
        pages = pages[pages.index.isin(text.index)]
    if query.order != "interest":
        pages = pages.sort_values(_ORDERS[query.order], ascending=False, kind="stable")
    followed = _rows(inference, inference.pages.loc[[query.follow]]) if query.follow in inference.pages.index else []
    rows = _rows(inference, pages.iloc[query.offset : query.offset + query.limit])
    return FoundPages(query, len(pages), rows, next(iter(followed), None))


def _with_term(terms: Terms, word: str) -> "pd.Index[str]":
    """The pages with a term that begins so, or that is another form of the word."""
    spellings = _folded(pd.Series(terms.spellings, dtype="str"))
    begins = spellings.str.startswith(_folded(pd.Series([word], dtype="str"))[0]).to_numpy(bool)
    counts = terms.spelled[:, np.flatnonzero(begins)].sum(axis=1) + terms.weights[:, list(terms.keys_in(word))].sum(
        axis=1
    )
    return terms.pages[counts > 0]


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
            chances=[round(reading[name], 4) for name in PROBABILITY_COLUMNS],
            sure=round(reading[PROBABILITY_COLUMNS[int(reading["PR"]) - 1]], 4),
            why=reasons_for(reading, inference.medians) + _returns(page),
            rating=None if pd.isna(page["ER"]) else int(page["ER"]),
            corrected=page["corrected"],
            seconds=rounded(page["seconds"], 1),
            visits=page["visits"],
            last=utc_text(page["last"]),
            left_out=page["left_out"],
        )
        for page, reading in zip(pages.to_dict("records"), readings, strict=True)
    ]


def _returns(page: Mapping[Any, Any]) -> list[str]:
    """The model sees one session at a time, so coming back is not among its reasons."""
    return [tr("reasons.came_back", count=page["visits"] - 1)] if page["visits"] > 1 and not page["left_out"] else []


def candidates(inference: Inference) -> list[RatingCandidate]:
    """Pages never asked about, read lately and for long enough to be remembered."""
    readings, pages = inference.readings, inference.pages
    fresh = readings[(readings["last"] >= time.time() - _REMEMBERED_FOR) & (readings["RT"] >= _LONG_ENOUGH)]
    fresh = fresh[(fresh["left_out"] == "") & ~fresh["PageID"].isin(pages.index[pages["asked"]])]
    longest = fresh.sort_values("RT").drop_duplicates("PageID", keep="last")
    return [RatingCandidate(*row) for row in longest[["SessionId", "PageID", "doubt"]].itertuples(index=False)]
