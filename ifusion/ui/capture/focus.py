"""Whether the person can be reading: the window active and not minimised, the browser in it, the screen unlocked."""

import time

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from ifusion.recording.recorder import Recorder

_Type = QEvent.Type
_INPUT = {
    _Type.KeyPress,
    _Type.ShortcutOverride,
    _Type.MouseButtonPress,
    _Type.Wheel,
    _Type.TouchBegin,
    _Type.TouchUpdate,
}
_STATE = {_Type.ActivationChange, _Type.WindowStateChange, _Type.Show, _Type.Hide, _Type.WinIdChange}
_MOVEMENT_GAP = 0.25  # seconds; a pointer that rests longer has stopped


class FocusTracker(QObject):
    changed = Signal()

    def __init__(self, browser: QWidget, recorder: Recorder) -> None:
        """The browser must be in its window already."""
        super().__init__(browser)
        self._browser, self._window, self._recorder = browser, browser.window(), recorder
        self._moved = 0.0
        self._surface: QObject | None = None
        self._window.installEventFilter(self)
        browser.installEventFilter(self)
        self._update()
        QTimer.singleShot(1500, self, self._watch_screen_lock)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if watched is not self._surface:
            if kind in _STATE:
                self._update()
        elif kind == _Type.MouseMove:
            before, self._moved = self._moved, time.monotonic()
            self._recorder.touch(self._moved - before if self._moved - before < _MOVEMENT_GAP else 0.0)
        elif kind in _INPUT:
            self._recorder.touch()
        return False

    def _update(self) -> None:
        window = self._window
        # The window's surface sees all input, before it is dealt out to the page or the toolbar.
        if (surface := window.windowHandle()) and surface is not self._surface:
            self._surface = surface
            surface.installEventFilter(self)
        reasons = {
            "screen": not self._browser.isVisibleTo(window),
            "minimised": window.isMinimized(),
            "inactive": not window.isActiveWindow(),
        }
        for reason in sorted(reasons, key=reasons.__getitem__, reverse=True):  # none is lifted before another is set
            self._recorder.away(reason, reasons[reason])
        self.changed.emit()

    def _watch_screen_lock(self) -> None:
        from ifusion.ui.capture.screen_lock import screen_lock  # not needed for the first page

        screen_lock().changed.connect(self.lock)
        self.lock(screen_lock().locked)

    def lock(self, locked: bool) -> None:
        self._recorder.away("locked", locked)
        self.changed.emit()
