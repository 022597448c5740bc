"""Every signal, declared once. Recording, folding, exports, models, consent and reasons all follow from this list.

A new one goes at the end, with `since` one above the highest here.
"""

from typing import Annotated, NotRequired, TypedDict

from ifusion.signals.events import (
    FRAMING_EVENTS,
    HUGE,
    TABLE_EVENTS,
    Count,
    EventType,
    Kind,
    Ordinal,
    QueryDetails,
    Seconds,
    Share,
)
from ifusion.signals.signal import Signal, count, happened, latest, total

_READING = "study.records_reading"
SEARCHING = "study.records_searching"


class ScrollDetails(TypedDict):
    by: NotRequired[str]  # wheel, key, scrollbar or touch


class GazeDetails(TypedDict):
    """In the order of the columns of gaze_samples.csv."""

    cd: Annotated[float | None, 0, 1]
    reason: NotRequired[str | None]
    yaw: NotRequired[Annotated[float | None, -HUGE, HUGE]]
    pitch: NotRequired[Annotated[float | None, -HUGE, HUGE]]
    openness: NotRequired[Annotated[float | None, -HUGE, HUGE]]


class WordsDetails(TypedDict):
    count: Count


class DepthDetails(TypedDict):
    share: Annotated[float | None, 0, 1]  # None if the page, which seemed to scroll at first, does not


class StatusDetails(TypedDict):
    error: bool


class InputDetails(TypedDict):
    mouse: NotRequired[Seconds]  # of pointer movement


class MediaDetails(TypedDict):
    playing: bool


class RankDetails(TypedDict):
    rank: Ordinal


class ResultDetails(TypedDict):
    query: Ordinal


class OpenedDetails(TypedDict):
    count: Ordinal


class MatchDetails(TypedDict):
    share: Share


