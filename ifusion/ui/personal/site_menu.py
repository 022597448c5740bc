"""The menu entries that say what is recorded of the site in front."""

from PySide6.QtCore import QObject

from ifusion.i18n import tr
from ifusion.signals.addresses import site_of
from ifusion.ui.capture.recorded_browser import RecordedBrowser


class SiteMenu(QObject):
    def __init__(self, recorded: RecordedBrowser) -> None:
        super().__init__(recorded)
        self._recorded = recorded
        recorded.browser.add_menu_action(self._exclusion_label, self._toggle_exclusion, "Ctrl+Shift+X")
        recorded.browser.add_menu_action(self._keep_titles_label, self._toggle_keep_titles)

    def _host(self) -> str:
        document = self._recorded.document_of(self._recorded.browser.current_tab)
        return document.page.host if document and document.page else ""

    def _exclusion_label(self) -> str:
        if not (host := self._host()):
            return ""
        is_excluded = self._recorded.recorder.privacy.is_excluded(host)
        return tr("personal.include_site" if is_excluded else "personal.exclude_site", site=site_of(host))

    def _keep_titles_label(self) -> str:
        host, privacy = self._host(), self._recorded.recorder.privacy
        if not (host and privacy.is_signed_in(host)):
            return ""
        key = "personal.keep_titles" if privacy.is_confidential(host) else "personal.stop_keeping_titles"
        return tr(key, site=site_of(host))

    def _toggle_exclusion(self) -> None:
        host, recorder = self._host(), self._recorded.recorder
        if not host:
            return
        excluding = not recorder.privacy.is_excluded(host)
        recorder.page_content.exclude(host, excluding)
        self._recorded.refresh()
        if excluding:
            self._recorded.browser.notify(tr("personal.site_excluded", site=site_of(host)))

    def _toggle_keep_titles(self) -> None:
        self._recorded.keep_titles(self._host(), self._recorded.recorder.privacy.is_confidential(self._host()))
