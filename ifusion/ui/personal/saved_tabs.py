"""The tabs that come back at the next start. Only addresses that the privacy filter has passed are stored."""

from PySide6.QtCore import QObject, QTimer

from ifusion.signals.addresses import host_of, shortened
from ifusion.store.store import Store
from ifusion.store.visits import Visits
from ifusion.ui.browser.tab import Tab
from ifusion.ui.browser.tabs import MOST_TABS
from ifusion.ui.capture.recorded_browser import RecordedBrowser

_FRONT_FIRST_MS = 300  # the other tabs appear once the one in front is on its way


class SavedTabs(QObject):
    """Tabs that have not been reopened stay saved, before and after those that are open."""

    def __init__(self, recorded: RecordedBrowser, store: Store) -> None:
        super().__init__(recorded)
        self._recorded, self._browser, self._store = recorded, recorded.browser, store
        self._privacy = recorded.recorder.privacy
        self._saved = list(store.state.tabs), store.state.front_tab
        self._aside, self._before, self._after = list(self._saved[0]), list[str](), list[str]()
        self._addresses: dict[Tab, str] = {}
        self._front: Tab | None = None
        self._is_open = True
        self._reopening = QTimer(self, singleShot=True)
        self._reopening.timeout.connect(self._reopen_next)
        for signal in (recorded.moved, recorded.tabs_changed, self._browser.current_changed):
            signal.connect(self.save)
        self._browser.pages.strip.tabMoved.connect(self.save)

    @property
    def put_aside(self) -> int:
        """How many tabs of the last run wait for `reopen_behind`."""
        return len(self._not_open())

    def reopen(self) -> None:
        """In a browser with no tab yet. Only the one that was in front loads."""
        urls, self._aside = self._aside, []
        if urls:
            front = min(self._saved[1], len(urls) - 1)
            self._before, self._after = urls[:front], urls[front + 1 :]
            self._add(urls[front], 0)
            self._reopening.start(_FRONT_FIRST_MS)

    def reopen_behind(self) -> None:
        self._before, self._aside = self._not_open(), []
        self._reopening.start(0)

    def _reopen_next(self) -> None:
        """One at a time, since all together would stall the window."""
        if self._before:
            self._add(self._before.pop(), 0)
        elif self._after:
            self._add(self._after.pop(0), len(self._browser.tabs))
        else:
            return
        self._reopening.start(0)

    def _add(self, url: str, index: int) -> None:
        self._browser.pages.add_unloaded(url, Visits(self._store.sql).title_of(url, host_of(url)), index)

    def _not_open(self) -> list[str]:
        is_open = set(self._addresses.values())
        return self._allowed([url for url in self._aside if url not in is_open])

    def _allowed(self, urls: list[str]) -> list[str]:
        return [url for url in urls if not self._privacy.is_excluded(host_of(url))]

    def save(self) -> None:
        if not self._is_open:
            return
        found = {tab: self._address_of(tab) for tab in self._browser.tabs}
        self._addresses = {tab: url for tab, url in found.items() if url and self._allowed([url])}
        if not self._privacy.paused and self._browser.current_tab in self._addresses:
            self._front = self._browser.current_tab
        before = self._not_open() + self._allowed(self._before)
        urls = [*before, *self._addresses.values(), *self._allowed(self._after)]
        front = len(before) + list(self._addresses).index(self._front) if self._front in self._addresses else 0
        dropped = max(0, len(urls) - MOST_TABS)
        saved = (urls[dropped:], max(0, front - dropped)) if self._store.settings.reopen_tabs else ([], 0)
        if saved != self._saved:
            self._saved = saved
            self._recorded.recorder.page_content.save_tabs(*saved)

    def _address_of(self, tab: Tab) -> str:
        document, known = self._recorded.document_of(tab), self._addresses.get(tab, tab.reopened_at)
        if document is None:  # it has yet to load or has failed to, as every tab does without a connection
            return known
        page = document.page
        if not (page and page.host):  # a local file is kept without the folders that would lead back to it
            return ""
        url = page.url
        if (
            not page.leads_back
        ):  # it needs a secret or what was typed, so the page before it or the front page stands in
            url = known if host_of(known) == page.host else shortened(url, "site")
        return url if document.buffer or not document.withheld or url == known else ""

    def close(self) -> None:
        """Call before the browser closes its tabs."""
        self.save()
        self._is_open = False
        self._reopening.stop()
