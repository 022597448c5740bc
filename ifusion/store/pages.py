"""Pages with their titles, thumbnails and contents; and bookmarks."""

import json
import re
import sqlite3
from collections.abc import Mapping
from typing import Any

from ifusion.signals.addresses import host_of
from ifusion.signals.events import IMPORTED_FROM
from ifusion.signals.recording import Page
from ifusion.store.erasing import Eraser

_OF_DOMAIN = "SELECT id FROM pages WHERE host = :domain OR substr(host, -length(:domain) - 1) = '.' || :domain"
_CANDIDATES = 300
_SUGGEST_FROM = 10_000  # pages, and views; looking through more would stall typing
# An import can add any number of pages at once, so those that were read here are looked up by themselves.
_READ_HERE = (
    "(SELECT DISTINCT page FROM (SELECT page FROM sessions CROSS JOIN documents ON session = number "
    f"WHERE json_extract(provenance, '$.{IMPORTED_FROM}') IS NULL ORDER BY number DESC, document DESC LIMIT ?)) "
    "CROSS JOIN pages ON id = page"
)
_NEWEST = "(SELECT url, title FROM pages ORDER BY rowid DESC LIMIT ?)"


class Pages:
    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql
        self.as_seen: dict[str, Page] = {}  # with their typed text, for the person's eyes only and never written

    def get(self, page: str) -> Page | None:
        row = self._sql.execute("SELECT id, url, title FROM pages WHERE id = ?", (page,)).fetchone()
        return Page(*row) if row else None

    def put(self, page: Page) -> None:
        """An empty title leaves the known one."""
        self._sql.execute(
            "INSERT INTO pages VALUES (?, ?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET title = excluded.title WHERE excluded.title != ''",
            (page.id, page.url, host_of(page.url), page.title),
        )

    def of_domain(self, domain: str) -> list[str]:
        return [page for (page,) in self._sql.execute(_OF_DOMAIN, {"domain": domain})]

    def suggestions(self, text: str, limit: int) -> list[tuple[str, str]]:
        """Address and title of bookmarks, then pages read here lately, then other new ones, that hold every word typed.

        Those in which more of the words begin a word come first.
        """
        words = [f"%{word.replace('!', '!!').replace('%', '!%').replace('_', '!_')}%" for word in text.split()[:8]]
        match = " AND ".join(["url || ' ' || title LIKE ? ESCAPE '!'"] * len(words)) or "0"
        rows = self._sql.execute(f"SELECT url, title FROM bookmarks WHERE {match} LIMIT ?", (*words, _CANDIDATES))
        found = dict(rows)
        for pages in (_READ_HERE, _NEWEST):
            # Without its folders, a file cannot be opened.
            query = f"SELECT url, title FROM {pages} WHERE {match} AND url NOT LIKE 'file:%' LIMIT ?"
            for url, title in self._sql.execute(query, (_SUGGEST_FROM, *words, _CANDIDATES)):
                found.setdefault(url, title)
        beginnings = [re.compile(rf"(?<![^\W_]){re.escape(word)}", re.IGNORECASE) for word in text.split()[:8]]
        return sorted(found.items(), key=lambda page: sum(not each.search(" ".join(page)) for each in beginnings))[
            :limit
        ]

    def thumbnail(self, page: str) -> bytes | None:
        row = self._sql.execute("SELECT image FROM thumbnails WHERE page = ?", (page,)).fetchone()
        return bytes(row[0]) if row else None

    def put_thumbnail(self, page: str, image: bytes, taken: float) -> None:
        self._sql.execute("REPLACE INTO thumbnails SELECT id, ?, ? FROM pages WHERE id = ?", (taken, image, page))

    def drop_thumbnail(self, page: str) -> None:
        self._sql.execute("DELETE FROM thumbnails WHERE page = ?", (page,))

    def drop_thumbnails_before(self, taken: float) -> None:
        self._sql.execute("DELETE FROM thumbnails WHERE taken < ?", (taken,))

    def put_content(self, page: str, content: Mapping[str, Any]) -> None:
        self._sql.execute("REPLACE INTO contents SELECT id, ? FROM pages WHERE id = ?", (json.dumps(content), page))

    def blank(self, page: str) -> None:
        """Drop a page's title, thumbnail, content and search terms. Its address and its measures stay."""
        self.drop_thumbnail(page)
        self._sql.execute("DELETE FROM contents WHERE page = ?", (page,))
        self._sql.execute(
            "DELETE FROM queries WHERE (session, document) IN (SELECT session, document FROM documents WHERE page = ?)",
            (page,),
        )
        self._sql.execute("UPDATE pages SET title = '' WHERE id = ?", (page,))
        Eraser(self._sql).void_results()  # the stored preferences may quote it

    def bookmarks(self) -> list[tuple[str, str]]:
        """Address and title, the newest first."""
        return self._sql.execute("SELECT url, title FROM bookmarks ORDER BY rowid DESC").fetchall()

    def is_bookmarked(self, url: str) -> bool:
        return bool(self._sql.execute("SELECT 1 FROM bookmarks WHERE url = ?", (url,)).fetchone())

    def add_bookmark(self, url: str, title: str) -> None:
        self._sql.execute("REPLACE INTO bookmarks VALUES (?, ?)", (url, title))

    def change_bookmark(self, url: str, new_url: str, title: str) -> None:
        """It keeps its place."""
        self._sql.execute("UPDATE bookmarks SET url = ?, title = ? WHERE url = ?", (new_url, title, url))

    def remove_bookmark(self, url: str) -> None:
        self._sql.execute("DELETE FROM bookmarks WHERE url = ?", (url,))
