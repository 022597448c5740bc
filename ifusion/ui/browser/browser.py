"""The browser as one widget: the view, with its keys and menus. Menus are loaded on first use, for a quick start."""

from collections.abc import Callable

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWebEngineCore import QWebEngineProfile

from ifusion.ui.browser.commands import make_action, make_commands
from ifusion.ui.browser.options import BrowserOptions, Library
from ifusion.ui.browser.tab import Tab
from ifusion.ui.browser.view import BrowserView


class Browser(BrowserView):
    def __init__(self, profile: QWebEngineProfile, options: BrowserOptions, library: Library) -> None:
        super().__init__(profile, options, library)
        self.commands = make_commands(self, self.show_menu)
        self._extras: dict[QAction, str | Callable[[], str]] = {}
        self.toolbar.chosen.connect(lambda name: self.commands[name].trigger())
        self.pages.strip.customContextMenuRequested.connect(self._show_tab_menu)
        self.tab_added.connect(self._offer_page_menu)

    def add_menu_action(
        self, text: str | Callable[[], str], callback: Callable[[], object], shortcut: str = ""
    ) -> None:
        """A function is asked for the text whenever the menu opens. If it gives none, the entry is left out."""
        self._extras[make_action(self, callback, [shortcut] if shortcut else [])] = text

    def show_menu(self) -> None:
        from ifusion.ui.browser import menus

        if self.current_tab is not None:
            self.full_screen.leave()
            extras = {action: text() if callable(text) else text for action, text in self._extras.items()}
            menu, button = menus.main_menu(self, self.commands, self.current_tab, extras), self.toolbar.menu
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
