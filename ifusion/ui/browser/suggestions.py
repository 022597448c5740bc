"""The list of history and bookmarks that drops from the address bar."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QPainter, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from ifusion.ui.widgets import shorten

_ADDRESS = Qt.ItemDataRole.UserRole


class AddressSuggestions(QCompleter):
    clicked = Signal(str)

    def __init__(self, field: QWidget, most: int) -> None:
        super().__init__(field)
        self._model = QStandardItemModel(self)
        self.setModel(self._model)
        self.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.setCompletionRole(_ADDRESS)
        self.setMaxVisibleItems(most)
        self.setWidget(field)
        if popup := self.popup():
            popup.setItemDelegate(_Suggestion(popup))
            popup.clicked.connect(lambda index: self.clicked.emit(index.data(_ADDRESS)))

    def offer(self, pages: Sequence[tuple[str, str]]) -> None:
        self._model.clear()
        for url, title in pages:
            item = QStandardItem(shorten(title or url, 120))
            item.setData(url, _ADDRESS)
            self._model.appendRow(item)
        self.complete()


class _Suggestion(QStyledItemDelegate):
    """A title, with its address more faintly beside it."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        super().initStyleOption(option, index)
        option.text = "\u2028"  # two empty lines make room; `paint` writes the words

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        chosen, palette = option.state & QStyle.StateFlag.State_Selected, option.palette
        room = option.rect.adjusted(12, 0, -12, 0)
        for text, brush in ((index.data(), palette.text()), (index.data(_ADDRESS), palette.placeholderText())):
            words = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width() * 3 // 4)
            painter.setPen((palette.highlightedText() if chosen else brush).color())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, words)
            room.setLeft(room.left() + option.fontMetrics.horizontalAdvance(words) + 16)
