"""Pages at `ifusion://host/`, which come from this program and which web pages can neither read nor trigger."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from PySide6.QtCore import QBuffer, QMimeDatabase, QUrl
from PySide6.QtWebEngineCore import QWebEngineProfile, QWebEngineUrlRequestJob, QWebEngineUrlSchemeHandler

from ifusion.ui.browser.engine import SCHEME

Handler = Callable[[str], tuple[bytes, str] | None]
"""From a percent-encoded path with its query to the body and its MIME type; None when there is no such page."""


class _Hosts(QWebEngineUrlSchemeHandler):
    def __init__(self, profile: QWebEngineProfile) -> None:
        super().__init__(profile)
        self.handlers: dict[str, Handler] = {}
        profile.installUrlSchemeHandler(SCHEME.encode(), self)

    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        url, initiator = job.requestUrl(), job.initiator()
        if not initiator.isEmpty() and initiator.scheme() != SCHEME:
            job.fail(QWebEngineUrlRequestJob.Error.RequestDenied)
            return
        encoded = QUrl.ComponentFormattingOption.FullyEncoded
        path = (url.path(encoded) or "/") + (f"?{url.query(encoded)}" if url.hasQuery() else "")
        handler = self.handlers.get(url.host())
        answer = handler(path) if handler else None
        if answer is None:
            job.fail(QWebEngineUrlRequestJob.Error.UrlNotFound)
            return
        body = QBuffer(job)
        body.setData(answer[0])
        job.reply(answer[1].encode(), body)


def serve(profile: QWebEngineProfile, host: str, handler: Handler) -> None:
    hosts = profile.findChild(_Hosts) or _Hosts(profile)
    hosts.handlers[host] = handler


def folder_handler(folder: Path) -> Handler:
    """Serves the files in a folder, and none outside it. A folder stands for its index.html."""

    def read(path: str) -> tuple[bytes, str] | None:
        try:
            file = folder / unquote(path.partition("?")[0]).lstrip("/")
            file = (file / "index.html" if file.is_dir() else file).resolve()
            if not file.is_relative_to(folder.resolve()):
                return None
            body = file.read_bytes()
        except (OSError, ValueError):
            return None
        return body, QMimeDatabase().mimeTypeForFile(file.name, QMimeDatabase.MatchMode.MatchExtension).name()

    return read
