import csv
import re
import sqlite3
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from ifusion.cli.main import main
from ifusion.errors import IFusionError
from ifusion.preferences.inference import fold_due_sessions
from ifusion.preferences.summary import Preferences
from ifusion.recording.forgetting import DateRange, Everything, Imported, OnePage, Site, forget
from ifusion.recording.importing import importer
from ifusion.recording.importing.importer import Importer
from ifusion.recording.importing.profiles import find_profiles
from ifusion.recording.importing.reading import read_history
from ifusion.recording.recorder import own_user
from ifusion.signals.declarations import SIGNALS
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from tests.histories import add_session, files_holding
from tests.other_browsers import BEGAN, FORM, RELOAD, SUBJECTS, Seen, chromium_profile, firefox_profile, reading

A, B, C = "https://a.example/one", "https://www.b.example/two", "https://c.example/three"
either_browser = pytest.mark.parametrize("profile", [chromium_profile, firefox_profile])


def bring(store, path, leave_out=(), **options):
    return Importer(store, read_history(path, store.folder), **options).run(leave_out)


def views(store):
    fold_due_sessions(store)
    return store.sql.execute("SELECT url, reading_time FROM views JOIN pages ON page = id ORDER BY start").fetchall()


def pages(store):
    return store.sql.execute("SELECT url, title FROM pages ORDER BY rowid").fetchall()


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@either_browser
def test_only_the_time_in_front_is_known_and_exports_say_where_it_is_from(store, tmp_path, profile):
    visits = [Seen(A, "A", 12.5), Seen(A, "A", 2, RELOAD), Seen(A + "#end", "A", 1), Seen(B), Seen(C, "C", 5000)]
    add_session(store, datetime.now(UTC), [("https://own.example/", "Own", 9)])
    store.sql.execute("UPDATE sessions SET user = ?", (own_user(store),))
    own = store.sessions.latest_ended()
    assert command("import", profile(tmp_path / "p", visits)).exit_code == 0
    assert views(store)[:3] == [(A, 15.5), (B, None), (C, 900)]
    assert store.sessions.latest_ended() == own
    assert [page["url"] for page in Preferences().summary(store)["pages"] if page["left_out"]] == [B]
    command("export", "-o", tmp_path / "out", "--idle-limit", 6000)
    *rows, last = csv.DictReader((tmp_path / "out" / "page_views.csv").read_text("utf-8-sig").splitlines())
    assert [row["RT"] and float(row["RT"]) for row in rows] == [15.5, "", 5000]
    assert {row[signal.column] for row in rows for signal in SIGNALS[1:]} == {""}
    assert {row["ImportedFrom"] for row in rows} == {"Firefox" if profile is firefox_profile else "Chromium"}
    assert (last["ImportedFrom"], rows[0]["Start"]) == ("", "2022-04-15T05:21:00.000Z")


@either_browser
def test_a_second_import_adds_what_is_new_and_completes_a_page_that_was_open(store, tmp_path, profile):
    bring(store, profile(tmp_path / "p", [Seen(A + "?token=abcdef", "A", 3), Seen(B)]))
    running = Preferences()
    assert running.summary(store)["totals"]["seconds"] == 3
    outcome = bring(store, profile(tmp_path / "copy", [Seen(A + "?token=abcdef", "A", 3), Seen(B, "", 8), Seen(C)]))
    assert (outcome.views, outcome.before) == (1, 2)
    assert views(store) == [(A, 3), (B, 8), (C, None)]
    assert running.summary(store)["totals"]["seconds"] == 11


@settings(max_examples=10)
@given(st.lists(st.integers(0, 30), min_size=1, max_size=4))
def test_any_series_of_imports_gives_what_the_longest_gives(lengths):
    visits = reading(30)
    with tempfile.TemporaryDirectory() as folder, Store.open(Folder.personal(Path(folder))) as store:
        for length in lengths:
            bring(store, chromium_profile(Path(folder, "p"), visits[:length]))
        assert [time for _, time in views(store)] == pytest.approx(
            [v.seconds for v in visits[: max(lengths)]], abs=1e-3
        )


def test_an_import_that_is_cut_short_is_carried_on(store, tmp_path, monkeypatch):
    def stop(done, _):
        if done:
            raise KeyboardInterrupt

    monkeypatch.setattr(importer, "_BATCH", 10)
    profile = chromium_profile(tmp_path / "p", reading(25))
    with pytest.raises(KeyboardInterrupt):
        Importer(store, read_history(profile, store.folder)).run((), stop)
    assert (len(views(store)), bring(store, profile).views, len(views(store))) == (10, 15, 25)


PERIOD = DateRange(*(datetime.fromtimestamp(BEGAN + seconds, UTC) for seconds in (100, 140)))


