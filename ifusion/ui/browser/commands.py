"""Everything that a key, a button or the menu can ask of the browser."""

import re
import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWebEngineCore import QWebEnginePage

from ifusion.ui.browser.downloads import show_folder
from ifusion.ui.browser.indicator import PAUSE_KEYS
from ifusion.ui.browser.tab import Tab
from ifusion.ui.browser.view import BrowserView

_Command = tuple[Callable[[], object], *tuple[str, ...]]  # what to do, then its keys
_REPEATING = frozenset({"next_tab", "previous_tab", "zoom_in", "zoom_out", "find_next", "find_previous"})


def make_commands(browser: BrowserView, show_menu: Callable[[], object]) -> dict[str, QAction]:
    """By name, which is also that of the text in the menu. The keys work while the browser is visible."""
    options, tabs = browser.options, browser.pages

    def on_tab(act: Callable[[Tab], object]) -> Callable[[], object]:
        return lambda: tabs.current and act(tabs.current)

    def on_page(act: Callable[[Tab], object]) -> Callable[[], object]:
        return on_tab(lambda tab: not tab.shows_placeholder and act(tab))

    def select(index: int) -> None:
        if index < len(tabs.all):
            tabs.select(tabs.all[index])

    table: dict[str, _Command] = {
        "pause": (browser.indicator.click, PAUSE_KEYS),
        "next_area": (browser.focus_next_area, "F6"),
        "zoom_in": (on_page(lambda tab: tab.zoom(1)), "Ctrl++", "Ctrl+="),
        "zoom_out": (on_page(lambda tab: tab.zoom(-1)), "Ctrl+-"),
        "zoom_reset": (on_page(lambda tab: tab.zoom(0)), "Ctrl+0"),
    }
    if options.end_button:
        table["end"] = (browser.end_requested.emit, "Ctrl+E")
    if options.navigation:
        afresh = QWebEnginePage.WebAction.ReloadAndBypassCache
        table |= {
            "address": (browser.focus_address, "Ctrl+L", "Alt+D"),
            "back": (on_tab(Tab.back), "Alt+Left", "Ctrl+[", "Back"),
            "forward": (on_tab(Tab.forward), "Alt+Right", "Ctrl+]", "Forward"),
            "reload": (on_tab(Tab.reload), "F5", "Ctrl+R"),
            "reload_afresh": (on_tab(lambda tab: tab.triggerPageAction(afresh)), "Ctrl+F5", "Ctrl+Shift+R"),
            "reload_or_stop": (on_tab(lambda tab: tab.stop() if tab.progress < 100 else tab.reload()),),
            "new_tab": (lambda: browser.open_tab(None), "Ctrl+T", "Ctrl+N"),
            "close_tab": (on_tab(tabs.request_close), "Ctrl+W", "Ctrl+F4"),
            "reopen_tab": (tabs.reopen, "Ctrl+Shift+T"),
            # Qt calls the Control key of a Mac "Meta", and Cmd+Tab belongs to the system there.
            "next_tab": (lambda: tabs.step(1), "Ctrl+Tab", "Ctrl+PgDown", "Meta+Tab"),
            "previous_tab": (lambda: tabs.step(-1), "Ctrl+Shift+Tab", "Ctrl+PgUp", "Meta+Shift+Tab"),
            **{f"tab_{number}": (partial(select, number - 1), f"Ctrl+{number}") for number in range(1, 9)},
            "last_tab": (lambda: select(len(tabs.all) - 1), "Ctrl+9"),
            "bookmark": (on_page(browser.bookmark), "Ctrl+D"),
            "toggle_bookmark": (on_page(browser.toggle_bookmark),),
            "find": (on_page(lambda tab: browser.find_bar.begin(tab)), "Ctrl+F"),
            "find_next": (on_page(lambda tab: browser.find_again(tab, 1)), "F3", "Ctrl+G"),
            "find_previous": (on_page(lambda tab: browser.find_again(tab, -1)), "Shift+F3", "Ctrl+Shift+G"),
            "print": (on_page(lambda tab: browser.printing.ask(tab)), "Ctrl+P"),
            "print_to_pdf": (on_page(lambda tab: browser.printing.ask_for_pdf(tab)), "Ctrl+Shift+P"),
            "save_page": (on_page(browser.files.save), "Ctrl+S"),
            "downloads": (lambda: show_folder(browser.files.folder),),
            "full_screen": (browser.full_screen.toggle, "F11", "Ctrl+Meta+F"),
            "home": (on_tab(lambda tab: tab.visit(start) if (start := tab.options.start_url) else None), "Alt+Home"),
            "menu": (show_menu, "Alt+F", "F10"),
        }
        if options.offers_private:
            table["new_private_window"] = (browser.private_requested.emit, "Ctrl+Shift+N")
    commands = {}
    for name, (act, *keys) in table.items():
        commands[name] = make_action(browser, act, keys)
        commands[name].setAutoRepeat(name in _REPEATING)
    return commands


def make_action(browser: BrowserView, act: Callable[[], object], keys: list[str]) -> QAction:
    action = QAction(browser)
    if sys.platform == "darwin":  # where Option with a letter types a character
        keys = [key for key in keys if not re.fullmatch("Alt[+].", key)]
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.triggered.connect(lambda: act())
    browser.addAction(action)
    return action
