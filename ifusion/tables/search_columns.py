"""The registry's columns for a study's queries and areas, after UserId and SessionId."""

from ifusion.signals.columns import Column

_DOCUMENT = Column("Document", "integer", "The page view, numbered as in the events.", minimum=1, public=True)


def _pixels(name: str, meaning: str) -> Column:
    return Column(name, "integer", meaning, "CSS pixels")  # not public: exact sizes are a page's fingerprint


QUERIES = (
    Column("QueryNo", "integer", "1 for the session's first query, as in the page views.", minimum=1),
    Column("Query", "text", "The search terms, if the study keeps them and the page is one whose title is kept."),
    Column("Time", "number", "When it was asked, on the session's clock.", "seconds", 0),
    Column("QueryClicks", "integer", "How many different results the person opened.", minimum=0),
    Column(
        "PageID",
        "text",
        "The page that first listed its results or, if that was not recorded, the first result opened.",
        holds_page=True,
    ),
    _DOCUMENT,
)
AREAS = (
    Column("PageID", "text", "The page.", public=True, holds_page=True),
    _DOCUMENT,
    Column("Area", "text", "The area's name in the study file.", public=True),
    Column("Item", "integer", "1 for the page's first element that fits the area's selector.", minimum=1, public=True),
    _pixels("Left", "From the page's left edge. Like the next three, as last laid out."),
    _pixels("Top", "From the top of the page."),
    _pixels("Width", "The element's width."),
    _pixels("Height", "The element's height."),
    Column(
        "TimeInView",
        "number",
        "The part of RT in which half of the element was in the window, or it filled half of the window's height.",
        "seconds",
        0,
        public=True,
    ),
    Column("HoverTime", "number", "The part of RT with the pointer over it.", "seconds", 0, public=True),
    Column("Hovers", "integer", "Times the pointer came over it.", minimum=0, public=True),
    Column(
        "Clicks",
        "integer",
        "Clicks, middle clicks and taps in it, and its links followed by key.",
        minimum=0,
        public=True,
    ),
)