@pytest.mark.parametrize("target", [OnePage(B), Site("b.example"), PERIOD], ids=["page", "site", "period"])
def test_what_was_forgotten_comes_back_only_when_asked_for(store, tmp_path, target):
    profile = chromium_profile(tmp_path / "p", [Seen(A), Seen(B, "zztitle")], [(B, "zzmark")])
    bring(store, profile)
    forget(store, target)
    bring(store, profile)
    forget(store, Imported())
    bring(store, profile)
    assert (views(store), store.pages.bookmarks()) == ([(A, None)], [])
    assert [text for text in ("b.example", "zztitle", "zzmark") if files_holding(store.folder.root, text)] == []
    bring(store, profile, restore_forgotten=True)
    assert (views(store), store.pages.bookmarks()) == ([(A, None), (B, None)], [(B, "zzmark")])


def test_imports_are_forgotten_as_a_whole_and_own_browsing_stays(store, tmp_path):
    add_session(store, datetime.now(UTC), [(A, "Own title", 9)])
    store.pages.add_bookmark(A, "Own mark")
    store.folder.profile.mkdir()
    profile = chromium_profile(tmp_path / "p", [Seen(A, "Other"), Seen(B, "zztitle")], [(A, "Other"), (C, "zzmark")])
    bring(store, profile)
    forget(store, Imported())
    assert (views(store), pages(store), store.pages.bookmarks()) == ([(A, 9)], [(A, "Own title")], [(A, "Own mark")])
    assert [text for text in ("b.example", "zztitle", "zzmark") if files_holding(store.folder.root, text)] == []
    assert store.folder.profile.exists() and bring(store, profile).views == 2
    forget(store, Everything())
    assert bring(store, profile).views == 2


def test_excluded_sites_and_those_left_out_stay_out(store, tmp_path):
    store.settings.excluded = ["b.example"]
    visits = [Seen(f"{A}?q=https://c.example/x"), Seen(B), Seen(C), Seen("file:///x/y.pdf"), Seen("chrome://history/")]
    profile = chromium_profile(tmp_path / "p", visits, [(B, ""), (C, ""), ("javascript:alert(1)", "")])
    assert command("import", profile, "--sites").stdout.split()[5::3] == ["file:", "a.example", "c.example"]
    assert "Left out 3 views" in command("import", profile, "--leave-out", "www.C.example,file:").stderr
    assert (views(store), store.pages.bookmarks()) == ([(A, None)], [])
    assert bring(store, profile).views == 2


@either_browser
@pytest.mark.parametrize(
    ("url", "title", "kept"),
    [
        ("https://me:zzpw@a.example/x?token=zzabc&utm_source=x#y", "Hi zzabc", ("https://a.example/x", "Hi …")),
        ("https://a.example/u/zz%40b.example/posts", "Posts", ("https://a.example/u/-/posts", "Posts")),
        ("https://a.example/go?f1=Zzann+Zzlee&id=7", "Dear Zzann", ("https://a.example/go?id=7", "Dear …")),
        ("https://a.example/#/go?tel=555123", "Sent", ("https://a.example/#/go", "Sent")),
        ("file:///home/zzann/zztax/form.pdf", "/home/zzann/zztax/form.pdf", ("file:///form.pdf", "…/form.pdf")),
        ("https://mail.a.example/u/0/", "zz results - Mail", ("https://mail.a.example/u/0/", "")),
        ("https://a.example/?_task=mail", "zz results", ("https://a.example/", "")),
        ("https://a.example/m/1", "zz results - ann@a.example", ("https://a.example/m/1", "")),
        ("https://a.example/find?q=red+kite", "red kite", ("https://a.example/find?q=red+kite", "red kite")),
        ("https://a.example/watch?v=Ab3", "Kites", ("https://a.example/watch?v=Ab3", "Kites")),
        ("https://a.example/why-we-sign-out-early", "Work", ("https://a.example/why-we-sign-out-early", "Work")),
    ],
)
def test_the_privacy_filter_applies(store, tmp_path, profile, url, title, kept):
    bring(store, profile(tmp_path / "p", [Seen(url, title)]))
    assert pages(store) == [kept]
    assert [
        text for text in re.findall(r"(?i)zz[^/]{2,3}", url + title) if files_holding(store.folder.root, text)
    ] == []


def test_a_form_that_chromium_saw_submitted_keeps_no_field_and_a_bookmark_still_works(store, tmp_path):
    visits = [Seen(f"{A}?id=90210&q=kites", "For 90210", kind=FORM), Seen(B, "Thank you, Ann", kind=FORM)]
    bring(store, chromium_profile(tmp_path / "p", visits, [(f"{C}?shelf=3&surname=Lee&token=abc", "Lee's shelf")]))
    assert pages(store) == [(f"{A}?q=kites", "For …"), (B, "")]
    assert store.pages.bookmarks() == [(f"{C}?shelf=3", "…'s shelf")]


