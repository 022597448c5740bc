"""Deleting what a person wants forgotten. Every method but `rewrite` belongs inside `Store.transaction`."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterable

from ifusion.store.database import AMONG

DocumentKey = tuple[int, int]  # the session's number and the document's

# A tab opened before the period belongs to it too if it was still being read then. A session ends after half an
# hour unused, so none that stopped two days earlier can reach into the period.
_IN_PERIOD = """
SELECT session, document FROM documents
WHERE julianday(opened) >= julianday(:since) AND julianday(opened) < julianday(:until)
UNION
SELECT session, document FROM (
    SELECT session, document, (max(time) - min(time)) / 86400 AS days FROM events
    WHERE kind IN ('open', 'show', 'input', 'scroll', 'click') AND session IN (
        SELECT number FROM sessions
        WHERE julianday(:since) BETWEEN julianday(started) AND julianday(started) + seconds / 86400 + 2
    ) GROUP BY session, document
) JOIN documents USING (session, document)
WHERE julianday(opened) < julianday(:since) AND julianday(opened) + days >= julianday(:since)
"""


class Eraser:
    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql

    def addresses(self) -> dict[str, str]:
        """Every page's, by its id."""
        return dict(self._sql.execute("SELECT id, url FROM pages"))

    def other_titles(self, page: str) -> set[str]:
        """The pages that are stored under this one's address, and that a title tells apart from it."""
        query = (
            "SELECT other.id FROM pages AS this JOIN pages AS other USING (url) "
            "WHERE this.id = ? AND other.title NOT IN ('', this.title)"
        )
        return {other for (other,) in self._sql.execute(query, (page,))}

    def documents_of(self, pages: Collection[str]) -> list[DocumentKey]:
        query = f"SELECT session, document FROM documents WHERE page IN {AMONG}"
        return self._sql.execute(query, (json.dumps(list(pages)),)).fetchall()

    def documents_between(self, since: str, until: str) -> list[DocumentKey]:
        return self._sql.execute(_IN_PERIOD, {"since": since, "until": until}).fetchall()

    def last_seen_in(self, documents: Collection[DocumentKey]) -> list[str]:
        """The pages whose latest visit is one of these, and whose title, picture and content come from it."""
        among = set(documents)
        latest = self._sql.execute("SELECT page, session, document, max(opened) FROM documents GROUP BY page")
        return [page for page, session, document, _ in latest if (session, document) in among]

    def remove_documents(self, documents: Iterable[DocumentKey]) -> None:
        """With their events, views and ratings, and the sessions that this leaves empty."""
        by_session: dict[int, list[int]] = {}
        for session, document in documents:
            by_session.setdefault(session, []).append(document)
        for session, numbers in by_session.items():
            for table in ("events", "views", "documents"):
                query = f"DELETE FROM {table} WHERE session = ? AND document IN {AMONG}"
                self._sql.execute(query, (session, json.dumps(numbers)))
            left = "SELECT page FROM documents WHERE session = :n"
            for query in (
                f"DELETE FROM ratings WHERE session = :n AND page NOT IN ({left})",
                f"DELETE FROM sessions WHERE number = :n AND NOT EXISTS ({left})",
                "UPDATE sessions SET folded = NULL WHERE number = :n",
            ):
                self._sql.execute(query, {"n": session})

    def unvisited(self, pages: Collection[str]) -> list[str]:
        query = "SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM documents WHERE page = value)"
        return [page for (page,) in self._sql.execute(query, (json.dumps(list(pages)),))]

    def remove_pages(self, pages: Collection[str]) -> None:
        """With their thumbnails and contents."""
        self._sql.execute(f"DELETE FROM pages WHERE id IN {AMONG}", (json.dumps(list(pages)),))

    def remove_links(self, hint: str, is_gone: Callable[[str, str], bool]) -> None:
        """Take links, by address and text, from other pages' contents. Only contents with the hint are read."""
        changed = []
        for page, text in self._sql.execute("SELECT page, content FROM contents WHERE instr(content, ?)", (hint,)):
            content = json.loads(text)
            if gone := [link for link in content.get("links", []) if is_gone(*link)]:
                content["links"] = [link for link in content["links"] if link not in gone]
                # A link within a sentence gave its words to the page's terms as well.
                words = " ".join(name for _, name in gone).lower()
                terms = content.get("terms", {})
                content["terms"] = {term: count for term, count in terms.items() if count > words.count(term.lower())}
                changed.append((json.dumps(content), page))
        self._sql.executemany("UPDATE contents SET content = ? WHERE page = ?", changed)

    def remove_all(self) -> None:
        tables = "imports", "events", "views", "ratings", "documents", "thumbnails", "contents", "pages", "sessions"
        for table in tables:
            self._sql.execute(f"DELETE FROM {table}")

    def void_results(self) -> None:
        """Those that are stored, and those that another process is still working out."""
        self._sql.execute("DELETE FROM caches")
        self._sql.execute("INSERT INTO settings VALUES ('forgotten', 1) ON CONFLICT DO UPDATE SET value = value + 1")

    def rewrite(self) -> None:
        """SQLite leaves copies behind when it moves rows between pages, and secure_delete does not reach those."""
        self._sql.execute("VACUUM")
