"""The `History` database and the bookmarks of Chrome, Edge, Brave and Chromium."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Set
from pathlib import Path

from ifusion.i18n import tr
from ifusion.recording.importing.visits import HOP_SECONDS, SECOND, Bookmark, Visit

TABLES = frozenset({"urls", "visits"})
MOST_BOOKMARK_BYTES = 100_000_000

_FROM_1601 = 11_644_473_600 * SECOND
# From ui/base/page_transition_types.h. The lowest byte is the kind, and the rest are flags.
_FORM_SUBMIT, _RELOAD = 7, 8
_NO_PAGE = "3, 4, 10"  # two kinds of subframe, and the extra visit that a search by keyword adds
_IN_A_CHAIN, _CHAIN_END = 0xD0000000, 0x20000000


def visits(sql: sqlite3.Connection, columns: Mapping[str, Set[str]]) -> Iterator[Visit]:
    """`visit_duration` is not read, since it counts time in the background too."""
    known = columns.get("context_annotations", set())
    front, status = (name if name in known else "NULL" for name in ("total_foreground_duration", "response_code"))
    rows = sql.execute(
        "SELECT CAST(visit.visit_time AS INTEGER), CAST(page.url AS TEXT), CAST(page.title AS TEXT), "
        f"CAST(visit.transition AS INTEGER), CAST({front} AS INTEGER), CAST({status} AS INTEGER), "
        "CAST(source.url AS TEXT) FROM visits AS visit JOIN urls AS page ON page.id = visit.url "
        "LEFT JOIN visits AS before ON before.id = visit.from_visit LEFT JOIN urls AS source ON source.id = before.url "
        f"{'LEFT JOIN context_annotations ON visit_id = visit.id' if known else ''} "
        f"WHERE visit.transition & 255 NOT IN ({_NO_PAGE}) AND page.url IS NOT NULL ORDER BY 1, visit.id"
    )
    for time, url, title, transition, in_front, response, came_from in rows:
        seconds = None if in_front is None or in_front < 0 else in_front / SECOND
        is_hop = transition & _IN_A_CHAIN and not transition & _CHAIN_END and (seconds or 0) < HOP_SECONDS
        kind, is_view = transition & 255, not is_hop and (response or 0) < 400
        at = (time or 0) - _FROM_1601
        yield Visit(at, url, title or "", seconds, kind == _RELOAD, is_view, kind == _FORM_SUBMIT, came_from or "")


def bookmarks(folder: Path, notes: list[str]) -> list[Bookmark]:
    """The history is worth having without them, so a fault here is only noted."""
    found: list[Bookmark] = []
    files = [file for file in (folder / "Bookmarks", folder / "AccountBookmarks") if file.is_file()]
    for file in files:
        try:
            if file.stat().st_size > MOST_BOOKMARK_BYTES:
                raise ValueError("too large")
            found += list(_bookmarks_in(file))
        except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            notes.append(tr("importing.bookmarks_damaged", file=file))
    if not files and any(folder.glob("Encrypted*Bookmarks*")):
        notes.append(tr("importing.bookmarks_encrypted"))
    return sorted(found)


def _bookmarks_in(file: Path) -> Iterator[Bookmark]:
    nodes = [root for root in json.loads(file.read_bytes())["roots"].values() if isinstance(root, dict)]
    for node in nodes:
        nodes += node.get("children", [])
        if node.get("type") == "url":
            time = int(node.get("date_added") or 0) - _FROM_1601
            yield Bookmark(time, node["url"].encode(errors="ignore").decode(), str(node.get("name") or ""))
