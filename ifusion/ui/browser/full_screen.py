"""Full screen, asked for by the person or by a page. The recording indicator stays in sight."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWebEngineCore import QWebEngineFullScreenRequest, QWebEnginePage
from PySide6.QtWidgets import QWidget

from ifusion.i18n import tr
from ifusion.ui.browser.tab import Tab
from ifusion.ui.browser.toolbar import Toolbar
from ifusion.ui.widgets import label

_HINT_MS = 4000
_MARGIN = 10


class FullScreen(QObject):
    changed = Signal(bool)

    def __init__(self, pages: QWidget, browser: QWidget, toolbar: Toolbar) -> None:
        super().__init__(browser)
        self.is_on = False
        self._pages, self._browser, self._toolbar = pages, browser, toolbar
        self._asked_by: Tab | None = None
        self._before = Qt.WindowState.WindowNoState
        self._escape = QShortcut(QKeySequence("Esc"), browser, self.leave)
        self._escape.setEnabled(False)
        toolbar.indicator.resized.connect(self.place_indicator)

    def answer(self, tab: Tab, request: QWebEngineFullScreenRequest) -> None:
        if not request.toggleOn():
            request.accept()
            if tab is self._asked_by:
                self._asked_by = None
                self.leave()
        elif tab.isVisible():
            request.accept()
            self._asked_by = tab
            self._enter()
        else:
            request.reject()

    def toggle(self) -> None:
        if self.is_on:
            self.leave()
        else:
            self._enter()

    def _enter(self) -> None:
        if self.is_on:
            return
        window, indicator = self._browser.window(), self._toolbar.indicator
        self.is_on, self._before = True, window.windowState()
        self._escape.setEnabled(True)
        indicator.setParent(self._pages)
        indicator.show()
        self.changed.emit(True)
        window.setWindowState(self._before | Qt.WindowState.WindowFullScreen)
        self.place_indicator()
        hint = label(tr("browser.leave_full_screen", key="Esc"), wrap=False)
        hint.setObjectName("bubble")
        hint.setParent(self._pages)
        hint.adjustSize()
        hint.move((window.screen().size().width() - hint.width()) // 2, 3 * _MARGIN)
        hint.show()
        self.changed.connect(hint.hide)
        QTimer.singleShot(_HINT_MS, hint, hint.deleteLater)

    def leave(self) -> None:
        if not self.is_on:
            return
        self.is_on = False
        self._escape.setEnabled(False)
        if self._asked_by is not None:
            tab, self._asked_by = self._asked_by, None
            tab.triggerPageAction(QWebEnginePage.WebAction.ExitFullScreen)
        self._toolbar.take_back_indicator()
        self.changed.emit(False)
        self._browser.window().setWindowState(self._before)

    def place_indicator(self) -> None:
        if self.is_on:
            indicator = self._toolbar.indicator
            indicator.adjustSize()
            indicator.move(self._browser.width() - indicator.width() - 2 * _MARGIN, _MARGIN)
            indicator.raise_()
