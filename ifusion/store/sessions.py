"""Sessions with their events and ratings, and the cache of their page views."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from operator import attrgetter

from ifusion.signals.declarations import EVENTS_VERSION
from ifusion.signals.events import IMPORTED_FROM, Event, Kind
from ifusion.signals.fold import VIEW_FIELDS, PageView, page_views
from ifusion.signals.recording import Page, QueryText, Rating, Recording, Session, stored_events
from ifusion.signals.rules import RULES_VERSION, Rules
from ifusion.store.erasing import Eraser

_NUMBER = "(SELECT number FROM sessions WHERE id = ?)"
_view_row = attrgetter(*VIEW_FIELDS)


class Sessions:
    """Methods that write more than one row belong inside `Store.transaction`."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql

    def _select(self, condition: str, *values: object) -> list[Session]:
        rows = self._sql.execute(
            "SELECT id, user, started, seconds, ended, scripted, rules, provenance "
            f"FROM sessions WHERE {condition} ORDER BY number",
            values,
        )
        return [
            Session(*row[:4], bool(row[4]), bool(row[5]), Rules(**json.loads(row[6])), json.loads(row[7]))  # type: ignore[call-arg]
            for row in rows
        ]

    def all(self) -> list[Session]:
        return self._select("1")

    def get(self, session: str) -> Session | None:
        return next(iter(self._select("id = ?", session)), None)

    def unfinished(self) -> list[Session]:
        return self._select("NOT ended")

    def latest_ended(self) -> list[str]:
        """Its id, if there is one that was not imported."""
        own = f"SELECT max(number) FROM sessions WHERE ended AND json_extract(provenance, '$.{IMPORTED_FROM}') IS NULL"
        return [session.id for session in self._select(f"number = ({own})")]

    def unfolded(self) -> list[Session]:
        """Those whose cached views are missing, behind their events or from other rules."""
        return self._select("folded IS NOT ?", str(RULES_VERSION))

    def add(self, session: Session) -> None:
        """Of one that is there already, only the provenance is taken."""
        self._sql.execute(
            "INSERT INTO sessions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL) "
            "ON CONFLICT (id) DO UPDATE SET provenance = excluded.provenance",
            (
                session.id,
                session.user,
                session.started,
                session.seconds,
                session.ended,
                session.scripted,
                json.dumps(asdict(session.rules)),
                json.dumps(dict(session.provenance)),
                EVENTS_VERSION,
            ),
        )

    def append(self, session: str, events: Sequence[Event], seconds: float) -> None:
        """Add events, whose pages must be stored already, and move the session's clock on."""
        row = self._sql.execute("SELECT number FROM sessions WHERE id = ?", (session,)).fetchone()
        if row is None:  # forgotten meanwhile
            return
        (number,) = row
        self._sql.execute("UPDATE sessions SET seconds = ?, folded = NULL WHERE number = ?", (seconds, number))
        self._sql.executemany(
            "INSERT INTO events VALUES (?, ?, ?, ?, ?)",
            [(number, e.time, str(e.kind), e.document, json.dumps(e.details) if e.details else None) for e in events],
        )
        self._sql.executemany(
            "INSERT INTO documents VALUES (?, ?, ?, ?)",
            [(number, e.document, e.details["page"], e.details["utc"]) for e in events if e.kind is Kind.OPEN],
        )

    def end(self, session: str) -> None:
        self._sql.execute("UPDATE sessions SET ended = 1 WHERE id = ?", (session,))

    def drop_document(self, session: str, document: int, page: str) -> None:
        """Take back a document that turned out to be no view, and its page unless another showed it."""
        for table in ("events", "documents"):
            self._sql.execute(f"DELETE FROM {table} WHERE session = {_NUMBER} AND document = ?", (session, document))
        self._sql.execute(
            "DELETE FROM pages WHERE id = :page AND NOT EXISTS (SELECT 1 FROM documents WHERE page = :page)",
            {"page": page},
        )

    def move_document(self, session: str, document: int, old: str, new: str, was_described: bool) -> None:
        """A document turned out to show another page, which is stored already."""
        which = f"session = {_NUMBER} AND document = ?"
        self._sql.execute(
            f"UPDATE events SET details = json_set(details, '$.page', ?) WHERE kind = 'open' AND {which}",
            (new, session, document),
        )
        self._sql.execute(f"UPDATE documents SET page = ? WHERE {which}", (new, session, document))
        eraser = Eraser(self._sql)
        if eraser.unvisited([old]):
            for table in ("thumbnails", "contents", "ratings"):
                self._sql.execute(f"UPDATE OR IGNORE {table} SET page = ? WHERE page = ?", (new, old))
            eraser.remove_pages([old])
        elif was_described:  # the picture and content may be this document's
            for table in ("thumbnails", "contents"):
                self._sql.execute(f"DELETE FROM {table} WHERE page = ?", (old,))

    def has_elsewhere(self, page: str, session: str) -> bool:
        """Whether any other session has the page."""
        query = f"SELECT 1 FROM documents WHERE page = ? AND session IS NOT {_NUMBER}"
        return bool(self._sql.execute(query, (page, session)).fetchone())

    def drop_if_empty(self, session: str) -> None:
        self._sql.execute(
            "DELETE FROM sessions WHERE id = ? AND NOT EXISTS (SELECT 1 FROM documents WHERE session = number)",
            (session,),
        )

    def last_document(self, session: str) -> int:
        query = f"SELECT coalesce(max(document), 0) FROM documents WHERE session = {_NUMBER}"
        return int(self._sql.execute(query, (session,)).fetchone()[0])

    def events(self, session: str) -> list[Event]:
        rows = self._sql.execute(
            "SELECT time, kind, document, coalesce(details, '{}') FROM events "
            f"WHERE session = {_NUMBER} ORDER BY rowid",
            (session,),
        ).fetchall()
        if not rows:
            return []
        version = self._sql.execute("SELECT max(events_version) FROM sessions WHERE id = ?", (session,)).fetchone()[0]
        times, kinds, documents, texts = zip(*rows, strict=True)
        details = json.loads(f"[{','.join(texts)}]")  # one call is several times quicker
        return stored_events(version or 0, zip(times, kinds, documents, details, strict=True))

    def pages(self, session: str) -> list[Page]:
        rows = self._sql.execute(
            f"SELECT id, url, title FROM documents JOIN pages ON page = id WHERE session = {_NUMBER} "
            "GROUP BY id ORDER BY min(document)",
            (session,),
        )
        return [Page(*row) for row in rows]

    def opened(self, session: str, having: str) -> list[tuple[int, str]]:
        """Each document that has an event of this kind, with its page, in order."""
        rows = self._sql.execute(
            f"SELECT document, page FROM documents WHERE session = {_NUMBER} AND document IN "
            f"(SELECT document FROM events WHERE session = {_NUMBER} AND kind = ?) ORDER BY document",
            (session, session, having),
        )
        return [(document, page) for document, page in rows]

    def documents_of(self, session: str, pages: Collection[str]) -> list[tuple[int, int]]:
        """This session's views of these pages, as the Eraser takes them."""
        rows = self._sql.execute(f"SELECT session, document, page FROM documents WHERE session = {_NUMBER}", (session,))
        return [(number, document) for number, document, page in rows if page in pages]

    def replace_own_page(self, session: str, page: Page) -> None:
        """Change the address and title of a page, unless another session has it too."""
        self._sql.execute(
            "UPDATE pages SET url = ?, title = ? WHERE id = ? "
            f"AND NOT EXISTS (SELECT 1 FROM documents WHERE page = pages.id AND session != {_NUMBER})",
            (page.url, page.title, page.id, session),
        )

    def ratings(self, session: str) -> list[Rating]:
        rows = self._sql.execute(
            f"SELECT page, value, position, latency, prompt FROM ratings WHERE session = {_NUMBER} ORDER BY position",
            (session,),
        )
        return [Rating(*row) for row in rows]

    def rate(self, session: str, page: str, value: int | None, latency: float, prompt: str) -> None:
        self._sql.execute(
            "REPLACE INTO ratings SELECT number, ?, ?, "
            "(SELECT coalesce(max(position), 0) + 1 FROM ratings WHERE session = number), ?, ? "
            "FROM sessions WHERE id = ?",
            (page, value, round(latency, 3), prompt, session),
        )

    def unrate(self, session: str, page: str) -> None:
        self._sql.execute(f"DELETE FROM ratings WHERE session = {_NUMBER} AND page = ?", (session, page))

    def last_query(self, session: str) -> int:
        query = f"SELECT max(json_extract(details, '$.number')) FROM events WHERE session = {_NUMBER} AND kind = ?"
        return int(self._sql.execute(query, (session, str(Kind.QUERY))).fetchone()[0] or 0)

    def queries(self, session: str) -> list[QueryText]:
        query = f"SELECT document, number, text FROM queries WHERE session = {_NUMBER} ORDER BY number"
        return [QueryText(*row) for row in self._sql.execute(query, (session,))]

    def put_query(self, session: str, query: QueryText) -> None:
        self._sql.execute(
            f"REPLACE INTO queries SELECT session, document, ?, ? FROM documents WHERE session = {_NUMBER} "
            "AND document = ?",
            (query.number, query.text, session, query.document),
        )

    def drop_query(self, session: str, number: int) -> None:
        self._sql.execute(f"DELETE FROM queries WHERE session = {_NUMBER} AND number = ?", (session, number))

    def recording(self, session: Session) -> Recording:
        return Recording(
            session, self.events(session.id), self.pages(session.id), self.ratings(session.id), self.queries(session.id)
        )

    def fold(self, session: Session) -> list[PageView]:
        return page_views(self.events(session.id), session.seconds, session.rules)

    def cache_views(self, session: Session, views: Iterable[PageView]) -> None:
        """Keep what `fold` gave. A session that has moved on since then stays due for another fold."""
        self._sql.execute(f"DELETE FROM views WHERE session = {_NUMBER}", (session.id,))
        self._sql.executemany(
            f"INSERT INTO views (session, {', '.join(VIEW_FIELDS)}) "
            f"SELECT number{', ?' * len(VIEW_FIELDS)} FROM sessions WHERE id = ? "
            "AND EXISTS (SELECT 1 FROM documents WHERE session = number AND document = ?)",
            [(*_view_row(view), session.id, view.document) for view in views],
        )
        self._sql.execute(
            "UPDATE sessions SET folded = ? WHERE id = ? AND seconds = ?",
            (str(RULES_VERSION), session.id, session.seconds),
        )