@pytest.mark.parametrize(
    ("sign", "is_signed_in"),
    [
        ([Seen("https://www.b.example/login"), Seen("https://www.b.example/home", kind=FORM)], True),
        ([Seen("https://b.example/logout")], True),
        ([Seen("https://b.example/back?code=0123456789ab&state=x")], True),
        ([Seen("https://b.example/m", "Inbox (3) - ann@b.example")], True),
        ([Seen("https://www.b.example/login"), Seen("https://www.b.example/home")], False),
    ],
)
def test_a_site_with_signs_of_a_sign_in_keeps_no_titles(store, tmp_path, sign, is_signed_in):
    bring(store, chromium_profile(tmp_path / "p", [Seen(A, "Public"), Seen(B, "Private"), *sign]))
    assert pages(store)[:2] == [(A, "Public"), (B, "" if is_signed_in else "Private")]


def test_preferences_follow_from_an_import_alone(store, tmp_path):
    bring(store, chromium_profile(tmp_path / "p", reading(240)))
    summary = Preferences().summary(store)
    space, football = (set(SUBJECTS[subject].split()) for subject in ("space", "football"))
    assert all(page["title"].split()[1] in space for page in summary["pages"][:10])
    liked = [set(topic["name"].lower().replace(",", " ").split()) for topic in summary["topics"]]
    assert liked[0] & space and not any(words & football for words in liked)
    assert not any("scroll" in reason.lower() for page in summary["pages"] for reason in page["why"])


def test_without_times_there_are_topics_and_nothing_is_made_up(store, tmp_path):
    bring(store, firefox_profile(tmp_path / "p", reading(120, timed=False)))
    summary = Preferences().summary(store)
    assert {(page["left_out"], page["seconds"]) for page in summary["pages"]} == {("untimed", None)}
    assert {(topic["interest"], topic["seconds"]) for topic in summary["topics"]} == {(None, None)}
    assert summary["totals"]["seconds"] is None


def spoil(profile, how):
    file = profile / "History"
    whole = file.read_bytes()
    file.unlink()
    if how == "other database":
        with closing(sqlite3.connect(file)) as sql:
            sql.executescript("CREATE TABLE urls (x); CREATE TABLE visits (y)")
    elif how != "missing":
        file.write_bytes({"cut": whole[: len(whole) // 2], "empty": b"", "text": b"url,title\n"}[how])


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("cut", "damaged or cut short"),
        ("empty", "is empty"),
        ("text", "not a history"),
        ("other database", "not a history"),
        ("missing", "holds no browser's history"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_leaves_nothing(store, tmp_path, how, message):
    spoil(profile := chromium_profile(tmp_path / "p", reading(500)), how)
    with pytest.raises(IFusionError, match=message) as raised:
        bring(store, profile)
    assert str(profile) in str(raised.value)
    assert views(store) == files_holding(store.folder.root, "site1") == []


def test_bad_rows_and_damaged_bookmarks_cost_only_themselves(store, tmp_path):
    profile = chromium_profile(tmp_path / "p", [Seen(A, b"caf\xe9"), Seen("http://[bad"), Seen(B), Seen(C, None)])
    (profile / "Bookmarks").write_text("[" * 100_000)
    with closing(sqlite3.connect(profile / "History")) as sql, sql:
        sql.execute("UPDATE visits SET visit_time = 'soon' WHERE id = 3")
    result = command("import", profile / "History")
    assert "impossible date" in result.stderr and "bookmarks in" in result.stderr
    assert pages(store) == [(A, "caf\ufffd"), (C, "")]


@pytest.mark.parametrize(
    ("system", "browser", "file"),
    [
        ("linux", "Chrome", ".config/google-chrome-beta/Profile 2/History"),
        ("linux", "Chromium", "snap/chromium/common/chromium/Default/History"),
        ("linux", "Brave", ".var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser/Default/History"),
        ("linux", "Firefox", "snap/firefox/common/.mozilla/firefox/x.default/places.sqlite"),
        ("win32", "Edge", "AppData/Local/Microsoft/Edge/User Data/Default/History"),
        ("win32", "Firefox", "AppData/Roaming/Mozilla/Firefox/Profiles/x.default/places.sqlite"),
        ("darwin", "Chrome", "Library/Application Support/Google/Chrome/Default/History"),
    ],
)
def test_profiles_are_found_in_their_usual_places(store, tmp_path, monkeypatch, system, browser, file):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    folder = (firefox_profile if browser == "Firefox" else chromium_profile)((tmp_path / file).parent, [Seen(A)])
    chromium_profile(folder.parent / "System Profile", [])
    (found,) = find_profiles(system, {})
    assert (found.browser, found.history, bring(store, folder.parent).browser) == (browser, tmp_path / file, browser)
