"""The main menu, and the context menus of pages and tabs. Each is built when it is asked for."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWebEngineCore import QWebEngineContextMenuRequest, QWebEnginePage, QWebEnginePermission
from PySide6.QtWidgets import QMenu, QWidget

from ifusion.i18n import tr
from ifusion.ui.browser.address_bar import search_address
from ifusion.ui.browser.page import address_of
from ifusion.ui.browser.tab import Tab
from ifusion.ui.browser.unplayable import is_on_the_web
from ifusion.ui.browser.view import BrowserView
from ifusion.ui.widgets import escape_mnemonic, shorten

_Do = QWebEnginePage.WebAction
_Can = QWebEngineContextMenuRequest.EditFlag
_Media = QWebEngineContextMenuRequest.MediaType
_MOST_BOOKMARKS = 200
_Commands = Mapping[str, QAction]
_Thing = TypeVar("_Thing")


def _menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def _add(menu: QMenu, text: str, act: Callable[[], object], enabled: bool = True) -> QAction:
    action = menu.addAction(escape_mnemonic(text))
    action.triggered.connect(lambda: act())
    action.setEnabled(enabled)
    return action


def _for_each(act: Callable[[_Thing], object], things: list[_Thing]) -> None:
    for thing in things:
        act(thing)


def _add_actions(menu: QMenu, texts: Mapping[QAction, str]) -> None:
    for action, text in texts.items():
        if text:
            action.setText(escape_mnemonic(text))
            menu.addAction(action)


def _add_commands(menu: QMenu, commands: _Commands, *names: str) -> None:
    _add_actions(menu, {commands[name]: tr(f"browser.{name}") for name in names if name in commands})


def main_menu(browser: BrowserView, commands: _Commands, tab: Tab, extras: Mapping[QAction, str]) -> QMenu:
    menu = _menu(browser)
    _add_commands(menu, commands, "new_tab", "new_private_window", "reopen_tab")
    menu.addSeparator()
    marks = menu.addMenu(escape_mnemonic(tr("browser.bookmarks")))
    marks.setObjectName("bookmarks")
    _add_commands(marks, commands, "manage_bookmarks", "bookmark")
    if browser.library.is_bookmarked(tab.address):
        _add(marks, tr("browser.remove_bookmark"), partial(browser.toggle_bookmark, tab))
    marks.addSeparator()
    for url, title in browser.library.bookmarks()[:_MOST_BOOKMARKS]:
        _add(marks, shorten(title or url, 60), partial(browser.go, url))
    _add_commands(menu, commands, "history", "download_list" if "download_list" in commands else "downloads")
    menu.addSeparator()
    _add_commands(menu, commands, "zoom_in", "zoom_out", "zoom_reset", "full_screen")
    menu.addSeparator()
    _add_commands(menu, commands, "find", "print", "print_to_pdf", "save_page")
    if is_on_the_web(tab.url()):
        _add_commands(menu, commands, "system_browser")
    if permissions := browser.profile.listPermissionsForOrigin(tab.url()):
        _add(menu, tr("browser.reset_permissions"), partial(_for_each, QWebEnginePermission.reset, permissions))
    menu.addSeparator()
    _add_actions(menu, extras)
    menu.addSeparator()
    _add_commands(menu, commands, "settings", "help", "quit")
    return menu


def tab_menu(browser: BrowserView, tab: Tab) -> QMenu:
    menu, tabs = _menu(tab), browser.pages
    _add(menu, tr("browser.reload"), tab.reload, bool(tab.address))
    _add(menu, tr("browser.duplicate_tab"), partial(tabs.duplicate, tab), bool(tab.address))
    mute = _add(menu, tr("browser.mute_tab"), lambda: tab.web_page.setAudioMuted(not tab.web_page.isAudioMuted()))
    mute.setCheckable(True)
    mute.setChecked(tab.web_page.isAudioMuted())
    menu.addSeparator()
    _add(menu, tr("browser.close_tab"), partial(tabs.request_close, tab))
    others = [other for other in tabs.all if other is not tab]
    _add(menu, tr("browser.close_other_tabs"), partial(_for_each, tabs.request_close, others), bool(others))
    _add(menu, tr("browser.reopen_tab"), tabs.reopen, tabs.can_reopen)
    return menu


def page_menu(browser: BrowserView, commands: _Commands, tab: Tab) -> QMenu:
    menu, options = _menu(tab), browser.options
    request = tab.lastContextMenuRequest()

    def add(text: str, action: _Do, needs: _Can | None = None) -> None:
        _add(menu, text, partial(tab.triggerPageAction, action), needs is None or needs in request.editFlags())

    if options.navigation and request.linkUrl().isValid():
        add(tr("browser.open_link_in_tab"), _Do.OpenLinkInNewBackgroundTab)
        add(tr("browser.save_link"), _Do.DownloadLinkToDisk)
        add(tr("browser.copy_link"), _Do.CopyLinkToClipboard)
        menu.addSeparator()
    if options.navigation and request.mediaType() == _Media.MediaTypeImage:
        if request.mediaUrl().scheme() in ("http", "https"):
            _add(menu, tr("browser.open_image_in_tab"), partial(browser.open_tab, address_of(request.mediaUrl()), True))
        add(tr("browser.save_image"), _Do.DownloadImageToDisk)
        add(tr("browser.copy_image"), _Do.CopyImageToClipboard)
    elif options.navigation and request.mediaType() in (_Media.MediaTypeVideo, _Media.MediaTypeAudio):
        add(tr("browser.save_media"), _Do.DownloadMediaToDisk)
    menu.addSeparator()
    if request.isContentEditable():
        add(tr("browser.undo"), _Do.Undo, _Can.CanUndo)
        add(tr("browser.redo"), _Do.Redo, _Can.CanRedo)
        menu.addSeparator()
        add(tr("browser.cut"), _Do.Cut, _Can.CanCut)
        add(tr("browser.copy"), _Do.Copy, _Can.CanCopy)
        add(tr("browser.paste"), _Do.Paste, _Can.CanPaste)
        add(tr("browser.select_all"), _Do.SelectAll)
    elif selected := shorten(request.selectedText(), 500):
        add(tr("browser.copy"), _Do.Copy)
        if options.navigation:
            search = partial(browser.open_tab, search_address(selected, options.search_url))
            _add(menu, tr("browser.search_for", text=shorten(selected, 30)), search)
    if options.navigation and all(action.isSeparator() for action in menu.actions()):
        _add(menu, tr("browser.back"), tab.back, tab.history().canGoBack())
        _add(menu, tr("browser.forward"), tab.forward, tab.history().canGoForward())
        _add(menu, tr("browser.reload"), tab.reload)
        menu.addSeparator()
        _add_commands(menu, commands, "bookmark", "save_page", "print")
    return menu
