"""The open tabs: their strip, their order, and opening, closing and reopening them."""

from collections import deque

from PySide6.QtCore import QByteArray, QDataStream, QIODevice, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QMouseEvent
from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineProfile
from PySide6.QtWidgets import QStackedWidget, QTabBar

from ifusion.i18n import tr
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.browser.profile import delete_now
from ifusion.ui.browser.tab import Tab, Unloaded
from ifusion.ui.widgets import IconButton, escape_mnemonic, icon, tooltip

MOST_TABS = 200
_REOPENABLE = 25
_WIDEST, _NARROWEST, _HEIGHT = 220, 90, 32


class TabStrip(QTabBar):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMovable(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setExpanding(False)
        self.setDrawBase(False)
        self.setElideMode(Qt.TextElideMode.ElideRight)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def tabSizeHint(self, index: int) -> QSize:
        return QSize(_WIDEST, _HEIGHT)

    def minimumTabSizeHint(self, index: int) -> QSize:
        return QSize(_NARROWEST, _HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return QSize(_NARROWEST, _HEIGHT)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        index = self.tabAt(event.position().toPoint())
        if event.button() == Qt.MouseButton.MiddleButton and index >= 0:
            self.tabCloseRequested.emit(index)
        else:
            super().mouseReleaseEvent(event)


class Tabs(QStackedWidget):
    added = Signal(Tab)
    closed = Signal(Tab)
    switched = Signal(Tab)
    last_closing = Signal()  # open another now

    def __init__(self, profile: QWebEngineProfile, options: BrowserOptions) -> None:
        super().__init__()
        self.all: list[Tab] = []
        self.current: Tab | None = None
        self.strip = TabStrip(tr("browser.tabs"))
        self._profile, self._options = profile, options
        self._trusted: set[tuple[str, bytes]] = set()
        self._histories: deque[tuple[int, QByteArray | Unloaded]] = deque(maxlen=_REOPENABLE)
        self.strip.currentChanged.connect(self._follow_strip)
        self.strip.tabMoved.connect(lambda old, new: self.all.insert(new, self.all.pop(old)))
        self.strip.tabCloseRequested.connect(lambda index: self.request_close(self.all[index]))

    def add(self, background: bool = False, opener: Tab | None = None, index: int | None = None) -> Tab:
        """An empty tab: after its opener and that one's other children, or else at the end."""
        tab = Tab(self._profile, self._options, self._trusted)
        tab.opener = opener
        if index is None:
            family = [place for place, other in enumerate(self.all) if opener and opener in (other, other.opener)]
            index = family[-1] + 1 if family else len(self.all)
        self.all.insert(index, tab)
        self.addWidget(tab)
        tab.resize(self.size())
        tab.changed.connect(lambda: self._label(tab))
        tab.web_page.windowCloseRequested.connect(lambda: self.remove(tab))
        self.added.emit(tab)
        self.strip.insertTab(index, "")
        close = IconButton("close", "browser.close_tab", lambda: self.request_close(tab), "Ctrl+W", 14)
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        close.setFixedSize(26, 20)
        close.setObjectName("close")
        self.strip.setTabButton(index, QTabBar.ButtonPosition.RightSide, close)
        if not background:
            self.select(tab)
        return tab

    def add_unloaded(self, url: str, title: str, index: int) -> Tab:
        """It asks nothing of its site until it comes to the front, as the only tab does at once."""
        tab = self.add(background=True, index=index)
        tab.unloaded, tab.reopened_at = Unloaded(url, title), url
        self._label(tab)
        if tab is self.current:
            _load(tab)
        return tab

    def use_options(self, options: BrowserOptions) -> None:
        self._options = options
        for tab in self.all:
            tab.options = options

    def select(self, tab: Tab) -> None:
        self.strip.setCurrentIndex(self.all.index(tab))

    def step(self, direction: int) -> None:
        self.strip.setCurrentIndex((self.strip.currentIndex() + direction) % len(self.all))

    def request_close(self, tab: Tab) -> None:
        """The page is asked, so that it can report its end and warn of unsaved work."""
        if tab.shows_placeholder or not tab.web_page.renderProcessPid():
            self.remove(tab)
        else:
            tab.triggerPageAction(QWebEnginePage.WebAction.RequestClose)

    @property
    def can_reopen(self) -> bool:
        return bool(self._histories)

    def reopen(self) -> None:
        if self._histories:
            index, history = self._histories.pop()
            self._restore(history, min(index, len(self.all)))

    def duplicate(self, tab: Tab) -> None:
        self._restore(_history_of(tab), self.all.index(tab) + 1)

    def _restore(self, history: QByteArray | Unloaded, index: int) -> None:
        if isinstance(history, Unloaded):
            self.select(self.add_unloaded(*history, index))
        else:
            QDataStream(history) >> self.add(index=index).history()

    def delete_all(self) -> None:
        self.strip.blockSignals(True)
        tabs, self.all, self.current = self.all, [], None
        for tab in tabs:
            self.closed.emit(tab)
        for tab in self.findChildren(Tab):  # with those that were closed a moment ago
            tab.blockSignals(True)
            tab.web_page.blockSignals(True)
            delete_now(tab)

    def remove(self, tab: Tab) -> None:
        if tab not in self.all:
            return
        if len(self.all) == 1:
            self.last_closing.emit()
        elif tab is self.current and tab.opener in self.all:
            self.select(tab.opener)
        index = self.all.index(tab)
        if tab.address or tab.unloaded:
            self._histories.append((index, tab.unloaded or _history_of(tab)))
        self.all.remove(tab)
        self.strip.removeTab(index)
        self.removeWidget(tab)
        self.closed.emit(tab)
        tab.deleteLater()

    def _follow_strip(self, index: int) -> None:
        if self.all[index] is not self.current:
            self.current = self.all[index]
            self.setCurrentWidget(self.current)
            _load(self.current)
            self.switched.emit(self.current)

    def _label(self, tab: Tab) -> None:
        if tab not in self.all:
            return
        index, page = self.all.index(tab), tab.web_page
        if page.isAudioMuted() or page.recentlyAudible():
            picture = icon("muted" if page.isAudioMuted() else "sound")
        else:
            picture = QIcon() if tab.shows_placeholder else tab.icon()
        if picture.cacheKey() != self.strip.tabIcon(index).cacheKey():
            self.strip.setTabIcon(index, picture)
        if escape_mnemonic(tab.label) != self.strip.tabText(index):
            self.strip.setTabText(index, escape_mnemonic(tab.label))
            self.strip.setTabToolTip(index, tooltip(tab.label))


def _load(tab: Tab) -> None:
    unloaded, tab.unloaded = tab.unloaded, None
    if unloaded:
        tab.visit(unloaded.url)


def _history_of(tab: Tab) -> QByteArray:
    """In memory only: it holds whole addresses and what was typed into forms."""
    history = QByteArray()
    QDataStream(history, QIODevice.OpenModeFlag.WriteOnly) << tab.history()
    return history
