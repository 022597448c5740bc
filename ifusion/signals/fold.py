"""Folds one session's events into page views.

A view depends on its own document's events alone, so removing a page changes no other view.
"""

from collections import Counter
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass

from ifusion.signals.events import Event, Kind
from ifusion.signals.rules import Rules

_COUNTED = frozenset({Kind.SCROLL, Kind.CLICK, Kind.SELECT, Kind.COPY, Kind.FIND, Kind.PRINT, Kind.SAVE, Kind.BOOKMARK})


@dataclass(frozen=True, slots=True)
class PageView:
    """The column registry says what each attribute means."""

    document: int
    page: str
    start: str
    visit: int
    reading_time: float
    active_time: float
    scrolls: int
    kept: bool
    concentration: float | None
    samples: int
    words: int | None
    scroll_depth: float | None
    printed: int
    saved: int
    bookmarked: int
    mouse_time: float
    clicks: int
    selections: int
    copies: int
    finds: int
    media_time: float


class _ViewState:
    """The running state of one view."""

    def __init__(self, opening: Event, rules: Rules) -> None:
        self.rules = rules
        self.page: str = opening.details["page"]
        self.start: str = opening.details["utc"]
        self.time = opening.time
        self.shown = self.playing = False
        # A page that a script opens at night inherits the silence before it, so the idle limit still holds.
        self.quiet: float = opening.details.get("quiet", 0.0)
        self.quiet_time = 0.0  # the part of reading_time that lies in the present quiet stretch
        self.reading_time = self.inactive_time = self.media_time = self.mouse_time = 0.0
        self.concentration = 0.0
        self.samples = 0
        self.words: int | None = None
        self.depth: float | None = None
        self.counts: Counter[Kind] = Counter()

    def add(self, event: Event) -> None:
        self.advance(event.time)
        kind, details = event.kind, event.details
        if kind is Kind.INPUT:
            self.mouse_time += details.get("mouse", 0.0)
            self.notice_person()
        elif kind is Kind.GAZE:
            self.add_sample(details["cd"])
        elif kind in _COUNTED:
            self.counts[kind] += 1
            self.notice_person()
        elif kind is Kind.SHOW:
            self.shown = True
        elif kind is Kind.HIDE:
            self.shown = False
        elif kind is Kind.WORDS:
            self.words = max(self.words or 0, details["count"])
        elif kind is Kind.DEPTH:
            self.depth = details["share"]  # the latest, since a page that grows makes the share fall
        elif kind is Kind.MEDIA:
            self.playing = details["playing"]

    def add_sample(self, degree: float | None) -> None:
        if degree is None or not self.shown:
            return
        if degree >= self.rules.looking_from:
            self.notice_person()
        if self.quiet < self.rules.idle_limit:
            self.concentration += degree
            self.samples += 1

    def advance(self, time: float) -> None:
        elapsed = time - self.time
        if elapsed <= 0:
            return
        self.time = time
        if not self.shown:
            return
        if self.playing:
            self.notice_person()
            self.reading_time += elapsed
            self.media_time += elapsed
            return
        counted = min(elapsed, max(0.0, self.rules.idle_limit - self.quiet))
        self.reading_time += counted
        self.quiet_time += counted
        self.quiet += elapsed

    def notice_person(self) -> None:
        """End the quiet stretch."""
        if self.quiet > self.rules.active_limit:
            self.inactive_time += self.quiet_time
        self.quiet = self.quiet_time = 0.0

    def view(self, document: int, visit: int, until: float) -> PageView:
        end = copy(self)
        end.advance(until)
        end.notice_person()
        counts = self.counts
        return PageView(
            document=document,
            page=self.page,
            start=self.start,
            visit=visit,
            reading_time=round(end.reading_time, 3),
            active_time=round(max(0.0, end.reading_time - end.inactive_time), 3),
            scrolls=counts[Kind.SCROLL],
            kept=any(counts[kind] for kind in (Kind.PRINT, Kind.SAVE, Kind.BOOKMARK)),
            concentration=round(self.concentration / self.samples, 4) if self.samples else None,
            samples=self.samples,
            words=self.words,
            scroll_depth=self.depth,
            printed=counts[Kind.PRINT],
            saved=counts[Kind.SAVE],
            bookmarked=counts[Kind.BOOKMARK],
            mouse_time=round(self.mouse_time, 3),
            clicks=counts[Kind.CLICK],
            selections=counts[Kind.SELECT],
            copies=counts[Kind.COPY],
            finds=counts[Kind.FIND],
            media_time=round(end.media_time, 3),
        )


class Fold:
    """Takes events in the order recorded, and can give the views at any point."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._readings: dict[int, _ViewState] = {}

    def add(self, event: Event) -> None:
        if event.document is None:
            if event.kind is Kind.START:  # after a crash, nothing said that the last page was hidden
                for reading in self._readings.values():
                    reading.advance(event.time)
                    reading.shown = False
        elif event.kind is Kind.OPEN:
            self._readings[event.document] = _ViewState(event, self._rules)
        elif event.document in self._readings:
            self._readings[event.document].add(event)

    def views(self, until: float) -> list[PageView]:
        """The views in the order first shown. One that is still being read counts up to `until`."""
        visits: Counter[str] = Counter()
        views = []
        for document, reading in self._readings.items():
            visits[reading.page] += 1
            views.append(reading.view(document, visits[reading.page], until))
        return views


def page_views(events: Iterable[Event], until: float, rules: Rules) -> list[PageView]:
    fold = Fold(rules)
    for event in events:
        fold.add(event)
    return fold.views(until)
