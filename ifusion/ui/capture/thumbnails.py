"""A small picture of what a tab shows, for the rating card."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, Qt, QTimer
from PySide6.QtWidgets import QWidget

from ifusion.ui.browser.tab import Tab
from ifusion.ui.capture.bridge import WORLD

_WIDTH = 720
_QUALITY = 70
_ASK_AGAIN_MS = 100
_MOST_ASKED = 300


@dataclass(frozen=True)
class Drawn:
    """What a document says is on the screen."""

    document: str
    text: str
    fields: list[bool]  # for each field that the person has filled, whether it is marked as a search


class Painting:
    """Workaround: Chromium 140 shows the page before until the next has drawn something, however long that takes."""

    def __init__(self, tab: Tab, needs_text: Callable[[], bool], drawn: Callable[[Drawn], None]) -> None:
        self._page, self._needs_text, self._drawn = tab.web_page, needs_text, drawn
        self._asked = 0
        self._timer = QTimer(tab, singleShot=True, interval=_ASK_AGAIN_MS)
        self._timer.timeout.connect(self._ask)

    def wait(self) -> None:
        self._asked = 0
        self._ask()

    def _ask(self) -> None:
        self._asked += 1
        self._page.runJavaScript(f"globalThis.ifusion?.drawn?.({json.dumps(self._needs_text())})", WORLD, self._hear)

    def _hear(self, answer: str | None) -> None:
        if answer and (drawn := json.loads(answer)):
            self._drawn(Drawn(**drawn))
        elif answer and self._asked < _MOST_ASKED:
            self._timer.start()


def grab_thumbnail(view: QWidget) -> Callable[[], bytes]:
    """Take the picture now. What is returned makes it a JPEG, and may be called from any thread."""
    image = view.grab().toImage()

    def encode() -> bytes:
        buffer = QBuffer()
        image.scaledToWidth(_WIDTH, Qt.TransformationMode.SmoothTransformation).save(buffer, "JPEG", _QUALITY)  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    return encode
