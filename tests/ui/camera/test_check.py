import json
from functools import partial

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from ifusion.gaze.calibration import DOTS, SECONDS_PER_DOT
from ifusion.gaze.camera_link import CameraLink
from ifusion.gaze.source import Source
from ifusion.i18n import tr
from ifusion.ui.camera import check as camera_check
from ifusion.ui.camera.calibration_dots import SECONDS
from ifusion.ui.camera.check import CameraCheckScreen, CameraChoice
from ifusion.ui.shell import Shell
from tests.gaze.cameras import Controls, serve


class Check:
    """The screen in the window, on a scripted camera, with a clock that moves only when told."""

    def __init__(self, qtbot, camera, source, **options):
        self.qtbot, self.camera, self.now, self.choices = qtbot, camera, 0.0, []
        self.shell = Shell()
        qtbot.addWidget(self.shell)
        self.screen = CameraCheckScreen(source, clock=lambda: self.now, **options)
        self.screen.done.connect(self.choices.append)
        self.shell.present(self.screen)
        self.shell.show()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=90_000)

    def frames(self, count):
        for _ in range(count):
            self.until(partial(lambda last: self.screen.picture.preview is not last, self.screen.picture.preview))

    def hints(self, scene, text):
        self.camera.do(scene)
        self.until(lambda: self.camera.reached)
        for _ in range(60):
            self.frames(1)
            self.now += 0.2
            if self.screen.hint.text() == text:
                return True
        return False

    def press(self, key):
        self.qtbot.keyClick(self.shell.focusWidget(), key)

    def follow_dots(self, reach):
        began = self.now
        for number, (x, y) in enumerate(DOTS):
            self.now = began + number * SECONDS_PER_DOT + 0.01
            self.camera.do(f"eyes {(0.5 - x) * 8 * reach} {(y - 0.5) * 4 * reach}")
            self.until(lambda: self.camera.reached)
            self.frames(2)
            self.now += 1
            self.frames(4)
        self.now = began + SECONDS + 0.01
        self.until(lambda: self.screen.dots is None)


@pytest.fixture
def open_check(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(camera_check, "CameraLink", partial(CameraLink, program=serve))
    monkeypatch.setattr(camera_check, "list_cameras", lambda: {0: "Built in", 2: "<b>USB</b>"})
    return partial(Check, qtbot, Controls.installed(tmp_path, monkeypatch))


def test_the_preview_is_a_mirror_with_a_meter_and_hints(open_check):
    check = open_check(Source("0"))
    assert check.hints("far", tr("camera.too_far"))
    assert check.hints("face", tr("camera.ready"))
    check.until(lambda: check.screen.meter.value() > 90)
    picture = check.screen.picture.grab().toImage()
    door, wall = (picture.pixelColor(picture.width() * share // 100, picture.height() * 3 // 4) for share in (86, 14))
    assert door.red() > door.blue() + 40 > wall.red() - wall.blue() + 70  # the brown door is on the camera's left
    assert check.hints("empty", tr("camera.no_face"))
    assert check.screen.meter.value() < 50
    assert check.hints("dark", tr("camera.dark"))
    pid = check.screen.camera_pid
    check.shell.present(QWidget())
    check.until(lambda: not psutil.pid_exists(pid))


def test_calibrating_by_keyboard_learns_the_edges_or_says_that_it_could_not(open_check):
    assert SECONDS <= 15
    check = open_check(Source("0"))
    check.frames(1)
    check.press(Qt.Key.Key_Return)
    check.qtbot.keyClick(check.screen.dots, Qt.Key.Key_Escape)
    assert check.screen.dots is None

    check.press(Qt.Key.Key_Return)
    check.follow_dots(reach=0)
    assert check.screen.outcome.text() == tr("camera.poor")

    check.press(Qt.Key.Key_Return)
    check.follow_dots(reach=1)
    assert check.screen.outcome.text() == tr("camera.good")
    pid = check.screen.camera_pid
    check.press(Qt.Key.Key_Return)
    (choice,) = check.choices
    edges = choice.calibration
    assert (choice.source, choice.quality) == (Source("0"), "good")
    assert edges["least_pitch"] <= -28 < 23 <= edges["most_pitch"]
    assert (edges["version"], choice.source.device_name) == (2, "Built in")
    assert CameraChoice.from_stored(json.loads(json.dumps(choice.stored()))) == choice
    check.until(lambda: not psutil.pid_exists(pid))


def test_with_no_source_the_camera_stays_off_until_asked_for(open_check):
    check = open_check(None)
    check.screen.cameras.setCurrentIndex(1)
    check.qtbot.waitSignal(check.screen._timer.timeout).wait()
    assert (check.screen.camera_pid, check.screen.hint.text()) == (None, tr("camera.off"))
    check.screen.without_button.click()
    assert check.choices == [CameraChoice(None)]

    check = open_check(None)
    check.screen.cameras.setCurrentIndex(1)
    check.press(Qt.Key.Key_Return)
    check.frames(1)
    check.press(Qt.Key.Key_Tab)
    check.press(Qt.Key.Key_Return)
    assert check.choices == [CameraChoice(Source("2"), None, "skipped")]


@pytest.mark.parametrize(
    ("remembered", "shown", "number"),
    [
        (Source("2"), "<b>USB</b>", "2"),
        (Source("0", "<b>USB</b>"), "<b>USB</b>", "2"),
        (Source("0", "Old"), "Old", "0"),
    ],
)
def test_a_remembered_camera_is_offered_by_its_name(open_check, remembered, shown, number):
    check = open_check(remembered)
    assert check.screen.cameras.currentText() == shown
    check.screen.other_button.click()
    stored = check.choices[0].stored()
    assert (stored["source"], stored["device_name"]) == (number, shown)


def test_a_required_camera_must_give_a_picture_first(open_check):
    check = open_check(Source("0"), required=True)
    check.camera.do("absent")
    check.until(lambda: check.screen.hint.text() in (tr("camera.not_found"), tr("camera.unavailable")))
    check.press(Qt.Key.Key_Return)
    assert (check.screen.dots, check.screen.outcome.text()) == (None, tr("camera.no_picture"))
    assert not check.screen.without_button.isVisible()
    assert not check.screen.other_button.isEnabled()
    check.camera.do("face")
    check.until(check.screen.other_button.isEnabled)


def test_the_camera_is_released_after_thirty_seconds_in_another_program(open_check, monkeypatch):
    check = open_check(Source("0"))
    check.frames(1)
    pid = check.screen.camera_pid
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(camera_check.QApplication, "activeWindow", lambda: None)
        check.now += 31
        check.until(lambda: not psutil.pid_exists(pid))
    check.shell.activateWindow()
    check.until(lambda: check.screen.picture.preview)
