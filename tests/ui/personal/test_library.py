"""History, bookmarks, downloads, completion, Help and Quit, by keyboard."""

import threading
from datetime import UTC, datetime, timedelta

import pytest
from PySide6.QtCore import QDate
from PySide6.QtWidgets import QApplication

from tests.histories import add_session
from tests.ui.preferences.test_my_preferences import said


def titles(screen):
    return [entry.title if entry.subject else "day" for entry in screen.list.rows]


def test_history_is_by_day_searches_opens_and_forgets(owner, web):
    owner.start()
    add_session(owner.store, datetime.now(UTC) - timedelta(days=3), [("https://a.example/", "Über <b>Öl</b>", 9)])
    for name in ("kept", "zzgone"):
        owner.read(f"{web.root}/{name}")
    owner.press("Ctrl+H")
    screen = owner.screen
    assert titles(screen) == ["day", "/zzgone", "/kept", "day", "Über <b>Öl</b>"]
    owner.press("Down", "Down", "Down")
    assert screen.list.subject.host == "a.example"
    screen.until.setDate(QDate.currentDate().addDays(-1))
    assert titles(screen) == ["day", "Über <b>Öl</b>"]
    screen.until.setDate(QDate.currentDate())
    owner.enter(screen.search, "%")
    owner.until(lambda: "Nothing matches" in said(screen))

    owner.enter(screen.search, "ZZG")
    owner.press("Delete", "Esc")
    assert owner.screen is screen and titles(screen) == ["day", "/zzgone"]
    owner.press("Delete")
    owner.tab_to(screen.panel.confirm)
    owner.press("Return")
    owner.until(lambda: "Forgotten." in said(screen))
    assert titles(screen) == [] and not owner.files_holding("zzgone")
    owner.press("Esc")
    owner.shows("/kept")
    assert owner.labels == ["/kept"]
    owner.press("Ctrl+H", "Return", "Return")
    owner.until(lambda: owner.labels == ["/kept", "/kept"])


def test_history_reads_on_as_it_is_scrolled(owner):
    owner.start()
    visits = [(f"https://a.example/{number}", str(number), 1) for number in range(2500)]
    add_session(owner.store, datetime(2020, 1, 1, 12, tzinfo=UTC), visits, folded=False)
    owner.press("Ctrl+H", "Down")
    owner.until(lambda: not owner.screen.is_reading)
    assert len(owner.screen.list.rows) < 1500
    owner.until(lambda: owner.press("End") or owner.screen.list.subject.title == "0")


def test_bookmarks_are_edited_removed_and_brought_back(owner, web):
    owner.start()
    for name in "ab":
        owner.read(f"{web.root}/{name}")
        owner.press("Ctrl+D")
    owner.press("Ctrl+Shift+O", "Down", "Down", "F2")
    screen = owner.screen
    owner.type("First")
    for refused in ("javascript:alert(1)", f"{web.root}/b"):
        owner.enter(screen.address, refused)
        assert screen.problem.isVisible()
    owner.enter(screen.address, f"{web.root}/c?token=secret")
    assert owner.store.pages.bookmarks() == [(f"{web.root}/b", "/b"), (f"{web.root}/c", "First")]
    owner.press("Delete", "Delete")
    assert "Pages that you bookmark" in said(screen)
    screen.undo.click()
    screen.undo.click()
    assert titles(screen) == ["First", "/b"]
    owner.enter(screen.search, "/B")
    owner.press("Delete", "Esc")
    assert owner.browser.toolbar.star.picture == "star"


def test_downloads_are_listed_with_their_state_and_can_be_cancelled(owner, web, tmp_path):
    ended = threading.Event()

    def endless(request):
        request.reply(b"x" * 5000, Content_Type="application/octet-stream", Content_Length=10**6)
        ended.wait(60)

    owner.start()
    owner.browser.profile.setDownloadPath(str(tmp_path))
    files = owner.browser.files
    owner.browser.go(web.page("/zzwhole.bin", "x" * 2000, Content_Type="application/octet-stream"))
    owner.until(lambda: files.all and files.all[0].state == "saved")
    owner.browser.go(web.answer("/endless.bin", endless))
    owner.until(lambda: len(files.all) == 2)
    owner.press("Ctrl+J")
    screen = owner.screen
    owner.tab_to(screen.cancel)
    owner.press("Space")
    owner.until(lambda: [entry.note for entry in screen.list.rows] == ["Cancelled", "2.0 kB"])
    ended.set()
    screen.clear.click()
    assert "will be listed here" in said(screen) and (tmp_path / "zzwhole.bin").exists()
    owner.close()
    assert not owner.files_holding("zzwhole")


@pytest.mark.parametrize(
    ("typed", "keys", "shown", "asked"),
    [
        ("Ti", (), "Tides.localhost:{port}", "/"),
        ("www.t", (), "www.tides.localhost:{port}", "/"),
        ("ti", ("Backspace",), "ti", "/find?q=ti"),
        ("tidy", (), "tidy", "/find?q=tidy"),
        ("tides now", (), "tides now", "/find?q=tides+now"),
        ("www.tides.localhost:{port}/1", (), "www.tides.localhost:{port}/1", "/1"),
    ],
)
def test_a_site_s_name_is_completed_and_gives_way_to_typing(owner, web, typed, keys, shown, asked):
    owner.start(browse=False)
    owner.store.settings.search = web.root + "/find?q={query}"
    urls = [f"http://{host}.localhost:{web.port}/{10 + n}" for n, host in enumerate(("ti", "www.tides", "www.tides"))]
    add_session(owner.store, datetime.now(UTC), [(url, "", 5) for url in urls])
    owner.personal.browse()
    owner.type(typed.format(port=web.port))
    owner.press(*keys)
    assert owner.address == shown.format(port=web.port)
    owner.press("Return")
    owner.until(lambda: web.asked_for(asked))


def test_help_lists_the_keys_and_both_ways_to_quit_work(owner):
    owner.start()
    owner.press("F1")
    assert "History\nCtrl+H" in said(owner.screen) and "My preferences\nCtrl+Shift+M" in said(owner.screen)
    owner.press("Esc", "Ctrl+Q")
    assert not owner.shell.isVisible()
    owner.start()
    owner.press("F10")
    action = owner.menu()["Quit"]
    QApplication.activePopupWidget().close()
    action.trigger()
    assert not owner.shell.isVisible()
