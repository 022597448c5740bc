"""Reading a person's whole history, for working out their preferences."""

import hashlib
import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from ifusion.signals.columns import PAGE_VIEWS
from ifusion.store.database import AMONG

_MEASURES = [column for column in PAGE_VIEWS if column.attribute and column.type not in ("text", "time")]
VIEW_COLUMNS = ("session", "PageID", "Time", *(column.name for column in _MEASURES))
RATING_COLUMNS = ("session", "PageID", "ER", "Prompt")


class SessionState(NamedTuple):
    id: str
    seconds: float
    folded: str | None


class History:
    """Sessions go by their number here, which rises with time."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql

    def session_states(self) -> dict[int, SessionState]:
        rows = self._sql.execute("SELECT number, id, seconds, folded FROM sessions")
        return {row[0]: SessionState(*row[1:]) for row in rows}

    def views(self, sessions: Collection[int]) -> list[Sequence[Any]]:
        """Rows of VIEW_COLUMNS, with Time in Unix seconds."""
        return self._sql.execute(
            "SELECT session, page, (julianday(start) - julianday('1970-01-01')) * 86400, "
            f"{', '.join(column.attribute for column in _MEASURES)} FROM views WHERE session IN {AMONG}",
            (json.dumps(list(sessions)),),
        ).fetchall()

    def ratings(self) -> list[Sequence[Any]]:
        """Rows of RATING_COLUMNS."""
        return self._sql.execute("SELECT session, page, value, prompt FROM ratings").fetchall()

    def pages(self) -> list[tuple[str, str, str, str]]:
        """Id, address, host and title."""
        return self._sql.execute("SELECT id, url, host, title FROM pages").fetchall()

    def content_versions(self) -> dict[str, int]:
        """For each page with content, a number that changes when the content does."""
        return dict(self._sql.execute("SELECT page, rowid FROM contents"))

    def contents(self, pages: Collection[str]) -> Iterator[tuple[str, str]]:
        yield from self._sql.execute(
            f"SELECT page, content FROM contents WHERE page IN {AMONG}", (json.dumps(list(pages)),)
        )

    def has_views(self) -> bool:
        return bool(self._sql.execute("SELECT 1 FROM documents").fetchone())

    def is_scripted(self) -> bool:
        return bool(self._sql.execute("SELECT 1 FROM sessions WHERE scripted").fetchone())

    def fingerprint(self, besides: str) -> str:
        """Changes whenever something is recorded, rated or removed. Reads no large table."""
        queries = (
            "SELECT count(*), max(number), total(seconds), count(folded) FROM sessions",
            "SELECT count(*), max(rowid) FROM pages",
            "SELECT count(*), total(rowid) FROM contents",
            "SELECT session, page, value, prompt FROM ratings",
        )
        state = [besides, *(self._sql.execute(query).fetchall() for query in queries)]
        return hashlib.sha256(repr(state).encode()).hexdigest()
