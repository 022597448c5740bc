"""The address bar: what typed text means, and suggestions from history and bookmarks."""

import ipaddress
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote_plus, unquote_plus

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from ifusion.ui.browser.options import Library
from ifusion.ui.browser.page import SHOWN_SCHEMES, address_of, readable
from ifusion.ui.browser.unplayable import is_on_the_web
from ifusion.ui.widgets import Field

if TYPE_CHECKING:
    from ifusion.ui.browser.suggestions import AddressSuggestions

_SUGGESTIONS = 8
_HOST_AND_REST = re.compile(r"(\[[0-9a-fA-F:]+\]|[^\s/:?#@\[\]]+)(:\d{1,5})?([/?#].*)?")
_DOMAIN = re.compile(r"([\w-]+\.)+([^\W\d_]{2,}|xn--[\w-]+)\.?")
_PART_OF_HOST = re.compile(r"[A-Za-z0-9.-]+")
_LOCAL_ENDINGS = (".localhost", ".local", ".test", ".internal", ".lan")


def search_address(words: str, search_url: str) -> str:
    return search_url.replace("{query}", quote_plus(words, errors="replace"))


def searched_words(url: str, search_url: str) -> str:
    """What `search_address` was given, or nothing for another address."""
    found = re.fullmatch(re.escape(search_url).replace(re.escape("{query}"), "([^&#]*)"), url)
    return unquote_plus(found[1]) if found and found.groups() else ""


def resolve(typed: str, search_url: str) -> str:
    """The address that typed text stands for: itself if it looks like one, and otherwise a search for it."""
    text = typed.strip()
    scheme, colon, _ = text.partition(":")
    if colon and scheme.lower() in SHOWN_SCHEMES and not re.match(r"\w+:\s", text):
        url = QUrl(text)
    elif text.startswith(("/", "~/")) or re.match(r"[A-Za-z]:\\", text):
        url = QUrl.fromLocalFile(str(Path(text).expanduser()))
    elif (parts := _HOST_AND_REST.fullmatch(text)) and (guessed := _scheme_for(parts[1].lower(), parts[2])):
        url = QUrl(f"{guessed}://{text}")
    else:
        url = QUrl()
    return address_of(url) if url.isValid() else search_address(text, search_url)


def web_address(typed: str) -> str:
    """The address of a site's page that typed text stands for, or nothing."""
    url = QUrl(resolve(typed, ""))
    return address_of(url) if is_on_the_web(url) and url.host() else ""


def _scheme_for(host: str, port: str | None) -> str | None:
    """None when this is no host. Machines on the local network seldom have certificates."""
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        if host == "localhost" or host.endswith(_LOCAL_ENDINGS):
            return "http"
        if _DOMAIN.fullmatch(host):
            return "http" if port and port != ":443" else "https"
        return "http" if port and host[0].isalpha() else None
    return "http"


class AddressBar(Field):
    entered = Signal(str, bool)  # what was typed or chosen, and whether it should open in a new tab
    cancelled = Signal()

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library
        self.site_beginning: Callable[[str], str] = lambda typed: ""  # the address of a known site that begins so
        self._completed = ("", "")  # the text that was completed, and the address that it stands for
        self._shown = ""
        self._just_focused = False
        self._suggestions: AddressSuggestions | None = None
        self.textEdited.connect(self._suggest)

    def show_address(self, url: QUrl, discard_typing: bool = False) -> None:
        """What the person is typing stays, however often the page changes its address."""
        self._shown = readable(url)
        if discard_typing or not (self.isModified() and self.hasFocus()):
            self._reset()

    def _reset(self) -> None:
        if self.text() != self._shown:
            all_selected = self.hasFocus() and self.selectedText() == self.text()
            self.setText(self._shown)
            self.setCursorPosition(0)
            if all_selected:
                self.selectAll()
        self.setModified(False)

    def take_keyboard(self) -> None:
        self.setFocus()
        self.selectAll()

    def _suggest(self, text: str) -> None:
        if not self._suggestions:
            from ifusion.ui.browser.suggestions import AddressSuggestions  # Qt's item views are slow to load

            self._suggestions = AddressSuggestions(self, _SUGGESTIONS)
            self._suggestions.highlighted.connect(self._preview)
            self._suggestions.clicked.connect(lambda url: self._enter(url, False))
        self._suggestions.offer(self._library.suggestions(text.strip(), _SUGGESTIONS) if text.strip() else ())

    def _complete(self) -> None:
        """Add the rest of a site's name, selected so that typing goes on over it. Paths are left as they are typed."""
        typed = self.text()
        if (
            self.cursorPosition() == len(typed)
            and _PART_OF_HOST.fullmatch(typed)
            and (url := self.site_beginning(typed))
        ):
            host = url.split("/")[2]
            name = host if host.startswith(typed.lower()) else host.removeprefix("www.")
            self._completed = typed + name[len(typed) :], url
            self.setText(self._completed[0])
            self.setSelection(len(name), len(typed) - len(name))
            self.setModified(True)

    def _preview(self, url: str) -> None:
        if url:
            self.setText(url)
            self.setModified(True)

    def _enter(self, text: str, in_new_tab: bool) -> None:
        if self._suggestions and (popup := self._suggestions.popup()):
            popup.hide()
        self._completed = ("", "")
        if text.strip():
            self.setModified(False)
            self.entered.emit(text, in_new_tab)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            text = self._completed[1] if self.text() == self._completed[0] else self.text()
            self._enter(text, bool(event.modifiers() & Qt.KeyboardModifier.AltModifier))
        elif event.key() == Qt.Key.Key_Escape:
            self._enter("", False)
            self._reset()
            self.cancelled.emit()
        else:
            super().keyPressEvent(event)
            if (
                event.text()
                and event.text().isprintable()
                and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
            ):
                self._complete()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._just_focused = event.reason() == Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._just_focused and not self.hasSelectedText():
            self.selectAll()
        self._just_focused = False
