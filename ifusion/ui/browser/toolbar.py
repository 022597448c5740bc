"""The row above the page."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit, QToolButton, QWidget

from ifusion.i18n import tr
from ifusion.ui.browser.address_bar import AddressBar
from ifusion.ui.browser.indicator import Indicator
from ifusion.ui.browser.options import BrowserOptions, Library
from ifusion.ui.browser.tab import Tab
from ifusion.ui.widgets import Button, IconButton, escape_mnemonic, icon, tooltip, with_keys


class Toolbar(QFrame):
    chosen = Signal(str)  # the name of a command

    def __init__(self, options: BrowserOptions, library: Library) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self._library = library
        self._address: str | None = None
        self._progress = 100
        self.back = IconButton("back", "browser.back", self._choose("back"), "Alt+Left")
        self.forward = IconButton("forward", "browser.forward", self._choose("forward"), "Alt+Right")
        self.reload = IconButton("reload", "browser.reload", self._choose("reload_or_stop"))
        self.address = AddressBar(library)
        self.zoom = QToolButton()
        self.zoom.clicked.connect(self._choose("zoom_reset"))
        self.star = IconButton("star", "browser.bookmark", self._choose("toggle_bookmark"))
        self.indicator = Indicator("private" if options.private else "recording")
        self.end = Button("", self._choose("end"), click_focus=False)
        self.end.setObjectName("end")
        self.menu = IconButton("menu", "browser.menu", self._choose("menu"), "Alt+F")
        self._warning = self.address.addAction(icon("failing"), QLineEdit.ActionPosition.LeadingPosition)
        self._warning.setVisible(False)

        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(8, 5, 8, 6)
        self._row.setSpacing(4)
        self._navigation = options.navigation
        self.home = IconButton("home", "browser.home", self._choose("home"), "Alt+Home")
        for widget in (self.back, self.forward, self.reload, self.home, self.address, self.zoom, self.star):
            self._add(widget, options.navigation and (widget is not self.home or bool(options.start_url)))
        self._row.addStretch(0 if options.navigation else 1)
        self._row.setStretchFactor(self.address, 1)
        self._row.addSpacing(4)
        self._add(self.indicator, True)
        self._add(self.end, options.end_button)
        self._add(self.menu, options.navigation)
        self.zoom.hide()
        self._bar = QFrame(self)
        self._bar.setObjectName("progress")
        self._bar.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._bar.hide()
        self._set_texts()

    def _set_texts(self) -> None:
        self.address.setPlaceholderText(tr("browser.address"))
        self.address.setAccessibleName(tr("browser.address"))
        self.end.setText(escape_mnemonic(tr("browser.end")))
        self.zoom.setAccessibleName(tr("browser.zoom_reset"))
        self.zoom.setToolTip(tooltip(with_keys(tr("browser.zoom_reset"), "Ctrl+0")))
        self.end.setToolTip(tooltip(with_keys(tr("browser.end_hint"), "Ctrl+E")))
        self._warning.setText(tr("browser.not_secure"))
        self._warning.setToolTip(tooltip(tr("browser.not_secure")))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.LanguageChange:
            self._set_texts()
        super().changeEvent(event)

    def _choose(self, command: str) -> Callable[[], None]:
        return lambda: self.chosen.emit(command)

    def _add(self, widget: QWidget, wanted: bool) -> None:
        self._row.addWidget(widget)
        if not wanted:
            widget.hide()

    def take_back_indicator(self) -> None:
        self._row.insertWidget(self._row.indexOf(self.end), self.indicator)

    def follow(self, tab: Tab, afresh: bool = False) -> None:
        self._progress = tab.progress
        self._draw_progress()
        if not self._navigation:
            return
        percent = round(tab.zoomFactor() * 100)
        self.back.setEnabled(tab.history().canGoBack())
        self.forward.setEnabled(tab.history().canGoForward())
        self.reload.become(*(("close", "browser.stop") if tab.progress < 100 else ("reload", "browser.reload")))
        self.zoom.setText(f"{percent}%")
        self.zoom.setVisible(percent != 100)
        self.star.setEnabled(bool(tab.address) and not tab.shows_placeholder)
        self._warning.setVisible(not tab.is_secure and not tab.shows_placeholder)
        if afresh or tab.address != self._address:
            self._address = tab.address
            self.address.show_address(tab.url(), discard_typing=afresh)
            self.show_star(bool(tab.address) and self._library.is_bookmarked(tab.address))

    def show_star(self, bookmarked: bool) -> None:
        self.star.become(*(("starred", "browser.remove_bookmark") if bookmarked else ("star", "browser.bookmark")))

    def _draw_progress(self) -> None:
        self._bar.setGeometry(0, self.height() - 2, self.width() * max(self._progress, 8) // 100, 2)
        self._bar.setVisible(self._progress < 100)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw_progress()
        super().resizeEvent(event)
