"""One tab: a page, and the placeholder that explains when there is none to show."""

from typing import NamedTuple

from PySide6.QtCore import QChildEvent, QEvent, QObject, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWebEngineCore import (
    QWebEngineCertificateError,
    QWebEngineLoadingInfo,
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineSettings,
)
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QLabel, QLineEdit
from shiboken6 import isValid

from ifusion.i18n import tr
from ifusion.ui.browser.address_bar import searched_words
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.browser.page import WebPage, address_of, readable
from ifusion.ui.browser.placeholder_pages import PlaceholderPage, failure_text, site_name
from ifusion.ui.browser.scripts import OUR_WORLD
from ifusion.ui.widgets import Action, has_keyboard, is_browser_shortcut, label, shorten

__all__ = ["Tab", "WebPage"]

_Status = QWebEngineLoadingInfo.LoadStatus
_BUTTON_EVENTS = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease, QEvent.Type.MouseButtonDblClick)
_HISTORY_BUTTONS = (Qt.MouseButton.BackButton, Qt.MouseButton.ForwardButton)
_REDRAW_MS = 100  # drawing the window takes time from a page that is loading
_WHAT_IS_SHOWN = "location.protocol === 'chrome-error:' ? 'error' : document.contentType"
_ZOOM_STEPS = (0.3, 0.5, 0.67, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 4.0, 5.0)


class Unloaded(NamedTuple):
    url: str
    title: str


