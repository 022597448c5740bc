"""One session's clock and its events on their way to the store."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from datetime import UTC, datetime, timedelta
from typing import Any

from ifusion.signals.events import Event, Kind
from ifusion.signals.recording import Session
from ifusion.store.store import Store
from ifusion.store.writer import Change, Writer


def clock_with_sleep() -> float:
    """Never set back, and runs on while the machine sleeps, so that a sleep shows as a gap on every system."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.monotonic()


def timestamp(moment: datetime | None = None) -> str:
    return (moment or datetime.now(UTC)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class EventBuffer:
    def __init__(self, store: Store, writer: Writer, session: Session, clock: Callable[[], float]) -> None:
        stored = store.sessions.get(session.id)
        self.session = begun = stored.carried_on() if stored else session
        self.documents = store.sessions.last_document(session.id)
        self._writer = writer
        self._clock = clock
        self._origin = clock() - self.session.seconds
        # Dates follow the session's clock too, so that setting the computer's clock cannot reorder views.
        self._began = (datetime.now(UTC) if stored else datetime.fromisoformat(session.started), clock())
        self._events: list[Event] = []
        self._changes: list[Change] = [lambda store: store.sessions.add(begun)]
        self._latest = self.session.seconds
        self._stopped = False
        self.add(Kind.START, at=self._latest)

    @property
    def seconds(self) -> float:
        return self._latest if self._stopped else round(self._clock() - self._origin, 3)

    @property
    def utc(self) -> str:
        return timestamp(self._began[0] + timedelta(seconds=self._clock() - self._began[1]))

    @property
    def has_news(self) -> bool:
        return bool(self._events or self._changes)

    def stop(self) -> None:
        self._latest, self._stopped = max(self._latest, self.seconds), True

    def skip(self, seconds: float) -> None:
        """Take a sleep out of the session's clock."""
        self._origin += seconds
        self.add(Kind.SLEEP, seconds=round(seconds, 1))

    def add(self, kind: str, document: int | None = None, at: float | None = None, **details: Any) -> None:
        self._latest = max(self._latest, self.seconds if at is None else round(at, 3))
        self._events.append(Event(self._latest, kind, document, details))

    def change(self, change: Change) -> None:
        """Queue any other change to the store, in order with the events."""
        if self._events:
            self._queue_events()
        self._changes.append(change)

    def flush(self, scrub: bool = False) -> Future[None]:
        self._queue_events()
        changes, self._changes = self._changes, []
        return self._writer.write(*changes, scrub=scrub)

    def _queue_events(self) -> None:
        events, self._events = self._events, []
        session, seconds = self.session.id, max(self._latest, self.seconds)
        self._changes.append(lambda store: store.sessions.append(session, events, seconds))
