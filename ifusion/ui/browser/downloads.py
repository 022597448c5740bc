"""Downloads, and saving a page."""

import re
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QLocale, QObject, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWebEngineCore import QWebEngineDownloadRequest, QWebEngineProfile
from PySide6.QtWidgets import QFileDialog, QProgressBar

from ifusion.i18n import tr
from ifusion.ui.browser.notices import Notices
from ifusion.ui.browser.tab import Tab
from ifusion.ui.widgets import prepare_dialog, shorten

MOST_DOWNLOADS_A_MINUTE = 20
_SAVED_SHOWN_MS = 10_000
_State = QWebEngineDownloadRequest.DownloadState
_ENDS: dict[_State, Literal["saved", "cancelled", "failed"]] = {
    _State.DownloadCompleted: "saved",
    _State.DownloadCancelled: "cancelled",
    _State.DownloadInterrupted: "failed",
}
_Format = QWebEngineDownloadRequest.SavePageFormat


def file_name(title: str) -> str:
    """A name that every system accepts, and that stays in its folder."""
    from ifusion.atomic import is_device_name  # not needed for the first page

    name = " ".join(re.sub(r'[\x00-\x1f\x7f<>:"/\\|?*\u202a-\u202e\u2066-\u2069]', " ", title[:500]).split())
    name = name.encode(errors="ignore")[:150].decode(errors="ignore").strip(". ") or "page"
    return f"_{name}" if is_device_name(name) else name


def show_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))


@dataclass(eq=False)
class Download:
    file: Path
    site: str
    cancel: Callable[[], object]
    state: Literal["running", "saved", "cancelled", "failed"] = "running"
    progress: str = ""  # in words; at the end, the file's size


