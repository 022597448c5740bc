"""Puts the capture script into every page, and hears its reports."""

import json
import secrets
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWebEngineCore import QWebEngineProfile

from ifusion.resources import resource_path
from ifusion.ui.browser.page import WebPage
from ifusion.ui.browser.scripts import OUR_WORLD, frame_script

WORLD = OUR_WORLD.value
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
        arguments = json.dumps([self._secret, areas])
        source = f'(function (SECRET, AREAS) {{ "use strict";\n{source}\n}})(...{arguments});'
        # Workaround: among a page's own scripts, a third of documents miss it (Qt 6.12.1).
        profile.scripts().insert(frame_script("ifusion-capture", source))

    def listen(self, page: WebPage, hear: Callable[[dict[str, Any]], None]) -> None:
        secret = self._secret

        def on_console(message: str) -> None:
            if message.startswith(secret):
                hear(json.loads(message[len(secret) :]))

        page.on_console = on_console
