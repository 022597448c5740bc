import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from ifusion.signals.events import IMPORTED_FROM
from ifusion.store import pages as stored_pages
from ifusion.store import visits
from ifusion.store.visits import Visits
from tests.histories import add_session

WORDS = ["Öl", "öl", "100%", "a_b", "潮汐", "Straße", "tide"]


@pytest.mark.parametrize("seed", range(5))
def test_searching_in_slices_finds_what_reading_everything_would(store, monkeypatch, seed):
    monkeypatch.setattr(visits, "_SLICE", 7)
    chance = random.Random(seed)
    pages = [(f"https://a.example/{n}", " ".join(chance.sample(WORDS, 2)), 0) for n in range(12)]
    for number in range(9):
        began = datetime(2020, 3, 1, tzinfo=UTC) + timedelta(hours=chance.randrange(0, 96, 6))
        add_session(store, began, chance.choices(pages, k=8), f"s{number}")
    rows = store.sql.execute("SELECT opened, url, title FROM documents JOIN pages ON page = id").fetchall()
    days = [(datetime.fromisoformat(opened).astimezone().date(), url, title) for opened, url, title in rows]
    until = chance.choice(days)[0]
    for text in ("", "ÖL", "%", "STRASSE tide", "潮"):
        found = [visit for part in Visits(store.sql).search(text, until) for visit in part]
        wanted = {
            (day, url)
            for day, url, title in days
            if day <= until and all(word in title.casefold() for word in text.casefold().split())
        }
        assert sorted((visit.time.date(), visit.url) for visit in found) == sorted(wanted)
        assert [visit.time for visit in found] == sorted((visit.time for visit in found), reverse=True)


def test_a_slice_needs_no_sorting_of_the_whole_history(store):
    plan = store.sql.execute(f"EXPLAIN QUERY PLAN {visits._NEWEST_BEFORE}", ("~", 0, 0, 1)).fetchall()
    assert "documents_by_time" in str(plan) and "TEMP" not in str(plan)


def test_suggestions_in_which_a_word_begins_so_come_first(store):
    news = [(f"https://a.example/{number}", "News", 1) for number in range(20)]
    add_session(store, datetime.now(UTC), [("https://www.wsj.example/", "Markets", 1), *news])
    assert [title for _, title in store.pages.suggestions("ws", 3)] == ["Markets", "News", "News"]


def test_an_import_does_not_crowd_out_suggestions_of_what_was_read_here(store, monkeypatch):
    monkeypatch.setattr(stored_pages, "_SUGGEST_FROM", 10)
    now = datetime.now(UTC)
    add_session(store, now, [(f"https://own.example/{n}", f"Tide {n}", 1) for n in (1, 2, 1)], "own")
    add_session(store, now, [(f"https://other.example/{n}", f"Tide table {n}", 1) for n in range(30)], "other")
    store.sessions.add(replace(store.sessions.get("other"), provenance={IMPORTED_FROM: "Firefox"}))
    assert [title for _, title in store.pages.suggestions("tide", 3)] == ["Tide 1", "Tide 2", "Tide table 29"]
