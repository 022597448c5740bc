"""What a bundle's values must satisfy beyond their types, so that no bundle can spoil a merged data set.

Each check raises ValueError with the cause.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import astuple
from datetime import datetime
from typing import Any

from ifusion.signals.columns import Column
from ifusion.signals.events import Kind
from ifusion.signals.recording import Recording
from ifusion.tables.schema import TableSpec

_HUGE = 1e9  # as seconds, some thirty years
_LARGEST = 2**53  # in an experiment's tables, where seeds are large; every format holds this exactly
_TIME = re.compile(r"[12]\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,6})?(Z|\+00:00)", re.ASCII)
_NUMBER, _NOTHING = (int, float), (type(None),)
_TYPES: dict[str, tuple[type, ...]] = {
    "text": (str,),
    "time": (str,),
    "integer": (int,),
    "number": _NUMBER,
    "flag": (bool,),
}
_ABSENT = object()
_OPTIONAL = (object,)  # the type of _ABSENT

# The details that the fold and the export rely on: name, types, and the range of a number.
_DETAILS: dict[Kind, tuple[tuple[str, tuple[type, ...], float, float], ...]] = {
    Kind.OPEN: (("page", (str,), 0, 0), ("utc", (str,), 0, 0), ("quiet", _NUMBER + _OPTIONAL, 0, _HUGE)),
    Kind.INPUT: (("mouse", _NUMBER + _OPTIONAL, 0, _HUGE),),
    Kind.WORDS: (("count", (int,), 0, _HUGE),),
    Kind.DEPTH: (("share", _NUMBER, 0, 1),),
    Kind.MEDIA: (("playing", (bool,), 0, 0),),
    Kind.GAZE: (
        ("cd", _NUMBER + _NOTHING, 0, 1),
        ("reason", (str, *_NOTHING, *_OPTIONAL), 0, 0),
        *((name, _NUMBER + _NOTHING + _OPTIONAL, -_HUGE, _HUGE) for name in ("yaw", "pitch", "openness")),
    ),
}


def check_time(text: str) -> str:
    if not _TIME.fullmatch(text):
        raise ValueError(f"{text[:40]!r} is not a time in UTC")
    datetime.fromisoformat(text)
    return text


def check_recording(recording: Recording) -> None:
    session = recording.session
    check_time(session.started)
    if not session.id.strip() or not all(0 <= number <= _HUGE for number in (session.seconds, *astuple(session.rules))):
        raise ValueError("the session's id, length or rules are impossible")
    pages = {page.id for page in recording.pages}
    if len(pages) < len(recording.pages) or not all(page.strip() for page in pages):
        raise ValueError("a page's id is empty or repeated")
    if len({rating.page for rating in recording.ratings}) < len(recording.ratings):
        raise ValueError("a page is rated twice")
    for rating in recording.ratings:
        if rating.value not in (None, 1, 2, 3, 4, 5):
            raise ValueError(f"it has a rating of {rating.value}")
        if rating.page not in pages or not 1 <= rating.position <= _HUGE or not 0 <= rating.latency <= _HUGE:
            raise ValueError("a rating's page, order or latency is impossible")
    for number, event in enumerate(recording.events, 1):
        if not (0 <= event.time <= _HUGE and 0 <= (event.document or 0) <= _HUGE):
            raise ValueError(f"event {number} has an impossible time or document")
        for name, types, lowest, highest in _DETAILS.get(event.kind, ()):
            value = event.details.get(name, _ABSENT)
            if type(value) not in types or (type(value) in _NUMBER and not lowest <= value <= highest):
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
