"""Puts the capture script into every page, and hears its reports."""

import json
import secrets
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWebEngineCore import QWebEngineProfile, QWebEngineScript

from ifusion.resources import resource_path
from ifusion.ui.browser.page import WebPage

WORLD = QWebEngineScript.ScriptWorldId.ApplicationWorld.value
_FILES = (
    "report",
    "dom",
    "scrolling",
    "scrollbars",
    "sliding",
    "depth",
    "media",
    "actions",
    "secrets",
    "forms",
    "words",
    "outline",
    "main-text",
    "content",
    "identity",
    "history",
    "picture",
    "page",
    "results",
    "searching",
    "areas",
)


class Bridge:
    def __init__(self, profile: QWebEngineProfile, areas: Sequence[tuple[str, str]] = ()) -> None:
        self._secret = secrets.token_hex(16)
        source = "\n".join(resource_path("capture", f"{name}.js").read_text("utf-8") for name in _FILES)
        script = QWebEngineScript()
        script.setName("ifusion-capture")
        arguments = json.dumps([self._secret, areas])
        script.setSourceCode(f'(function (SECRET, AREAS) {{ "use strict";\n{source}\n}})(...{arguments});')
        script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentCreation)
        script.setWorldId(WORLD)
        script.setRunsOnSubFrames(True)
        # Workaround: among a page's own scripts, a third of documents miss it (Qt 6.12.1).
        profile.scripts().insert(script)

    def listen(self, page: WebPage, hear: Callable[[dict[str, Any]], None]) -> None:
        secret = self._secret

        def on_console(message: str) -> None:
            if message.startswith(secret):
                hear(json.loads(message[len(secret) :]))

        page.on_console = on_console
