"""The study's screens, joined to a real participation and browser."""

import sqlite3
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QPushButton

from ifusion.gaze.source import CameraChoice
from ifusion.study.definition.keys import read_key
from ifusion.study.results.bundle_file import read_bundle
from ifusion.study.run.enrolments import enrolments
from ifusion.ui.demo.controller import Demo
from ifusion.ui.home.controller import Home
from ifusion.ui.input_guards import QUIET_SECONDS
from ifusion.ui.shell import Shell
from ifusion.ui.study.controller import StudyFlow, take_part
from ifusion.ui.study.finish import FinishScreen
from ifusion.ui.study.joining import ConsentScreen, ReturningScreen
from tests.studies import make_study
from tests.study.run.test_participation import enrol, go_to, stored_bytes

PATIENCE = 60_000


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.headers["Host"].partition(":")[0], self.path, self.headers["Cookie"]))
        self.send_response(302 if self.path == "/away" else 200)
        self.send_header("Location", f"http://127.0.0.1:{self.server.server_port}/outside")
        self.send_header("Set-Cookie", "seen=yes; Max-Age=1000")
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        link = "<a href='/away' target=_blank style='position:fixed;inset:0'>Away</a>"
        self.wfile.write(f"<title>Page {self.path}</title>{link}".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.asked, server.url = [], f"http://localhost:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


class Person:
    def __init__(self, qtbot, tmp_path):
        self.qtbot, self.folder, self.data = qtbot, tmp_path / "study", tmp_path / "data"
        self.shell, self.left = Shell(), []
        self.shell.show()
        qtbot.waitUntil(self.shell.isActiveWindow, timeout=PATIENCE)

    def open(self, study, participant=None):
        self.flow = StudyFlow(self.shell, self.data, study, "none", lambda: self.left.append(True))
        self.flow.begin(participant)

    @property
    def screen(self):
        return self.shell.currentWidget()

    def sees(self):
        return " ".join(
            each.text() for kind in (QLabel, QLineEdit, QPushButton) for each in self.screen.findChildren(kind)
        )

    def press(self, text):
        next(each for each in self.screen.findChildren(QPushButton) if each.text() == text).click()

    def agree(self):
        self.screen.take_part.click()
        self.press("Agree and continue")

    def wait_for(self, title):
        self.qtbot.waitUntil(lambda: title in self.shell.windowTitle(), timeout=PATIENCE)

    def start(self, study, participant):
        self.open(study, participant)
        self.agree()
        self.press("Begin")
        self.wait_for("Page /")
        self.qtbot.waitUntil(lambda: self.flow.host.recorder.is_reading, timeout=PATIENCE)

    def finish_browsing(self):
        self.screen.end_requested.emit()
        self.wait_for("Rate your pages")
        while self.flow.participation.progress.place == "rating":
            self.qtbot.keyClick(self.screen, Qt.Key.Key_4)

    def sent(self):
        (file,) = self.data.rglob("*.ifusion")
        return read_bundle(file, read_key(self.folder / "researcher.key"))


@pytest.fixture
def person(qtbot, tmp_path):
    made = Person(qtbot, tmp_path)
    yield made
    made.shell.close()
    made.shell.deleteLater()


@pytest.fixture
def plain(person, site):
    return lambda **more: make_study(person.folder, before=[], after=[], surfing__start_page=site.url, **more)


def test_nothing_is_stored_before_consent(person):
    person.open(make_study(person.folder, camera="required", title="<b>A & B</b>"))
    assert person.screen.title.text() == "<b>A & B</b>" and not person.screen.publish.isChecked()
    person.press("Agree and continue")
    assert "tick this box: I have read" in person.sees()
    person.agree()
    assert "tick this box: The camera" in person.sees()
    person.press("I do not want to take part")
    person.press("Done")
    assert person.left and not person.data.exists()


def test_a_study_that_cannot_be_opened_says_why(person):
    take_part(person.shell, person.data, person.folder / "gone.ifstudy", None, None, lambda: None)
    assert "gone.ifstudy: there is no such file" in person.sees()
    assert "tell them" in person.sees() and "study new" not in person.sees()


def test_a_questionnaire_complains_in_place_and_keeps_what_was_typed(person):
    study = make_study(person.folder, texts__study__number_too_low="Mindestens {minimum}.")
    person.open(study, "P1")
    person.agree()
    person.qtbot.keyClicks(person.screen.first, "3")
    person.screen.cards["gender"].first.click()
    person.press("Continue")
    assert "Mindestens 16." in person.sees()
    person.shell.closing.emit()
    person.open(study, "P1")
    assert person.screen.entries() == {"age": "3", "gender": "Woman"}
    person.press("Clear")
    assert person.screen.entries()["gender"] == ""


def test_the_next_person_sees_nothing_of_the_last(person, site, plain):
    study = plain()
    person.start(study, "Ann")
    person.screen.go(site.url + "second")
    person.wait_for("Page /second")
    assert ("localhost", "/second", "seen=yes") in site.asked
    person.shell.closing.emit()

    person.open(study)
    assert isinstance(person.screen, ReturningScreen) and "Ann" not in person.sees()
    person.press("Continue")
    assert "Nobody has taken part" in person.sees()
    person.press("Start as a new participant")
    assert isinstance(person.screen, ConsentScreen)
    site.asked.clear()
    person.start(study, "Ben")
    assert next(each for each in site.asked if each[1] == "/")[2] is None
    assert person.screen.library.suggestions("second", 5) == []


def test_on_ones_own_computer_no_id_is_asked_for(person, plain):
    study = plain()
    person.open(study)
    person.agree()
    person.screen.own_computer.click()
    person.press("Continue")
    person.shell.closing.emit()
    person.open(study)
    assert "Ready to begin" in person.sees()


@pytest.mark.parametrize("outside", ["block", "unrecorded"])
def test_the_domain_rule_holds_through_redirects_and_pop_ups(person, site, plain, outside):
    person.start(plain(surfing__outside=outside), "P1")
    browser = person.screen

    def turned_away_or_arrived(times):
        if outside == "block":
            return len(refusals) >= times
        return [tab.title() for tab in browser.tabs].count("Page /outside") >= times

    refusals, first = [], browser.current_tab
    first.web_page.refused.connect(refusals.append)
    browser.tab_added.connect(lambda tab: tab.web_page.refused.connect(refusals.append))

    def pop_up():  # a click counts only once the page has been drawn
        if len(browser.tabs) == 1:
            person.qtbot.mouseClick(browser.focusWidget(), Qt.MouseButton.LeftButton)
            person.qtbot.wait(300)
        return len(browser.tabs) > 1 or bool(refusals)

    person.qtbot.waitUntil(pop_up, timeout=PATIENCE)
    person.qtbot.waitUntil(lambda: turned_away_or_arrived(1), timeout=PATIENCE)
    browser.go(site.url + "away", in_new_tab=True)
    person.qtbot.waitUntil(lambda: turned_away_or_arrived(2), timeout=PATIENCE)
    assert any(host == "127.0.0.1" for host, *_ in site.asked) is (outside == "unrecorded")
    person.finish_browsing()
    person.press("Make my results file")
    assert [page.url for page in person.sent().recording.pages] == [site.url]


def test_time_runs_out_by_itself(person, plain):
    person.open(plain(surfing__minutes=0.02, surfing__finish_early=False), "P1")
    person.agree()
    person.press("Begin")
    person.wait_for("Browsing time is up")
    session = person.flow.participation.recorded_session
    assert session.ended and session.seconds >= 1.2


def test_keys_typed_as_time_runs_out_answer_nothing(person, plain):
    person.start(plain(surfing__minutes=0.05), "P1")
    person.wait_for("Browsing time is up")
    notice, window = person.screen, person.shell.windowHandle()

    def type_then_pause(keys):
        for key in keys:
            person.qtbot.keyClick(window, {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab}.get(key, key))
        typed = time.monotonic()
        assert person.screen is notice
        person.qtbot.waitUntil(lambda: time.monotonic() - typed > QUIET_SECONDS)

    type_then_pause("\nflat 42\t 3\n15")
    type_then_pause(" and 2 more\n4")
    person.qtbot.keyClick(window, Qt.Key.Key_Return)
    assert (
        "Rate your pages" in person.shell.windowTitle()
        and not person.flow.participation.step.queue(person.flow.participation.run).done
    )


def test_a_held_key_does_not_answer_the_next_screen(person, plain):
    person.open(plain(), "P1")
    person.agree()
    held = QKeyEvent(QKeyEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, "\r", True)
    QApplication.sendEvent(person.screen.first, held)
    assert "Ready to begin" in person.sees()
    person.qtbot.keyClick(person.screen.first, Qt.Key.Key_Return)
    person.wait_for("Page /")


def test_closing_the_last_screen_leaves_the_results_and_no_browsing(person, site, plain):
    study = plain(completion_code="C0DE")
    person.start(study, "P1")
    for path in ("mortifying", f"share?url={site.url}mortifying"):
        person.screen.go(site.url + path)
        person.wait_for(f"Page /{path[:5]}")
    person.finish_browsing()
    pages = person.screen.pages
    pages.topLevelItem(1).setCheckState(0, Qt.CheckState.Unchecked)
    assert pages.topLevelItem(2).text(1) == site.url + "share"
    person.press("Make my results file")
    assert "your browsing is erased" in person.sees() and b"/share" in stored_bytes(person.data)
    person.shell.closing.emit()
    assert b"/share" not in stored_bytes(person.data) and not list(person.data.rglob("profile"))
    person.open(study, "p1")
    assert [page.url for page in person.sent().recording.pages] == [site.url, site.url + "share"]
    assert all(text in person.sees() for text in ("C0DE", person.sent().receipt, "Save a copy"))
    assert "learned" not in person.sees()


def test_the_start_screen_survives_damage_and_leads_to_results(person, plain):
    study = plain(sessions=2)
    sound, damaged, stranded = (go_to(enrol(study, person.data, name), "finished") for name in "abc")
    for each in (sound, damaged, stranded):
        each.close()
    damaged.store.folder.database.write_bytes(b"not a database" * 100)
    (damaged.store.folder.path / "study" / "study.toml").write_text("[")
    for name in ("ifusion.sqlite", "receipts.json"):
        (stranded.store.folder.path / name).unlink()
    Home(person.shell, person.data, "none").show()
    assert "lost its participant ID" in person.sees()
    person.press("Resume")
    person.screen.returned.emit("a")
    assert sound.session.receipt in person.sees()
    person.open(study, "b")
    assert "is damaged" in person.sees() and "Show in folder" in person.sees()
    damaged.store.folder.database.unlink()
    (damaged.store.folder.path / "study" / "study.toml").write_bytes(study.path.read_bytes())
    person.open(study, "b")
    assert damaged.session.receipt in person.sees()


def test_the_demo_erases_its_own_folder_and_no_other(person):
    (person.data / "demo").mkdir(parents=True)
    (person.data / "demo" / "talk.txt").write_text("mine")
    Demo(person.shell, person.data, CameraChoice(None), lambda: None).personal.browse()
    person.wait_for("Small Wonders")
    person.shell.close()
    assert [path.name for path in person.data.rglob("*")] == ["demo", "talk.txt"]


def test_the_last_screen_says_what_to_do_and_offers_erasing(person, plain, monkeypatch, tmp_path):
    study = plain(
        completion_code="C0DE", how_to_return="Upload it at https://files.example.org/drop, or a@example.org."
    )
    person.start(study, "P1")
    person.finish_browsing()
    details = person.screen.tabs.widget(1)
    assert details.findItems("Operating system", Qt.MatchFlag.MatchExactly)
    assert "C0DE" not in person.sees() and "learned" not in person.sees()
    person.press("Make my results file")
    receipt = person.sent().receipt
    for text in ("not been sent yet", "C0DE", receipt, "Open files.example.org", "Write to a@example.org"):
        assert text in person.sees()
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getSaveFileName", lambda *_: (str(tmp_path / "copy"), ""))
    person.press("Save a copy…")
    assert read_bundle(tmp_path / "copy.ifusion", read_key(person.folder / "researcher.key")).receipt == receipt
    person.press("See what iFusion learned")
    assert not isinstance(person.screen, FinishScreen)
    person.press("Back")
    person.press("Done")

    person.open(study, "P1")
    person.press("Erase my data…")
    person.press("Erase everything")
    assert receipt in person.sees() and not list((person.data / "studies").iterdir())


def test_withdrawing_while_browsing_erases_the_profile_too(person, plain):
    person.start(plain(), "P1")
    browser = person.screen
    person.flow.host.withdraw.emit()
    person.qtbot.waitUntil(lambda: not person.flow.host.recorder.is_reading, timeout=PATIENCE)
    person.press("Keep my data")
    assert person.screen is browser
    person.flow.host.withdraw.emit()
    person.press("Erase everything")
    person.qtbot.wait(1000)  # Chromium writes from threads of its own
    assert "has been erased" in person.sees() and not list((person.data / "studies").iterdir())


def test_a_task_without_a_menu_still_offers_withdrawal(person):
    person.open(make_study(person.folder, "basket", before=[]), "P1")
    person.agree()
    person.press("Begin")
    person.press("Withdraw…")
    person.press("Erase everything")
    assert not enrolments(person.data)


def test_a_study_in_arabic_is_laid_out_from_the_right(person):
    person.open(make_study(person.folder, texts__study__go_on="متابعة"))
    assert person.screen.isRightToLeft()
    assert person.screen.take_part.parent().caption.alignment() & Qt.AlignmentFlag.AlignRight
    person.press("I do not want to take part")
    person.press("Done")
    assert person.shell.isLeftToRight()


def test_a_step_that_cannot_be_saved_can_be_tried_again(person):
    person.open(make_study(person.folder), "P1")
    person.agree()
    sql: sqlite3.Connection = person.flow.participation.store.sql
    sql.execute("PRAGMA query_only = ON")
    person.press("Continue")
    assert "cannot be written" in person.sees() and "What it saved earlier is kept" in person.sees()
    sql.execute("PRAGMA query_only = OFF")
    person.press("Try again")
    person.press("Continue")
    assert enrolments(person.data)[0].progress.place == "task"


def test_a_missing_tick_does_not_move_the_consent_buttons(person):
    person.shell.resize(1280, 690)
    person.open(make_study(person.folder))
    person.qtbot.wait(50)
    top = person.screen.agree.mapTo(person.shell, QPoint()).y()
    person.press("Agree and continue")
    person.qtbot.wait(50)
    assert person.screen.alert.isVisible() and person.screen.agree.mapTo(person.shell, QPoint()).y() < top + 10


@pytest.mark.parametrize(("template", "language"), [("search", "en"), ("diary", "de")])
def test_a_long_consent_keeps_its_choices_in_sight_and_says_that_there_is_more(person, template, language):
    person.shell.resize(1280, 600)
    person.open(make_study(person.folder, template, language=language))
    screen = person.screen
    person.qtbot.waitUntil(screen.more.isVisible, timeout=PATIENCE)
    for each in (screen.take_part, screen.publish, screen.agree):
        assert screen.viewport().height() < each.mapTo(screen, QPoint()).y() < 600 - each.height()
    for _ in range(3):
        person.qtbot.keyClick(screen, Qt.Key.Key_PageDown)
    assert not screen.more.isVisible()


@pytest.mark.parametrize(("template", "rates"), [("surfing", True), ("basket", False)])
def test_consent_speaks_of_rating_only_where_pages_are_rated(person, template, rates):
    person.open(make_study(person.folder, template))
    assert ("help you to rate" in person.sees()) is rates
