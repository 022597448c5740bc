"""What came from other browsers. Methods that write belong inside `Store.transaction`.

Each visit and bookmark that was imported leaves a key in `imports`. The key stays when its view or bookmark is
removed, which is how a later import knows to pass it over.
"""

import json
import sqlite3
from collections.abc import Collection, Mapping, Sequence

from ifusion.signals.addresses import host_of
from ifusion.signals.recording import Recording
from ifusion.store.database import AMONG
from ifusion.store.erasing import DocumentKey
from ifusion.store.sessions import Sessions

_STILL_HERE = "(session IS NOT NULL OR bookmark IS NOT NULL)"


class Imports:
    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql

    def exist(self) -> bool:
        return bool(self._sql.execute(f"SELECT 1 FROM imports WHERE {_STILL_HERE}").fetchone())

    def known(self, keys: Collection[int], only_if_still_here: bool = False) -> set[int]:
        query = f"SELECT key FROM imports WHERE key IN {AMONG} AND {_STILL_HERE if only_if_still_here else 1}"
        return {key for (key,) in self._sql.execute(query, (json.dumps(list(keys)),))}

    def add_session(self, recording: Recording, keys: Sequence[int]) -> None:
        """There is a key for each document. A page that is known already keeps its title."""
        sessions, session = Sessions(self._sql), recording.session
        self._sql.executemany(
            "INSERT INTO pages (id, url, host, title) VALUES (?, ?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET title = excluded.title WHERE title = ''",
            [(page.id, page.url, host_of(page.url), page.title) for page in recording.pages],
        )
        sessions.add(session)
        sessions.append(session.id, recording.events, session.seconds)
        sessions.cache_views(session, recording.views())
        (number,) = self._sql.execute("SELECT number FROM sessions WHERE id = ?", (session.id,)).fetchone()
        rows = [(key, number, document) for document, key in enumerate(keys, 1)]
        self._sql.executemany("REPLACE INTO imports VALUES (?, ?, ?, NULL)", rows)

    def add_bookmark(self, key: int, url: str, title: str) -> bool:
        """Returns whether it is new. One that was here before stays as it is, and stays the person's own."""
        is_new = self._sql.execute("INSERT OR IGNORE INTO bookmarks (url, title) VALUES (?, ?)", (url, title)).rowcount
        is_imported = is_new or self._sql.execute("SELECT 1 FROM imports WHERE bookmark = ?", (url,)).fetchone()
        self._sql.execute("REPLACE INTO imports VALUES (?, NULL, NULL, ?)", (key, url if is_imported else None))
        return bool(is_new)

    def update_times(self, seconds: Mapping[int, float | None]) -> bool:
        """By key. A time in front can only grow. Returns whether any did."""
        if not seconds:
            return False
        rows = self._sql.execute(
            "SELECT key, events.rowid, session, coalesce(json_extract(details, '$.front'), -1) "
            "FROM events CROSS JOIN imports USING (session, document) WHERE session IN (SELECT session FROM imports)"
        )
        grown = [(now, row, session) for key, row, session, old in rows if (now := seconds.get(key)) and now > old]
        for now, row, session in grown:
            self._sql.execute("UPDATE events SET details = json_set(details, '$.front', ?) WHERE rowid = ?", (now, row))
            self._sql.execute("UPDATE sessions SET folded = NULL WHERE number = ?", (session,))
        return bool(grown)

    def withdraw(self) -> list[DocumentKey]:
        """Remove the bookmarks, and return the views to remove. Both can then be imported again."""
        documents = self._sql.execute("SELECT session, document FROM imports WHERE session IS NOT NULL").fetchall()
        urls = self._sql.execute("SELECT bookmark FROM imports WHERE bookmark IS NOT NULL").fetchall()
        self._sql.execute(f"DELETE FROM imports WHERE {_STILL_HERE}")
        self._sql.executemany("DELETE FROM bookmarks WHERE url = ?", urls)
        return documents
