"""Where a study's task runs: the enrolment's browser, recorder and camera, and the way on to the next step."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from ifusion.gaze.camera import Camera
from ifusion.gaze.source import CameraChoice
from ifusion.i18n import tr
from ifusion.study.run.participation import Participation
from ifusion.ui.browser.browser import Browser
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.capture.recorded_browser import RecordedBrowser, provenance
from ifusion.ui.shell import Shell
from ifusion.ui.widgets import Button

WITHDRAW_KEYS = "Ctrl+Shift+Delete"


class TaskHost(QObject):
    """A task calls `browse` once and `finish` when it is done. What it makes its child goes when the stage does."""

    finished = Signal(str)  # with a word for the participant, if the end came by itself
    withdraw = Signal()

    def __init__(self, shell: Shell, participation: Participation, choice: CameraChoice) -> None:
        super().__init__(shell)
        self.shell, self.participation, self.study = shell, participation, participation.study
        self._choice = choice
        self._browsing: RecordedBrowser | None = None
        self._finishing = False
        self.recorder = participation.recorder(provenance(shell, choice))

    def browse(self, options: BrowserOptions) -> Browser:
        """Show the recorded browser. It has no tab yet."""
        source, rules = self._choice.source, self.study.settings.measures.rules()
        camera = Camera(source, self._choice.calibration, rules) if source else None
        options = replace(options, offers_private=False)
        self._browsing = RecordedBrowser(self.shell, self.participation.store, self.recorder, camera, options)
        browser, withdraw = self._browsing.browser, tr("study.withdraw")
        browser.add_menu_action(withdraw, self.withdraw.emit, WITHDRAW_KEYS)
        if not options.navigation and (bar := browser.toolbar.layout()):  # there is then no menu
            bar.addWidget(Button(withdraw, self.withdraw.emit, click_focus=False))
        self.present()
        return browser

    def present(self) -> None:
        if self._browsing:
            self._browsing.present()

    def finish(self, word: str = "") -> None:
        """Safe from within the browser's own signals, which must return before it is closed."""
        if not self._finishing:
            self._finishing = True
            QTimer.singleShot(0, self, lambda: self.finished.emit(word))

    def close(self, ended: bool) -> None:
        self.blockSignals(True)
        for timer in self.findChildren(QTimer):
            timer.stop()
        self.deleteLater()
        if self._browsing:
            self._browsing.close()
        if ended:
            self.recorder.end()
        else:
            self.recorder.close()
