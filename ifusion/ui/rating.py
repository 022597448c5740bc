"""Rating, one page at a time. Times and predictions are never shown here, as they would sway the answer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPainterPath, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from ifusion.i18n import tr
from ifusion.recording.rating_queue import RatingQueue
from ifusion.store.database import StorageError
from ifusion.ui.widgets import Screen, button, label, row

_DIGITS = {Qt.Key.Key_0.value + digit: digit for digit in range(6)}


class Picture(QWidget):
    def __init__(self, absent: str) -> None:
        super().__init__()
        self.pixmap = QPixmap()
        self._absent = absent
        self.setMinimumHeight(160)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set_image(self, image: bytes | None) -> None:
        self.pixmap = QPixmap()
        if image:
            self.pixmap.loadFromData(image)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.size() if self.pixmap.isNull() else self.pixmap.size()
        frame = QRectF(0, 0, 0, 0)
        frame.setSize(size.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        frame.moveCenter(QRectF(self.rect()).center())
        outline = QPainterPath()
        outline.addRoundedRect(frame.adjusted(1, 1, -1, -1), 10, 10)
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillPath(outline, self.palette().base())
            if self.pixmap.isNull():
                painter.setPen(self.palette().placeholderText().color())
                painter.drawText(frame, Qt.AlignmentFlag.AlignCenter, self._absent)
            else:
                painter.setClipPath(outline)
                painter.drawPixmap(frame, self.pixmap, QRectF(self.pixmap.rect()))
                painter.setClipping(False)
            painter.setPen(self.palette().mid().color())
            painter.drawPath(outline)


class RatingScreen(Screen):
    rated = Signal()
    finished = Signal()
    postponed = Signal()

    def __init__(self, queue: RatingQueue) -> None:
        super().__init__(tr("rating.question"), width=820)
        self.setWindowTitle(tr("rating.title"))
        self._queue = queue
        self._lines = ("", "")
        self.progress = label(role="quiet")
        self.picture = Picture(tr("rating.no_picture"))
        self.page_title = label(role="heading")
        self._address = label(role="quiet")
        self._problem = label(tr("rating.not_saved"), "warning")
        self._problem.hide()
        self._bar = QProgressBar(textVisible=False, maximum=max(1, queue.total))
        self._undo_button = button(tr("rating.undo"), self._undo)
        self._bar.setAccessibleName(tr("rating.title"))
        for line in (self.page_title, self._address):
            line.setWordWrap(False)
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for line in (self.title, self.progress, self.page_title, self._address):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)

        scale = [button(str(value), partial(self._answer, value)) for value in range(1, 6)]
        for each in scale:
            each.setProperty("role", "scale")
        scale[0].setAccessibleName(f"1, {tr('rating.least')}")
        scale[-1].setAccessibleName(f"5, {tr('rating.most')}")
        ends = [label(tr("rating.least"), "quiet"), label(tr("rating.most"), "quiet")]
        ends[1].setAlignment(Qt.AlignmentFlag.AlignRight)

        self.column.setSpacing(8)
        for widget in (self.progress, self._bar, self.picture, self.page_title, self._address, self._problem):
            self.column.addWidget(widget)
        self.column.addLayout(row(*scale))
        self.column.addLayout(row(*ends))
        self.column.addSpacing(6)
        forgot = button(tr("rating.dont_remember"), partial(self._answer, None))
        self.set_footer(self._undo_button, forgot, None, button(tr("rating.later"), self.postponed.emit))
        if queue.remaining:
            self._show_page()
        else:
            QTimer.singleShot(0, self, self.finished.emit)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():  # a held key must not rate a run of pages
            return
        if event.key() in _DIGITS:
            self._answer(_DIGITS[event.key()] or None)
        elif event.key() == Qt.Key.Key_Backspace or event.matches(QKeySequence.StandardKey.Undo):
            self._undo()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_lines()

    def _answer(self, value: int | None) -> None:
        if self._queue.remaining:
            self._step(partial(self._queue.answer, value))

    def _undo(self) -> None:
        if self._queue.done and self._queue.remaining:
            self._step(self._queue.undo)

    def _step(self, step: Callable[[], None]) -> None:
        try:
            step()
        except StorageError:
            self._problem.show()
            return
        self._problem.hide()
        self.rated.emit()
        if self._queue.remaining:
            self._show_page()
        else:
            self.finished.emit()

    def _show_page(self) -> None:
        queue = self._queue
        page, thumbnail = queue.present()
        address = page.url.partition("://")[2]
        self._lines = (page.title or address, address)
        self._fit_lines()
        self.picture.set_image(thumbnail)
        self.picture.setAccessibleName(self._lines[0])
        self.progress.setText(tr("rating.progress", number=queue.done + 1, total=queue.total))
        self._bar.setValue(queue.done)
        if not queue.done:
            self.setFocus()
        self._undo_button.setEnabled(queue.done > 0)

    def _fit_lines(self) -> None:
        width = min(800, self.width() - 80)
        for line, text in zip((self.page_title, self._address), self._lines, strict=True):
            line.ensurePolished()
            line.setText(line.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width))