class Downloads(QObject):
    saved = Signal(Tab)
    changed = Signal()

    def __init__(self, profile: QWebEngineProfile, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self._profile, self._notices = profile, notices
        self._starts: deque[float] = deque(maxlen=MOST_DOWNLOADS_A_MINUTE)
        self.all: list[Download] = []  # in memory only, so that the list needs no forgetting
        self._chosen: dict[str, Path] = {}  # where the person asked for an address to be saved

    @property
    def folder(self) -> Path:
        """The downloads folder does not exist until something has been put there."""
        folder = Path(self._profile.downloadPath())
        return folder if folder.is_dir() else Path.home()

    def suggest(self, tab: Tab, suffix: str) -> Path:
        """A file named after the page that is not there yet."""
        name = file_name(tab.label).removesuffix(f".{suffix}")
        files = (self.folder / (f"{name} ({number}).{suffix}" if number else f"{name}.{suffix}") for number in count())
        return next(file for file in files if not file.exists())

    def choose_file(self, tab: Tab, title: str, kinds: dict[str, str], then: Callable[[Path], None]) -> None:
        """Ask where to save. `kinds` gives a name for each suffix. The dialog closes with its tab."""
        suffixes = {f"{name} (*.{suffix})": suffix for suffix, name in kinds.items()}
        dialog = QFileDialog(tab, directory=str(self.folder))
        prepare_dialog(dialog, title)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(suffixes))
        dialog.setDefaultSuffix(suffix := next(iter(kinds)))
        dialog.selectFile(self.suggest(tab, suffix).name)
        dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(suffixes[name]))
        dialog.fileSelected.connect(lambda file: then(Path(file)))
        dialog.open()

    def save(self, tab: Tab) -> None:
        kinds = (
            {"pdf": "PDF"}
            if tab.is_pdf
            else {"mhtml": tr("browser.format_single_file"), "html": tr("browser.format_complete")}
        )
        self.choose_file(tab, tr("browser.save_page"), kinds, lambda file: self._save_as(tab, file))

    def _save_as(self, tab: Tab, file: Path) -> None:
        if tab.is_pdf:
            self._chosen[tab.url().toString().partition("#")[0]] = file
            tab.web_page.download(tab.url())
        else:
            complete = file.suffix.lower() in (".html", ".htm")
            tab.web_page.save(str(file), _Format.CompleteHtmlSaveFormat if complete else _Format.MimeHtmlSaveFormat)
        self.saved.emit(tab)

    def receive(self, download: QWebEngineDownloadRequest, tab: Tab | None) -> None:
        if file := self._chosen.pop(download.url().toString().partition("#")[0], None):
            download.setDownloadDirectory(str(file.parent))
            download.setDownloadFileName(file.name)
        elif not download.isSavePageDownload():
            if len(self._starts) == MOST_DOWNLOADS_A_MINUTE and time.monotonic() - self._starts[0] < 60:
                self._notices.add_once(tr("browser.too_many_downloads"), topic="downloads")
                return
            self._starts.append(time.monotonic())
            if tab is not None and tab.is_pdf and _is_copy_of(tab, download.url()):
                self.saved.emit(tab)
        download.accept()
        self._show_progress(download)

    def cancel_all(self) -> None:
        """So that no half of a file is left."""
        for download in self.all:
            if download.state == "running":
                download.cancel()

    def clear(self) -> None:
        """The list, and not the files."""
        self.all = [download for download in self.all if download.state == "running"]
        self.changed.emit()

    def _show_progress(self, download: QWebEngineDownloadRequest) -> None:
        file = Path(download.downloadDirectory(), download.downloadFileName())
        listed = Download(file, download.url().host(), download.cancel)
        self.all.append(listed)
        notice = self._notices.add("", (tr("browser.cancel"), download.cancel))
        bar = QProgressBar(textVisible=False, maximum=1000)
        notice.add_fields(bar)

        def advance() -> None:
            received, total = download.receivedBytes(), download.totalBytes()
            listed.progress = _size(received)
            if total > 0 and listed.state == "running":
                listed.progress = tr("browser.download_progress", received=listed.progress, total=_size(total))
            if notice.is_open:
                bar.setValue(1000 * received // total if total > 0 else 0)
                bar.setVisible(total > 0)
                notice.set_text(tr("browser.downloading", name=shorten(file.name, 80), progress=listed.progress))
            self.changed.emit()

        def settle(state: _State) -> None:
            if state in _ENDS:
                notice.dismiss()
                listed.state = _ENDS[state]
                advance()
            if state == _State.DownloadCompleted:
                if sys.platform == "win32":
                    _drop_addresses_from_mark(file)
                self.report_saved(file)
            elif state == _State.DownloadInterrupted:
                on_disk = download.interruptReason().name.startswith("File")
                self.report_failure(
                    file, tr("browser.file_failed_disk") if on_disk else tr("browser.file_failed_network")
                )

        advance()
        download.receivedBytesChanged.connect(advance)
        download.stateChanged.connect(settle)

    def report_saved(self, file: Path) -> None:
        text = tr("browser.file_saved", name=shorten(file.name, 80))
        notice = self._notices.add(
            text, (tr("browser.show_in_folder"), lambda: show_folder(file.parent)), topic="saved"
        )
        QTimer.singleShot(_SAVED_SHOWN_MS, notice, notice.dismiss)

    def report_failure(self, file: Path, reason: str) -> None:
        self._notices.add(tr("browser.file_failed", name=shorten(file.name, 80), reason=reason), topic="failed")


def _drop_addresses_from_mark(file: Path) -> None:
    """Chromium's mark of origin travels with the file, tokens and all. Its zone stays, so that Windows still warns."""
    mark = Path(f"{file}:Zone.Identifier")
    with suppress(OSError):  # a saved page has none, and nor has a file on a FAT drive
        lines = mark.read_bytes().splitlines(keepends=True)
        mark.write_bytes(b"".join(line for line in lines if not line.startswith((b"HostUrl=", b"ReferrerUrl="))))


def _is_copy_of(tab: Tab, url: QUrl) -> bool:
    """The viewer's own button downloads the document again, or from memory once its form has been filled in."""
    return url.scheme() == "blob" or url.toString().partition("#")[0] == tab.url().toString().partition("#")[0]


def _size(size: int) -> str:
    return QLocale().formattedDataSize(size, 1, QLocale.DataSizeFormat.DataSizeSIFormat)
