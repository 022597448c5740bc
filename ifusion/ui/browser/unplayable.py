"""Video that Qt WebEngine has no decoder for, and handing a page to the system's browser."""

import secrets

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWebEngineCore import QWebEngineScript

from ifusion.resources import resource_path
from ifusion.ui.browser.scripts import frame_script

SIGN = secrets.token_hex(16)  # a page cannot guess it, and so cannot raise the notice at will


def unplayable_script() -> QWebEngineScript:
    source = resource_path("capture", "unplayable.js").read_text("utf-8")
    return frame_script("ifusion-unplayable", f'(function (SIGN) {{ "use strict";\n{source}\n}})("{SIGN}");')


def is_on_the_web(url: QUrl) -> bool:
    return url.scheme() in ("http", "https")


def open_in_system_browser(url: QUrl) -> None:
    """Any other kind of address could start a program. Credentials would show in the list of processes."""
    if is_on_the_web(url):
        url = QUrl(url)
        url.setAuthority(url.authority().rpartition("@")[2])
        QDesktopServices.openUrl(url)
