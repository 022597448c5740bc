"""A slider that has no handle and no answer until it is touched, so that it suggests none."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QStyle

from ifusion.ui.theme import SLIDER_HANDLE, change_role

_KEYS = Qt.Key
_TO_THE_MIDDLE = (_KEYS.Key_Left, _KEYS.Key_Right, _KEYS.Key_Up, _KEYS.Key_Down, _KEYS.Key_Space)


class Slider(QSlider):
    answered = Signal()

    def __init__(self, name: str, points: range, answer: int | None) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(len(points) - 1)
        self.setPageStep(max(1, len(points) // 10))
        self._points, self._is_touched = points, False
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.valueChanged.connect(lambda: self._set_touched(True))
        if answer is None:
            self.clear()
        else:
            self.setValue(points.index(answer))
            self._set_touched(True)

    @property
    def answer(self) -> int | None:
        return self._points[self.value()] if self._is_touched else None

    def clear(self) -> None:
        self.setValue(self.maximum() // 2)
        self._set_touched(False)

    def _set_touched(self, is_touched: bool) -> None:
        self._is_touched = is_touched
        change_role(self, "answered" if is_touched else "unanswered")
        self.answered.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """The handle comes to the pointer, where Qt's would move by a page."""
        if event.buttons() & Qt.MouseButton.LeftButton:
            place, span = round(event.position().x()) - SLIDER_HANDLE // 2, self.width() - SLIDER_HANDLE
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), place, span, self.isRightToLeft()))
            self._set_touched(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._is_touched and event.key() in _TO_THE_MIDDLE:
            self._set_touched(True)
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a question must not answer it
