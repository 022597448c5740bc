"""The menu entries that say what is recorded of the site in front."""

from PySide6.QtCore import QObject

from ifusion.signals.addresses import site_of
from ifusion.ui.capture.recorded_browser import RecordedBrowser
from ifusion.ui.widgets import escape_mnemonic


class SiteMenu(QObject):
    def __init__(self, browsing: RecordedBrowser) -> None:
        super().__init__(browsing)
        self._browsing = browsing
        self._exclude = browsing.browser.add_menu_action("", self._toggle_exclusion, "Ctrl+Shift+X")
        self._keep = browsing.browser.add_menu_action("", self._toggle_keeping)
        for signal in (browsing.moved, browsing.tabs_changed, browsing.browser.current_changed):
            signal.connect(self._relabel)
        self._relabel()

    def _host(self) -> str:
        document = self._browsing.document_of(self._browsing.browser.current_tab)
        return document.page.host if document and document.page else ""

    def _relabel(self) -> None:
        host, privacy = self._host(), self._browsing.recorder.privacy
        site = escape_mnemonic(site_of(host))
        self._exclude.setVisible(bool(host))
        self._exclude.setText(f"Record {site} again" if privacy.is_excluded(host) else f"Never record {site}")
        self._keep.setVisible(bool(host) and privacy.is_signed_in(host))
        self._keep.setText(
            f"{'Keep' if privacy.is_confidential(host) else 'Stop keeping'} titles and pictures of {site}"
        )

    def _toggle_exclusion(self) -> None:
        host, recorder = self._host(), self._browsing.recorder
        excluding = not recorder.privacy.is_excluded(host)
        recorder.page_content.exclude(host, excluding)
        self._browsing.refresh()
        self._relabel()
        if excluding:
            self._browsing.browser.notify(
                f"{site_of(host)} is no longer recorded. My preferences can forget what was recorded there before."
            )

    def _toggle_keeping(self) -> None:
        self._browsing.keep_titles(self._host(), self._browsing.recorder.privacy.is_confidential(self._host()))
