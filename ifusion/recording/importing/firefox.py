"""Firefox's `places.sqlite`, which holds both history and bookmarks."""

import sqlite3
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set

from ifusion.recording.importing.visits import HOP_SECONDS, SECOND, Bookmark, Visit

TABLES = frozenset({"moz_places", "moz_historyvisits"})

# From nsINavHistoryService. It is the page arrived at that has a redirect's type.
_LINK, _REDIRECTS, _RELOAD = 1, (5, 6), 9
_NO_PAGE = "4, 7, 8"  # embedded content, a download, a link followed in a frame
_EARLY = SECOND // 2  # the timing of a page can begin just before its visit is noted
_LATE = 86_400 * SECOND  # after that, the visit that it belongs to may have expired or been removed


def visits(sql: sqlite3.Connection, columns: Mapping[str, Set[str]]) -> Iterator[Visit]:
    rows = sql.execute(
        "SELECT visit.id, CAST(from_visit AS INTEGER), visit_type, place_id, coalesce(CAST(visit_date AS INTEGER), 0), "
        "CAST(url AS TEXT), CAST(title AS TEXT) FROM moz_historyvisits AS visit "
        f"JOIN moz_places AS place ON place.id = place_id WHERE visit_type NOT IN ({_NO_PAGE}) AND url IS NOT NULL "
        "ORDER BY 5, 1"
    ).fetchall()
    by_id = {number: (time, url) for number, _, _, _, time, url, _ in rows}
    redirected, left_at_once = set(), set()
    for _, source, kind, _, time, _, _ in rows:
        if kind in _REDIRECTS:
            redirected.add(source)
        elif kind == _LINK and source in by_id and time - by_id[source][0] < HOP_SECONDS * SECOND:
            left_at_once.add(source)  # Firefox takes a script's redirect for a link
    by_place = defaultdict(list)
    for number, _, _, place, time, _, _ in rows:
        if number not in redirected:
            by_place[place].append((time, number))
    in_front = _time_in_front(sql, by_place) if "moz_places_metadata" in columns else {}
    for number, source, kind, _, time, url, title in rows:
        seconds = in_front.get(number)
        is_hop = number in redirected or (number in left_at_once and (seconds or 0) < HOP_SECONDS)
        yield Visit(time, url, title or "", seconds, kind == _RELOAD, not is_hop, None, by_id.get(source, (0, ""))[1])


def _time_in_front(sql: sqlite3.Connection, by_place: Mapping[int, list[tuple[int, int]]]) -> dict[int, float]:
    """By visit. Firefox times stretches of viewing, and each belongs to the page's latest visit before it."""
    seconds: dict[int, float] = defaultdict(float)
    for place, began, milliseconds in sql.execute(
        "SELECT place_id, CAST(created_at AS INTEGER) * 1000, CAST(total_view_time AS INTEGER) "
        "FROM moz_places_metadata WHERE CAST(total_view_time AS INTEGER) > 0 AND created_at IS NOT NULL"
    ):
        own = by_place.get(place, [])
        if (after := bisect_right(own, (began + _EARLY,))) and began - own[after - 1][0] < _LATE:
            seconds[own[after - 1][1]] += milliseconds / 1000
    return seconds


def bookmarks(sql: sqlite3.Connection) -> list[Bookmark]:
    """Without tags, which are stored as bookmarks too, and without Mozilla's own that came with the profile."""
    rows = sql.execute(
        "SELECT coalesce(CAST(mark.dateAdded AS INTEGER), 0), CAST(url AS TEXT), "
        "coalesce(CAST(mark.title AS TEXT), '') FROM moz_bookmarks AS mark "
        "JOIN moz_places AS place ON place.id = mark.fk WHERE mark.type = 1 AND url IS NOT NULL "
        "AND mark.parent NOT IN (SELECT id FROM moz_bookmarks WHERE parent IN "
        "(SELECT id FROM moz_bookmarks WHERE guid = 'tags________')) "
        "AND NOT (url LIKE 'https://%.mozilla.org/%' AND EXISTS (SELECT 1 FROM moz_bookmarks AS root "
        f"WHERE root.guid = 'root________' AND abs(mark.dateAdded - root.dateAdded) < {10 * SECOND}))"
    )
    return sorted(map(Bookmark._make, rows))
