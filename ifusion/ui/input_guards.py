"""Keeping keys and clicks that were meant for one screen from answering the next."""

import time

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

QUIET_SECONDS = 1.5
EARLY_SECONDS = 0.5
_CLICK_SECONDS = 0.7
_CLICKS = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_TABS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)


class HeldKeyGuard(QObject):
    """Drops the repeats of a key that was already down when the widget appeared."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.isAutoRepeat():
                return True
            watched.removeEventFilter(self)
        return False


class TypingGuard(QObject):
    """For a notice that appears by itself. It takes Enter and Tab once typing has stopped, and Space only after Tab."""

    def __init__(self, notice: QWidget) -> None:
        super().__init__(notice)
        self._shown = self._typed = time.monotonic()
        self._after_tab = False
        for widget in (notice, *notice.findChildren(QWidget)):
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        now = time.monotonic()
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return event.type() in _CLICKS and now - self._shown < _CLICK_SECONDS
        key, is_quiet = event.key(), now - self._typed >= QUIET_SECONDS
        chooses = key in (*_ENTER, *_TABS) or (key == Qt.Key.Key_Space and self._after_tab)
        self._after_tab = is_quiet and key in _TABS
        if not chooses and event.text():
            self._typed = now
        return not (chooses and is_quiet) or event.isAutoRepeat()


class EarlyInputGuard(QObject):
    """For a question that follows a click or key at once. The second half of a double click must not answer it."""

    def __init__(self, screen: QWidget) -> None:
        super().__init__(screen)
        self._shown = time.monotonic()
        for widget in (screen, *screen.findChildren(QWidget)):
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() in (*_CLICKS, QEvent.Type.KeyPress) and time.monotonic() - self._shown < EARLY_SECONDS
