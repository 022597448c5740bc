"""Folds one session's events into what happened in each area of a page that a study names."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ifusion.signals.events import Kind
from ifusion.signals.fold import view_states
from ifusion.signals.recording import Recording
from ifusion.signals.rules import Rules


@dataclass(slots=True)
class AreaView:
    """One element in one page view. Its times run only while the view's reading time does."""

    document: int
    page: str
    latest: Mapping[str, Any]  # the details of its last event, which hold its name and position
    since: float  # the view's reading time at that event
    time_in_view: float = 0.0
    hover_time: float = 0.0
    hovers: int = 0
    clicks: int = 0

    def advance(self, reading_time: float) -> None:
        elapsed, self.since = reading_time - self.since, reading_time
        self.time_in_view += elapsed * self.latest["in_view"]
        self.hover_time += elapsed * self.latest["hovered"]


def area_views(recording: Recording, rules: Rules) -> list[AreaView]:
    kind = Kind.AREA  # looking it up for each event is slow
    documents = {event.document for event in recording.events if event.kind is kind}
    if not documents:
        return []
    events = [event for event in recording.events if event.document is None or event.document in documents]
    found: list[AreaView] = []
    for document, state in view_states(events, rules).items():
        state.advance(recording.session.seconds)
        areas: dict[tuple[str, int], AreaView] = {}
        for reading_time, details in state.area_changes:
            key = details["name"], details["item"]
            if key not in areas:
                unseen = {"in_view": False, "hovered": False}
                areas[key] = AreaView(document, state.opening["page"], unseen, reading_time)
            area = areas[key]
            area.advance(reading_time)
            area.hovers += details["hovered"] and not area.latest["hovered"]
            area.latest = details
        for details in state.details.get(Kind.AREA_CLICK, ()):
            if clicked := areas.get((details["name"], details["item"])):
                clicked.clicks += 1
        for key in sorted(areas):
            areas[key].advance(state.reading_time)
            found.append(areas[key])
    return found
