"""Another browser's history as it stands there, before the privacy filter. It is held in memory only."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ifusion.signals.rules import Rules

SECOND = 1_000_000  # times are microseconds since 1970
HOP_SECONDS = Rules().redirect_within


class Visit(NamedTuple):
    time: int
    url: str
    title: str
    seconds: float | None = None  # in front
    is_reload: bool = False
    is_view: bool = True  # and no redirect hop or error. Those still show where the person signed in
    answers_form: bool | None = None  # None if the browser does not say
    came_from: str = ""


class Bookmark(NamedTuple):
    time: int
    url: str
    title: str


@dataclass(frozen=True)
class OtherHistory:
    browser: str
    visits: list[Visit] = field(repr=False)  # in time order, as are the bookmarks
    bookmarks: list[Bookmark] = field(repr=False)
    notes: list[str]  # what could not be read
