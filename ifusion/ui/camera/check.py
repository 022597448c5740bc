"""Before recording: choose a camera, see what it sees, and calibrate or skip that."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QComboBox, QProgressBar

from ifusion.gaze.calibration import calibrate
from ifusion.gaze.camera import STANDBY, list_cameras
from ifusion.gaze.camera_link import CameraLink
from ifusion.gaze.concentration import Calibration
from ifusion.gaze.samples import CameraReply, GazeDirection, Reason
from ifusion.gaze.source import CameraChoice, Quality, Source
from ifusion.i18n import tr
from ifusion.ui.camera.calibration_dots import SECONDS, CalibrationDots
from ifusion.ui.camera.preview import CameraPreview
from ifusion.ui.widgets import Card, Screen, button, escape_mnemonic, label, row

_FRAME_MS = 66
_UNNAMED_CAMERAS = 4  # offered by number where the system gives no names; the preview shows which is which
_STEADY = 0.6  # seconds that a hint must hold before it is shown, so that a blink changes nothing


def _sources(given: Source | None) -> tuple[list[Source], int]:
    """What to offer, and the position of the given one, which stays on offer while it is unplugged."""
    if given and given.index is None:
        return [given], 0
    names = list_cameras() or dict.fromkeys(range(_UNNAMED_CAMERAS), "")
    sources = [Source(str(index), name) for index, name in names.items()]
    if given is None:
        return sources, 0
    index = given.index_among(names)
    return (sources, list(names).index(index)) if index in names else ([given, *sources], 0)


def _title(source: Source) -> str:
    if source.index is None:
        return Path(source.name).name
    return source.device_name or tr("camera.numbered_camera", number=source.index + 1)


class CameraCheckScreen(Screen):
    """With a source, the camera starts at once. With None, it stays off until the person turns it on.

    When it is `required`, the way on opens once the camera has given a picture.
    """

    done = Signal(object)  # a CameraChoice

    def __init__(
        self,
        source: Source | None,
        required: bool = False,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__(tr("camera.title"), width=880)
        self._required, self._clock = required, clock
        self._link: CameraLink | None = None
        self._calibration: Calibration | None = None
        self._quality: Quality = "skipped"
        self._pictured = False
        self._coming_hint = ("", clock())
        self._attended = clock()
        self.dots: CalibrationDots | None = None
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._tick)

        self._sources, current = _sources(source)
        self.cameras = QComboBox()
        self.cameras.setAccessibleName(tr("camera.camera"))
        self.cameras.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.cameras.addItems([_title(each) for each in self._sources])
        self.cameras.setCurrentIndex(current)
        self.cameras.currentIndexChanged.connect(lambda: self._link and self._turn_on())
        self.picture = CameraPreview(tr("camera.preview"))
        self.hint = label(tr("camera.off"), "heading")
        self.meter = QProgressBar(textVisible=False, value=0)
        self.meter.setAccessibleName(tr("camera.meter"))
        self.outcome = label()
        self.main_button = button("", self._take_main_step, primary=True)
        self.other_button = button("", self._take_other_step)
        self.without_button = button(tr("camera.without_camera"), lambda: self._finish(CameraChoice(None)))
        self._lay_out()
        if source:
            self._turn_on()
        self._offer()

    @property
    def camera_pid(self) -> int | None:
        return self._link.pid if self._link else None

    def _lay_out(self) -> None:
        card = Card(label(tr("camera.camera"), "quiet"), self.cameras)
        card.column.addSpacing(8)
        for widget in (label(tr("camera.meter"), "quiet"), self.meter):
            card.column.addWidget(widget)
        card.column.addSpacing(8)
        card.column.addWidget(self.hint)
        card.column.addStretch()
        card.column.addWidget(self.outcome)
        middle = row(self.picture, card)
        middle.setSpacing(16)
        middle.setAlignment(self.picture, Qt.AlignmentFlag.AlignTop)
        self.column.addWidget(label(tr("camera.introduction")))
        self.column.addLayout(middle)
        self.set_footer(self.main_button, self.other_button, None, self.without_button)
        self.column.addStretch(1)
        self.without_button.setVisible(not self._required)
        self.first = self.main_button

    def _offer(self) -> None:
        """The main button always holds the keyboard's place, and is the obvious next step."""
        if self._link is None:
            main, other = tr("camera.turn_on"), ""
        elif self._calibration:
            main, other = tr("camera.proceed"), tr("camera.calibrate_again")
        else:
            main, other = (
                tr("camera.calibrate_again") if self._quality == "poor" else tr("camera.calibrate"),
                tr("camera.skip"),
            )
        self.main_button.setText(escape_mnemonic(main))
        self.other_button.setText(escape_mnemonic(other))
        self.other_button.setVisible(self._link is not None)
        self.other_button.setEnabled(self._pictured or not self._required)
        invitation = tr("camera.invitation", seconds=f"{SECONDS:.0f}")
        self.outcome.setText(invitation if self._quality == "skipped" else tr(f"camera.{self._quality}"))

    def _take_main_step(self) -> None:
        if self._link is None:
            self._turn_on()
        elif self._calibration:
            self._proceed()
        else:
            self._start_dots()

    def _take_other_step(self) -> None:
        if self._calibration:
            self._start_dots()
        else:
            self._proceed()

    def _turn_on(self) -> None:
        self._release()
        self._link = CameraLink(self._sources[self.cameras.currentIndex()], self._clock)
        self.destroyed.connect(self._link.release)
        self._calibration, self._quality, self._pictured = None, "skipped", False
        self.hint.setText(tr("camera.starting"))
        self._offer()

    def _tick(self) -> None:
        if QApplication.activeWindow():
            self._attended = self._clock()
        if self._link is None:
            return
        if self._clock() - self._attended > STANDBY:
            self._release()
            self.hint.setText(tr("camera.off"))
            return
        if answer := self._link.answer():
            self._show(answer)
        elif self._link.status and self._link.status != Reason.DARK:
            self.picture.display(None)
            self._suggest(tr(f"camera.{self._link.status}"))
        self._link.ask(self._calibration or Calibration(), preview=True)

    def _show(self, answer: CameraReply) -> None:
        sample, preview = answer.sample, answer.preview
        self.picture.display(preview)
        self.meter.setValue(int(0.6 * self.meter.value() + 40 * (sample.cd or 0)))  # eased, so as not to flicker
        if sample.reason:
            self._suggest(tr(f"camera.{sample.reason}"))
        elif preview:
            self._suggest(
                tr("camera.too_far") if preview.far else tr("camera.dim") if preview.dim else tr("camera.ready")
            )
        if preview and not self._pictured:
            self._pictured = True
            self._offer()
        if self.dots and sample.direction:
            self.dots.add(sample.direction)

    def _suggest(self, hint: str) -> None:
        if hint != self._coming_hint[0]:
            self._coming_hint = (hint, self._clock())
        if self._clock() - self._coming_hint[1] >= _STEADY or self.hint.text() == tr("camera.starting"):
            self.hint.setText(hint)

    def _start_dots(self) -> None:
        if self.picture.preview is None:
            self.outcome.setText(tr("camera.no_picture"))
        elif self.dots is None:
            self.dots = CalibrationDots(self, tr("camera.follow"), self._clock)
            self.dots.ended.connect(self._learn)
            self.dots.showFullScreen()
            self.dots.activateWindow()

    def _learn(self, directions: list[list[GazeDirection]] | None) -> None:
        self.dots = None
        if directions:
            self._calibration, self._quality = calibrate(directions)
        self._offer()
        self.activateWindow()
        self.main_button.setFocus()

    def _proceed(self) -> None:
        calibration = self._calibration.stored() if self._calibration else None
        self._finish(CameraChoice(self._sources[self.cameras.currentIndex()], calibration, self._quality))

    def _finish(self, choice: CameraChoice) -> None:
        self._timer.stop()
        self._release()
        self.done.emit(choice)

    def _release(self) -> None:
        if self._link:
            self._link.release()
        self.picture.display(None)
        self.meter.setValue(0)

    def showEvent(self, event: QShowEvent) -> None:
        self._attended = self._clock()
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.dots and event.spontaneous():  # macOS moves a full-screen window to a desktop of its own
            return
        if self.dots:
            self.dots.close()
        self._timer.stop()
        self._release()
