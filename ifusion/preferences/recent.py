"""What the new tab shows of the last days: pages left half read, and the week in brief."""

import time
from datetime import date

import pandas as pd

from ifusion.preferences.link_suggestions import host_to_open
from ifusion.preferences.topics.naming import Topic
from ifusion.preferences.types import HalfRead, Week

MOST_HALF_READ = 6
_WEEK = 7 * 86_400
_LONG_ARTICLE, _BEGUN = 400, 15  # words; seconds
_LEAST_SHOWN, _MOST_SHOWN = 0.1, 0.75
_WORDS_A_SECOND = 5  # a quick reader. Comments and footers can fill half a page whose article was finished
_WEEKS_TOPICS = 3


def half_read(readings: pd.DataFrame, pages: pd.DataFrame) -> list[HalfRead]:
    """Long pages of the last two weeks that were begun in earnest, the latest first."""
    pages = pages[(pages["last"] >= time.time() - 2 * _WEEK) & (pages["left_out"] == "") & ~(pages["ER"] <= 2)]
    own = readings[readings["page"].isin(pages["page"])].groupby("PageID")[["ScrollDepth", "Words", "SC"]].max()
    pages = pages.join(own)
    begun = (pages["Words"] >= _LONG_ARTICLE) & (pages["seconds"] >= _BEGUN) & (pages["SC"] > 0)
    unfinished = pages["ScrollDepth"].between(_LEAST_SHOWN, _MOST_SHOWN)
    unfinished &= pages["seconds"] * _WORDS_A_SECOND < pages["Words"]
    found = pages[begun & unfinished].sort_values("last", ascending=False).to_dict("records")
    return [
        HalfRead(title=page["title"], url=page["url"], site=page["site"], shown=round(page["ScrollDepth"], 2))
        for page in found
        if page["title"] and host_to_open(page["url"])
    ][:MOST_HALF_READ]


def week_in_brief(readings: pd.DataFrame, topics: list[Topic]) -> Week | None:
    """None if nothing was read in the last seven days."""
    now = time.time()
    readings = readings[readings["left_out"].isin(("", "untimed"))]
    week = readings[readings["last"] >= now - _WEEK]
    if week.empty:
        return None
    seconds = week.groupby("PageID")["RT"].sum()
    shown = [topic for topic in topics if not topic.hidden]
    by_topic = {topic.name: seconds[topic.pages.get_indexer(seconds.index) >= 0].sum() for topic in shown}
    return Week(
        until=date.today().isoformat(),
        pages=len(seconds),
        seconds=round(float(seconds.sum()), 1) if week["RT"].notna().any() else None,
        topics=sorted(filter(by_topic.get, by_topic), key=lambda name: -by_topic[name])[:_WEEKS_TOPICS],
    )
