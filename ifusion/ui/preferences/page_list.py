"""The list of pages. It holds only the rows that have been scrolled to."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPainterPath, QPixmap
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ifusion.i18n import tr
from ifusion.preferences.types import PageRow
from ifusion.ui.preferences import words
from ifusion.ui.preferences.drawing import (
    CENTRE,
    END,
    Canvas,
    faded,
    fitting,
    font,
    line_height,
    series_colour,
)
from ifusion.ui.theme import colours

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_PICTURE_WIDTH = 240


class PageModel(QAbstractListModel):
    more_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[PageRow] = []
        self.total = 0

    def replace(self, rows: list[PageRow], total: int) -> None:
        self.beginResetModel()
        self.rows, self.total = list(rows), total
        self.endResetModel()

    def extend(self, rows: list[PageRow], total: int) -> None:
        self.total = total
        if rows:
            self.beginInsertRows(_ROOT, len(self.rows), len(self.rows) + len(rows) - 1)
            self.rows += rows
            self.endInsertRows()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def canFetchMore(self, parent: Index) -> bool:
        return len(self.rows) < self.total

    def fetchMore(self, parent: Index) -> None:
        self.more_wanted.emit()

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.AccessibleTextRole:
            return None
        page = self.rows[index.row()]
        interest = "" if page["left_out"] else tr("preferences.interest_of_five", rating=words.page_interest(page))
        parts = (words.name_of(page), page["site"], interest, " ".join(page["why"]))
        return ". ".join(filter(None, parts))


class _RowPainter(QStyledItemDelegate):
    def __init__(self, rows: PageModel, thumbnail: Callable[[str], bytes | None]) -> None:
        super().__init__(rows)
        self._rows = rows

        @lru_cache(200)
        def picture(page: str) -> QPixmap | None:
            made = QPixmap()
            if not made.loadFromData(thumbnail(page) or b""):
                return None
            return made.scaledToWidth(_PICTURE_WIDTH, Qt.TransformationMode.SmoothTransformation)

        self.picture = picture

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(200, round(line_height() * 3.6))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        page, c, line = self._rows.rows[index.row()], colours(), line_height()
        box = QRectF(option.rect).adjusted(1, 2, -3, -2)
        painter.save()
        canvas = Canvas(painter, option.rect.width())
        if option.state & QStyle.StateFlag.State_Selected:
            canvas.block(box, faded(c.accent, 0.13), 8)
        elif option.state & QStyle.StateFlag.State_MouseOver:
            canvas.block(box, faded(c.line, 0.3), 8)
        if option.state & QStyle.StateFlag.State_HasFocus:
            canvas.outline(box, c.accent, 1.5, 8)
        box.adjust(4, 5, -8, -5)
        canvas.write(
            QRectF(box.left(), box.top(), line * 1.5, box.height()),
            f"{index.row() + 1}",
            c.quiet,
            font(0.9 if index.row() < 999 else 0.65),
            CENTRE,
        )
        picture = QRectF(box.left() + line * 1.7, box.top(), box.height() * 1.5, box.height())
        self._paint_picture(canvas, picture, page)

        third = box.height() / 3
        number = QRectF(box.right() - line * 2.8, box.top(), line * 2.8, box.height())
        text = QRectF(picture.right() + 12, box.top(), number.left() - picture.right() - 16, third)
        canvas.write(text, words.name_of(page), c.text, font(1.08, bold=True))
        why = fitting(page["why"], " ", text.width(), font(0.95))  # the details have them all
        canvas.write(text.translated(0, third), why, c.text, font(0.95))
        rated = tr("preferences.rated_by_you") if page["rating"] else ""
        facts = words.facts(page["site"], words.day(page["last"]), rated)
        canvas.write(text.translated(0, 2 * third), facts, c.quiet, font(0.9))
        canvas.write(number, words.page_interest(page), c.accent, font(1.75, bold=True), END)
        painter.restore()

    def _paint_picture(self, canvas: Canvas, box: QRectF, page: PageRow) -> None:
        picture = self.picture(page["id"])
        if picture is None:
            colour = series_colour(sum(page["site"].encode()))
            canvas.block(box, faded(colour, 0.16), 6)
            canvas.write(box, (page["site"] or words.name_of(page))[:1].upper(), colour, font(1.6, bold=True), CENTRE)
            return
        painter, shape = canvas.painter, QPainterPath()
        shape.addRoundedRect(canvas.placed(box), 6, 6)
        width = min(picture.width(), picture.height() * 1.5)
        painter.save()
        painter.setClipPath(shape, Qt.ClipOperation.IntersectClip)
        painter.drawPixmap(canvas.placed(box), picture, QRectF((picture.width() - width) / 2, 0, width, width / 1.5))
        painter.restore()
        canvas.outline(box, colours().line, 1, 6)


class PageList(QListView):
    chosen = Signal(object)  # a PageRow, by a click or Enter
    digit_pressed = Signal(int)

    def __init__(self, name: str, thumbnail: Callable[[str], bytes | None]) -> None:
        super().__init__()
        self.pages = PageModel()
        self._painter = _RowPainter(self.pages, thumbnail)
        self.setModel(self.pages)
        self.setItemDelegate(self._painter)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(lambda index: self.chosen.emit(self.pages.rows[index.row()]))

    def show_rows(self, rows: list[PageRow], total: int, selected: str = "") -> None:
        """Stays where it was scrolled to."""
        position = self.verticalScrollBar().value()
        self.pages.replace(rows, total)
        self.setAutoScroll(False)
        for number, page in enumerate(rows):
            if page["id"] == selected:
                self.setCurrentIndex(self.pages.index(number))
        self.setAutoScroll(True)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)

    def current_page(self) -> PageRow | None:
        return self.pages.rows[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def clear(self) -> None:
        self._painter.picture.cache_clear()
        self.pages.replace([], 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (page := self.current_page()):
            self.chosen.emit(page)
        elif event.text() in ("1", "2", "3", "4", "5") and not event.isAutoRepeat():
            self.digit_pressed.emit(int(event.text()))
        else:
            super().keyPressEvent(event)
