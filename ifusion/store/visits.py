"""Looking through the pages that were opened: the history list, and completing a site's name."""

import sqlite3
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

_SLICE = 1000  # views read at a time, which takes some milliseconds
_NEWEST_BEFORE = """
SELECT opened, session, document, id, url, host, title FROM documents JOIN pages ON page = id
WHERE (opened, session, document) < (?, ?, ?) ORDER BY opened DESC, session DESC, document DESC LIMIT ?
"""
_COMPARED = 1000  # pages among which the most visited host is looked for
_COMMONEST_HOST = """
SELECT url FROM (
    SELECT * FROM (SELECT host, url FROM pages WHERE host >= :start AND host < :start || x'ff' LIMIT :most)
    UNION ALL
    SELECT * FROM (SELECT host, url FROM pages WHERE host >= :www AND host < :www || x'ff' LIMIT :most)
) WHERE url LIKE 'http%' GROUP BY host ORDER BY count(*) DESC, length(host) LIMIT 1
"""


class Visit(NamedTuple):
    time: datetime  # local
    page: str
    url: str
    host: str
    title: str


class Visits:
    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql

    def search(self, text: str = "", until: date | None = None) -> Iterator[list[Visit]]:
        """Each page's last visit of each day, the newest first, if its title and address hold every word.

        Each list is what a short slice of the history held, and may be empty, so that a window can stay responsive.
        """
        words = text.casefold().split()
        end = datetime.combine(until + timedelta(days=1), time()).astimezone(UTC).isoformat()[:19] if until else "~"
        before, day, seen = (end, 0, 0), None, set[str]()
        while rows := self._sql.execute(_NEWEST_BEFORE, (*before, _SLICE)).fetchall():
            before, found = rows[-1][:3], []
            for opened, _, _, page, url, host, title in rows:
                if words and not all(map(f"{title} {url}".casefold().__contains__, words)):
                    continue
                moment = datetime.fromisoformat(opened).astimezone()
                if moment.date() != day:
                    day, seen = moment.date(), set()
                if page not in seen:
                    seen.add(page)
                    found.append(Visit(moment, page, url, host, title))
            yield found

    def site_beginning(self, typed: str) -> str:
        """The address of the front page of the most visited host that begins so, with or without `www.`; or nothing."""
        start = typed.lower()
        row = self._sql.execute(_COMMONEST_HOST, {"start": start, "www": f"www.{start}", "most": _COMPARED}).fetchone()
        return "/".join(row[0].split("/")[:3]) + "/" if row else ""

    def hosts(self) -> list[str]:
        return [host for (host,) in self._sql.execute("SELECT DISTINCT host FROM pages WHERE host != ''")]

    def title_of(self, url: str, host: str) -> str:
        row = self._sql.execute("SELECT title FROM pages WHERE host = ? AND url = ?", (host, url)).fetchone()
        return row[0] if row else ""
