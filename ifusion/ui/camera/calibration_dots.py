"""The dot that a person follows round the whole screen while their gaze is measured."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ifusion.gaze.calibration import DOTS, SECONDS_PER_DOT, SETTLING
from ifusion.gaze.samples import GazeDirection
from ifusion.ui.theme import colours

SECONDS = len(DOTS) * SECONDS_PER_DOT
_GLIDE = 0.35  # seconds from one place to the next, which the eyes follow more surely than a jump


class CalibrationDots(QWidget):
    ended = Signal(object)  # the gaze directions at each dot, or None if the person stopped it

    def __init__(self, parent: QWidget, instruction: str, clock: Callable[[], float]) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(parent.window().windowTitle())
        self.setAccessibleName(instruction)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setGeometry(parent.screen().geometry())
        self._instruction = instruction
        self._clock = clock
        self._began = clock()
        self._directions: list[list[GazeDirection]] = [[] for _ in DOTS]
        timer = QTimer(self)
        timer.timeout.connect(self._advance)
        timer.start(16)

    @property
    def progress(self) -> tuple[int, float]:
        """Which dot is shown, and for how many seconds it has been."""
        dot, shown = divmod(self._clock() - self._began, SECONDS_PER_DOT)
        return int(dot), shown

    def add(self, direction: GazeDirection) -> None:
        dot, shown = self.progress
        if dot < len(DOTS) and shown >= SETTLING:
            self._directions[dot].append(direction)

    def _advance(self) -> None:
        if self.progress[0] >= len(DOTS):
            self.close()
        else:
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        dot, shown = self.progress
        if dot >= len(DOTS):
            return
        start, end = (QPointF(x * self.width(), y * self.height()) for x, y in (DOTS[max(dot - 1, 0)], DOTS[dot]))
        way = min(shown / _GLIDE, 1)
        centre = start + (end - start) * (way * way * (3 - 2 * way))
        accent = QColor(colours().accent)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if dot == 0:
                font = self.font()
                font.setPointSize(14)
                painter.setFont(font)
                below = QRect(self.width() // 4, self.height() // 2 + 40, self.width() // 2, 200)
                painter.drawText(below, Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap, self._instruction)
            painter.setPen(Qt.PenStyle.NoPen)
            for radius, opacity in ((26 - 17 * shown / SECONDS_PER_DOT, 0.25), (9, 1.0)):
                painter.setOpacity(opacity)
                painter.setBrush(accent)
                painter.drawEllipse(centre, radius, radius)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._clock() - self._began > SETTLING:  # not the second half of a double click on the button
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.ended.emit(self._directions if self.progress[0] >= len(DOTS) else None)
