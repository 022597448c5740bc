"""What a bundle's values must satisfy beyond their types, so that no bundle can spoil a merged data set.

Each check raises ValueError with the cause.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import astuple
from datetime import datetime
from typing import Any

from ifusion.signals.columns import Column
from ifusion.signals.declarations import EVENT_TYPES
from ifusion.signals.events import HUGE, Event, Kind
from ifusion.signals.recording import Rating, Recording
from ifusion.signals.scale import HIGHEST_POINT, RATING, RATING_POINTS, Scale
from ifusion.tables.schema import TableSpec, judgment_name

_LARGEST = 2**53  # in an experiment's tables, where seeds are large; every format holds this exactly
_LAST_DOCUMENT = int(HUGE)
_TIME = re.compile(r"[12]\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,6})?(Z|\+00:00)", re.ASCII)
_NUMBER = (int, float)
_TYPES: dict[str, tuple[type, ...]] = {
    "text": (str,),
    "time": (str,),
    "integer": (int,),
    "number": _NUMBER,
    "flag": (bool,),
}


def check_time(text: str) -> str:
    if not _TIME.fullmatch(text):
        raise ValueError(f"{text[:40]!r} is not a time in UTC")
    datetime.fromisoformat(text)
    return text


def check_recording(recording: Recording) -> None:
    session = recording.session
    check_time(session.started)
    if not session.id.strip() or not all(0 <= number <= HUGE for number in (session.seconds, *astuple(session.rules))):
        raise ValueError("the session's id, length or rules are impossible")
    pages = {page.id for page in recording.pages}
    if len(pages) < len(recording.pages) or not all(page.strip() for page in pages):
        raise ValueError("a page's id is empty or repeated")
    check_ratings(recording.ratings, pages, [RATING_POINTS])
    if _fault_in(recording.events, pages):  # together is quicker, and one by one says which
        for number, event in enumerate(recording.events, 1):
            if fault := _fault_in([event], pages):
                raise ValueError(f"event {number} {fault}")


def _fault_in(events: Iterable[Event], pages: Collection[str]) -> str | None:
    details: defaultdict[str, list[Mapping[str, Any]]] = defaultdict(list)
    for event in events:
        if not (0.0 <= event.time <= HUGE and 0 <= (event.document or 0) <= _LAST_DOCUMENT):
            return "has an impossible time or document"
        details[event.kind].append(event.details)
    for kind, of_kind in details.items():
        if name := EVENT_TYPES[kind].impossible_detail(*of_kind):
            return f"({kind}) has an impossible {name}"
    for opening in details[Kind.OPEN]:
        check_time(opening["utc"])
        if opening["page"] not in pages:
            return "opens a page that is not listed"
    return None


def check_ratings(ratings: Sequence[Rating], pages: Collection[str], scales: Sequence[range]) -> None:
    if len({rating.page for rating in ratings}) < len(ratings):
        raise ValueError("a page is rated twice")
    for rating in ratings:
        if len(rating.further) != (0 if rating.value is None else len(scales) - 1):
            raise ValueError("a rating does not answer each judgment")
        for value, points in zip((rating.value, *rating.further), scales, strict=False):
            if value is not None and value not in points:
                raise ValueError(f"it has a rating of {value}")
        if rating.page not in pages or not 1 <= rating.position <= HUGE or not 0 <= rating.latency <= HUGE:
            raise ValueError("a rating's page, order or latency is impossible")


def judgment_points(judgments: Sequence[Scale]) -> dict[str, range]:
    """By id, with that of ER first."""
    points: dict[str, range] = {}
    for scale in judgments:
        judgment_name(scale.id)
        if not 0 <= scale.minimum < scale.maximum <= HIGHEST_POINT or len(scale.labels) not in (
            0,
            2,
            len(scale.points),
        ):
            raise ValueError("a judgment's scale is impossible")
        if points.setdefault(scale.id, scale.points) != scale.points:
            raise ValueError("a judgment has two scales")
    return points or {RATING: RATING_POINTS}


def check_rows(table: TableSpec, rows: Iterable[Mapping[str, Any]]) -> None:
    columns = {column.name: column for column in table.columns}
    for row in rows:
        for name, value in row.items():
            if name not in columns:
                raise ValueError(f"its {table.name} have an unknown column, {name[:40]!r}")
            if value is not None and not _fits(columns[name], value):
                raise ValueError(f"its {table.name} have an impossible {name}")


def _fits(column: Column, value: Any) -> bool:
    if type(value) not in _TYPES[column.type]:
        return False
    if column.type == "time":
        check_time(value)
    lowest = -_LARGEST if column.minimum is None else column.minimum
    highest = _LARGEST if column.maximum is None else column.maximum
    return type(value) not in _NUMBER or lowest <= value <= highest
