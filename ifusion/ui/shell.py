"""The one window, which shows one screen or the browser at a time."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from ifusion.ui.input_guards import HeldKeyGuard, TypingGuard
from ifusion.ui.widgets import Screen

_FRAME = QSize(8, 36)  # room for the system's title bar and borders


class Shell(QStackedWidget):
    closing = Signal()  # the program is about to quit: save now
    closed = Signal()  # all has been saved, and stores may be closed

    def __init__(self) -> None:
        super().__init__()
        self._passing: QWidget | None = None
        self._is_open = True
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(QSize(1280, 860)))
        QShortcut(QKeySequence("Ctrl+Q"), self, QApplication.closeAllWindows)

    def present(self, widget: QWidget, keep: bool = False) -> None:
        """Show a widget. It is deleted when the next one is shown, unless it is to be kept."""
        passing, self._passing = self._passing, None if keep else widget
        if self.indexOf(widget) < 0:
            self.addWidget(widget)
        widget.windowTitleChanged.connect(self._retitle, Qt.ConnectionType.UniqueConnection)
        self.setCurrentWidget(widget)
        self._retitle()
        (widget.first if isinstance(widget, Screen) else widget).setFocus()
        if isinstance(widget, Screen):
            HeldKeyGuard(widget.first)
        if passing is not None and passing is not widget:
            self.removeWidget(passing)
            passing.deleteLater()

    def interrupt(self, notice: Screen) -> None:
        """Show a notice that nobody asked for, perhaps in the middle of a word."""
        self.present(notice)
        TypingGuard(notice)

    def prepare_for_pages(self) -> None:
        """Call before `show`. Workaround: Qt 6.12.1 remakes a window when it first gets a widget that the GPU draws."""
        from PySide6.QtQuickWidgets import QQuickWidget

        QQuickWidget(self).hide()

    def _retitle(self) -> None:
        title = widget.windowTitle() if (widget := self.currentWidget()) else ""
        self.setWindowTitle(f"{title} – iFusion" if title and title != "iFusion" else "iFusion")

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._is_open:
            self._is_open = False
            self.closing.emit()
            self.closed.emit()
        super().closeEvent(event)
