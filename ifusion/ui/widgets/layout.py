"""Rows, cards, screens and dialogs."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from ifusion.ui.widgets.controls import Action, button
from ifusion.ui.widgets.text import label, narrow, window_title

GAP = 14


def row(*widgets: QWidget | None) -> QHBoxLayout:
    """None stands for the space that is left over."""
    layout = QHBoxLayout()
    layout.setSpacing(10)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return layout


def stacked(*widgets: QWidget, gap: int = GAP) -> QWidget:
    """One above the other, from the top."""
    holder = QWidget()
    column = QVBoxLayout(holder)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(gap)
    for widget in widgets:
        column.addWidget(widget)
    column.addStretch()
    return holder


def beside(*widgets: tuple[QWidget, int]) -> QWidget:
    """Each with its share of the width."""
    holder = QWidget()
    line = QHBoxLayout(holder)
    line.setContentsMargins(0, 0, 0, 0)
    line.setSpacing(GAP)
    for widget, share in widgets:
        line.addWidget(widget, share)
    return holder


class Card(QFrame):
    def __init__(self, *widgets: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(18, 14, 18, 14)
        self.column.setSpacing(8)
        for widget in widgets:
            self.column.addWidget(widget)


def titled(title: str, note: str, *widgets: QWidget) -> Card:
    card = Card(narrow(title, "heading"), *([narrow(note, "quiet")] if note else []), *widgets)
    card.column.setSpacing(6)
    return card


class ScrollArea(QScrollArea):
    def __init__(self, name: str = "") -> None:
        """With a name, it takes the keyboard, and what it holds must fit its width. Without, it only holds a form."""
        super().__init__()
        self.setAccessibleName(name)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        if name:
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        else:
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def hold(self, widget: QWidget) -> None:
        """Replace what is shown. The old widget may be the one whose click led here, so it goes later."""
        position = self.verticalScrollBar().value()
        if old := self.takeWidget():
            old.setParent(self)
            old.deleteLater()
        self.setWidget(widget)
        widget.show()
        self.verticalScrollBar().setValue(position)


class Screen(ScrollArea):
    """A centred column under a title, which scrolls when it must. Add to `column`; set `first` to focus a widget."""

    def __init__(self, title: str, width: int = 760) -> None:
        super().__init__()
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.first: QWidget = self
        self.title = label(title, "title")
        self.footer = row()
        body = QWidget()
        body.setMaximumWidth(width)
        self.column = QVBoxLayout(body)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(14)
        self.column.addWidget(self.title)
        page = QWidget()
        margins = QHBoxLayout(page)
        margins.setContentsMargins(28, 26, 28, 22)
        margins.addWidget(body)
        self.setWidget(page)

    def set_footer(self, *widgets: QWidget | None) -> None:
        """Add the last row of buttons. Whoever shows the screen may add more to `footer`."""
        self.footer = row(*widgets)
        self.column.addLayout(self.footer)


class MessageScreen(Screen):
    """Some text and a row of buttons, of which the first is the obvious next step."""

    def __init__(self, title: str, text: str, *actions: Action) -> None:
        super().__init__(title)
        self.buttons = [button(*action, primary=index == 0) for index, action in enumerate(actions)]
        self.column.addWidget(label(text))
        self.set_footer(*self.buttons, None)
        self.column.addStretch()
        if self.buttons:
            self.first = self.buttons[0]


def prepare_dialog(dialog: QDialog, title: str) -> None:
    dialog.setWindowTitle(window_title(title))
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    QShortcut(QKeySequence("Ctrl+Q"), dialog, QApplication.closeAllWindows)  # the window's own is blocked meanwhile
