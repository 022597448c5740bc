import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from ifusion.gaze.source import CameraChoice
from ifusion.preferences.rating_prompts import allow_prompts, prompts_allowed
from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.recorder import Recorder, new_session
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.capture.recorded_browser import RecordedBrowser
from ifusion.ui.personal.controller import PersonalBrowsing, PersonalOptions
from tests.histories import fill
from tests.store.test_damage import damage
from tests.ui.preferences.test_my_preferences import said, shell, until  # noqa: F401
from tests.web import Web

# ruff: noqa: F811 (fixtures)


@pytest.fixture
def web():
    with closing(Web()) as made:
        yield made


def browse(shell, store, until, url):
    personal = PersonalBrowsing(shell, store, PersonalOptions(CameraChoice(None)), lambda: None)
    personal.browse(url)
    until(lambda: (front := personal.recorded.recorder.front) and front.title == "T")
    return personal


def test_a_pause_is_stored_at_once_and_holds_before_the_first_page(shell, store, until, web):
    personal = browse(shell, store, until, web.page("/first", "<title>T</title>"))
    personal.recorded.browser.indicator.click()
    with Store.join(store.folder) as other:
        assert other.state.paused is True
    personal.close_browser()

    personal = browse(shell, store, until, web.page("/unseen", "<title>T</title>"))
    assert personal.recorded.browser.indicator.state == "paused"
    personal.recorded.recorder.flush()
    assert not store.pages.suggestions("unseen", 1)
    personal.recorded.browser.indicator.click()
    personal.close_browser()
    assert store.pages.suggestions("unseen", 1) and not store.state.paused


def test_a_studys_pause_holds_for_its_session_alone(shell, store):
    first, states = new_session("u", {}), []
    for session in (first, first, new_session("u", {})):
        recorder = Recorder(store, PrivacyFilter(), session)
        recorded = RecordedBrowser(shell, store, recorder, None, BrowserOptions())
        states.append(recorded.browser.indicator.state)
        if not recorder.privacy.paused:
            recorded.browser.indicator.click()
        recorded.close()
        recorder.close()
    assert states == ["recording", "paused", "recording"]


def test_a_locked_database_is_shown_drops_nothing_and_is_waited_for_at_the_end(shell, store, until, web, tmp_path):
    with closing(sqlite3.connect(store.folder.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        url = web.page("/kept", "<title>T</title>")
        personal = browse(shell, store, until, url)
        browser = personal.recorded.browser
        until(lambda: browser.indicator.state == "failing" and "has locked it" in said(browser))
        began = time.monotonic()
        browser.library.add_bookmark(url, "T")
        allow_prompts(store, False)
        personal.recorded.recorder.flush()
        assert time.monotonic() - began < 1
        assert browser.library.is_bookmarked(url) and not prompts_allowed(store)

        def release():
            if box := shell.findChild(QMessageBox, "waiting-to-save"):
                box.grab().save(str(tmp_path / "waiting.png"))
                other.rollback()

        timer = QTimer(interval=50)
        timer.timeout.connect(release)
        timer.start()
        personal.close_browser()
        timer.stop()
    with Store.join(store.folder) as saved:
        [session] = saved.sessions.all()
        assert session.ended and [page.url for page in saved.sessions.pages(session.id)] == [url]
        assert saved.pages.is_bookmarked(url) and not prompts_allowed(saved)


# Presses the obvious button of each screen, and says what it saw.
REPAIRING = """
import pathlib, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox
from ifusion.ui.application import application, run_window
from ifusion.ui.home.controller import Home
from ifusion.ui.shell import Shell

def step():
    for shell in [each for each in app.topLevelWidgets() if isinstance(each, Shell) and each.isVisible()]:
        screen = shell.currentWidget()
        if box := shell.findChild(QMessageBox, "fault"):
            print("offer")
            next(each for each in box.buttons() if each.text() == "Repair").click()
        elif "repair" in shell.windowTitle():
            print(shell.windowTitle())
            shell.grab().save(str(root.parent / (screen.first.text() + ".png")))
            screen.first.click()
        elif screen.summary:
            print("preferences")
            shell.close()

if __name__ == "__main__":
    root, app = pathlib.Path(sys.argv[1]), application()
    timer = QTimer(interval=100)
    timer.timeout.connect(step)
    timer.start()
    run_window(lambda shell: Home(shell, root, "none").personal.show_preferences(), root)
"""


@pytest.mark.parametrize(("how", "first"), [("garbage", "Your data needs repair"), ("inner", "offer")])
def test_the_window_offers_a_repair_and_carries_on(qapp, tmp_path, how, first):
    with Store.open(Folder.personal(tmp_path / "data")) as store:
        fill(store, 200, folded=False)
    damage(store.folder.database, how)
    command = [sys.executable, "-c", REPAIRING, store.folder.root]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    seen = result.stdout.replace(" – iFusion", "").splitlines()
    assert (seen, result.returncode) == ([first, "The repair is done", "preferences"], 0), result.stderr
    assert "Traceback" not in result.stderr
