"""The column registry: the one source for exports, the codebook, the table reader and the docs."""

from dataclasses import dataclass

from ifusion.signals.declarations import SIGNALS
from ifusion.signals.signal import ColumnType, Signal


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    meaning: str
    unit: str = ""
    minimum: float | None = None
    maximum: float | None = None
    public: bool = False  # may appear in a public release
    indicator: bool = False  # a model may learn from it
    attribute: str = ""  # where a PageView holds it
    holds_page: bool = False  # its values are page ids: removing a page removes the row, and a release renumbers them
    question: str = ""  # as a study words it
    labels: tuple[tuple[int, str], ...] = ()  # of its values


def _column(signal: Signal) -> Column:
    minimum = None if signal.type == "flag" else 0
    limits = minimum, signal.maximum
    return Column(
        signal.column, signal.type, signal.meaning, signal.unit, *limits, True, signal.indicator, signal.attribute
    )


_MEASURED = [_column(signal) for signal in SIGNALS]
PAGE_VIEWS = (
    Column("UserId", "text", "The person's pseudonym.", public=True),
    Column(
        "PageID",
        "text",
        "The page's pseudonym, or a catalog item's id.",
        public=True,
        attribute="page",
        holds_page=True,
    ),
    *_MEASURED[:4],  # so that the first seven columns are Li's
    Column("ER", "integer", "Explicit rating of interest, from least to most.", "", 1, 5, public=True),
    _MEASURED[4],
    Column("SessionId", "text", "The session that the view belongs to.", public=True),
    Column("Start", "time", "When the page was first shown, in UTC.", attribute="start"),
    Column(
        "Visit", "integer", "1 for the session's first view of this page.", minimum=1, public=True, attribute="visit"
    ),
    *_MEASURED[5:],
)

LI_COLUMNS = tuple(column.name for column in PAGE_VIEWS[:7])
LI_INDICATORS = ("RT", "SC", "PS", "CD")
