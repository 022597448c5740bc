"""The screen, with the real analysis child behind it."""

import time
from datetime import UTC, datetime, timedelta

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QFileDialog, QLabel, QLineEdit

from ifusion.gaze.source import CameraChoice
from ifusion.preferences.cache import current_summary
from ifusion.preferences.rating_prompts import prompts_allowed
from ifusion.preferences.summary import Preferences
from ifusion.signals.addresses import page_id
from ifusion.ui.browser.profile import delete_now
from ifusion.ui.personal.controller import PersonalBrowsing, PersonalOptions
from ifusion.ui.personal.rating_prompts import RatingPrompts
from ifusion.ui.preferences.controller import show_preferences
from ifusion.ui.preferences.new_tab import reading_digest
from ifusion.ui.preferences.worker import PreferencesWorker
from ifusion.ui.shell import Shell
from tests.histories import add_session, files_holding, fill
from tests.web import Web


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=40_000)


@pytest.fixture
def shell(qapp, store, until):
    made = Shell()
    made.resize(1280, 720)
    made.show()
    made.activateWindow()
    until(lambda: QApplication.activeWindow() is made)
    yield made
    made.close()
    delete_now(made)


@pytest.fixture
def worker(shell, store):
    return PreferencesWorker(shell, store)


@pytest.fixture
def show(shell, store, worker, until):
    def opened(on_back=lambda: None, **options):
        screen = show_preferences(shell, store, worker, on_back, **options)
        until(lambda: screen.summary and not screen.status.text())
        return screen

    return opened


def press(*keys, modifier=Qt.KeyboardModifier.NoModifier):
    for key in keys:
        QTest.keyClick(QApplication.focusWidget(), key, modifier)


def said(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def buttons(widget):
    return {each.text(): each for each in widget.findChildren(QAbstractButton) if each.isVisible()}


def test_with_no_data_it_says_so_and_starts_no_process(worker, show):
    left = []
    screen = show(lambda: left.append(True))
    assert "Nothing to show yet" in said(screen)
    assert worker.pid is None
    press(Qt.Key.Key_Escape)
    assert left


def test_the_last_summary_shows_at_once_and_is_refreshed_behind(shell, store, worker, until):
    fill(store, 100)
    earlier = Preferences().summary(store)
    fill(store, 50, seed=1, days=0)
    screen = show_preferences(shell, store, worker, lambda: None)
    assert screen.overview.list.pages.rows == earlier["pages"]
    assert screen.status.text() == "Updating…"
    until(lambda: screen.summary["totals"]["views"] == 150)


def test_browsing_searching_and_correcting_by_keyboard(store, show, until):
    fill(store, 600, rated=0)
    screen = show()
    pages = screen.pages
    for tab in screen.tabs:
        tab.click()
        assert screen.minimumSizeHint().width() <= 1280
        assert screen.minimumSizeHint().height() <= 680
    assert all(each.accessibleName() for kind in (QComboBox, QLineEdit) for each in screen.findChildren(kind))

    screen.tabs[0].click()
    screen.tabs[0].setFocus()
    reached = set()
    for _ in range(20):
        press(Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert {*screen.overview.tiles, screen.overview.list, screen.overview.prompts, screen.back} <= reached
    screen.overview.tiles[0].setFocus()
    press(Qt.Key.Key_Return)
    until(lambda: pages.list.pages.total == screen.summary["topics"][0]["pages"])

    pages.topic.setCurrentIndex(0)
    until(lambda: pages.list.pages.total == screen.summary["totals"]["pages"])
    assert len(pages.list.pages.rows) == 50
    pages.list.scrollToBottom()
    until(lambda: len(pages.list.pages.rows) > 50)
    assert len({row["id"] for row in pages.list.pages.rows}) == len(pages.list.pages.rows)

    press(Qt.Key.Key_F, modifier=Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(QApplication.focusWidget(), "sourdough")
    until(lambda: {row["site"] for row in pages.list.pages.rows} == {"crumb.example"})
    press(Qt.Key.Key_Return, Qt.Key.Key_Down)
    before = pages.details.page
    assert before == pages.list.pages.rows[1]
    press(Qt.Key.Key_1)
    assert [(each.value, each.prompt) for each in store.sessions.ratings(before["session"])] == [(1, "correction")]
    until(lambda: "estimate moved" in said(pages.details))
    assert pages.details.page["expected"] < before["expected"]
    press(Qt.Key.Key_1)
    until(lambda: pages.details.page == before)
    assert store.sessions.ratings(before["session"]) == []

    pages.search.setText("no such words")
    until(lambda: "No page matches" in said(pages))


def test_page_text_stays_text_and_never_widens_the_window(store, show):
    title = "<b>&amp</b><img src=x>" + "W" * 250
    add_session(store, datetime.now(UTC) - timedelta(days=2), [("https://a.example/" + "x" * 3000, title, 99)])
    add_session(store, datetime.now(UTC) - timedelta(hours=1), [("https://b.example/", "", 5)])
    screen = show()
    screen.tabs[1].click()
    assert "<b>&amp</b>" in said(screen)
    buttons(screen)["Forget this…"].click()
    assert any("<b>&&amp</b>" in text for text in buttons(screen))
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in screen.findChildren(QLabel))
    assert screen.width() == 1280


def test_read_only_offers_no_change(store, show):
    fill(store, 30, rated=0)
    screen = show(read_only=True)
    offered = set()
    for tab in screen.tabs:
        tab.click()
        offered |= buttons(screen).keys()
    assert offered - {""} == {"Overview", "All pages", "Over time", "You may like", "Topics", "Show its pages", "Back"}
    screen.tabs[1].click()
    QTest.keyClick(screen.pages.list, Qt.Key.Key_5)
    assert store.sql.execute("SELECT count(*) FROM ratings").fetchone() == (0,)


def test_opening_a_link_loading_a_catalog_and_turning_prompts_off(store, show, until, tmp_path):
    fill(store, 200)
    opened = []
    screen = show(open_url=opened.append)
    screen.overview.prompts.click()
    assert not prompts_allowed(store)
    screen.tabs[3].click()
    next(each for each in screen.suggestions.findChildren(QAbstractButton) if each.text() == "Open").click()
    assert opened == [screen.summary["links"][0]["url"]]
    (tmp_path / "books.csv").write_text("id,title\n1,Baking sourdough\n2,Moby Dick\n")
    buttons(screen)["Load a catalog…"].click()
    dialog = screen.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "books.csv"))
    dialog.accept()
    until(lambda: "Baking sourdough" in said(screen))
    buttons(screen)["Unload"].click()
    until(lambda: "Load a catalog…" in buttons(screen))