SIGNALS = (
    Signal(
        "RT",
        "reading_time",
        "number",
        "Reading time: while the tab was current, the window active, the machine awake and recording on.",
        unit="seconds",
        fold=lambda log: round(log.reading_time, 3),
        pool="sum",
        consent=_READING,
    ),
    Signal(
        "SC",
        "scrolls",
        "integer",
        "Scroll gestures by the person that moved something.",
        event=EventType(Kind.SCROLL, ScrollDetails, is_action=True),
        fold=count(Kind.SCROLL),
        pool="sum",
        more="reasons.scrolled_more",
        less="reasons.scrolled_less",
        consent=_READING,
    ),
    Signal(
        "PS",
        "kept",
        "flag",
        "Whether the page was printed, saved or bookmarked during the view.",
        fold=happened(Kind.PRINT, Kind.SAVE, Kind.BOOKMARK),
        pool="max",
        consent=_READING,
    ),
    Signal(
        "CD",
        "concentration",
        "number",
        "Concentration degree: the mean of the camera samples taken while RT ran.",
        maximum=1,
        event=EventType(Kind.GAZE, GazeDetails),
        fold=lambda log: round(sum(log.samples) / len(log.samples), 4) if log.samples else None,
        pool="mean_over_time",
        more="reasons.looked_more",
        less="reasons.looked_less",
        consent="study.records_camera",
        needs_camera=True,
    ),
    Signal(
        "Words",
        "words",
        "integer",
        "Visible words of the main text, at its longest.",
        event=EventType(Kind.WORDS, WordsDetails, is_state=True),
        fold=latest(Kind.WORDS, "count"),  # it only grows, unless a next article turns out to share the document
        pool="max",
        indicator=False,
        consent=_READING,
    ),
    Signal(
        "ActiveTime",
        "active_time",
        "number",
        "RT less the long stretches with no input, no media playing and no gaze at the screen.",
        unit="seconds",
        fold=lambda log: round(log.active_time, 3),
        pool="sum",
        consent=_READING,
    ),
    Signal(
        "ScrollDepth",
        "scroll_depth",
        "number",
        "The share of the main text that was scrolled through or shown. Empty if the page cannot scroll.",
        maximum=1,
        event=EventType(Kind.DEPTH, DepthDetails, is_state=True),
        fold=latest(Kind.DEPTH, "share"),  # a page that grows makes the share fall
        pool="max",
        more="reasons.went_further",
        less="reasons.stopped_higher",
        consent=_READING,
    ),
    Signal(
        "Printed",
        "printed",
        "integer",
        "Times the page was printed.",
        event=EventType(Kind.PRINT, is_action=True),
        fold=count(Kind.PRINT),
        pool="sum",
        consent=_READING,
    ),
    Signal(
        "Saved",
        "saved",
        "integer",
        "Times the page was saved.",
        event=EventType(Kind.SAVE, is_action=True),
        fold=count(Kind.SAVE),
        pool="sum",
        consent=_READING,
    ),
    Signal(
        "Bookmarked",
        "bookmarked",
        "integer",
        "Times the page was bookmarked.",
        event=EventType(Kind.BOOKMARK, is_action=True),
        fold=count(Kind.BOOKMARK),
        pool="sum",
        consent=_READING,
    ),
    Signal(
        "CDSamples",
        "samples",
        "integer",
        "Camera samples behind CD.",
        fold=lambda log: len(log.samples),
        pool="mean",
        indicator=False,
        consent="study.records_camera",
        needs_camera=True,
    ),
    Signal(
        "MouseTime",
        "mouse_time",
        "number",
        "Time spent moving the pointer.",
        unit="seconds",
        event=EventType(Kind.INPUT, InputDetails, is_action=True),
        fold=total(Kind.INPUT, "mouse"),
        pool="sum",
        more="reasons.pointed_more",
        less="reasons.pointed_less",
        consent=_READING,
    ),
    Signal(
        "Clicks",
        "clicks",
        "integer",
        "Clicks and taps on the page.",
        event=EventType(Kind.CLICK, is_action=True, from_page=True),
        fold=count(Kind.CLICK),
        pool="sum",
        more="reasons.clicked_more",
        consent=_READING,
    ),
    Signal(
        "Selections",
        "selections",
        "integer",
        "Times text was selected.",
        event=EventType(Kind.SELECT, is_action=True, from_page=True),
        fold=count(Kind.SELECT),
        pool="sum",
        more="reasons.selected",
        consent=_READING,
    ),
    Signal(
        "Copies",
        "copies",
        "integer",
        "Times text was copied.",
        event=EventType(Kind.COPY, is_action=True, from_page=True),
        fold=count(Kind.COPY),
        pool="sum",
        more="reasons.copied",
        consent=_READING,
    ),
    Signal(
        "Finds",
        "finds",
        "integer",
        "Searches within the page.",
        event=EventType(Kind.FIND, is_action=True),
        fold=count(Kind.FIND),
        pool="sum",
        more="reasons.searched",
        consent=_READING,
    ),
    Signal(
        "MediaTime",
        "media_time",
        "number",
        "The part of RT with sound or video playing.",
        unit="seconds",
        event=EventType(Kind.MEDIA, MediaDetails, is_state=True),
        fold=lambda log: round(log.media_time, 3),
        pool="sum",
        more="reasons.played",
        consent=_READING,
    ),
    Signal(
        "Rank",
        "rank",
        "integer",
        "The place, from 1, of the search result that led here. Empty if no result did, as are the next three.",
        event=EventType(Kind.RANK, RankDetails),
        fold=latest(Kind.RANK, "rank"),
        pool="min",
        more="reasons.rank_low",
        less="reasons.rank_high",
        consent=SEARCHING,
        since=2,
    ),
    Signal(
        "QueryNo",
        "query_number",
        "integer",
        "Which of the session's queries, from 1, the page was a result of.",
        event=EventType(Kind.RESULT, ResultDetails),
        fold=latest(Kind.RESULT, "query"),
        pool="min",
        more="reasons.query_late",
        less="reasons.query_early",
        consent=SEARCHING,
        since=2,
    ),
    Signal(
        "QueryClicks",
        "query_clicks",
        "integer",
        "How many different results of that query the person opened, before or after this one and including it.",
        # Each of the query's views is told the new count, so that none depends on another's events.
        event=EventType(Kind.OPENED, OpenedDetails),
        fold=latest(Kind.OPENED, "count"),
        pool="max",
        more="reasons.opened_many",
        less="reasons.opened_few",
        consent=SEARCHING,
        since=2,
    ),
    Signal(
        "QueryMatch",
        "query_match",
        "number",
        "How well the page's title and text match that query.",
        maximum=1,
        event=EventType(Kind.MATCH, MatchDetails),
        fold=latest(Kind.MATCH, "share"),
        pool="max",
        more="reasons.matched_well",
        less="reasons.matched_poorly",
        consent=SEARCHING,
        since=2,
    ),
    Signal(
        "ResultsPage",
        "results_page",
        "flag",
        "Whether the page was a list of search results.",
        event=EventType(Kind.RESULTS, QueryDetails),
        fold=happened(Kind.RESULTS),
        pool="max",
        indicator=False,
        consent=SEARCHING,
        since=2,
    ),
    Signal(
        "ErrorPage",
        "error_page",
        "flag",
        "Whether the HTTP status was 400 or more. Empty for a local file or a route within a page.",
        event=EventType("status", StatusDetails, is_state=True, from_page=True),
        fold=latest("status", "error"),  # a reload may succeed
        pool="min",
        indicator=False,
        consent="study.records_errors",
        since=2,
    ),
)

EVENT_TYPES = {
    each.kind: each for each in (*FRAMING_EVENTS, *TABLE_EVENTS, *(signal.event for signal in SIGNALS if signal.event))
}
CAPTURED_SINCE = {signal.event.kind: signal.since for signal in SIGNALS if signal.event}
EVENTS_VERSION = max(signal.since for signal in SIGNALS)
