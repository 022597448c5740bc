"""Notices where the person signs in. Only a typed password is certain, and the rest are guesses."""

import re
import time
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtNetwork import QNetworkCookie
from PySide6.QtWebEngineCore import QWebEngineProfile

from ifusion.recording.page_content import PageContentWriter
from ifusion.signals.addresses import EMAIL, carries_token, is_for_signing_in, returns_from_sign_in, site_of, within
from ifusion.ui.browser.page import NavigationType, WebPage, address_of

_SESSION_COOKIE = re.compile(rb"sess|auth|token|login|sid$", re.IGNORECASE)
_MOST_DOMAINS = 5000
_LINK_LASTS = 20.0  # seconds in which the pages after a link with a token may be its doing


class SiteSigns(QObject):
    """What all tabs know of sites, in memory only: never a cookie's value or an email address."""

    def __init__(self, profile: QWebEngineProfile) -> None:
        super().__init__(profile)
        self.given_email: set[str] = set()  # sites
        self._cookie_set: dict[str, float] = {}  # when, by domain, the latest last
        self._has_session: set[str] = set()
        profile.cookieStore().cookieAdded.connect(self._note_cookie)

    def _note_cookie(self, cookie: QNetworkCookie) -> None:
        domain = cookie.domain().lstrip(".")
        self._cookie_set.pop(domain, None)
        self._cookie_set[domain] = time.monotonic()
        if cookie.isHttpOnly() or _SESSION_COOKIE.search(cookie.name().data()):
            self._has_session.add(domain)
        if len(self._cookie_set) > _MOST_DOMAINS:
            del self._cookie_set[oldest := next(iter(self._cookie_set))]
            self._has_session.discard(oldest)

    def set_cookie_since(self, site: str, moment: float) -> bool:
        return any(at >= moment and within(domain, [site]) for domain, at in self._cookie_set.items())

    def has_session(self, site: str) -> bool:
        """Whether anything could be keeping the person signed in."""
        return site in self.given_email or any(within(domain, [site]) for domain in self._has_session)


class SignIns(QObject):
    """Of one tab."""

    became_confidential = Signal(str)  # a host

    def __init__(self, page: WebPage, signs: SiteSigns, content: PageContentWriter) -> None:
        super().__init__(page)
        self._signs, self._content = signs, content
        self._host = ""
        self._is_returning = False  # the next document is opened with what the person signed in with
        self._links: dict[str, tuple[float, bool]] = {}  # by site: when a token came, and whether on a sign-in path
        page.navigating.connect(self._navigating)
        page.authenticationRequired.connect(self._challenged)

    def opened(self, host: str) -> None:
        """With no host for a document that is never recorded."""
        self._host = host
        if self._is_returning and host:
            self._is_returning = False
            self._note(host)

    def hear(self, message: Mapping[str, Any], host: str) -> None:
        """Any report of a document at this host."""
        if message["kind"] == "password":
            self._is_returning = True  # the site that comes next may be another, as with a shared sign-in page
            self._note(host, is_certain=True)
        elif message["kind"] == "account":
            if self._offers_way_out(message, site_of(host)) or self._came_by_link(message, site_of(host)):
                self._note(host)
        elif message["kind"] == "entered" and any(EMAIL.fullmatch(each["text"].strip()) for each in message["entries"]):
            self._signs.given_email.add(site_of(host))

    def _navigating(self, url: QUrl, kind: NavigationType) -> None:
        is_typed = kind == NavigationType.NavigationTypeTyped
        address, now = address_of(url), time.monotonic()
        self._is_returning = (self._is_returning and not is_typed) or returns_from_sign_in(address)
        self._links = {site: link for site, link in self._links.items() if now - link[0] < _LINK_LASTS}
        if carries_token(address):
            site, signs_in = site_of(url.host(QUrl.ComponentFormattingOption.FullyEncoded)), is_for_signing_in(address)
            if signs_in or is_typed or site != site_of(self._host):
                self._links.setdefault(site, (now, signs_in))

    def _challenged(self) -> None:
        self._is_returning = True

    def _offers_way_out(self, account: Mapping[str, Any], site: str) -> bool:
        """Public pages carry the signed-in reader's menu too, hidden or beside the way in."""
        if site in map(site_of, account["shownOut"]):
            may_be_public = account["hasIn"] or account["isShared"]
            return not account["showsIn"] and (not may_be_public or self._signs.has_session(site))
        return site in map(site_of, account["hiddenOut"]) and not account["hasIn"] and self._signs.has_session(site)

    def _came_by_link(self, account: Mapping[str, Any], site: str) -> bool:
        """As an emailed one: a token, and two more signs."""
        if site not in self._links or account["showsIn"]:
            return False
        at, signs_in = self._links[site]
        return signs_in + (site in self._signs.given_email) + self._signs.set_cookie_since(site, at) >= 2

    def _note(self, host: str, is_certain: bool = False) -> None:
        if self._content.signed_in(host, is_certain):
            self.became_confidential.emit(host)