def test_a_child_that_dies_is_reported_and_can_be_tried_again(shell, store, worker, until):
    fill(store, 30)
    screen = show_preferences(shell, store, worker, lambda: None)
    while worker.pid is None:
        time.sleep(0.001)
    psutil.Process(worker.pid).kill()
    until(lambda: "stopped" in said(screen))
    buttons(screen)["Try again"].click()
    until(lambda: screen.summary)
    assert "stopped" not in said(screen)


def test_a_natural_break_offers_three_pages_once_and_a_rating_updates_the_model(store, worker, until):
    fill(store, 40, rated=0)
    clock, bars, rating = [0], [], []
    prompts = RatingPrompts(
        store, worker, lambda text, *actions: bars.append(dict(actions)), rating.extend, lambda: clock[0]
    )
    prompts.natural_break()
    assert worker.waiting == 0
    clock[0] += 3600
    prompts.natural_break()
    until(lambda: bars)
    clock[0] += 3600
    prompts.natural_break()
    until(lambda: not worker.waiting)
    assert len(bars) == 1

    bars[0]["Rate them"]()
    assert sorted(card.prompt for card in rating) == ["random", "uncertain", "uncertain"]
    for card in rating:
        store.sessions.rate(card.session, card.page, 5, 1, card.prompt)
        prompts.rated()
    until(lambda: current_summary(store))
    assert (current_summary(store)["totals"]["ratings"], current_summary(store)["score"]["ratings"]) == (3, 1)
    bars[0]["Don't ask again"]()
    assert not prompts_allowed(store)
    prompts.close()


