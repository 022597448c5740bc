"""Joins a tab's page to its search trail."""

import json
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QUrl

from ifusion.recording.document import Document
from ifusion.recording.search_trail import Arrival, SearchTrail
from ifusion.recording.searches import Searches
from ifusion.ui.browser.page import NavigationType, WebPage, address_of
from ifusion.ui.capture.bridge import WORLD

REPORTS = ("followed", "searched", "search-shown")  # of capture/searching.js


class TabSearches:
    def __init__(self, page: WebPage, searches: Searches) -> None:
        self._page, self._searches = page, searches
        self.trail = SearchTrail(searches, self._tell)
        self._document_id = ""
        self._first_address = ""  # before any redirect, so it is that of the link that opened the tab
        self._is_redirecting = self.was_redirected = False
        page.navigating.connect(self._navigating)

    def opened(self, document_id: str) -> None:
        self._document_id = document_id
        self.was_redirected, self._is_redirecting = self._is_redirecting, False

    def arrived(self, arrival: Arrival, opener: "TabSearches | None") -> None:
        """`opener` is given for a tab's first document."""
        if opener:
            self.trail.take_click(opener.trail, self._first_address)
            if arrival.how == "typed":  # Workaround: so Qt 6.12.1 calls a link that is opened from its menu
                arrival = replace(arrival, how="link")
        self.trail.arrived(arrival)

    def matching(self, document: Document) -> tuple[str, Callable[[float | None], None]]:
        """The query to match the document against, which is empty if there is none, and what takes the match."""
        query = self.trail.query_of(document)

        def matched(share: float | None) -> None:
            if query and share is not None:
                self._searches.matched(document, query, share)

        return query.text if query else "", matched

    def _navigating(self, url: QUrl, kind: NavigationType) -> None:
        self._is_redirecting = kind == NavigationType.NavigationTypeRedirect
        self._first_address = self._first_address or address_of(url)

    def _tell(self, name: str, value: object) -> None:
        self._page.runJavaScript(f"globalThis.ifusion?.{name}?.(...{json.dumps([self._document_id, value])})", WORLD)
