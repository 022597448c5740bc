"""The browser as one widget: the view, with its keys and menus. Menus are loaded on first use, for a quick start."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWebEngineCore import QWebEngineProfile

from ifusion.i18n import tr
from ifusion.ui.browser.commands import make_action, make_commands
from ifusion.ui.browser.options import BrowserOptions, Library
from ifusion.ui.browser.placeholder_pages import NewTabPage
from ifusion.ui.browser.tab import Tab
from ifusion.ui.browser.unplayable import is_on_the_web
from ifusion.ui.browser.view import BrowserView

# Those whose keys Help lists. Each is also the name of its text.
_LISTED = (
    *("address", "back", "forward", "reload", "new_tab", "close_tab", "reopen_tab", "next_tab", "previous_tab"),
    *("find", "zoom_in", "zoom_out", "bookmark", "manage_bookmarks", "history", "download_list", "print", "save_page"),
    *("full_screen", "next_area", "menu", "pause", "new_private_window", "end", "settings", "quit"),
)


class Browser(BrowserView):
    def __init__(self, profile: QWebEngineProfile, options: BrowserOptions, library: Library) -> None:
        super().__init__(profile, options, library)
        self.commands = make_commands(self, self.show_menu)
        self._extras: dict[QAction, str | Callable[[], str]] = {}
        self.toolbar.chosen.connect(lambda name: self.commands[name].trigger())
        self.pages.strip.customContextMenuRequested.connect(self._show_tab_menu)
        self.tab_added.connect(self._offer_page_menu)
        self.tab_added.connect(lambda tab: tab.web_page.unplayable.connect(lambda: self._explain_video(tab)))

    def use_options(self, options: BrowserOptions) -> None:
        """For another search engine or start page."""
        self.options = options
        self.pages.use_options(options)
        self.toolbar.home.setVisible(bool(options.start_url))

    def refresh(self) -> None:
        """After bookmarks, the history or the language may have changed elsewhere."""
        for tab in self.tabs:
            if isinstance(tab.placeholder, NewTabPage):
                self.show_new_tab_page(tab)
        if self.current_tab is not None:
            self.toolbar.show_star(self.library.is_bookmarked(self.current_tab.address))

    def add_command(self, name: str, act: Callable[[], object], *keys: str) -> None:
        """One that the main menu has a place for, and that not every browser has."""
        self.commands[name] = make_action(self, act, list(keys))

    def shortcuts(self) -> list[tuple[str, str]]:
        """What each of the main commands does, and its keys."""
        texts = {self.commands[name]: tr(f"browser.{name}") for name in _LISTED if name in self.commands}
        return [
            (text.rstrip("…"), action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
            for action, text in (texts | self._extra_texts()).items()
            if text and not action.shortcut().isEmpty()
        ]

    def _extra_texts(self) -> dict[QAction, str]:
        return {action: text() if callable(text) else text for action, text in self._extras.items()}

    def add_menu_action(
        self, text: str | Callable[[], str], callback: Callable[[], object], shortcut: str = ""
    ) -> None:
        """A function is asked for the text whenever the menu opens. If it gives none, the entry is left out."""
        self._extras[make_action(self, callback, [shortcut] if shortcut else [])] = text

    def show_menu(self) -> None:
        from ifusion.ui.browser import menus

        if self.current_tab is not None:
            self.full_screen.leave()
            menu = menus.main_menu(self, self.commands, self.current_tab, self._extra_texts())
            button = self.toolbar.menu
            menu.popup(button.mapToGlobal(QPoint(button.width() - menu.sizeHint().width(), button.height())))

    def _show_tab_menu(self, point: QPoint) -> None:
        from ifusion.ui.browser import menus

        if (index := self.pages.strip.tabAt(point)) >= 0:
            menus.tab_menu(self, self.tabs[index]).popup(self.pages.strip.mapToGlobal(point))

    def _offer_page_menu(self, tab: Tab) -> None:
        tab.menu_requested.connect(lambda event: self._show_page_menu(tab, event.globalPos()))

    def _show_page_menu(self, tab: Tab, point: QPoint) -> None:
        from ifusion.ui.browser import menus

        menus.page_menu(self, self.commands, tab).popup(point)

    def _explain_video(self, tab: Tab) -> None:
        command = self.commands.get("system_browser")  # a study does not lead its participants away
        offer = [(tr("browser.system_browser"), command.trigger)] if command and is_on_the_web(tab.url()) else []
        self.notices.add_once(tr("browser.unplayable"), *offer, tab=tab, topic="video")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.LanguageChange:
            self.refresh()
        super().changeEvent(event)
