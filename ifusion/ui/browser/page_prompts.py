"""What a page asks of the person: permissions, a password, its own messages, and links to other programs."""

import dataclasses
import time

from PySide6.QtCore import QCoreApplication, QObject, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtNetwork import QAuthenticator
from PySide6.QtWebEngineCore import QWebEnginePermission
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QLineEdit, QVBoxLayout
from shiboken6 import getCppPointer

from ifusion.i18n import tr
from ifusion.ui.browser.notices import Notices
from ifusion.ui.browser.page import NavigationType
from ifusion.ui.browser.placeholder_pages import site_name
from ifusion.ui.browser.tab import Tab
from ifusion.ui.widgets import escape_mnemonic, field, has_keyboard, label, prepare_dialog, shorten

_Permission = QWebEnginePermission.PermissionType
# The rest (notifications, the screen, the list of fonts) are refused without interrupting anyone.
_ASKED_ABOUT = {
    _Permission.MediaAudioCapture: "browser.wants_microphone",
    _Permission.MediaVideoCapture: "browser.wants_camera",
    _Permission.MediaAudioVideoCapture: "browser.wants_camera_and_microphone",
    _Permission.Geolocation: "browser.wants_location",
    _Permission.ClipboardReadWrite: "browser.wants_clipboard",
    _Permission.MouseLock: "browser.wants_pointer",
}
_LONGEST_MESSAGE = 400
_MESSAGE = "message"
_MESSAGE_OUTLIVES_PAGE = 3.0  # seconds
# Workaround: Qt 6.12.1 passes on `beforeunload` as a `confirm()` with these words, in its own translation.
_LEAVING = "Are you sure you want to leave this page? Changes that you made may not be saved."


@dataclasses.dataclass
class _Login:
    user: str
    password: str
    # The addresses that got it. If one asks again, it was wrong.
    tried: set[str] = dataclasses.field(default_factory=set)


def _decline(authenticator: QAuthenticator) -> None:
    """Workaround: Qt 6.12.1 cancels only for a null authenticator, or else sends an empty password some thirty times.

    PySide has no way to assign a null one. The class is a single pointer, which Qt's binary compatibility fixes.
    """
    import ctypes

    ctypes.c_void_p.from_address(getCppPointer(authenticator)[0]).value = None


