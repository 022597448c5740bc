"""The list that history, bookmarks and downloads share: a line for each entry, and headings between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ifusion.ui.preferences.drawing import END, Canvas, faded, font, line_height, text_width
from ifusion.ui.theme import colours
from ifusion.ui.widgets import shorten

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_LONGEST = 300  # characters; more never fit


@dataclass(frozen=True)
class Entry:
    title: str
    detail: str = ""  # beside the title, more faintly
    note: str = ""  # at the end of the line
    subject: Any = None  # what it stands for. A heading has none


class _Entries(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Entry] = []

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.rows)

    def flags(self, index: _Index) -> Qt.ItemFlag:
        is_heading = index.isValid() and self.rows[index.row()].subject is None
        return Qt.ItemFlag.NoItemFlags if is_heading else super().flags(index)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.AccessibleTextRole:
            return None
        entry = self.rows[index.row()]
        return ". ".join(filter(None, (entry.title, entry.detail, entry.note)))


class _Line(QStyledItemDelegate):
    def __init__(self, entries: _Entries) -> None:
        super().__init__(entries)
        self._entries = entries

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(200, round(line_height() * 1.7))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        entry, c = self._entries.rows[index.row()], colours()
        box = QRectF(option.rect).adjusted(1, 1, -3, -1)
        painter.save()
        canvas = Canvas(painter, option.rect.width())
        if option.state & QStyle.StateFlag.State_Selected:
            canvas.block(box, faded(c.accent, 0.13), 6)
        if option.state & QStyle.StateFlag.State_HasFocus:
            canvas.outline(box, c.accent, 1.5, 6)
        box.adjust(8, 0, -8, 0)
        canvas.write(box, entry.note, c.quiet, font(), END)
        box.setWidth(box.width() - text_width(entry.note) - 16)
        title, style = shorten(entry.title, _LONGEST), font(1.05, bold=entry.subject is None)
        width = min(text_width(title, style), box.width() - min(text_width(entry.detail[:_LONGEST]), box.width() / 4))
        canvas.write(QRectF(box.left(), box.top(), width - 2, box.height()), title, c.text, style)
        if entry.detail:
            canvas.write(box.adjusted(width + 10, 0, 12, 0), entry.detail[:_LONGEST], c.quiet)
        painter.restore()


class EntryList(QListView):
    chosen = Signal()  # by a double click or Enter
    delete_pressed = Signal()
    moved = Signal()  # another entry is the current one, or none

    def __init__(self, name: str) -> None:
        super().__init__()
        self._entries = _Entries()
        self.setModel(self._entries)
        self.setItemDelegate(_Line(self._entries))
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setProperty("slim", True)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.doubleClicked.connect(lambda: self.chosen.emit())
        self.selectionModel().currentChanged.connect(lambda: self.moved.emit())

    @property
    def rows(self) -> list[Entry]:
        return self._entries.rows

    @property
    def subject(self) -> Any:
        """Of the current entry, if there is one."""
        return self.rows[self.currentIndex().row()].subject if self.currentIndex().isValid() else None

    def replace(self, rows: Sequence[Entry], current: int = 0) -> None:
        if len(rows) == len(self.rows):  # as a download advances, which must not disturb scrolling
            self._entries.rows = list(rows)
            self.viewport().update()
        else:
            self._entries.beginResetModel()
            self._entries.rows = list(rows)
            self._entries.endResetModel()
        if current != self.currentIndex().row():
            self._select_from(min(current, len(rows) - 1))
        self.moved.emit()

    def extend(self, rows: Sequence[Entry]) -> None:
        if rows:
            self._entries.beginInsertRows(_ROOT, len(self.rows), len(self.rows) + len(rows) - 1)
            self._entries.rows += rows
            self._entries.endInsertRows()
            if not self.currentIndex().isValid():
                self._select_from(0)

    def _select_from(self, first: int) -> None:
        for number in range(max(0, first), len(self.rows)):
            if self.rows[number].subject is not None:
                self.setCurrentIndex(self._entries.index(number))
                return

    def currentChanged(self, current: _Index, previous: _Index) -> None:
        super().currentChanged(current, previous)
        if current.row() == 1:  # keys cannot reach the heading above it
            self.scrollToTop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.chosen.emit()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            if not event.isAutoRepeat():
                self.delete_pressed.emit()
        else:
            super().keyPressEvent(event)
