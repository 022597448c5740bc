"""Tabs, toolbar, notices and the current page, and what can be done with them."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QResizeEvent
from PySide6.QtWebEngineCore import QWebEngineDownloadRequest, QWebEngineNewWindowRequest, QWebEngineProfile
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.ui.browser.address_bar import resolve
from ifusion.ui.browser.downloads import Downloads
from ifusion.ui.browser.full_screen import FullScreen
from ifusion.ui.browser.notices import Notice, Notices
from ifusion.ui.browser.options import BrowserOptions, Library
from ifusion.ui.browser.page import address_of
from ifusion.ui.browser.page_prompts import PagePrompts
from ifusion.ui.browser.placeholder_pages import PlaceholderPage, new_tab_page, site_name
from ifusion.ui.browser.tab import Tab
from ifusion.ui.browser.tabs import MOST_TABS, Tabs
from ifusion.ui.browser.toolbar import Toolbar
from ifusion.ui.theme import BROWSER_STYLE
from ifusion.ui.widgets import Action, IconButton, has_keyboard

if TYPE_CHECKING:  # loaded on first use, to keep them out of the time to the first page
    from ifusion.ui.browser.find import FindBar
    from ifusion.ui.browser.printing import Printing


class BrowserView(QWidget):
    """It starts with no tab: connect to its signals, then call `open_tab`."""

    tab_added = Signal(Tab)  # before anything loads in it
    new_tab_opened = Signal(PlaceholderPage)  # more can be added to its column
    tab_closed = Signal(Tab)
    current_changed = Signal(Tab)
    printed = Signal(Tab)
    saved = Signal(Tab)
    bookmarked = Signal(Tab)
    found = Signal(Tab)
    pause_toggled = Signal(bool)
    end_requested = Signal()
    private_requested = Signal()

    def __init__(self, profile: QWebEngineProfile, options: BrowserOptions, library: Library) -> None:
        super().__init__()
        self.profile, self.options, self.library = profile, options, library
        self.setStyleSheet(BROWSER_STYLE)
        self.pages = Tabs(profile, options)
        self.toolbar = Toolbar(options, library)
        self.indicator = self.toolbar.indicator
        self.notices = Notices()
        self.files = Downloads(profile, self.notices, self)
        self.full_screen = FullScreen(self.pages, self, self.toolbar)
        self.panel: QWidget | None = None
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self._strip = QWidget()
        row = QHBoxLayout(self._strip)
        row.setContentsMargins(8, 5, 8, 0)
        row.setSpacing(4)
        row.addWidget(self.pages.strip)
        row.addWidget(IconButton("plus", "browser.new_tab", lambda: self.open_tab(None), "Ctrl+T", 16))
        row.addStretch()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        for widget in (self._strip, self.toolbar, self.notices):
            self._column.addWidget(widget)
        self._beside = QHBoxLayout()
        self._beside.addWidget(self.pages, 1)
        self._column.addLayout(self._beside, 1)
        self._hide_bars(False)

    def _connect(self) -> None:
        self.pages.added.connect(self._adopt)
        self.pages.switched.connect(self._follow_switch)
        self.pages.closed.connect(self.notices.dismiss_for)
        self.pages.closed.connect(self.tab_closed)
        self.pages.last_closing.connect(lambda: self.open_tab(None))
        self.toolbar.address.entered.connect(self.go)
        self.toolbar.address.cancelled.connect(self.setFocus)
        self.notices.keyboard_released.connect(self.setFocus)
        self.indicator.pause_toggled.connect(self.pause_toggled)
        self.files.saved.connect(self.saved)
        self.full_screen.changed.connect(self._hide_bars)
        self.profile.downloadRequested.connect(self._download)

    @property
    def tabs(self) -> list[Tab]:
        return list(self.pages.all)

    @property
    def current_tab(self) -> Tab | None:
        """None only before the first tab and after `shut_down`."""
        return self.pages.current

    def open_tab(self, url: str | None, background: bool = False) -> Tab:
        tab = self.pages.add(background)
        if url:
            tab.visit(url)
        else:
            self.show_new_tab_page(tab)
            if not background:
                self.setFocus()
        return tab

    def show_new_tab_page(self, tab: Tab) -> None:
        page = new_tab_page(self.options.private, self.library.bookmarks(), self.go)
        tab.set_placeholder(page)
        self.new_tab_opened.emit(page)

    def go(self, typed: str, in_new_tab: bool = False) -> None:
        """Open an address, or search for words."""
        url, tab = resolve(typed, self.options.search_url), self.current_tab
        if tab is None or in_new_tab:
            tab = self.open_tab(url)
        else:
            tab.visit(url)
        tab.take_keyboard()
        self.toolbar.follow(tab, afresh=True)

    def set_panel(self, panel: QWidget) -> None:
        """Beside the pages, except in full screen."""
        self.panel = panel
        self._beside.addWidget(panel)
        self.full_screen.changed.connect(panel.setHidden)

    def notify(self, text: str, *actions: Action) -> Notice:
        return self.notices.add(text, *actions)

    def shut_down(self) -> None:
        """Delete every page, so that the profile can be closed."""
        self.full_screen.leave()
        self.files.cancel_all()
        self.notices.dismiss_for(None)
        self.pages.delete_all()

    def bookmark(self, tab: Tab) -> None:
        if tab.address:
            self.library.add_bookmark(tab.address, tab.title())
            self.toolbar.show_star(self.library.is_bookmarked(tab.address))
            self.bookmarked.emit(tab)

    def toggle_bookmark(self, tab: Tab) -> None:
        if self.library.is_bookmarked(tab.address):
            self.library.remove_bookmark(tab.address)
            self.toolbar.show_star(False)
        else:
            self.bookmark(tab)

    @cached_property
    def printing(self) -> "Printing":
        from ifusion.ui.browser.printing import Printing

        printing = Printing(self.files, self.notices)
        printing.printed.connect(self.printed)
        return printing

    @cached_property
    def find_bar(self) -> "FindBar":
        from ifusion.ui.browser.find import FindBar

        bar = FindBar()
        bar.searched.connect(self.found)
        self.pages.switched.connect(bar.finish)
        self._column.insertWidget(self._column.indexOf(self._beside), bar)
        return bar

    def find_again(self, tab: Tab, direction: int) -> None:
        self.find_bar.begin(tab)
        self.find_bar.step(direction)

    def focus_address(self) -> None:
        self.full_screen.leave()
        self.toolbar.address.take_keyboard()

    def focus_next_area(self) -> None:
        """From the page through any panel, each notice, the address bar and the indicator, and back."""
        areas = [*filter(None, [self.panel]), *reversed(self.notices.shown), self.toolbar.address, self.indicator]
        areas = [area for area in areas if area.isVisible()]
        now = next((index for index, area in enumerate(areas) if has_keyboard(area)), -1)
        [*areas, self][now + 1].setFocus()

    def _adopt(self, tab: Tab) -> None:
        page = tab.web_page
        PagePrompts(tab, self.notices)
        tab.changed.connect(lambda: self._follow_change(tab))
        tab.refused.connect(lambda: self.notices.add_once(tr(self.options.blocked_text), tab=tab, topic="blocked"))
        page.newWindowRequested.connect(lambda request: self._open_window(tab, request))
        page.fullScreenRequested.connect(lambda request: self.full_screen.answer(tab, request))
        page.printRequested.connect(lambda: self.printing.offer(tab))
        self.tab_added.emit(tab)

    def _follow_switch(self, tab: Tab) -> None:
        self.full_screen.leave()
        self.notices.follow(tab)
        self.toolbar.follow(tab, afresh=True)
        self.setWindowTitle(tab.label)
        tab.take_keyboard()
        self.current_changed.emit(tab)

    def _follow_change(self, tab: Tab) -> None:
        if tab is self.current_tab:
            self.toolbar.follow(tab)
            self.setWindowTitle(tab.label)

    def _open_window(self, tab: Tab, request: QWebEngineNewWindowRequest) -> None:
        url = request.requestedUrl()
        if not tab.web_page.may_link_to(url):
            return
        if not tab.web_page.may_show(url):
            tab.refused.emit()
        elif not request.isUserInitiated():
            text = tr("browser.popup_blocked", site=site_name(tab.url()))
            self.notices.add_once(
                text, (tr("browser.open"), lambda: self.open_tab(address_of(url))), tab=tab, topic="popup"
            )
        elif len(self.tabs) >= MOST_TABS:
            self.notices.add_once(tr("browser.too_many_tabs"), topic="tabs")
        elif self.options.navigation:
            background = request.destination() == QWebEngineNewWindowRequest.DestinationType.InNewBackgroundTab
            request.openIn(self.pages.add(background, opener=tab).web_page)
        elif url.host():  # an empty window would be a dead end
            tab.load(url)

    def _download(self, download: QWebEngineDownloadRequest) -> None:
        page = download.page()
        tab = next((tab for tab in self.tabs if tab.web_page is page), None)
        self.files.receive(download, tab)
        if tab is not None and tab.opener is not None and not tab.has_page:  # it was opened for this alone
            QTimer.singleShot(0, tab, lambda: self.pages.remove(tab))

    def _hide_bars(self, hidden: bool) -> None:
        self._strip.setHidden(hidden or not self.options.navigation)
        self.toolbar.setHidden(hidden)

    def focusInEvent(self, event: QFocusEvent) -> None:
        tab = self.current_tab
        if tab is not None and (tab.address or not tab.shows_placeholder or not self.options.navigation):
            tab.take_keyboard()
        else:
            self.toolbar.address.take_keyboard()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.full_screen.place_indicator()
        super().resizeEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # another screen took its place
            self.full_screen.leave()
        super().hideEvent(event)