def test_renaming_merging_and_hiding_a_topic_by_keyboard(store, show, until):
    fill(store, 200)
    screen = show()
    tab = screen.topics

    def names(kind="topics"):
        return [topic["name"] for topic in screen.summary[kind]]

    def reach(widget):
        for _ in range(30):
            if not widget.hasFocus():
                press(Qt.Key.Key_Tab)
        assert widget.hasFocus()

    press(*[Qt.Key.Key_Right] * 4, Qt.Key.Key_Space)
    first, second, *_ = names()
    reach(tab.name)
    QTest.keyClicks(tab.name, "<b>Mine & more")
    press(Qt.Key.Key_Return)
    until(lambda: names()[0] == "<b>Mine & more")
    reach(tab.merge)
    press(Qt.Key.Key_Return)
    until(lambda: second not in names())
    reach(tab.hide_topic)
    press(Qt.Key.Key_Return)
    until(lambda: names("hidden_topics") == ["<b>Mine & more"])
    reach(tab.reset)
    press(Qt.Key.Key_Return)
    until(lambda: names()[:2] == [first, second])


def test_the_new_tab_shows_the_stored_summary_and_saves_and_dismisses(shell, store):
    opened = []
    fill(store, 200)
    assert reading_digest(store, opened.append, print) is None
    first, *_ = Preferences().summary(store)["links"]
    shell.present(digest := reading_digest(store, opened.append, print))
    assert "Your week" in said(digest)
    named = {each.accessibleName(): each for each in reversed(digest.findChildren(QAbstractButton))}
    for name in ("Open {}", "Save {} as a bookmark", "Dismiss {}"):
        named[name.format(first["title"])].click()
    assert opened == [first["url"]]
    assert store.pages.bookmarks()[0] == (first["url"], first["title"])
    assert first["title"] not in said(digest)
    shell.present(again := reading_digest(store, opened.append, print))
    assert first["title"] not in said(again)
    assert first["url"] not in [link["url"] for link in Preferences().summary(store)["links"]]


PLANTING = """<title>zztitle</title><p>The zzterm is a zzterm, and nothing but a zzterm.</p><script>
document.cookie = "c=zzcookie; max-age=999999";
localStorage.setItem("k", "zzlocal");
const opening = indexedDB.open("zzindexed");
opening.onupgradeneeded = () => opening.result.createObjectStore("s").put("zzstored", location.href);
opening.onsuccess = () => fetch("/planted");
</script>"""


def test_what_the_real_browser_kept_of_a_page_is_in_no_file_after_forgetting(shell, store, until, request):
    web = Web()
    request.addfinalizer(web.close)
    other = web.page("/other", "<title>Other</title><p>Gardens and gardens. <a href=/zzpath>The zzlink goes there</a>")
    secret = web.page("/zzpath", PLANTING)
    personal = PersonalBrowsing(shell, store, PersonalOptions(CameraChoice(None)), lambda: None)
    request.addfinalizer(personal.close_browser)

    def stored(table, url):
        personal.recorded.recorder.flush()
        return store.sql.execute(f"SELECT 1 FROM {table} WHERE page = ?", (page_id(url),)).fetchone()

    for url in (other, secret):
        personal.browse(url)
        until(lambda url=url: stored("contents", url))
    until(lambda: web.asked_for("/planted"))
    press(Qt.Key.Key_D, modifier=Qt.KeyboardModifier.ControlModifier)
    until(store.pages.bookmarks)
    personal.show_preferences()
    screen = shell.currentWidget()
    until(lambda: screen.summary and "Zzterm" in [topic["name"] for topic in screen.summary["topics"]])
    assert "zzlink" in str(store.sql.execute("SELECT content FROM contents").fetchall())
    assert files_holding(store.folder.profile, "zzstored")

    screen.tabs[1].click()
    screen.pages.search.setText("zzpath")
    until(lambda: screen.pages.list.pages.total == 1)
    buttons(screen)["Forget this…"].click()
    assert all(cost in said(screen) for cost in ("stay signed in", "drafts or notes", "typed and not sent"))
    buttons(screen)["Forget it"].click()
    until(lambda: screen.status.text() == "Forgotten.")
    assert [page["title"] for page in screen.summary["pages"]] == ["Other"]
    assert "zz" not in said(screen)

    personal.browse(web.page("/after", "<title>After</title><p>Kayaks"))
    until(lambda: stored("contents", web.root + "/after"))
    assert "zzcookie" in web.asked_for("/after")[0]["Cookie"]
    personal.close_browser()
    personal.preferences_worker.stop().wait()
    planted = ("zzpath", "zztitle", "zzterm", "zzlink", "zzindexed", page_id(secret))
    assert {text: files for text in planted if (files := files_holding(store.folder.root, text))} == {}
