"""The browser profile: logins and sites' own storage are kept, and no history of addresses is."""

import re
import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QLocale, QObject
from PySide6.QtWebEngineCore import QWebEngineProfile, QWebEngineProfileBuilder, QWebEngineSettings

from ifusion.errors import IFusionError
from ifusion.resources import resource_path
from ifusion.ui.browser.scheme import folder_handler, serve
from ifusion.ui.browser.scripts import frame_script
from ifusion.ui.browser.unplayable import unplayable_script

_Attribute = QWebEngineSettings.WebAttribute
_SETTINGS = {
    _Attribute.PluginsEnabled: True,  # the PDF viewer is the only plug-in
    _Attribute.PdfViewerEnabled: True,
    _Attribute.FullScreenSupportEnabled: True,
    _Attribute.ScrollAnimatorEnabled: True,
    _Attribute.JavascriptCanOpenWindows: True,  # the browser blocks pop-ups itself, so that it can say so
    _Attribute.LocalContentCanAccessFileUrls: False,
    _Attribute.PlaybackRequiresUserGesture: True,
    _Attribute.WebRTCPublicInterfacesOnly: True,
}
_QUIET, _LONGEST_CLOSE = 0.08, 2.0  # seconds
_HISTORY_FILES = ("Favicons", "History", "Visited Links")
# Chromium's own error page is hidden so that it does not flash up before ours.
_PAGE_SCRIPT = """
if (location.protocol === "chrome-error:") {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("body { display: none }");
  document.adoptedStyleSheets = [sheet];
}
"""


def open_profile(folder: Path | None) -> QWebEngineProfile:
    """With no folder, nothing outlives the profile."""
    parent = QCoreApplication.instance()
    builder = QWebEngineProfileBuilder()
    if folder is None:
        profile = builder.createOffTheRecordProfile(parent)
    else:
        _withhold_history(folder)
        builder.setPersistentStoragePath(str(folder))
        builder.setCachePath(str(folder / "Cache"))
        # A cache on disk would keep whole addresses, sign-in tokens included.
        builder.setHttpCacheType(QWebEngineProfile.HttpCacheType.MemoryHttpCache)
        builder.setPersistentCookiesPolicy(QWebEngineProfile.PersistentCookiesPolicy.ForcePersistentCookies)
        builder.setPersistentPermissionsPolicy(QWebEngineProfile.PersistentPermissionsPolicy.StoreInMemory)
        profile = builder.createProfile("ifusion", parent)
        if profile is None:
            raise IFusionError(f"The browser profile in {folder} is already open.")
    # Sites that do not know the QtWebEngine token take it for a robot or an outdated browser.
    profile.setHttpUserAgent(re.sub(r"QtWebEngine/\S+ ", "", profile.httpUserAgent()))
    profile.setHttpAcceptLanguage(accept_language(QLocale.system().uiLanguages()))
    settings = profile.settings()
    for attribute, value in _SETTINGS.items():
        settings.setAttribute(attribute, value)
    settings.setDefaultTextEncoding("utf-8")
    profile.scripts().insert(frame_script("ifusion-browser", _PAGE_SCRIPT))
    profile.scripts().insert(unplayable_script())
    serve(profile, "demo", folder_handler(resource_path("data", "demo")))
    return profile


def _withhold_history(folder: Path) -> None:
    """Workaround: Qt 6.12.1 has no switch for these files. With a folder in each one's place, Chromium does without."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        for name in _HISTORY_FILES:
            (folder / name).mkdir(exist_ok=True)
        for leftover in folder.glob(".org.chromium.*"):  # from a crash; it would hold up every later close
            leftover.unlink()
    except OSError as error:
        raise IFusionError(f"The browser profile in {folder} cannot be written: {error.strerror}.") from error


def close_profile(profile: QWebEngineProfile) -> None:
    """Call after `Browser.shut_down()`. The folder can then be deleted, or opened again."""
    folder = None if profile.isOffTheRecord() else Path(profile.persistentStoragePath())
    delete_now(profile)
    if folder is not None:
        _wait_for_writers(folder)


def _wait_for_writers(folder: Path) -> None:
    """Workaround: Chromium 140's threads carry on writing for a moment, and Qt 6.12.1 has no signal for their end."""
    deadline, before = time.monotonic() + _LONGEST_CLOSE, None
    while time.monotonic() < deadline:
        with suppress(OSError):  # a file went away or is still held, so they have not ended
            for lock in (*folder.glob("File System/Origins/LOCK"), *folder.glob("File System/*/*/Paths/LOCK")):
                lock.rename(lock)  # which Windows refuses while it is open, as it would deleting it
            sizes = {file.name: file.stat().st_size for file in (*folder.glob("*"), *folder.glob("WebStorage/*"))}
            if sizes == before and not any(_is_half_written(*file) for file in sizes.items()):
                return
            before = sizes
        _run_engine_tasks(_QUIET)


def _run_engine_tasks(seconds: float) -> None:
    """Closing sites' own files takes turns on this thread. Qt 6.12.1 posts those as timer events, unlike ours."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        QCoreApplication.sendPostedEvents(None, QEvent.Type.Timer)
        time.sleep(0.005)


def _is_half_written(name: str, size: int) -> bool:
    return name.startswith(".org.chromium.") or (name.endswith("-journal") and size > 0)


def delete_now(thing: QObject) -> None:
    thing.deleteLater()
    QCoreApplication.sendPostedEvents(thing, QEvent.Type.DeferredDelete)


def accept_language(languages: list[str]) -> str:
    """The header for the system's languages, most wanted first."""
    tags = [tag for tag in languages if re.fullmatch(r"[a-z]{2,3}(-[A-Z]{2})?", tag)] or ["en-US"]
    wanted = list(dict.fromkeys([*tags, *(tag.partition("-")[0] for tag in tags), "en"]))[:9]
    return ",".join(f"{tag};q=0.{10 - rank}" if rank else tag for rank, tag in enumerate(wanted))
