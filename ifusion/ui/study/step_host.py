"""What a step's widget works with: the way on to the next step and, for a task, the recorded browser."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ifusion.errors import IFusionError
from ifusion.gaze.camera import Camera, parse_camera
from ifusion.gaze.source import CameraChoice
from ifusion.i18n import tr
from ifusion.recording.recorder import Recorder
from ifusion.study.steps.run import StepRun
from ifusion.ui.browser.browser import Browser
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.capture.recorded_browser import RecordedBrowser, provenance
from ifusion.ui.shell import Shell
from ifusion.ui.widgets import Button, Screen

WITHDRAW_KEYS = "Ctrl+Shift+Delete"


class StepHost(QObject):
    """Lasts for one step, and so does whatever a widget makes its child."""

    finished = Signal(str)  # with a notice for the participant, if the end came by itself
    failed = Signal(object)  # with an IFusionError, such as that of a full disk
    withdraw = Signal()
    left = Signal()  # to carry on another time
    closing = Signal()  # save now

    recorder: Recorder  # from `open_browser` on

    def __init__(self, shell: Shell, run: StepRun[Any], camera: str | None) -> None:
        """`camera` is what `--camera` was given."""
        super().__init__(shell)
        self.camera_source = parse_camera(camera)
        self.without_camera = camera is not None and self.camera_source is None
        self.recorded_browser: RecordedBrowser | None = None
        self._shell, self._run = shell, run
        self._recording = self._finishing = False

    def attempt(self, action: Callable[[], object]) -> bool:
        """Whether it worked. If not, the participant is told why, and can try the step again."""
        try:
            action()
        except IFusionError as error:
            self.failed.emit(error)
            return False
        return True

    def _camera_choice(self) -> CameraChoice:
        stored = self._run.session.camera
        choice = CameraChoice.from_stored(stored) if stored and not self.without_camera else CameraChoice(None)
        is_another = choice.source and self.camera_source not in (None, choice.source)
        return CameraChoice(self.camera_source) if is_another else choice

    def open_browser(self, options: BrowserOptions) -> Browser:
        """Start recording and show the browser, which has no tab yet."""
        choice, rules = self._camera_choice(), self._run.study.settings.measures.rules()
        self.recorder, self._recording = self._run.recorder(provenance(self._shell, choice)), True
        camera = Camera(choice.source, choice.calibration, rules) if choice.source else None
        options = replace(options, offers_private=False)
        self.recorded_browser = RecordedBrowser(self._shell, self._run.store, self.recorder, camera, options)
        browser, withdraw = self.recorded_browser.browser, tr("study.withdraw")
        browser.add_menu_action(withdraw, self.withdraw.emit, WITHDRAW_KEYS)
        if not options.navigation and (bar := browser.toolbar.layout()):  # there is then no menu
            bar.addWidget(Button(withdraw, self.withdraw.emit, click_focus=False))
        self.recorded_browser.present()
        return browser

    def present(self, screen: Screen) -> None:
        """In the browser's place, until that is presented again."""
        self._shell.present(screen)

    def expire(self) -> None:
        """Record nothing more, and leave the pages open."""
        if self.recorded_browser:
            self.recorder.pause(True)
            self.recorded_browser.refresh()

    def finish(self, notice: str = "") -> None:
        if self._finishing:
            return
        self._finishing = True
        if self.recorded_browser:  # whose own signals must return before it is closed
            QTimer.singleShot(0, self, lambda: self.finished.emit(notice))
        else:
            self.finished.emit(notice)

    def close(self) -> None:
        self.closing.emit()
        self.blockSignals(True)
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.deleteLater()
        if self.recorded_browser:
            self.recorded_browser.close()
        if self._recording:
            self.recorder.close()
