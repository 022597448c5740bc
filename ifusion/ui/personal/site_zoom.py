"""Zoom that belongs to a site, in every tab, and not to the tab."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject, QUrl

from ifusion.ui.browser.browser import Browser
from ifusion.ui.browser.tab import Tab


class SiteZoom(QObject):
    def __init__(self, browser: Browser, stored: Mapping[str, float], keep: Callable[[str, float], object]) -> None:
        """`keep` is told of each change, with the host."""
        super().__init__(browser)
        self._browser, self._zoom, self._keep = browser, dict(stored), keep
        browser.tab_added.connect(self._watch)

    def _watch(self, tab: Tab) -> None:
        tab.urlChanged.connect(lambda: self._apply(tab))
        tab.web_page.zoomFactorChanged.connect(lambda: self._note(tab))  # by keys, the menu or the wheel

    def _differs(self, tab: Tab) -> bool:
        return bool(tab.address) and self._zoom.get(_host(tab), 1.0) != round(tab.zoomFactor(), 2)

    def _apply(self, tab: Tab) -> None:
        if self._differs(tab):
            tab.setZoomFactor(self._zoom.get(_host(tab), 1.0))

    def _note(self, tab: Tab) -> None:
        if self._differs(tab):
            host = _host(tab)
            self._zoom[host] = round(tab.zoomFactor(), 2)
            if host:
                self._keep(host, self._zoom[host])
            for other in self._browser.tabs:
                self._apply(other)


def _host(tab: Tab) -> str:
    """As the store spells it."""
    return tab.url().host(QUrl.ComponentFormattingOption.FullyEncoded).rstrip(".")
