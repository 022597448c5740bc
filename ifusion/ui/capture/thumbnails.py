"""A small picture of what a tab shows, for the rating card."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, Qt, QTimer, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from ifusion.recording.recorder import Recorder
from ifusion.ui.browser.tab import Tab
from ifusion.ui.capture.bridge import WORLD
from ifusion.ui.capture.forms import Forms
from ifusion.ui.capture.main_text import frames_in
from ifusion.ui.capture.shown import Shown

_WIDTH = 720
_QUALITY = 70
_ASK_AGAIN_MS = 100
_MOST_ASKED = 300
_MOST_BLANK = 12  # each is tried again a little later than the last
_MOST_GRABS = 30  # of one view, since each takes the window some milliseconds
_LEAST_FRAME = 30  # pixels each way, below which a frame is a tracker or a button
_CELLS = 96  # across and down, in which a picture is looked at
_EDGE = 0.03  # of each side, where a scrollbar shows although the page does not
_FLAT = 12  # grey levels


@dataclass(frozen=True)
class Drawn:
    """What a document says is on the screen."""

    document: str
    text: str
    fields: list[bool]  # for each field that the person has filled, whether it is marked as a search
    band: tuple[float, float] = (0, 1)  # the part of the window's height that shows this page and no other
    is_covered: bool = False  # by what may be a dialog


class Painting:
    """Workaround: Chromium 140 shows the page before until the next has drawn something, however long that takes."""

    def __init__(self, tab: Tab, needs_text: Callable[[], bool], drawn: Callable[[Drawn], None]) -> None:
        self._page, self._needs_text, self._drawn = tab.web_page, needs_text, drawn
        self._asked = self._blank = 0
        self._timer = QTimer(tab, singleShot=True)
        self._timer.timeout.connect(self._ask)

    def wait(self) -> None:
        self._asked = self._blank = 0
        self._ask()

    def was_blank(self) -> None:
        """Workaround: in Qt 6.12.1, the window gets a frame some time after the page is told that it was drawn."""
        self._blank += 1
        if self._blank <= _MOST_BLANK:
            self._timer.start(self._blank * _ASK_AGAIN_MS)

    def _ask(self) -> None:
        self._asked += 1
        self._page.runJavaScript(f"globalThis.ifusion?.drawn?.({json.dumps(self._needs_text())})", WORLD, self._hear)

    def _hear(self, answer: str | None) -> None:
        if answer and (drawn := json.loads(answer)):
            self._drawn(Drawn(**drawn))
        elif answer and self._asked < _MOST_ASKED:
            self._timer.start(_ASK_AGAIN_MS)


class Thumbnails:
    """Decides when the document that a tab shows has its picture taken."""

    def __init__(self, tab: Tab, recorder: Recorder, forms: Forms, shown: Callable[[], Shown | None]) -> None:
        self._tab, self._recorder, self._forms, self._shown = tab, recorder, forms, shown
        self._painting = Painting(tab, lambda: bool(recorder.privacy.typed), self._take)

    def request(self) -> None:
        if self._is_wanted():
            self._painting.wait()

    def _is_wanted(self) -> bool:
        """Once, and again if most of the text came later."""
        shown, recorder = self._shown(), self._recorder
        if not (shown and shown.document.page and shown.document is recorder.front and recorder.is_reading):
            return False
        if shown.document.how == "traverse":  # it comes back scrolled, and its picture from before is the better one
            return False
        if shown.has_secret_field or shown.has_moved or self._forms.is_framed or not shown.is_described:
            return False
        is_due = shown.pictured < 0 or (shown.pictured < 100 and shown.words > 2 * shown.pictured + 20)
        return is_due and shown.grabs < _MOST_GRABS and recorder.page_content.wants_thumbnail(shown.document.page)

    def _take(self, drawn: Drawn) -> None:
        shown, privacy = self._shown(), self._recorder.privacy
        if not (shown and shown.script_id == drawn.document and shown.document.page and self._is_wanted()):
            return
        near = shown.document.page.near | privacy.private(self._forms.pending)
        only_kept_fields = all(is_search and privacy.keep_searches for is_search in drawn.fields)
        if only_kept_fields and not privacy.typed.is_in(drawn.text, near) and not self._frames_private_site(shown):
            shown.grabs += 1
            if not (encode := grab_thumbnail(self._tab, drawn.band)):
                self._painting.was_blank()
                return
            self._recorder.page_content.thumbnail(shown.document.page, encode)
        shown.pictured, shown.was_covered = shown.words, drawn.is_covered

    def _frames_private_site(self, shown: Shown) -> bool:
        """An excluded site in any frame with room to show it, or a signed-in one in a frame that fills the page."""
        privacy, page = self._recorder.privacy, shown.document.page
        # A page that is confidential itself has its picture withheld, and may get it back.
        is_shell = any(shown.text.fillings.values()) and page and not privacy.is_confidential(page.host)
        hosts = {
            frame.url().host(QUrl.ComponentFormattingOption.FullyEncoded)
            for frame in frames_in(self._tab.web_page)
            if min(frame.size().width(), frame.size().height()) >= _LEAST_FRAME
        }
        return any(privacy.is_excluded(host) or (is_shell and privacy.is_confidential(host)) for host in hosts)


def is_flat(image: QImage) -> bool:
    across, down = round(image.width() * _EDGE), round(image.height() * _EDGE)
    inner = image.copy(image.rect().adjusted(0, 0, -across, -down))
    cells = inner.scaled(_CELLS, _CELLS, mode=Qt.TransformationMode.SmoothTransformation)
    grey = cells.convertToFormat(QImage.Format.Format_Grayscale8)
    levels = b"" if grey.isNull() else bytes(grey.constBits())
    return max(levels, default=0) - min(levels, default=0) < _FLAT


def grab_thumbnail(view: QWidget, band: tuple[float, float]) -> Callable[[], bytes] | None:
    """Take the picture now, unless it is one colour. What is returned makes it a JPEG, from any thread."""
    whole = view.grab().toImage()
    top, bottom = (round(share * whole.height()) for share in band)
    image = whole.copy(0, top, whole.width(), max(1, bottom - top))
    if is_flat(image):
        return None

    def encode() -> bytes:
        buffer = QBuffer()
        image.scaledToWidth(_WIDTH, Qt.TransformationMode.SmoothTransformation).save(buffer, "JPEG", _QUALITY)  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    return encode
