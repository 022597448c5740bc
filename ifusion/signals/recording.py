"""One session's data as it passes between the store, bundles and exports."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ifusion.errors import InputError
from ifusion.signals.declarations import EVENT_TYPES, EVENTS_VERSION
from ifusion.signals.events import IMPORTED_FROM, Event, Kind
from ifusion.signals.fold import PageView, page_views
from ifusion.signals.rules import CAPTURE_VERSION, CAPTURED_BY, Rules

_KINDS = {str(kind): kind for kind in EVENT_TYPES}


@dataclass(frozen=True, slots=True)
class Page:
    id: str
    url: str  # the cleaned address
    title: str = ""


@dataclass(frozen=True, slots=True)
class Rating:
    page: str
    value: int | None  # None is "don't remember"
    position: int  # 1 for the session's first answer
    latency: float  # seconds from showing the card to the last answer
    prompt: str  # session, page, uncertain, random or correction
    further: tuple[int, ...] = ()  # the answers to a study's judgments after the first


@dataclass(frozen=True, slots=True)
class QueryText:
    """Only a study that keeps searches has these."""

    document: int  # where it was asked
    number: int
    text: str


@dataclass(frozen=True, slots=True)
class Session:
    id: str
    user: str
    started: str  # ISO 8601, UTC
    seconds: float = 0.0  # how far the session's clock has run
    ended: bool = False
    scripted: bool = False  # played by a script, not by a person
    rules: Rules = field(default_factory=Rules)
    provenance: Mapping[str, str] = field(default_factory=dict)  # columns of sessions.csv, by name

    @property
    def capture_versions(self) -> list[str]:
        """Several if it was carried on after an update, and none if it was imported. Version 1 did not name itself."""
        return [] if IMPORTED_FROM in self.provenance else self.provenance.get(CAPTURED_BY, "1").split(";")

    def carried_on(self) -> "Session":
        """As it is once this version of iFusion has added to it."""
        versions = dict.fromkeys([*self.capture_versions, str(CAPTURE_VERSION)])
        return replace(self, provenance={**self.provenance, CAPTURED_BY: ";".join(versions)})


@dataclass(frozen=True, slots=True)
class Recording:
    session: Session
    events: Sequence[Event]
    pages: Sequence[Page]
    ratings: Sequence[Rating]
    queries: Sequence[QueryText] = field(default_factory=list)

    def views(self, rules: Rules | None = None) -> list[PageView]:
        return page_views(self.events, self.session.seconds, rules or self.session.rules)

    def without(self, pages: Collection[str]) -> "Recording":
        """The same session with these pages gone from every part."""
        gone = {e.document for e in self.events if e.kind is Kind.OPEN and e.details["page"] in pages}
        return replace(
            self,
            events=[event for event in self.events if event.document not in gone],
            pages=[page for page in self.pages if page.id not in pages],
            ratings=[rating for rating in self.ratings if rating.page not in pages],
            queries=[query for query in self.queries if query.document not in gone],
        )


def stored_events(version: int, rows: Iterable[tuple[float, str, int | None, Mapping[str, Any]]]) -> list[Event]:
    """Today's form of the events that a store or a bundle holds. Upgrades from older versions belong here."""
    if version > EVENTS_VERSION:
        raise InputError("these events were recorded by a newer iFusion; update this one to read them")
    try:
        return [Event(time, _KINDS[kind], document, details) for time, kind, document, details in rows]
    except KeyError as error:
        raise ValueError(f"{error.args[0][:40]!r} is no kind of event") from None
