"""The list of what this window has downloaded."""

from collections.abc import Callable

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from ifusion.i18n import tr
from ifusion.ui.browser.downloads import Download, Downloads, show_folder
from ifusion.ui.library.entry_list import Entry
from ifusion.ui.library.list_screen import ListScreen
from ifusion.ui.widgets import button


class DownloadsScreen(ListScreen):
    def __init__(self, downloads: Downloads, back: Callable[[], object]) -> None:
        super().__init__(tr("browser.download_list"), back)
        self._downloads = downloads
        # Enter shows a file and does not open it, since it may be a program.
        self.reveal = button(
            tr("browser.show_in_folder"), lambda: show_folder(self.list.subject.file.parent), primary=True
        )
        self.open = button(
            tr("browser.open"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self.list.subject.file))
        )
        self.cancel = button(tr("browser.cancel"), lambda: self.list.subject.cancel())
        self.clear = button(tr("library.clear"), downloads.clear)
        folder = button(tr("browser.downloads"), lambda: show_folder(downloads.folder))
        self.set_footer(self.reveal, self.open, self.cancel, None, self.clear, folder)
        self.list.chosen.connect(self.reveal.click)
        self.list.moved.connect(self._enable)
        downloads.changed.connect(self._show)
        self._show()
        self.first = self.list if self.list.rows else self.back

    def _show(self) -> None:
        current, newest_first = self.list.subject, self._downloads.all[::-1]
        rows = [Entry(each.file.name, each.site, _state(each), each) for each in newest_first]
        self.list.replace(rows, newest_first.index(current) if current in newest_first else 0)
        self.show_list_or(tr("library.no_downloads"))

    def _enable(self) -> None:
        current: Download | None = self.list.subject
        for each in (self.reveal, self.open):
            each.setEnabled(bool(current and current.state == "saved" and current.file.exists()))
        self.cancel.setEnabled(bool(current and current.state == "running"))
        self.clear.setEnabled(any(each.state != "running" for each in self._downloads.all))


def _state(download: Download) -> str:
    if download.state in ("cancelled", "failed"):
        return tr(f"library.download_{download.state}")
    return (
        tr("library.download_gone") if download.state == "saved" and not download.file.exists() else download.progress
    )
