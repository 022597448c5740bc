from datetime import UTC, datetime

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication

from ifusion.gaze.source import CameraChoice
from ifusion.preferences.cache import current_summary
from ifusion.preferences.summary import Preferences
from ifusion.ui.personal.controller import PersonalBrowsing, PersonalOptions
from ifusion.ui.personal.private_window import open_private_window
from ifusion.ui.personal.rating_prompts import RatingPrompts
from ifusion.ui.preferences.screen import PreferencesScreen
from ifusion.ui.rating import RatingScreen
from tests.histories import add_session, fill
from tests.ui.preferences.test_my_preferences import buttons, press, said, shell, until, worker  # noqa: F401

# ruff: noqa: F811 (fixtures)


@pytest.fixture
def start(shell, store):
    started = []

    def start_one(**options):
        started.append(PersonalBrowsing(shell, store, PersonalOptions(CameraChoice(None), **options), lambda: None))
        return started[-1]

    yield start_one
    for personal in started:
        personal.close_browser()


def session_of(store, pages):
    visits = [(f"https://a.example/{n}", str(n), 5 + n * 7 % pages) for n in range(pages)]
    return add_session(store, datetime.now(UTC), visits)


def rate_round(shell):
    """Returns the numbers of the pages that were asked about."""
    screen, asked = shell.currentWidget(), []
    assert isinstance(screen, RatingScreen)
    while shell.currentWidget() is screen:
        asked.append(int(screen.page_title.text()))
        press(Qt.Key.Key_3)
    return asked


def test_ten_pages_are_asked_about_whole_with_no_further_screen(shell, store, start):
    start().rating.rate_sessions([session_of(store, 10)])
    assert rate_round(shell) == list(range(10))
    assert isinstance(shell.currentWidget(), PreferencesScreen)


def test_a_long_session_is_asked_about_in_rounds_and_only_the_first_is_owed(shell, store, start):
    personal = start()
    personal.rating.rate_sessions([session_of(store, 23)])
    first = rate_round(shell)
    assert len(first) == 10 and first == sorted(first)
    assert "13 other pages" in said(shell)
    assert personal.rating.still_to_rate(personal.rating.waiting_sessions()) == 0
    buttons(shell)["Rate 10 more pages"].click()
    second = rate_round(shell)
    buttons(shell)["Rate 3 more pages"].click()
    assert sorted(first + second + rate_round(shell)) == list(range(23))
    assert isinstance(shell.currentWidget(), PreferencesScreen)


def test_a_round_that_was_put_off_comes_back_with_its_own_pages_alone(shell, store, start):
    start().rating.rate_sessions([session_of(store, 40)])
    press(*[Qt.Key.Key_4] * 4)
    following = int(shell.currentWidget().page_title.text())
    start().browse()
    assert "You have 6 pages from earlier" in said(shell)
    buttons(shell)["Rate now"].click()
    rest = rate_round(shell)
    assert (rest[0], len(rest)) == (following, 6)


def test_the_new_tab_shows_the_digest_below_the_bookmarks(shell, store, start, until, web):
    fill(store, 200)
    Preferences().summary(store)
    for number in range(12):
        store.pages.add_bookmark(web.page(f"/{number}", ""), f"Bookmark {number}")
    start().browse()
    until(lambda: "Your week" in said(shell))
    page = shell.currentWidget().current_tab.placeholder
    until(lambda: page.verticalScrollBar().maximum())  # what does not fit can be reached
    assert any(each.accessibleName().startswith("Open ") for each in page.findChildren(QAbstractButton))
    buttons(page)["My preferences"].click()
    assert isinstance(shell.currentWidget(), PreferencesScreen)


def test_the_new_tab_fills_by_itself_when_nothing_has_been_worked_out_yet(shell, store, start, until):
    fill(store, 50)
    start().browse()
    until(lambda: "Your week" in said(shell))


def test_the_demo_and_private_windows_show_no_digest(shell, store, start):
    fill(store, 200)
    Preferences().summary(store)
    start(is_demo=True).browse()
    private = open_private_window(store)
    QApplication.processEvents()
    shown = said(shell) + said(private)
    private.close()
    assert "Bookmarks" in shown and "Your week" not in shown


def test_a_break_refreshes_the_summary_but_not_every_break(store, worker, until):
    fill(store, 50)
    store.settings.prompts, now = False, [0]
    prompts = RatingPrompts(store, worker, print, print, lambda: now[0])
    prompts.natural_break()
    assert worker.pid is None
    now[0] = 180
    prompts.natural_break()
    until(lambda: current_summary(store) and not worker.waiting)
    now[0] = 600
    prompts.natural_break()
    assert not worker.waiting