class PagePrompts(QObject):
    def __init__(self, tab: Tab, notices: Notices) -> None:
        super().__init__(tab)
        self._tab, self._notices = tab, notices
        self._destination = QUrl()
        self._logins: dict[tuple[str, str], _Login] = {}
        self._waiting: dict[str, list[QWebEnginePermission]] = {}
        self._dialogs_shown = 0
        self._silenced = False
        self._alerted_at = float("-inf")
        page = tab.web_page
        page.ask = self._ask
        page.alerted.connect(self._alert)
        page.navigating.connect(self._move_on)
        page.other_program.connect(self._offer_program)
        page.permissionRequested.connect(self._ask_permission)
        page.authenticationRequired.connect(self._sign_in_to_site)
        page.proxyAuthenticationRequired.connect(lambda url, login, proxy: self._sign_in(url, login, proxy, proxy))
        page.webAuthUxRequested.connect(lambda request: request.cancel())  # so that a site offers another way in

    def _move_on(self, url: QUrl, kind: NavigationType) -> None:
        self._destination = QUrl(url)
        if kind == NavigationType.NavigationTypeTyped:  # a page must not get its voice back by reloading itself
            self._dialogs_shown, self._silenced = 0, False
        # Pages often show a message and go elsewhere at once, counting on the message to hold them up.
        is_fresh = time.monotonic() - self._alerted_at < _MESSAGE_OUTLIVES_PAGE
        self._notices.dismiss_for(self._tab, keep=_MESSAGE if is_fresh else None)

    def _says(self, origin: QUrl, message: str) -> str:
        return tr("browser.page_says", site=site_name(origin), message=shorten(message, _LONGEST_MESSAGE))

    def _alert(self, origin: QUrl, message: str) -> None:
        if self._silenced:
            return
        self._alerted_at = time.monotonic()
        if shown := self._notices.find_topic(self._tab, _MESSAGE):
            shown.set_text(self._says(origin, message))
        else:
            self._notices.add(
                self._says(origin, message), (tr("browser.ok"), lambda: None), tab=self._tab, topic=_MESSAGE
            )

    def _ask(self, origin: QUrl, message: str, default: str | None) -> str | None:
        """`confirm()` and `prompt()` need their answer before anything else can happen, so these are dialogs."""
        if message == QCoreApplication.translate("QWebEnginePage", _LEAVING):
            if self._silenced:
                return ""
            message = tr("browser.leave_page")
        elif self._silenced or not self._tab.isVisible():
            return None
        dialog = QDialog(self._tab)
        prepare_dialog(dialog, site_name(origin))
        dialog.setMinimumWidth(440)
        words = label(self._says(origin, message))
        answer, silence, buttons = (
            QLineEdit(default or ""),
            QCheckBox(escape_mnemonic(tr("browser.silence_page"))),
            QDialogButtonBox(),
        )
        answer.setAccessibleName(words.text())
        accept = buttons.addButton(escape_mnemonic(tr("browser.ok")), QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(escape_mnemonic(tr("browser.cancel")), QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(dialog.accept)
        buttons.rejected.connect(dialog.reject)
        column = QVBoxLayout(dialog)
        column.setContentsMargins(20, 18, 20, 16)
        column.setSpacing(14)
        for widget in (words, answer, silence, buttons):
            column.addWidget(widget)
        answer.setHidden(default is None)
        silence.setHidden(not self._dialogs_shown)
        (accept if default is None else answer).setFocus()
        self._dialogs_shown += 1
        outcome: list[str] = []
        dialog.accepted.connect(lambda: outcome.append(answer.text()))
        silence.toggled.connect(lambda checked: setattr(self, "_silenced", checked))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.exec()  # the tab, and the dialog with it, may be gone when this returns
        return outcome[0] if outcome else None

    def _offer_program(self, url: QUrl) -> None:
        url = QUrl(url)
        text = tr("browser.other_program", site=site_name(self._tab.url()), scheme=shorten(url.scheme(), 30))
        self._notices.add_once(
            text, (tr("browser.open"), lambda: QDesktopServices.openUrl(url)), tab=self._tab, topic="link"
        )

    def _ask_permission(self, permission: QWebEnginePermission) -> None:
        permission = QWebEnginePermission(permission)
        question = _ASKED_ABOUT.get(permission.permissionType())
        if question is None:
            permission.deny()
            return
        topic = f"{question} {permission.origin().toString()}"
        waiting = self._waiting.setdefault(topic, [])
        waiting.append(permission)
        if len(waiting) > 1:  # one answer serves however often the page asks
            return

        def answer(allowed: bool) -> None:
            for each in self._waiting.pop(topic):
                (each.grant if allowed else each.deny)()

        text = tr(question, site=site_name(permission.origin()))
        choices = (tr("browser.block"), lambda: answer(False)), (tr("browser.allow"), lambda: answer(True))
        self._notices.add(text, *choices, tab=self._tab).declined.connect(lambda: answer(False))

    def _sign_in_to_site(self, url: QUrl, authenticator: QAuthenticator) -> None:
        if url.host() in (self._destination.host(), self._tab.url().host()):
            self._sign_in(url, authenticator, f"{url.scheme()}://{url.host()}:{url.port()}", site_name(url))
        else:  # a picture from elsewhere must not be able to ask for this site's password
            _decline(authenticator)

    def _sign_in(self, url: QUrl, authenticator: QAuthenticator, server: str, name: str) -> None:
        """Workaround: Qt 6.12.1 wants the answer at once, so the request fails and is repeated with the password."""
        space = server, authenticator.realm()
        login = self._logins.get(space)
        if login and url.toString() not in login.tried:
            login.tried.add(url.toString())
            authenticator.setUser(login.user)
            authenticator.setPassword(login.password)
            return
        _decline(authenticator)
        self._logins.pop(space, None)
        if self._notices.find_topic(self._tab, "sign-in"):
            return
        user, password = field(tr("browser.user_name"), inline=True), field(tr("browser.password"), inline=True)
        password.setEchoMode(QLineEdit.EchoMode.Password)

        def submit() -> None:
            self._logins[space] = _Login(user.text(), password.text())
            self._tab.reload()

        text = tr("browser.sign_in_request", site=name)
        notice = self._notices.add(text, (tr("browser.sign_in"), submit), tab=self._tab, topic="sign-in")
        notice.add_fields(user, password)
        user.returnPressed.connect(password.setFocus)
        password.returnPressed.connect(notice.buttons[0].click)
        if url == self._destination and has_keyboard(self._tab):
            notice.setFocus()
