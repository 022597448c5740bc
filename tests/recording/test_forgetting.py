import random
import tempfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ifusion.preferences import summary as summary_module
from ifusion.preferences.cache import last_summary
from ifusion.preferences.summary import Preferences
from ifusion.recording.forgetting import DateRange, Everything, OnePage, Site, forget
from ifusion.signals.addresses import page_id
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from tests.histories import add_session, files_holding, fill

NOON = datetime(2026, 5, 4, 12, tzinfo=UTC)
SECRET = "https://www.zzsite.example/zzpath"
TARGETS = [OnePage(SECRET), Site("zzsite.example"), DateRange(NOON, NOON + timedelta(hours=1)), Everything()]


def all_views(store):
    return {
        (session.id, view.document): view for session in store.sessions.all() for view in store.sessions.fold(session)
    }


def plant(store):
    add_session(store, NOON - timedelta(days=1), [("https://other.example/", "Other", 30)])
    add_session(store, NOON, [(SECRET, "zztitle", 90, 3, 800, True)], ratings=[(SECRET, 5, "session")])
    store.pages.put_thumbnail(page_id(SECRET), b"zzpicture" * 2000, 0)
    store.pages.put_content(page_id(SECRET), {"terms": {"zzterm": 9}, "items": [{"type": "Book", "name": "zzitem"}]})
    links = [
        [SECRET, "zzlink"],
        ["https://out.example/?to=https%3A%2F%2Fwww.zzsite.example%2Fzzpath", "zzwrapped"],
        ["https://kept.example/", "A link that stays"],
    ]
    store.pages.put_content(page_id("https://other.example/"), {"links": links})
    store.state.tabs = [f"{SECRET}#part", "https://other.example/"]
    store.state.signed_in = [page_id("zzsite.example")]
    store.settings.allowed_sites = ["www.zzsite.example", "other.example"]
    store.settings.excluded = ["bank.example"]
    store.folder.profile.mkdir()
    (store.folder.profile / "Cookies").write_text("zzcookie")
    Preferences().summary(store)


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: type(target).__name__)
def test_nothing_of_it_is_left_in_any_file(store, target):
    plant(store)
    planted = ["zzsite", "zzpath", "zztitle", "zzpicture", "zzterm", "zzitem", "zzlink", "zzwrapped", "zzcookie"]
    planted.append(page_id(SECRET))
    assert all(files_holding(store.folder.root, text) for text in planted)
    forget(store, target)
    assert [text for text in planted if files_holding(store.folder.root, text)] == []
    assert store.settings.excluded == ["bank.example"]
    summary = Preferences().summary(store)
    assert summary["totals"]["ratings"] == 0
    if target == Everything():
        assert summary["pages"] == store.sessions.all() == []
    else:
        assert [page["title"] for page in summary["pages"]] == ["Other"]
        assert (store.state.tabs, store.settings.allowed_sites) == (
            ["https://other.example/"],
            ["other.example"],
        )
        assert files_holding(store.folder.root, "A link that stays")


def test_no_stray_copy_survives_in_a_well_used_database(store):
    """SQLite leaves copies behind when it moves rows between pages, and secure_delete does not reach them."""
    chance = random.Random(0)
    urls = [f"https://{chance.random()}.{chance.choice(['zzgone', 'a', 'b'])}.example/" for _ in range(4000)]
    for number in range(2):
        visits = [(url, "x" * chance.randint(5, 250), 1, 0) for url in urls]
        add_session(store, NOON + timedelta(days=number), visits)
    forget(store, Site("zzgone.example"))
    assert files_holding(store.folder.root, "zzgone") == []


def test_a_site_takes_its_subdomains_and_redirects_to_it_but_no_lookalike(store):
    gone = ["https://a.example/", "https://m.a.example/x", "https://archive.example/2020/https://a.example/y"]
    kept = ["https://aa.example/", "https://a.example.org/"]
    add_session(store, NOON, [(url, "", 10) for url in gone + kept])
    forget(store, Site("a.example"))
    assert [page.url for page in store.sessions.pages(store.sessions.all()[0].id)] == kept