class Tab(QWebEngineView):
    navigating = Signal(QUrl, QWebEnginePage.NavigationType)
    placeholder_changed = Signal(bool)
    changed = Signal()  # something that the toolbar or the tab strip shows
    refused = Signal()  # an address was not allowed, and the page stays as it was
    searched = Signal(str, str)  # these words are about to go to the search engine, in this address
    menu_requested = Signal(QContextMenuEvent)

    def __init__(self, profile: QWebEngineProfile, options: BrowserOptions, trusted: set[tuple[str, bytes]]) -> None:
        """`trusted` holds the sites and certificates that the person chose to open anyway."""
        super().__init__()
        self.placeholder: PlaceholderPage | None = None
        self.opener: Tab | None = None
        self.unloaded: Unloaded | None = None  # what it will load when it comes to the front
        self.reopened_at = ""  # the address that it had then
        self.progress = 100
        self.is_pdf = False
        self.options, self._trusted = options, trusted
        self._bad_certificate: tuple[str, bytes] | None = None
        self._last_placeholder: PlaceholderPage | None = (
            None  # put back if the load that it made way for brings no page
        )
        self._strayed = False
        self._link: QLabel | None = None
        self.web_page = page = WebPage(profile, self, options.allows)
        self.setPage(page)
        page.navigating.connect(self.navigating)
        page.refused.connect(self._refuse)
        page.loadingChanged.connect(self._follow_load)
        page.loadProgress.connect(self._follow_progress)
        page.urlChanged.connect(self._check_address)
        page.certificateError.connect(self._check_certificate)
        page.renderProcessTerminated.connect(self._crashed)
        for signal in (page.titleChanged, page.iconChanged, page.recentlyAudibleChanged, page.audioMutedChanged):
            signal.connect(self._change_soon)
        page.zoomFactorChanged.connect(self._change_soon)
        page.linkHovered.connect(self._show_link)
        page.settings().setAttribute(QWebEngineSettings.WebAttribute.NavigateOnDropEnabled, options.navigation)
        self._soon = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._soon.timeout.connect(self.changed)

    @property
    def shows_placeholder(self) -> bool:
        return self.placeholder is not None

    @property
    def address(self) -> str:
        """Empty in a new tab."""
        address = address_of(self.url())
        return "" if address == "about:blank" else address

    @property
    def has_page(self) -> bool:
        """Whether anything has arrived yet. The address is set as soon as a load begins."""
        return any(item.url().toString() not in ("", "about:blank") for item in self.history().items())

    @property
    def label(self) -> str:
        if self.placeholder is not None:
            return self.placeholder.title
        if self.unloaded:
            return shorten(self.unloaded.title, 200) or site_name(QUrl(self.unloaded.url))
        title = shorten(self.title(), 200).removeprefix("about:blank")
        return title or (site_name(self.url()) if self.address else tr("browser.new_tab"))

    @property
    def is_secure(self) -> bool:
        url = self.url()
        is_private = url.scheme() != "http" or url.host() in ("localhost", "127.0.0.1", "::1")
        return is_private and all(url.authority() != site for site, _ in self._trusted)

    def visit(self, url: str) -> None:
        if words := searched_words(url, self.options.search_url):
            self.searched.emit(words, url)
        if self.web_page.may_show(QUrl(url)):
            self.load(QUrl(url))
        else:
            self._refuse()

    def take_keyboard(self) -> None:
        (self.placeholder or self).setFocus()

    def zoom(self, direction: int) -> None:
        """One step in or out, or back to the actual size for 0."""
        now = self.zoomFactor()
        further = [step for step in _ZOOM_STEPS if (step - now) * direction > 0.01]
        self.setZoomFactor(min(further, key=lambda step: abs(step - now), default=now) if direction else 1.0)
        self.changed.emit()

    def set_placeholder(self, placeholder: PlaceholderPage | None) -> None:
        old, had_keyboard = self.placeholder, has_keyboard(self)
        if old is placeholder:
            return
        if self._last_placeholder is not None and self._last_placeholder is not placeholder:
            self._last_placeholder.deleteLater()
        self.placeholder, self._last_placeholder = placeholder, old
        if placeholder is not None:
            placeholder.setParent(self)
            placeholder.setGeometry(self.rect())
            placeholder.show()
        if had_keyboard:
            self.take_keyboard()
        if old is not None:
            old.hide()
        if (old is None) != (placeholder is None):
            self.placeholder_changed.emit(placeholder is not None)
        self.changed.emit()

    def _way_back(self) -> list[Action]:
        """Offered even with no navigation, where a broken link would otherwise be a dead end."""
        return [(tr("browser.go_back"), self.back)] if self.history().canGoBack() else []

    def _follow_progress(self, progress: int) -> None:
        self.progress = progress
        self._change_soon()

    def _change_soon(self) -> None:
        """However fast a page changes its title or address, the window redraws at its own pace."""
        if not self._soon.isActive():
            self._soon.start()

    def _show_link(self, url: str) -> None:
        if self._link is None:
            if not url:
                return
            self._link = label(role="plain", wrap=False)
            self._link.setObjectName("bubble")
            self._link.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self._link.setParent(self)
        link = self._link
        words = readable(QUrl(url))[:1000]
        link.setText(link.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, self.width() // 2))
        link.adjustSize()
        link.move(0, self.height() - link.height())
        link.raise_()
        link.setVisible(bool(url) and self.options.navigation)

    def _follow_load(self, load: QWebEngineLoadingInfo) -> None:
        if load.status() == _Status.LoadStartedStatus:
            self._bad_certificate = None
            if self.web_page.may_show(load.url()):
                self.set_placeholder(None)
            return
        self.progress = 100
        if load.isErrorPage():
            self.is_pdf = False
            self._explain(load)
        elif load.status() == _Status.LoadStoppedStatus and self._last_placeholder is not None and not self.has_page:
            self.set_placeholder(self._last_placeholder)
        else:
            self.web_page.runJavaScript(_WHAT_IS_SHOWN, OUR_WORLD, self._note_document)
        self._change_soon()

    def _note_document(self, kind: object) -> None:
        # Workaround: Qt 6.12.1 also calls back when the page is deleted.
        if isinstance(kind, str) and isValid(self):
            self.is_pdf = kind == "application/pdf"
            if kind == "error" and self.progress == 100 and self.placeholder is None:
                self.set_placeholder(self._last_placeholder)

    def _explain(self, load: QWebEngineLoadingInfo) -> None:
        actions = [(tr("browser.try_again"), self.reload), *self._way_back()]
        if load.errorDomain() == QWebEngineLoadingInfo.ErrorDomain.CertificateErrorDomain:
            title, text = tr("browser.certificate_title"), tr("browser.certificate_text", site=site_name(load.url()))
            actions.reverse()
            if self._bad_certificate is not None:
                actions.append((tr("browser.certificate_override"), self._trust))
        else:
            title, text = tr("browser.failed_title"), failure_text(load.errorCode(), load.url())
        code = load.errorCode()
        detail = f"HTTP {code}" if code > 0 else load.errorString().removeprefix("net::")
        self.set_placeholder(PlaceholderPage(title, text, *actions, detail=detail))

    def _check_certificate(self, error: QWebEngineCertificateError) -> None:
        if not error.isOverridable() or not error.certificateChain():
            error.rejectCertificate()
            return
        offered = error.url().authority(), bytes(error.certificateChain()[0].toDer().data())
        if offered in self._trusted:
            error.acceptCertificate()
            return
        if error.isMainFrame():
            self._bad_certificate = offered
        error.rejectCertificate()

    def _trust(self) -> None:
        if self._bad_certificate is not None:
            self._trusted.add(self._bad_certificate)
        self.reload()

    def _check_address(self, url: QUrl) -> None:
        """Workaround: a page can change its address through the history, for which Chromium 140 asks nobody."""
        strayed, self._strayed = self._strayed, not self.web_page.may_show(url)
        if self._strayed and not strayed:
            # `back()` would pass over entries that the page made without a click.
            back = tr("browser.go_back"), lambda: self.web_page.runJavaScript("history.back()", OUR_WORLD)
            self.set_placeholder(PlaceholderPage(tr("browser.blocked_title"), tr(self.options.blocked_text), back))
        elif strayed and not self._strayed:
            self.set_placeholder(None)
        self._change_soon()

    def _refuse(self) -> None:
        if self.has_page:
            self.refused.emit()
        else:
            self.set_placeholder(PlaceholderPage(tr("browser.blocked_title"), tr(self.options.blocked_text)))

    def _crashed(self, status: QWebEnginePage.RenderProcessTerminationStatus) -> None:
        if status != QWebEnginePage.RenderProcessTerminationStatus.NormalTerminationStatus:
            self.progress = 100
            self.set_placeholder(
                PlaceholderPage(
                    tr("browser.crashed_title"), tr("browser.crashed_text"), (tr("browser.reload"), self.reload)
                )
            )
            # Workaround: the widget with the keyboard died with the page, and Qt 6.12.1 passed it to the next button.
            if self.isVisible() and not isinstance(self.window().focusWidget(), QLineEdit):
                self.take_keyboard()

    def childEvent(self, event: QChildEvent) -> None:
        """Workaround: input goes to a child widget, which Qt 6.12.1 replaces when the page changes process."""
        if event.polished() and event.child() is not self.placeholder:
            event.child().installEventFilter(self)
            if self.placeholder is not None:
                self.placeholder.raise_()
        super().childEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _BUTTON_EVENTS and isinstance(event, QMouseEvent):
            return not self.options.navigation and event.button() in _HISTORY_BUTTONS
        return is_browser_shortcut(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keys arrive here when the page has no use for them."""
        if event.key() == Qt.Key.Key_Escape and self.progress < 100 and self.options.navigation:
            self.stop()
        super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.placeholder is not None:
            self.placeholder.setGeometry(self.rect())
        super().resizeEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.placeholder is None:
            self.menu_requested.emit(event)
