"""Turns what a window or a pilot reports into a session's events."""

import platform
import secrets
from collections.abc import Callable, Mapping
from typing import Any

from ifusion import __version__
from ifusion.recording.document import Document
from ifusion.recording.event_buffer import EventBuffer, clock_with_sleep, timestamp
from ifusion.recording.page_content import PageContentWriter
from ifusion.recording.pending_input import INPUT_EVERY, PendingInput
from ifusion.recording.privacy import PrivacyFilter, RecordablePage
from ifusion.recording.typed_text import Form
from ifusion.recording.variants import Variants
from ifusion.signals.declarations import CAPTURED_SINCE, EVENT_TYPES
from ifusion.signals.events import Kind, OpenDetails
from ifusion.signals.recording import Session
from ifusion.signals.rules import CAPTURE_VERSION, CAPTURED_BY
from ifusion.store.store import Store
from ifusion.store.writer import Writer

_SLEEP_GAP = 3.0  # `tick` is called about twice a second; a longer silence is a sleep
_SAVE_EVERY = 0.9


def software() -> dict[str, str]:
    """The part of a session's provenance that needs no window."""
    return {"AppVersion": __version__, CAPTURED_BY: str(CAPTURE_VERSION), "System": platform.system()}


def own_user(store: Store) -> str:
    """The pseudonym of personal browsing."""
    if not store.state.user:
        store.state.user = secrets.token_hex(4)
    return "u" + store.state.user


def new_session(user: str, provenance: Mapping[str, str], scripted: bool = False) -> Session:
    return Session("s" + secrets.token_hex(6), user, timestamp(), scripted=scripted, provenance=provenance)


