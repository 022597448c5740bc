"""Counts scroll gestures: input that Qt saw, confirmed by movement that the page saw."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QChildEvent, QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QTouchEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

_Key, _Modifier, _Type = Qt.Key, Qt.KeyboardModifier, QEvent.Type
_ONWARD = {_Key.Key_Down, _Key.Key_Right, _Key.Key_PageDown, _Key.Key_End, _Key.Key_Space}
_BACKWARD = {_Key.Key_Up, _Key.Key_Left, _Key.Key_PageUp, _Key.Key_Home}
_MOVES_WITHIN = 1.0  # seconds after the input; a busy page answers late
_PAN = 12  # pixels that a finger travels before it is no tap


@dataclass
class _Gesture:
    by: str
    latest: float  # its latest input
    signs: set[int] = field(default_factory=set)  # 1 for down or right, -1 for up or left
    held: bool = False
    counted: bool = False


class ScrollGestures(QObject):
    """Watches the widget that takes a view's input. It also sees what goes to frames and to the PDF viewer."""

    began = Signal()
    pressed = Signal(QPointF)

    def __init__(self, view: QWidget, gap: float, scrolled: Callable[[str], None]) -> None:
        super().__init__(view)
        self.pressed_at = float("-inf")  # the latest key, button, wheel or touch, on time.monotonic
        self._view, self._gap, self._scrolled = view, gap, scrolled
        self._open: list[_Gesture] = []
        self._wheel_stamp = 0.0
        self._released = (0, 0)  # the latest key to come up, and its time stamp
        self._button_down = False
        self._handlers: dict[QEvent.Type, Callable[..., None]] = {
            _Type.ChildAdded: self._adopt,
            _Type.Wheel: self._wheel,
            _Type.KeyPress: self._key,
            _Type.KeyRelease: self._key_up,
            _Type.MouseButtonPress: self._press,
            _Type.MouseButtonDblClick: self._press,
            _Type.MouseButtonRelease: self._release,
            _Type.TouchBegin: self._touch,
            _Type.TouchUpdate: self._pan,
        }
        view.installEventFilter(self)
        for child in view.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            child.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        handler = self._handlers.get(event.type())
        # What the page does not use is passed up to the view, and would be seen twice.
        if handler and (watched is self._view) == (event.type() == _Type.ChildAdded):
            handler(event)
        return False

    @property
    def is_waiting(self) -> bool:
        """Whether movement would count now."""
        return bool(self._unconfirmed())

    def moved(self, sign: int) -> None:
        for gesture in self._unconfirmed():
            if sign in gesture.signs:
                gesture.counted = True
                self._scrolled(gesture.by)

    def scrollbar_pressed(self) -> None:
        self._begin(_Gesture("scrollbar", time.monotonic(), {-1, 1}, held=self._button_down))

    def _unconfirmed(self) -> list[_Gesture]:
        since = time.monotonic() - _MOVES_WITHIN
        return [each for each in self._open if not each.counted and (each.held or each.latest > since)]

    def _begin(self, *gestures: _Gesture) -> None:
        self._open = list(gestures)
        self.began.emit()

    def forget(self) -> None:
        """Another page has begun, whose restored position is nobody's gesture."""
        self._open = []

    def _adopt(self, event: QChildEvent) -> None:
        if event.child().isWidgetType():  # Qt replaces it whenever the page moves to another process
            event.child().installEventFilter(self)

    def _wheel(self, event: QWheelEvent) -> None:
        now = self.pressed_at = time.monotonic()
        delta = event.pixelDelta() if event.angleDelta().isNull() else event.angleDelta()
        if event.modifiers() & _Modifier.ControlModifier:  # zoom
            return self.forget()
        if delta.isNull():
            return None
        # The input's own time holds even when a busy window takes it late.
        stamp = event.timestamp() / 1000 or now
        if not (self._open and self._open[-1].by == "wheel" and 0 <= stamp - self._wheel_stamp < self._gap):
            self._begin(_Gesture("wheel", now))
        self._wheel_stamp = stamp
        self._open[-1].latest = now
        self._open[-1].signs.add(-1 if max(delta.y(), delta.x(), key=abs) > 0 else 1)
        return None

    def _key(self, event: QKeyEvent) -> None:
        now = self.pressed_at = time.monotonic()
        key = event.key()
        if key not in _ONWARD and key not in _BACKWARD:
            if event.text():  # Tab and Enter move the page too, and must not be credited to an earlier key
                self.forget()
        elif not self._is_held(event):
            backward = key in _BACKWARD or (key == _Key.Key_Space and event.modifiers() & _Modifier.ShiftModifier)
            # Quick presses are each counted, though the page reports their movement as one.
            earlier = [each for each in self._open if each.by == "key" and now - each.latest < self._gap]
            self._begin(*earlier, _Gesture("key", now, {-1 if backward else 1}))
        elif self._open:
            self._open[-1].latest = now

    def _key_up(self, event: QKeyEvent) -> None:
        self._released = event.key(), event.timestamp()

    def _is_held(self, event: QKeyEvent) -> bool:
        """Workaround: X repeats a key as a release and a press at one instant, and a busy Qt 6.12.1 misses some."""
        return event.isAutoRepeat() or (event.timestamp() > 0 and (event.key(), event.timestamp()) == self._released)

    def _press(self, event: QMouseEvent) -> None:
        self.pressed_at, self._button_down = time.monotonic(), True
        self.forget()
        if event.button() == Qt.MouseButton.LeftButton:
            self.pressed.emit(event.position())

    def _release(self, _: QEvent) -> None:
        self._button_down = False
        for gesture in self._open:
            if gesture.held:
                gesture.held, gesture.latest = False, time.monotonic()

    def _touch(self, _: QEvent) -> None:
        self.pressed_at = time.monotonic()
        self._begin(_Gesture("touch", self.pressed_at))

    def _pan(self, event: QTouchEvent) -> None:
        if event.pointCount() > 1:  # a pinch
            return self.forget()
        point = event.point(0)
        if self._open and (point.position() - point.pressPosition()).manhattanLength() > _PAN:
            self._open[-1].latest = time.monotonic()
            self._open[-1].signs = {-1, 1}
        return None
