"""What a bundle's values must satisfy beyond their types, so that no bundle can spoil a merged data set.

Each check raises ValueError with the cause.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import astuple
from datetime import datetime
from typing import Any

from ifusion.signals.columns import Column
from ifusion.signals.declarations import EVENT_TYPES
from ifusion.signals.events import HUGE, Kind
from ifusion.signals.recording import Recording
from ifusion.tables.schema import TableSpec

_LARGEST = 2**53  # in an experiment's tables, where seeds are large; every format holds this exactly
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
    if len({rating.page for rating in recording.ratings}) < len(recording.ratings):
        raise ValueError("a page is rated twice")
    for rating in recording.ratings:
        if rating.value not in (None, 1, 2, 3, 4, 5):
            raise ValueError(f"it has a rating of {rating.value}")
        if rating.page not in pages or not 1 <= rating.position <= HUGE or not 0 <= rating.latency <= HUGE:
            raise ValueError("a rating's page, order or latency is impossible")
    for number, event in enumerate(recording.events, 1):
        if not (0 <= event.time <= HUGE and 0 <= (event.document or 0) <= HUGE):
            raise ValueError(f"event {number} has an impossible time or document")
        if name := EVENT_TYPES[event.kind].impossible_detail(event.details):
            raise ValueError(f"event {number} ({event.kind}) has an impossible {name}")
        if event.kind is Kind.OPEN:
            check_time(event.details["utc"])
            if event.details["page"] not in pages:
                raise ValueError(f"event {number} opens a page that is not listed")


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
