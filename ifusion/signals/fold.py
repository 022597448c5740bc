"""Folds one session's events into page views.

A view depends on its own document's events alone, so removing a page changes no other view.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import make_dataclass
from typing import Any

from ifusion.signals.declarations import EVENT_TYPES, EVENTS_VERSION, SIGNALS
from ifusion.signals.events import IMPORTED, Event, Kind
from ifusion.signals.rules import Rules
from ifusion.signals.signal import ViewLog

VIEW_FIELDS = ("document", "page", "start", "visit", *(signal.attribute for signal in SIGNALS))
_FOLDS = {
    version: [signal.fold if signal.since <= version else lambda _: None for signal in SIGNALS]
    for version in range(EVENTS_VERSION + 1)
}
_ACTIONS = frozenset(kind for kind, event_type in EVENT_TYPES.items() if event_type.is_action)
# Looking up a member of an enum for each event would be much of the time that folding takes.
_OPEN, _SHOW, _HIDE, _GAZE, _MEDIA, _AREA = Kind.OPEN, Kind.SHOW, Kind.HIDE, Kind.GAZE, Kind.MEDIA, Kind.AREA


class PageView(make_dataclass("ViewFields", VIEW_FIELDS, slots=True)):  # type: ignore[misc]
    """The column registry says what each attribute means."""

    __slots__ = ()


class ViewState:
    """The running state of one view: its clocks, and its events for the signals to fold."""

    def __init__(self, opening: Event, rules: Rules) -> None:
        self.rules = rules
        self.opening = opening.details
        self.time = opening.time
        self.shown = self.playing = False
        # A page that a script opens at night inherits the silence before it, so the idle limit still holds.
        self.quiet: float = opening.details.get("quiet", 0.0)
        self.quiet_time = 0.0  # the part of reading_time that lies in the present quiet stretch
        self.reading_time = self.inactive_time = self.media_time = 0.0
        self.samples: list[float] = []
        self.area_changes: list[tuple[float, Mapping[str, Any]]] = []  # each at its reading time
        self.details: dict[str, list[Mapping[str, Any]]] = defaultdict(list, {_OPEN: [opening.details]})

    def add(self, event: Event) -> None:
        self.advance(event.time)
        kind, details = event.kind, event.details
        self.details[kind].append(details)
        if kind in _ACTIONS:
            self.notice_person()
        elif kind == _GAZE:
            self.add_sample(details["cd"])
        elif kind == _SHOW:
            self.shown = True
        elif kind == _HIDE:
            self.shown = False
        elif kind == _MEDIA:
            self.playing = details["playing"]
        elif kind == _AREA:
            self.area_changes.append((self.reading_time, details))

    def add_sample(self, degree: float | None) -> None:
        if degree is None or not self.shown:
            return
        if degree >= self.rules.looking_from:
            self.notice_person()
        if self.quiet < self.rules.idle_limit:
            self.samples.append(degree)

    def advance(self, time: float) -> None:
        elapsed = time - self.time
        if elapsed <= 0.0:
            return
        self.time = time
        if not self.shown:
            return
        if self.playing:
            self.notice_person()
            self.reading_time += elapsed
            self.media_time += elapsed
            return
        if (left := self.rules.idle_limit - self.quiet) > 0.0:
            counted = left if left < elapsed else elapsed
            self.reading_time += counted
            self.quiet_time += counted
        self.quiet += elapsed

    def notice_person(self) -> None:
        """End the quiet stretch."""
        if self.quiet > self.rules.active_limit:
            self.inactive_time += self.quiet_time
        self.quiet = self.quiet_time = 0.0

    def finish(self, document: int, visit: int, until: float) -> PageView:
        if self.opening.get("how") == IMPORTED:
            return self._imported(document, visit)
        self.advance(until)
        self.notice_person()
        active_time = max(0.0, self.reading_time - self.inactive_time)
        log = ViewLog(self.details, self.reading_time, active_time, self.media_time, self.samples)
        values = [fold(log) for fold in _FOLDS[min(self.opening.get("version", 1), EVENTS_VERSION)]]
        return PageView(document, self.opening["page"], self.opening["utc"], visit, *values)

    def _imported(self, document: int, visit: int) -> PageView:
        """Only the time in front can be known. It holds no sign of the person, so it is one quiet stretch."""
        seconds = self.opening.get("front")
        known = {"reading_time": None if seconds is None else min(seconds, self.rules.idle_limit)}
        values = [known.get(signal.attribute) for signal in SIGNALS]
        return PageView(document, self.opening["page"], self.opening["utc"], visit, *values)


def view_states(events: Iterable[Event], rules: Rules) -> dict[int, ViewState]:
    """By document, each as of its last event."""
    states: dict[int, ViewState] = {}
    for event in events:
        if event.document is None:
            if event.kind == Kind.START:  # after a crash, nothing said that the last page was hidden
                for each in states.values():
                    each.advance(event.time)
                    each.shown = False
        elif event.kind == _OPEN:
            states[event.document] = ViewState(event, rules)
        elif state := states.get(event.document):
            state.add(event)
    return states


def page_views(events: Iterable[Event], until: float, rules: Rules) -> list[PageView]:
    """From events in the order recorded, the views in the order first shown. One still shown counts up to `until`."""
    visits: Counter[str] = Counter()
    views = []
    for document, state in view_states(events, rules).items():
        page = state.opening["page"]
        visits[page] += 1
        views.append(state.finish(document, visits[page], until))
    return views
