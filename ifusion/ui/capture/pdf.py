"""Measures the PDF viewer, into which no script can see."""

import json
from base64 import b64decode
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QPointF, QTimer
from PySide6.QtGui import QImage

from ifusion.ui.browser.tab import Tab
from ifusion.ui.capture.bridge import WORLD
from ifusion.ui.capture.scroll_gestures import ScrollGestures

if TYPE_CHECKING:
    from ifusion.recording.pdf_text import PdfText

_TOOLBAR = 60  # pixels at the top, where buttons light up under the pointer
_SCROLLBAR = 18
_SIDEBAR = 320  # at the left, where small pictures of the pages are drawn one by one
_PAPER_EDGES = 40  # rows; blank sheets and their shadows have fewer
_LOOK_MS = 150


class Sight(NamedTuple):
    """What the viewer shows, as a hash of each row of pixels."""

    pages: list[int]
    scrollbar: list[int]

    @classmethod
    def of(cls, picture: QImage) -> "Sight":
        """The picture is of all that lies below the toolbar."""
        bar = picture.width() - round(_SCROLLBAR * picture.devicePixelRatio())
        left = min(round(_SIDEBAR * picture.devicePixelRatio()), bar // 2)
        pixels, pixel, line = bytes(picture.constBits()), picture.depth() // 8, picture.bytesPerLine()

        def rows(start: int, end: int) -> list[int]:
            return [hash(pixels[row + start * pixel : row + end * pixel]) for row in range(0, len(pixels), line)]

        return cls(rows(left, bar), rows(bar, picture.width()))

    def has_moved_since(self, before: "Sight") -> bool:
        """The viewer draws late, and only on blank paper. Scrolling displaces what was there, or the scrollbar."""
        if len(self.pages) != len(before.pages):
            return False
        return _is_displaced(before.pages, self.pages) or _is_displaced(before.scrollbar, self.scrollbar)


def _is_displaced(before: list[int], after: list[int]) -> bool:
    """Whether an edge has gone, or most of a picture has changed."""
    edges = [row for row in range(1, len(before)) if before[row] != before[row - 1]]
    return any(after[row] == after[row - 1] for row in edges) or (
        2 * sum(after[row] != before[row] for row in edges) > len(edges) > _PAPER_EDGES
    )


class PdfMotion(QObject):
    """Confirms a gesture by comparing what is drawn before and after it."""

    def __init__(self, tab: Tab, gestures: ScrollGestures, clicked: Callable[[], None]) -> None:
        super().__init__(tab)
        self._tab, self._gestures, self._clicked = tab, gestures, clicked
        self._before = Sight([], [])
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self._compare)
        gestures.began.connect(self._begin)
        gestures.pressed.connect(self._press)

    def _look(self) -> Sight:
        return Sight.of(self._tab.grab(self._tab.rect().adjusted(0, _TOOLBAR, 0, 0)).toImage())

    def _press(self, point: QPointF) -> None:
        if point.y() < _TOOLBAR:
            return
        if point.x() > self._tab.width() - _SCROLLBAR:
            self._gestures.scrollbar_pressed()
        else:
            self._clicked()

    def _begin(self) -> None:
        self._before = self._look()
        self._timer.start()

    def _compare(self) -> None:
        if not self._gestures.is_waiting:
            self._timer.stop()
        elif self._look().has_moved_since(self._before):
            self._gestures.moved(1)
            self._gestures.moved(-1)


class PdfWords(QObject):
    """The file is parsed in a child process, so that a long or damaged one cannot stall or crash the window."""

    def __init__(self, tab: Tab, counted: Callable[[int, "PdfText"], None]) -> None:
        """`counted` is given the words, and what they were counted in."""
        super().__init__(tab)
        self._tab, self._counted = tab, counted
        self._begun = False

    def begin(self) -> None:
        if self._begun:
            return
        self._begun = True
        if self._tab.url().isLocalFile():
            self._parse(Path(self._tab.url().toLocalFile()))
        else:
            self._tab.web_page.runJavaScript("globalThis.ifusion?.sendPdf()", WORLD)

    def receive(self, encoded: str) -> None:
        self._parse(b64decode(encoded))

    def _parse(self, file: Path | bytes) -> None:
        from ifusion.recording.pdf_text import read  # multiprocessing is slow to import
        from ifusion.ui.worker_watcher import WorkerWatcher
        from ifusion.worker import WorkerProcess

        worker = WorkerProcess(read, file)
        WorkerWatcher(self, worker, self._count)
        self.destroyed.connect(lambda: worker.stop())

    def _count(self, found: "PdfText") -> None:
        self._tab.web_page.runJavaScript(
            f"globalThis.ifusion?.wordsIn({json.dumps(found.text)})",
            WORLD,
            lambda words: isinstance(words, int | float) and self._counted(int(words), found),
        )
