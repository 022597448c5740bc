"""What the summary holds, and what can be asked of it. The window imports this, so it needs no library."""

from dataclasses import dataclass
from typing import Literal, TypedDict

SUMMARY_VERSION = 1
PAGES_AT_ONCE = 50
FEWEST_TO_SCORE = 8

PageOrder = Literal["interest", "rating", "unsure", "latest", "time"]
PageFilter = Literal["all", "rated", "unrated", "kept"]
LeftOut = Literal["", "error", "sign_in", "search", "untouched", "untimed"]


class PageRow(TypedDict):
    id: str
    url: str
    title: str
    site: str
    session: str  # that of the reading which the inference and the rating are about
    interest: float  # what pages are ranked by: the correction if there is one, else `expected`
    expected: float
    inferred: int
    chances: list[float]  # of the ratings 1 to 5
    sure: float  # the chance of `inferred`
    why: list[str]
    rating: int | None
    corrected: bool
    seconds: float | None
    visits: int
    last: str
    left_out: LeftOut  # why it is ranked last, whatever the model expects


class InterestGroup(TypedDict):
    """A topic or a site."""

    name: str
    related: list[str]
    pages: int
    seconds: float | None
    interest: float | None  # from 1 to 5; None, like `seconds`, if none of its pages was timed
    strength: float  # 1 for the first
    shares: list[float]  # of all interest, in each period
    trend: Literal["rising", "fading", ""]


class TopicGroup(InterestGroup):
    sample: list[str]  # some of its page ids
    edit: str  # the key of the person's renaming, merging or hiding of it, if any


class HalfRead(TypedDict):
    title: str
    url: str
    site: str
    shown: float  # the share of the page


class Week(TypedDict):
    """The last seven days."""

    until: str  # a local date
    pages: int
    seconds: float | None
    topics: list[str]  # those that took most time


class Period(TypedDict):
    start: str  # a local date
    top_page: str  # its title; empty if nothing was read


class ModelScore(TypedDict):
    """Mean distances from the person's ratings: of the model trained without them, and of the best constant."""

    ratings: int
    model: float | None  # None with too few ratings
    constant: float | None
    verdict: Literal["better", "worse", "unclear", "too few"]


class Suggestion(TypedDict):
    title: str
    url: str
    site: str
    why: str


class CatalogSuggestions(TypedDict):
    file: str
    note: str  # how they were chosen, or why none could be
    items: list[Suggestion]


class ItemProfile(TypedDict):
    """DESIRE's profile of one kind of item."""

    kind: str
    items: int
    weights: dict[str, dict[str, float]]  # per attribute, from -1 to 1 for the values that stand out
    ideals: dict[str, float]


class Totals(TypedDict):
    views: int
    pages: int
    sites: int
    seconds: float | None  # None if no view was timed
    ratings: int
    since: str | None


class Summary(TypedDict):
    version: int
    scripted: bool
    totals: Totals
    pages: list[PageRow]
    topics: list[TopicGroup]  # those that are liked
    other_topics: list[TopicGroup]
    hidden_topics: list[TopicGroup]
    sites: list[InterestGroup]
    period: str  # day, week, month or year
    periods: list[Period]
    score: ModelScore  # on the pages picked at random
    session_score: ModelScore  # on the pages rated at the end of a session, where every page is asked about
    links: list[Suggestion]
    catalog: CatalogSuggestions | None
    leanings: list[ItemProfile]
    half_read: list[HalfRead]
    week: Week | None


def empty_summary() -> Summary:
    unscored = ModelScore(ratings=0, model=None, constant=None, verdict="too few")
    return Summary(
        version=SUMMARY_VERSION,
        scripted=False,
        totals=Totals(views=0, pages=0, sites=0, seconds=0.0, ratings=0, since=None),
        pages=[],
        topics=[],
        other_topics=[],
        hidden_topics=[],
        sites=[],
        period="day",
        periods=[],
        score=unscored,
        session_score=unscored,
        links=[],
        catalog=None,
        leanings=[],
        half_read=[],
        week=None,
    )


@dataclass(frozen=True)
class PageQuery:
    text: str = ""  # every word must be in the title, the address or the terms
    topic: str = ""
    site: str = ""
    only: PageFilter = "all"
    days: int | None = None  # read within so many
    order: PageOrder = "interest"
    offset: int = 0
    limit: int = PAGES_AT_ONCE
    follow: str = ""  # a page to give as well, wherever it now ranks


@dataclass(frozen=True)
class FoundPages:
    query: PageQuery
    total: int
    rows: list[PageRow]
    followed: PageRow | None


@dataclass(frozen=True)
class RatingCandidate:
    """A page that could be asked about."""

    session: str
    page: str
    doubt: float  # how far the model expects to be wrong
