"""Rating, one page at a time. Times and predictions are never shown here, as they would sway the answer."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPainterPath, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QProgressBar, QSizePolicy, QWidget

from ifusion import i18n
from ifusion.i18n import tr
from ifusion.recording.rating_queue import RatingQueue
from ifusion.signals.scale import Scale, rating_scale
from ifusion.store.database import StorageError
from ifusion.ui.widgets import Screen, button, label, narrow

_DIGITS = {Qt.Key.Key_0.value + digit: digit for digit in range(10)}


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


class ScaleButtons(QWidget):
    def __init__(self, scale: Scale, choose: Callable[[int], object]) -> None:
        super().__init__()
        self.buttons = [button(str(point), partial(choose, point)) for point in scale.points]
        grid, labels, count = QGridLayout(self), scale.labelled, len(scale.points)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(10)
        for place, (point, each) in enumerate(zip(scale.points, self.buttons, strict=True)):
            each.setProperty("role", "scale")
            each.setAccessibleName(f"{point}, {labels[point]}" if point in labels else str(point))
            each.setAccessibleDescription(scale.text)
            grid.addWidget(each, 0, place)
            grid.setColumnStretch(place, 1)
            if point in labels:
                span = 1 if len(labels) == count else count // 2
                side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
                caption = narrow(labels[point], "quiet")
                caption.setAlignment(Qt.AlignmentFlag.AlignTop | (side if span > 1 else Qt.AlignmentFlag.AlignHCenter))
                grid.addWidget(caption, 1, min(place, count - span), 1, span)


class RatingScreen(Screen):
    """Asks a page's questions one after the other. Its answers are stored together, with the last."""

    rated = Signal()
    finished = Signal()
    postponed = Signal()

    def __init__(self, queue: RatingQueue, scales: Sequence[Scale] = (), on_leaving: bool = False) -> None:
        """With `on_leaving`, it asks about the one page that has just been left, and cannot be put off."""
        self._scales, self._on_leaving = scales or [rating_scale(i18n.active())], on_leaving
        super().__init__(self._scales[0].text, width=820)
        self._given: list[int] = []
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

        self._rows = [ScaleButtons(scale, self._answer) for scale in self._scales]
        self._zero_forgets = all(scale.minimum > 0 and scale.maximum <= 9 for scale in self._scales)

        self.column.setSpacing(8)
        for widget in (self.progress, self._bar, self.picture, self.page_title, self._address, self._problem):
            self.column.addWidget(widget)
        for each in self._rows:
            self.column.addWidget(each)
        self.column.addSpacing(6)
        forgot = tr("rating.dont_remember") if self._zero_forgets else tr("rating.dont_remember_other_key")
        self.set_footer(self._undo_button, button(forgot, partial(self._answer, None)), None)
        if on_leaving:
            self._bar.hide()
            self._undo_button.setVisible(len(self._scales) > 1)
        else:
            self.footer.addWidget(button(tr("rating.later"), self.postponed.emit))
        if queue.remaining:
            self._show_page()
        else:
            QTimer.singleShot(0, self, self.finished.emit)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():  # a held key must not rate a run of pages
            return
        digit, scale = _DIGITS.get(event.key()), self._scales[len(self._given)]
        if event.text() == "?" or (digit == 0 and self._zero_forgets):
            self._answer(None)
        elif digit in scale.points and scale.maximum <= 9:  # the first key of 10 would answer 1
            self._answer(digit)
        elif event.key() == Qt.Key.Key_Backspace or event.matches(QKeySequence.StandardKey.Undo):
            self._undo()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_lines()

    def _answer(self, value: int | None) -> None:
        if not self._queue.remaining:
            return
        if value is None:
            self._step(partial(self._queue.answer, None))
        elif len(self._given) + 1 == len(self._scales):
            self._step(partial(self._queue.answer, *self._given, value))
        else:
            self._given.append(value)
            self._show_question()

    def _undo(self) -> None:
        if self._given:
            self._given.pop()
            self._show_question()
        elif self._queue.done and self._queue.remaining:
            self._step(self._queue.undo)

    def _step(self, step: Callable[[], None]) -> None:
        try:
            step()
        except StorageError:
            self._problem.show()
            return
        self._problem.hide()
        self._given = []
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
        self._bar.setValue(queue.done)
        self._show_question()

    def _show_question(self) -> None:
        queue, number, count = self._queue, len(self._given), len(self._scales)
        self.title.setText(self._scales[number].text)
        self.setAccessibleName(self._scales[number].text)
        parts = (
            tr("rating.page_just_left")
            if self._on_leaving
            else tr("rating.progress", number=queue.done + 1, total=queue.total),
            tr("rating.question_number", number=number + 1, total=count) if count > 1 else "",
        )
        self.progress.setText(" · ".join(filter(None, parts)))
        if count > 1 or not queue.done:  # the button that has the keyboard is about to go
            self.setFocus()
        for index, each in enumerate(self._rows):
            each.setVisible(index == number)
        self._undo_button.setEnabled(bool(queue.done or number))

    def _fit_lines(self) -> None:
        width = min(800, self.width() - 80)
        for line, text in zip((self.page_title, self._address), self._lines, strict=True):
            line.ensurePolished()
            line.setText(line.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width))
