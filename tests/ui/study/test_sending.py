"""The last screen of a study that uploads, against servers on loopback."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog

from ifusion.study.run.participation import Participation
from ifusion.study.sending import delivery
from tests.drop_servers import STALL, Drop, webdav_server
from tests.studies import make_study, take_steps
from tests.ui.study.test_taking_part import PATIENCE, person, plain, site  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def drop(tmp_path, monkeypatch):
    monkeypatch.setattr(delivery, "WAITS", (0,))
    with Drop(tmp_path / "drop") as server:
        yield server


def reviewed(person, address, **more):
    study = make_study(
        person.folder, surfing__minutes=1, completion_code="C0DE", send__to="webdav", send__address=address, **more
    )
    part = Participation.enrol(study, person.data, camera=False, publication=False, participant="P1")
    take_steps(part)
    part.close()
    person.open(study, "P1")
    assert "told how many pages you removed" in person.sees()
    person.press("Make my results file")
    return study


def reopen(person, study):
    person.press("Done")
    person.open(study, "P1")


def enter(person):
    person.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)


def test_one_key_sends_and_only_then_is_there_a_code(person, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    with webdav_server(tmp_path / "dav") as address:
        study = reviewed(person, address, completion_link="https://localhost/done?id={participant}")
        reopen(person, study)  # on a shared computer, which leaves only the file
        assert not list((tmp_path / "dav").iterdir()) and not person.screen.completion.isVisible()
        enter(person)
        person.wait_for("have been sent")
    (stored,), (own,) = (tmp_path / "dav").iterdir(), person.data.rglob("*.ifusion")
    assert stored.read_bytes() == own.read_bytes() and person.screen.completion.isVisible()
    enter(person)
    assert opened == ["https://localhost/done?id=P1"]
    reopen(person, study)
    assert "have arrived at 127.0.0.1" in person.sees() and person.screen.completion.isVisible()
    assert not person.screen.sending.send.isVisible()


def test_after_a_failure_saving_is_the_way_on_and_sending_still_works(person, drop, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "copy"), ""))
    drop.faults += [(503, ""), (507, "")]
    study = reviewed(person, drop.address, contact="lab@example.org")
    assert not person.screen.by_hand.isVisible()
    enter(person)
    person.qtbot.waitUntil(person.screen.by_hand.isVisible, timeout=PATIENCE)
    assert "is full. Please tell the researcher. (HTTP 507)" in person.sees()
    assert not person.screen.completion.isVisible() and person.screen.sending.send.hasFocus()
    person.press("Save a copy…")
    assert (tmp_path / "copy.ifusion").exists() and person.screen.completion.isVisible()
    reopen(person, study)
    assert person.screen.completion.isVisible() and "not been sent yet" in person.sees()
    enter(person)
    person.wait_for("have been sent")
    assert len(drop.stored()) == 1 and not person.screen.by_hand.isVisible()


def test_a_silent_server_holds_up_nothing(person, drop):
    drop.faults += [STALL, STALL]
    study = reviewed(person, drop.address)
    enter(person)
    person.qtbot.waitUntil(lambda: len(drop.requests) == 1, timeout=PATIENCE)
    enter(person)
    assert person.screen.sending.bar.isVisible()
    person.press("Stop sending")
    assert "You stopped" in person.sees() and person.screen.by_hand.isVisible()
    person.press("Try again")
    person.qtbot.waitUntil(lambda: len(drop.requests) == 2, timeout=PATIENCE)
    left = person.screen.sending._upload
    reopen(person, study)
    person.qtbot.waitUntil(left.delivery.stop.is_set, timeout=PATIENCE)
    enter(person)
    person.wait_for("have been sent")


def test_one_click_sends_every_session_that_is_left(person, drop):
    reviewed(person, drop.address, sessions=2)
    person.press("Start session 2")
    take_steps(person.flow.participation)
    person.flow._carry_on()
    person.press("Make my results file")
    enter(person)
    person.wait_for("have been sent")
    assert len(drop.stored()) == 2 and person.screen.completion.isVisible()


def test_someone_who_stops_while_browsing_sends_what_there_is(person, plain, drop):
    person.start(plain(completion_code="C0DE", debriefing="Why.", send__to="webdav", send__address=drop.address), "P1")
    person.flow.host.withdraw.emit()
    assert "only for those who finish" in person.sees()
    person.press("Stop and review what I have")
    person.press("Make my results file")
    person.press("Send my results")
    person.wait_for("have been sent")
    assert person.sent().incomplete and len(person.sent().recording.views()) == 1 and drop.stored()
    assert "Why." in person.sees() and not person.screen.completion.isVisible()
