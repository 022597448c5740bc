"""What the person's own windows, private or not, have that a study's and the demo's do not."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from ifusion.store.store import Store
from ifusion.store.visits import Visits
from ifusion.ui.browser.browser import Browser
from ifusion.ui.browser.options import DEFAULT_SEARCH, BrowserOptions
from ifusion.ui.browser.unplayable import open_in_system_browser
from ifusion.ui.shell import Shell


def own_options(options: BrowserOptions, store: Store) -> BrowserOptions:
    settings = store.settings
    return replace(options, search_url=settings.search or DEFAULT_SEARCH, start_url=settings.start_page or None)


def equip(browser: Browser, shell: Shell, store: Store) -> None:
    back = partial(shell.present, browser, keep=True)

    def show_downloads() -> None:
        from ifusion.ui.library.downloads import DownloadsScreen

        shell.present(DownloadsScreen(browser.files, back))

    def show_help() -> None:
        from ifusion.ui.help import HelpScreen

        shell.present(HelpScreen(browser.shortcuts(), back))

    def hand_over() -> None:
        if browser.current_tab is not None:
            open_in_system_browser(browser.current_tab.url())

    browser.toolbar.address.site_beginning = Visits(store.sql).site_beginning
    browser.add_command("download_list", show_downloads, "Ctrl+J")
    browser.add_command("system_browser", hand_over)
    browser.add_command("help", show_help, "F1")
    browser.add_command("quit", QApplication.closeAllWindows, "Ctrl+Q")
    # The window has these keys already, and Qt obeys neither of two shortcuts. The menu still shows them.
    browser.commands["quit"].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
