"""The page inside a tab: where it may go, and what it may say."""

import re
from collections.abc import Callable

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineProfile

from ifusion.ui.browser.engine import SCHEME
from ifusion.ui.browser.unplayable import SIGN
from ifusion.ui.browser.user_agent import SignInUserAgent

NavigationType = QWebEnginePage.NavigationType

SHOWN_SCHEMES = frozenset({"http", "https", SCHEME, "file", "about", "blob", "data", "view-source", "chrome"})
_INNER_SCHEMES = frozenset({"", "chrome-extension", "filesystem", "javascript"})  # the PDF viewer is an extension
_BY_THE_PERSON = (
    NavigationType.NavigationTypeTyped,
    NavigationType.NavigationTypeBackForward,
    NavigationType.NavigationTypeReload,
)


def address_of(url: QUrl) -> str:
    return bytes(url.toEncoded().data()).decode()


def readable(url: QUrl) -> str:
    """Without credentials, which are secret and can be made to look like another site's name."""
    return re.sub(r"^([\w:+.-]+://)[^/?#]*@|^about:blank$", r"\1", url.toDisplayString())


class WebPage(QWebEnginePage):
    navigating = Signal(QUrl, QWebEnginePage.NavigationType)  # a top-level navigation was accepted
    refused = Signal(QUrl)  # the guard did not allow an address
    other_program = Signal(QUrl)  # a link such as mailto:
    alerted = Signal(QUrl, str)
    unplayable = Signal()  # a video in sight has a format that there is no decoder for
    answered = Signal(str)  # what was typed into a prompt

    def __init__(self, profile: QWebEngineProfile, parent: QObject, allows: Callable[[str], bool]) -> None:
        super().__init__(profile, parent)
        self.on_console: Callable[[str], None] = lambda message: None
        # Given the origin, the message and a prompt's default; None is "Cancel".
        self.ask: Callable[[QUrl, str, str | None], str | None] = lambda origin, message, default: None
        self._profile, self._allows = profile, allows
        self._user_agent = SignInUserAgent()

    def profile(self) -> QWebEngineProfile:
        """Workaround: in Qt 6.12.1, PySide's own takes the page for the profile's owner, and disowns both together."""
        return self._profile

    def may_show(self, url: QUrl) -> bool:
        if url.isEmpty() or url.scheme() == "about":
            return True
        return self._allows(address_of(url).removeprefix("view-source:").removeprefix("blob:"))

    def may_link_to(self, url: QUrl) -> bool:
        return url.scheme() != SCHEME or self.url().scheme() == SCHEME

    def acceptNavigationRequest(self, url: QUrl | str, kind: NavigationType, is_main_frame: bool) -> bool:
        url = QUrl(url)
        if url.scheme() not in SHOWN_SCHEMES | _INNER_SCHEMES:
            (self.other_program if self.may_show(url) else self.refused).emit(url)
            return False
        if not is_main_frame:
            return True
        if url.scheme() == SCHEME and kind not in _BY_THE_PERSON:
            fresh = self.url().isEmpty() or self.url().scheme() == "about"  # its opener was checked
            if kind == NavigationType.NavigationTypeRedirect or not (fresh or self.may_link_to(url)):
                return False
        if not self.may_show(url):
            self.refused.emit(url)
            return False
        self._user_agent.before_visit(self, url)
        self.navigating.emit(url, kind)
        return True

    def javaScriptConsoleMessage(
        self, level: QWebEnginePage.JavaScriptConsoleMessageLevel, message: str, line: int, source: str
    ) -> None:
        if message == SIGN:
            self.unplayable.emit()
        else:
            self.on_console(message)

    def javaScriptAlert(self, origin: QUrl | str, message: str) -> None:
        self.alerted.emit(QUrl(origin), message)

    def javaScriptConfirm(self, origin: QUrl | str, message: str) -> bool:
        return self.ask(QUrl(origin), message, None) is not None

    def javaScriptPrompt(self, origin: QUrl | str, message: str, default: str) -> tuple[bool, str]:
        answer = self.ask(QUrl(origin), message, default)
        if answer:
            self.answered.emit(answer)
        return answer is not None, answer or ""
