"""What must be settled before Qt WebEngine starts."""

import os

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWebEngineCore import QWebEngineUrlScheme

SCHEME = "ifusion"
# Chromium's log and its store of compression dictionaries both hold whole addresses.
_FLAGS = ("--log-level=3", "--disable-features=CompressionDictionaryTransport,CompressionDictionaryTransportBackend")
# Workaround: Chromium 140 first collects a site's earlier documents after dozens of pages, and with them all that the
# capture script read of each. The heap still grows as far as a page needs.
_COLLECT_EARLY = "--js-flags=--initial-old-space-size=16"


def prepare_engine(software_rendering: bool) -> None:
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # Chromium refuses to sandbox as root
        os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"
    flags = [*_FLAGS, _COLLECT_EARLY, os.environ.get("QTWEBENGINE_CHROMIUM_FLAGS", "")]
    if software_rendering:
        flags.append("--disable-gpu")
        os.environ["QT_QUICK_BACKEND"] = "software"
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = " ".join(filter(None, flags))
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DisableShaderDiskCache)  # it lies outside the data folder
    scheme = QWebEngineUrlScheme(SCHEME.encode())
    scheme.setSyntax(QWebEngineUrlScheme.Syntax.Host)
    scheme.setFlags(QWebEngineUrlScheme.Flag.SecureScheme | QWebEngineUrlScheme.Flag.FetchApiAllowed)
    QWebEngineUrlScheme.registerScheme(scheme)
