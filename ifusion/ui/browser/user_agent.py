"""The one site that is told that this is another browser."""

import re

from PySide6.QtCore import QUrl
from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineUrlRequestInfo, QWebEngineUrlRequestInterceptor

# Workaround: Google's sign-in refuses Qt WebEngine as "not secure" unless it calls itself Firefox, as qutebrowser does.
REFUSES_EMBEDDED = "accounts.google.com"


class SignInUserAgent(QWebEngineUrlRequestInterceptor):
    """Its page must hold it in an attribute: PySide 6.12 does not keep it alive, even as a child."""

    _agent = b""

    def before_visit(self, page: QWebEnginePage, url: QUrl) -> None:
        """It intercepts from the tab's first visit to that site. Until then, no request has to pass through Python."""
        if url.host() == REFUSES_EMBEDDED:
            # Firefox's version numbers keep close to Chromium's, so this one ages with the engine.
            firefox = r"\1; rv:\2.0) Gecko/20100101 Firefox/\2.0"
            self._agent = re.sub(r"^([^)]+)\).* Chrome/(\d+).*", firefox, page.profile().httpUserAgent()).encode()
            page.setUrlRequestInterceptor(self)

    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        if info.requestUrl().host() == REFUSES_EMBEDDED:
            info.setHttpHeader(b"User-Agent", self._agent)
