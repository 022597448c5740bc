"""Topics and sites as the summary gives them: their size, their interest, and how they change over time."""

import time
from typing import Literal

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Floats
from ifusion.preferences.search import rounded
from ifusion.preferences.topics.naming import Topic
from ifusion.preferences.types import InterestGroup, Period, TopicGroup

MOST_SITES = 20
MOST_PERIODS = 14
_UNITS = {"day": "D", "week": "W", "month": "M", "year": "Y"}
_MOST_MONTHS = 24
_LUKEWARM = 0.2  # a topic this far below the person's mean rating is read, but is not one that they like
_SKIMMED_SECONDS, _SKIMMED_SHARE = (
    30,
    0.25,
)  # nor is one whose usual page gets less, the share being of the best topic's
_LIKED, _KEPT = 3.5, 0.25  # unless it is rated so well, or this share of its pages is bookmarked, saved or printed
_SAMPLE = 40  # pages by which an edit knows its topic again
_CHANGE = 1.5  # the ratio of later to earlier share that counts as rising or fading
_FEWEST_FOR_A_TREND = 8  # readings


class Timeline:
    """Puts each reading in a local day, week, month or year, whichever shows the history best."""

    def __init__(self, readings: pd.DataFrame) -> None:
        local = pd.DatetimeIndex((readings["Time"] + time.localtime().tm_gmtoff).to_numpy().astype("datetime64[s]"))
        for unit, frequency in _UNITS.items():
            periods = pd.period_range(local.min(), local.max(), freq=frequency)
            if len(periods) <= (_MOST_MONTHS if unit == "month" else MOST_PERIODS):
                break
        self.unit = unit
        self._starts = periods.to_timestamp()[-_MOST_MONTHS:]
        places = self._starts.searchsorted(local, side="right") - 1
        self._readings = readings[["page", "PageID", "weight", "liking"]].assign(period=places)[places >= 0]
        self._totals = self._by_period(self._readings)

    def _by_period(self, readings: pd.DataFrame) -> Floats:
        return np.bincount(readings["period"], readings["weight"], len(self._starts)).astype(np.float64)

    def periods(self, pages: pd.DataFrame) -> list[Period]:
        best = self._readings.loc[self._readings.dropna().groupby("period")["liking"].idxmax()]
        top = pages.loc[best["PageID"]]
        titles = dict(zip(best["period"], top["title"].where(top["title"] != "", top["url"]), strict=True))
        return [Period(start=f"{start:%Y-%m-%d}", top_page=titles.get(at, "")) for at, start in enumerate(self._starts)]

    def of(self, pages: pd.DataFrame) -> tuple[list[float], Literal["rising", "fading", ""]]:
        """These pages' share of the interest in each period, and whether the later half differs from the earlier."""
        readings = self._readings[self._readings["page"].isin(pages["page"])]
        own = self._by_period(readings)
        shares = (own / np.maximum(self._totals, 1e-9)).round(4).tolist()
        half = len(own) // 2
        before, after = self._totals[:half].sum(), self._totals[half:].sum()
        if len(readings) < _FEWEST_FOR_A_TREND or min(before, after) < 0.1 * (before + after):
            return shares, ""
        earlier, later = own[:half].sum() / before, own[half:].sum() / after
        return shares, "rising" if later > _CHANGE * earlier else "fading" if earlier > _CHANGE * later else ""


def topic_groups(topics: list[Topic], pages: pd.DataFrame, timeline: Timeline) -> tuple[list[TopicGroup], ...]:
    """Those that are liked, the others, and those that are hidden."""
    least = min(pages["liking"].mean() - _LUKEWARM, _LIKED)
    usual = pd.Series({topic.name: pages["RT"][topic.pages].median() for topic in topics}, dtype=float)
    skimmed = min(_SKIMMED_SECONDS, _SKIMMED_SHARE * usual.max())
    of_name = {topic.name: topic for topic in topics}
    liked, others, hidden = found = list[TopicGroup](), list[TopicGroup](), list[TopicGroup]()
    for group in _groups([(topic.name, topic.related, pages.loc[topic.pages]) for topic in topics], timeline):
        topic = of_name[group["name"]]
        own = pages.loc[topic.pages]
        is_skimmed = usual[topic.name] < skimmed and not own["ER"].mean() >= _LIKED and own["kept"].mean() < _KEPT
        kind = hidden if topic.hidden else others if is_skimmed or own["liking"].mean() < least else liked
        kind.append(TopicGroup(**group, sample=topic.pages[:_SAMPLE].tolist(), edit=topic.edit))
    strongest = liked[0]["strength"] if liked else 1
    for each in liked:
        each["strength"] = round(each["strength"] / (strongest or 1), 4)
    return found


def site_groups(pages: pd.DataFrame, timeline: Timeline) -> list[InterestGroup]:
    weights = pages[pages["site"] != ""].groupby("site")["weight"].agg(["sum", "size"])  # files have no site
    strengths = pd.Series(_strength(weights["sum"].to_numpy(), weights["size"].to_numpy()), weights.index)
    return _groups(
        [(site, [], pages[pages["site"] == site]) for site in strengths.nlargest(MOST_SITES).index], timeline
    )


def _strength(total: Floats, count: Floats) -> Floats:
    """Total weight times mean weight: much of what is liked beats more of what is merely passed through."""
    return total * total / np.maximum(count, 1e-9)


def _groups(members: list[tuple[str, list[str], pd.DataFrame]], timeline: Timeline) -> list[InterestGroup]:
    strengths = _strength(
        np.array([pages["weight"].sum() for *_, pages in members]), np.array([len(pages) for *_, pages in members])
    )
    groups = []
    for index in np.argsort(-strengths, kind="stable"):
        name, related, pages = members[index]
        shares, trend = timeline.of(pages)
        groups.append(
            InterestGroup(
                name=name,
                related=related,
                pages=len(pages),
                seconds=rounded(pages["seconds"].sum(min_count=1), 1),
                interest=rounded(pages["interest"][pages["left_out"] == ""].mean(), 3),  # as the pages show it
                strength=round(float(strengths[index] / strengths.max()), 4),
                shares=shares,
                trend=trend,
            )
        )
    return groups
