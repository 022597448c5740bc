"""Turns another browser's visits into sessions of page views, each visit once."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple

from ifusion.i18n import tr
from ifusion.recording.event_buffer import timestamp
from ifusion.recording.importing.screening import Screening, host_in
from ifusion.recording.importing.visits import SECOND, Bookmark, OtherHistory, Visit
from ifusion.recording.recorder import new_session, own_user, software
from ifusion.signals.addresses import is_route, site_of, within
from ifusion.signals.events import HUGE, IMPORTED, IMPORTED_FROM, Event, Kind, OpenDetails
from ifusion.signals.recording import Page, Recording
from ifusion.signals.rules import Rules
from ifusion.store.erasing import Eraser
from ifusion.store.imports import Imports
from ifusion.store.store import Store

_BATCH = 2000  # views in one write, so that an open window waits for none of them
_IDLE = Rules().session_idle * SECOND
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class SiteCount(NamedTuple):
    site: str  # empty for local files
    views: int
    bookmarks: int
    keeps_titles: bool


@dataclass(frozen=True)
class Outcome:
    browser: str
    views: int
    timed: int  # those of them with a time in front
    bookmarks: int
    before: int  # views that an earlier import brought, whether they are still here or were forgotten
    left_out: int  # views
    notes: Sequence[str]

    def __str__(self) -> str:
        sentences = [
            tr("importing.views_imported", count=self.views, browser=self.browser),
            tr("importing.timed", count=self.timed) if self.views else "",
            tr("importing.bookmarks_imported", count=self.bookmarks) if self.bookmarks else "",
            tr("importing.before", count=self.before) if self.before else "",
            tr("importing.left_out", count=self.left_out) if self.left_out else "",
        ]
        return " ".join(filter(None, sentences))


class Importer:
    """Nothing is stored before `run`. What that has stored when it is cut short stays, and is not stored again."""

    def __init__(self, store: Store, history: OtherHistory, restore_forgotten: bool = False) -> None:
        self._store, self._history, self._imports = store, history, Imports(store.sql)
        self._screening = Screening(store, history.visits)
        self._host, self._site = cache(host_in), cache(site_of)
        self._is_excluded = cache(self._screening.privacy.is_excluded)
        self._restore_forgotten = restore_forgotten
        views = {_key("view", visit): visit for visit in _views(history.visits) if self._host(visit.url) is not None}
        marks = {_key("bookmark", mark): mark for mark in history.bookmarks if self._host(mark.url) is not None}
        known = self._imports.known([*views, *marks], restore_forgotten)
        self._known = {key: visit.seconds for key, visit in views.items() if key in known}
        self._views = {key: visit for key, visit in views.items() if key not in known}
        self._marks = {key: mark for key, mark in marks.items() if key not in known}

    def sites(self) -> list[SiteCount]:
        """Those with something new that are not excluded, the most visited first."""
        views, marks = self._by_site(self._views.values()), self._by_site(self._marks.values())
        found = [
            SiteCount(site, views[site], marks[site], not self._screening.is_confidential(site))
            for site in views + marks
        ]
        return sorted(found, key=lambda each: (-each.views, each.site))

    def _by_site(self, items: Iterable[Visit | Bookmark]) -> Counter[str]:
        hosts = (self._host(item.url) or "" for item in items)
        return Counter(self._site(host) for host in hosts if not self._is_excluded(host))

    def run(self, leave_out: Collection[str] = (), progress: Callable[[int, int], object] = lambda *_: None) -> Outcome:
        """`leave_out` holds domains, which take their subdomains with them, and "" for local files."""
        left_out = set(leave_out)

        @cache
        def is_wanted(host: str) -> bool:
            return not (self._is_excluded(host) or within(host, left_out))

        self._screening.privacy.excluded |= left_out - {""}  # so that addresses that lead there are cleaned too
        page_of = cache(self._screening.page)
        wanted = [(key, visit) for key, visit in self._views.items() if is_wanted(self._host(visit.url) or "")]
        user, stored = own_user(self._store), list[Visit]()
        for start in range(0, len(wanted), _BATCH):
            progress(start, len(wanted))
            batch = [(key, visit, page_of(visit.url, visit.title)) for key, visit in wanted[start : start + _BATCH]]
            stored += self._store_views(user, [(key, visit, page) for key, visit, page in batch if page])
        marks = {
            key: self._screening.bookmark(mark)
            for key, mark in self._marks.items()
            if is_wanted(self._host(mark.url) or "")
        }
        with self._store.transaction():
            bookmarks = sum(
                self._imports.add_bookmark(key, mark.url, mark.title) for key, mark in marks.items() if mark
            )
            if self._imports.update_times(self._known):  # of pages that were still open the last time
                Eraser(self._store.sql).void_results()
        progress(len(wanted), len(wanted))
        timed, left = sum(visit.seconds is not None for visit in stored), len(self._views) - len(wanted)
        return Outcome(
            self._history.browser, len(stored), timed, bookmarks, len(self._known), left, self._history.notes
        )

    def _store_views(self, user: str, batch: list[tuple[int, Visit, Page]]) -> list[Visit]:
        with self._store.transaction():
            known = self._imports.known([key for key, _, _ in batch], self._restore_forgotten)  # by another process
            batch = [each for each in batch if each[0] not in known]
            for views in _sessions(batch):
                recording = self._recording(user, views)
                self._imports.add_session(recording, [key for key, _, _ in views])
        return [visit for _, visit, _ in batch]

    def _recording(self, user: str, views: list[tuple[int, Visit, Page]]) -> Recording:
        began, events = views[0][1].time, []
        for document, (_, visit, page) in enumerate(views, 1):
            details = OpenDetails(page=page.id, utc=_utc(visit.time), how=IMPORTED, front=visit.seconds)
            events.append(Event(round((visit.time - began) / SECOND, 3), Kind.OPEN, document, details))
        session = new_session(user, {**software(), IMPORTED_FROM: self._history.browser})
        seconds = events[-1].time + min(views[-1][1].seconds or 0, session.rules.idle_limit)
        session = replace(session, started=_utc(began), seconds=seconds, ended=True)
        return Recording(session, events, [page for _, _, page in views], [])


def _views(visits: Sequence[Visit]) -> list[Visit]:
    """A reload continues its view, as it does in iFusion. So does a jump to an anchor."""
    views: list[Visit] = []
    latest: dict[str, tuple[int, Visit]] = {}  # by address: the view's place, and its last visit
    for visit in visits:
        if not visit.is_view:
            continue
        address = _without_anchor(visit.url)
        place, last = latest.get(address, (0, None))
        is_jump = last and visit.url != last.url and visit.came_from == last.url
        if not (last and (visit.is_reload or is_jump) and visit.time - last.time < _IDLE):
            place = len(views)
            views.append(visit._replace(seconds=None))
        if visit.seconds is not None:
            views[place] = views[place]._replace(
                seconds=min(round((views[place].seconds or 0) + visit.seconds, 3), HUGE)
            )
        latest[address] = place, visit
    return views


def _without_anchor(url: str) -> str:
    address, _, fragment = url.partition("#")
    return url if is_route(fragment) else address


def _sessions(views: list[tuple[int, Visit, Page]]) -> Iterator[list[tuple[int, Visit, Page]]]:
    start = 0
    for end in range(1, len(views) + 1):
        if end == len(views) or views[end][1].time - views[end - 1][1].time > _IDLE:
            yield views[start:end]
            start = end


def _key(kind: str, item: Visit | Bookmark) -> int:
    """The same in every copy of the profile. Without the visit's time to the microsecond, it confirms no guess."""
    return int.from_bytes(hashlib.sha256(f"{kind} {item.time} {item.url}".encode()).digest()[:8]) >> 1


def _utc(time: int) -> str:
    return timestamp(_EPOCH + timedelta(microseconds=time))
