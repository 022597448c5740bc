"""The frame of a list that can be searched, with buttons below it for the current entry."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QWidget

from ifusion.ui.library.entry_list import EntryList
from ifusion.ui.widgets import Card, label
from ifusion.ui.widgets.side_screen import SideScreen


class ListScreen(SideScreen):
    def __init__(self, title: str, back: Callable[[], object]) -> None:
        super().__init__(title, back)
        self.list = EntryList(title)
        self.empty = label(role="quiet")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.status = label(role="quiet")
        self.card = Card(self.list, self.empty)
        self.card.column.setContentsMargins(10, 10, 10, 10)
        self.column.addWidget(self.card, 1)
        self.first = self.list

    def add_search(self, name: str, *beside: QWidget) -> QLineEdit:
        """It has the keyboard at first. Down and Enter lead on to the list."""
        search = QLineEdit(placeholderText=name, clearButtonEnabled=True, maxLength=200)
        search.setAccessibleName(name)
        search.setObjectName("search")
        search.setMinimumSize(340, self.back.sizeHint().height())
        for place, widget in enumerate((search, *beside), 1):
            self.top.insertWidget(place, widget)
        for before, after in zip((self.back, search, *beside), (search, *beside, self.list), strict=True):
            self.setTabOrder(before, after)
        search.returnPressed.connect(self._go_to_list)
        QShortcut(QKeySequence("Down"), search, self._go_to_list).setContext(Qt.ShortcutContext.WidgetShortcut)
        QShortcut(QKeySequence("Ctrl+F"), self, lambda: search.setFocus(Qt.FocusReason.ShortcutFocusReason))
        self.first = search
        return search

    def _go_to_list(self) -> None:
        if self.list.rows:  # a hidden list would take the keyboard later, in the middle of a word
            self.list.setFocus()

    def show_list_or(self, text: str) -> None:
        """The text takes the place of a list with nothing in it."""
        is_empty = not self.list.rows
        if is_empty and self.list.hasFocus():
            (self.back if self.first is self.list else self.first).setFocus()
        self.empty.setText(text)
        self.empty.setVisible(is_empty)
        self.list.setVisible(not is_empty)