class Recorder:
    """With `renew`, which makes the next session, one ends when left idle and another begins on the next input."""

    def __init__(
        self,
        store: Store,
        privacy: PrivacyFilter,
        session: Session,
        clock: Callable[[], float] = clock_with_sleep,
        watch_sleep: bool = True,
        renew: Callable[[], Session] | None = None,
    ) -> None:
        self.privacy = privacy
        self.rules = session.rules
        self.front: Document | None = None
        self.clock = clock
        self._store = store
        self._watch_sleep = watch_sleep
        self._renew = renew
        self._writer = Writer(store.folder)
        self._buffer = EventBuffer(store, self._writer, session, clock)
        self._running = True
        self._closed = False
        self.page_content = PageContentWriter(store, privacy, lambda: self._buffer)
        self.variants = Variants(store, privacy, lambda: self.session.id, self.move)
        self._away: set[str] = set()
        self._being_read: Document | None = None
        self._beat = self._present = self._saved = clock()
        self._input = PendingInput()
        self._buffer.flush().result()

    @property
    def session(self) -> Session:
        return self._buffer.session

    @property
    def seconds(self) -> float:
        self._now()
        return self._buffer.seconds

    @property
    def is_reading(self) -> bool:
        return self._being_read is not None

    @property
    def failure(self) -> str:
        """Why nothing can be saved just now. What is recorded meanwhile is saved as soon as that passes."""
        return self._writer.failure

    def open(
        self,
        url: str,
        how: str = "link",
        source: Document | None = None,
        form: Form | None = None,
        titled: bool = False,
    ) -> Document:
        number = source.number if source and self._is_entered(source) else None
        page = self.privacy.admit(url, form, titled)
        return Document(how, self._now(), number, page, not (page and self.privacy.is_open_to(page)))

    def move(self, document: Document, page: RecordablePage) -> None:
        """The document has turned out to show this page, from its beginning."""
        before, is_entered = document.page, self._is_entered(document)
        if not before or before.page == page.page or (is_entered and not self._may_record(document)):
            return
        document.page = page
        if is_entered:
            self.page_content.page(page, document.title)
            moved = (self.session.id, document.number, before.page, page.page, bool(document.real_title))
            self._buffer.change(lambda store: store.sessions.move_document(*moved))

    def show(self, document: Document | None) -> None:
        """This document is now in front."""
        self.front = document
        self._update("left")

    def left_by_itself(self, document: Document, at: float) -> bool:
        """An untouched document asked to be replaced. If that was soon, it was a redirect hop and no view."""
        if at - document.committed >= self.rules.redirect_within:
            return False
        if self.front is document:
            self.show(None)
        if document.page and self._is_entered(document):
            hop = (self.session.id, document.number, document.page.page)
            self._buffer.change(lambda store: store.sessions.drop_document(*hop))
        document.page = document.buffer = None
        return True

    def away(self, reason: str, on: bool) -> None:
        """Reading stops while any reason holds: inactive, minimised, locked or screen."""
        if on == (reason in self._away):
            return
        self._away ^= {reason}
        if not on:
            self.touch()
        self._update(reason)

    def pause(self, on: bool) -> None:
        if on != self.privacy.paused:
            self.privacy.paused = on
            self._update("paused")
            if self._running:
                self._buffer.add(Kind.PAUSE if on else Kind.RESUME)

    def touch(self, mouse: float = 0.0) -> None:
        """The person gave some input, of which `mouse` seconds were pointer movement."""
        now = self._present = self._now()
        if not self._running and self._renew and not self._closed and "screen" not in self._away:
            self._buffer = EventBuffer(self._store, self._writer, self._renew(), self.clock)
            self._running = True
            self._update("left")
        if self._being_read:
            self._input.add(self._buffer.seconds, mouse)
            if self._input.is_due(now):
                self._input.enter(self._buffer, self._being_read.number, now)

    def note(self, document: Document, kind: str, **details: Any) -> None:
        self._now()
        if CAPTURED_SINCE.get(kind, 1) > self.privacy.events_version:
            return
        if EVENT_TYPES[kind].is_state:
            document.set_state(kind, details)
            if self.may_keep(document):
                document.enter_states(self._buffer)
        elif self._may_record(document) and (self._is_entered(document) or kind is not Kind.RELOAD):
            self._enter(document)  # a wheel also turns over a window that is not active
            self._buffer.add(kind, document.number, **details)

    def when_read(self, document: Document, action: Callable[[], None]) -> None:
        """Now, if the document is being kept, and whenever it first enters a session."""
        document.on_entry.append(action)
        if self.may_keep(document):
            action()

    def describe(self, document: Document, title: str, form: Form | None = None) -> None:
        """`form` is what has been entered in the document itself."""
        if (page := document.page) and title != document.real_title:
            document.real_title = title
            document.title = self.privacy.text(title, page.removed, page.near | self.privacy.private(form))
            self.page_content.remind(page, title)
            if self.may_keep(document):
                self.page_content.page(page, document.title)

    def may_keep(self, document: Document) -> bool:
        """Whether the document is in this session, and recording is on."""
        return self._is_entered(document) and self._may_record(document)

    def sample(self, details: Mapping[str, Any]) -> None:
        now = self._now()
        if self._being_read:
            self._buffer.add(Kind.GAZE, self._being_read.number, **details)
            if (details["cd"] or 0) >= self.rules.looking_from:
                self._present = now

    def tick(self) -> None:
        now = self._now()
        if self._being_read and self._being_read.states.get(Kind.MEDIA, {}).get("playing"):
            self._present = now
        if self._being_read and self._input.is_due(now):
            self._input.enter(self._buffer, self._being_read.number, now)
        self._end_if_idle(now)
        # A study's clock is saved even between pages, as it times the session.
        clock_matters = self._being_read or (self._running and not self._renew)
        if now - self._saved >= _SAVE_EVERY and (clock_matters or self._buffer.has_news or self.failure):
            self._saved = now
            self._buffer.flush()

    def flush(self) -> None:
        """Return when all that was recorded is in the store, or has been refused by the disk."""
        if not self._closed:
            self._buffer.flush().result()

    def end(self) -> None:
        """End the session. Without `renew`, that also closes the recorder."""
        self._end_session()
        self.flush()
        if not self._renew:
            self.close()

    def close(self) -> None:
        """Stop, leaving a session that has not ended to be carried on."""
        if self._closed:
            return
        if self._running:
            self._stop()
        self._buffer.flush()
        self._closed = True
        self._writer.close()

    def _now(self) -> float:
        now = self.clock()
        gap, self._beat = now - self._beat, now
        if self._watch_sleep and self._running and gap > _SLEEP_GAP:
            self._buffer.skip(gap)
            self._end_if_idle(now)
        return now

    def _end_if_idle(self, now: float) -> None:
        if self._renew and now - self._present > self.rules.session_idle:
            self._end_session()

    def _stop(self) -> None:
        self._now()
        self._running = False
        self._update("ended")
        self._buffer.stop()

    def _end_session(self) -> None:
        if self._running:
            self._stop()
            session = self.session.id
            self._buffer.change(lambda store: store.sessions.end(session))
            if self._renew:
                self._buffer.change(lambda store: store.sessions.drop_if_empty(session))
            self._buffer.flush()

    def _is_entered(self, document: Document) -> bool:
        return document.buffer is self._buffer

    def _may_record(self, document: Document) -> bool:
        return bool(self._running and document.page and self.privacy.is_open_to(document.page))

    def _update(self, reason: str) -> None:
        now = self._now()
        front = self.front
        reading = front if front and not self._away and self._may_record(front) else None
        if reading is self._being_read:
            return
        if self._being_read:
            self._input.enter(self._buffer, self._being_read.number, now)
            self._buffer.add(Kind.HIDE, self._being_read.number, reason=reason)
        self._being_read = reading
        if reading:
            returning = self._is_entered(reading)
            self._enter(reading)
            self._buffer.add(Kind.SHOW, reading.number)
            if returning and now - self._present < INPUT_EVERY:
                self._buffer.add(Kind.INPUT, reading.number)

    def _enter(self, document: Document) -> None:
        assert document.page
        buffer = self._buffer
        if not self._is_entered(document):
            how, source = ("resumed", None) if document.buffer else (document.how, document.source)
            buffer.documents += 1
            document.buffer, document.number, document.entered = buffer, buffer.documents, {}
            self.page_content.page(document.page, document.title)
            quiet = round(self._beat - self._present, 1)
            opening = OpenDetails(page=document.page.page, utc=buffer.utc, how=how, source=source, quiet=quiet)
            # With each view, since a study's session may be carried on after an update.
            opening["version"] = self.privacy.events_version
            buffer.add(Kind.OPEN, document.number, None, **opening)
            for action in document.on_entry:
                action()
        document.enter_states(self._buffer)