def test_a_page_leaves_its_neighbours_and_their_site(store):
    add_session(store, NOON, [("https://a.example/x", "", 10), ("https://a.example/xy", "", 10)])
    store.settings.allowed_sites = ["a.example"]
    forget(store, OnePage("https://a.example/x"))
    assert [view.page for view in all_views(store).values()] == [page_id("https://a.example/xy")]
    assert store.settings.allowed_sites == ["a.example"]


def searches_under_one_address(store, titles):
    """A day apart, the first at noon. Gives their ids."""
    urls = [f"https://a.example/find?q={number}" for number in range(len(titles))]
    for day, (url, title) in enumerate(zip(urls, titles, strict=True)):
        add_session(store, NOON + timedelta(days=day), [(url, title, 10)])
    store.sql.execute("UPDATE pages SET url = 'https://a.example/find'")
    return [page_id(url) for url in urls]


def test_a_page_leaves_those_at_its_address_that_a_title_tells_apart(store):
    pages = searches_under_one_address(store, ["zzferns", "Roses", "zzferns", ""])
    forget(store, OnePage("https://a.example/find", pages[0]))
    assert [view.page for view in all_views(store).values()] == [pages[1]]
    assert files_holding(store.folder.root, "zzferns") == []


def test_a_period_leaves_other_days_searches_at_the_same_address(store):
    pages = searches_under_one_address(store, ["Results", "Results"])
    forget(store, DateRange(NOON, NOON + timedelta(hours=1)))
    assert [view.page for view in all_views(store).values()] == [pages[1]]
    assert store.pages.get(pages[0]) is None


def test_a_period_takes_what_was_being_read_in_it_and_leaves_other_visits(store):
    often = ("https://often.example/", "Often", 60)
    early, straddling = ("https://early.example/", "", 60), ("https://straddling.example/", "", 600, 9)
    add_session(store, NOON - timedelta(minutes=7), [often, early, straddling, often])
    store.pages.put_thumbnail(page_id(often[0]), b"zzpicture", 0)
    add_session(store, NOON + timedelta(hours=1), [("https://late.example/", "", 5)])
    forget(store, DateRange(NOON, NOON + timedelta(hours=1)))
    left = [store.pages.get(view.page).url for view in all_views(store).values()]
    assert left == [often[0], early[0], "https://late.example/"]
    assert files_holding(store.folder.root, "zzpicture") == []


@settings(max_examples=10)
@given(st.integers(0, 99), st.sampled_from(["page", "site", "period"]))
def test_no_other_view_changes(seed, kind):
    with tempfile.TemporaryDirectory() as folder, Store.open(Folder.personal(Path(folder))) as store:
        fill(store, 120, seed=seed, contents=False)
        before = all_views(store)
        view = random.Random(seed).choice(list(before.values()))
        url, start = store.pages.get(view.page).url, datetime.fromisoformat(view.start)
        targets = {
            "page": OnePage(url),
            "site": Site(url.split("/")[2]),
            "period": DateRange(start, start + timedelta(0, 90)),
        }
        forget(store, targets[kind])
        after = all_views(store)
    assert view not in after.values()
    assert len(after) > 60
    assert all(replace(each, visit=0) == replace(before[key], visit=0) for key, each in after.items())


def test_a_blanked_title_leaves_the_stored_summary(store):
    plant(store)
    store.pages.blank(page_id(SECRET))
    assert last_summary(store) is None
    assert "zztitle" not in str(Preferences().summary(store))


def test_a_summary_begun_before_forgetting_is_never_stored(store, monkeypatch):
    plant(store)
    store.sql.execute("DELETE FROM caches")
    keep = summary_module.keep_summary

    def forget_just_before(*arguments):
        forget(store, OnePage(SECRET))
        keep(*arguments)

    running = Preferences()
    with monkeypatch.context() as patched:
        patched.setattr(summary_module, "keep_summary", forget_just_before)
        assert "zztitle" in str(running.summary(store))
    assert last_summary(store) is None
    assert "zz" not in str(running.summary(store))
    assert files_holding(store.folder.root, "zztitle") == []
