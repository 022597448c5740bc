"""Scripted histories in the form that Chromium and Firefox store them, with only the columns that matter."""

import json
import random
import sqlite3
from contextlib import closing
from typing import NamedTuple

BEGAN = 1_650_000_000  # Unix time
LINK, FORM, RELOAD, WHOLE_CHAIN = 0, 7, 8, 0x30000000
SUBJECTS = {
    "space": "comet orbit telescope galaxy asteroid planet rocket nebula",
    "baking": "sourdough flour oven yeast pastry dough crust butter",
    "football": "goalkeeper league striker penalty transfer stadium referee midfield",
}


class Seen(NamedTuple):
    url: str
    title: str = ""
    seconds: float | None = None
    kind: int = LINK
    after: float = 60  # seconds since the one before, which also led here


def chromium_profile(folder, visits, bookmarks=()):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "History").unlink(missing_ok=True)
    with closing(sqlite3.connect(folder / "History")) as sql, sql:
        sql.executescript(
            "CREATE TABLE urls (id INTEGER PRIMARY KEY, url, title);"
            "CREATE TABLE visits (id INTEGER PRIMARY KEY, url, visit_time, from_visit, transition, visit_duration);"
            "CREATE TABLE context_annotations (visit_id INTEGER PRIMARY KEY, total_foreground_duration);"
        )
        for number, visit, time in _timed(visits, BEGAN + 11_644_473_600):
            sql.execute("INSERT INTO urls VALUES (?, ?, ?)", (number, visit.url, visit.title))
            row = number, number, time, number - 1, WHOLE_CHAIN | visit.kind, 77_000_000
            sql.execute("INSERT INTO visits VALUES (?, ?, ?, ?, ?, ?)", row)
            front = -1 if visit.seconds is None else visit.seconds
            sql.execute("INSERT INTO context_annotations VALUES (?, ?)", (number, round(front * 1e6)))
    marks = [{"type": "url", "url": url, "name": name, "date_added": "13400000000000000"} for url, name in bookmarks]
    roots = {"other": {"type": "folder", "children": [{"type": "folder", "children": marks}]}}
    (folder / "Bookmarks").write_text(json.dumps({"roots": roots}), "utf-8")
    return folder


def firefox_profile(folder, visits):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "places.sqlite").unlink(missing_ok=True)
    with closing(sqlite3.connect(folder / "places.sqlite")) as sql, sql:
        sql.executescript(
            "CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url, title);"
            "CREATE TABLE moz_historyvisits (id INTEGER PRIMARY KEY, from_visit, place_id, visit_date, visit_type);"
            "CREATE TABLE moz_places_metadata (place_id, created_at, total_view_time);"
        )
        places = {}
        for number, visit, time in _timed(visits, BEGAN):
            place = places.setdefault(visit.url, number)
            sql.execute("REPLACE INTO moz_places VALUES (?, ?, ?)", (place, visit.url, visit.title))
            row = number, number - 1, place, time, 9 if visit.kind == RELOAD else 1
            sql.execute("INSERT INTO moz_historyvisits VALUES (?, ?, ?, ?, ?)", row)
            if visit.seconds is not None:
                row = place, time // 1000 + 30, round(visit.seconds * 1000)
                sql.execute("INSERT INTO moz_places_metadata VALUES (?, ?, ?)", row)
    return folder


def _timed(visits, began):
    time = began * 1_000_000
    for number, visit in enumerate(visits, 1):
        time += round(visit.after * 1e6)
        yield number, visit, time


def reading(count, timed=True, sites=12):
    """Every visit is to a page of its own. Space is read for long, and football is skimmed."""
    chance, visits = random.Random(0), []
    for number in range(count):
        subject = chance.choice(list(SUBJECTS))
        words = chance.sample(SUBJECTS[subject].split(), 4)
        query = chance.choice(["", "", "", "", "", "", "", f"?id={number}", "?utm_source=mail", "?ref=home"])
        url = f"https://www.site{chance.randrange(sites)}.example/{number}/{'-'.join(words)}{query}"
        seconds = chance.uniform(0.5, 1.5) * {"space": 200, "baking": 60, "football": 4}[subject] if timed else None
        visits.append(Seen(url, " ".join(words).capitalize(), seconds, after=40_000 if number % 40 == 39 else 300 / 7))
    return visits
