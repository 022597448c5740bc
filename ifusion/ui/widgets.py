"""The widgets that every screen and the browser are built from. Text given to these always stays text."""

import html
from collections.abc import Callable
from functools import cache
from typing import Literal

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QPainter, QPixmap, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ifusion.resources import resource_path

Action = tuple[str, Callable[[], object]]

BROWSER_STYLE = """
#toolbar, #find { background: palette(base); border-bottom: 1px solid palette(mid); }
#notice { background: palette(window); border-bottom: 1px solid palette(mid); }
#notice QPushButton { padding: 3px 12px; }
#cover { background: palette(base); }
#bubble { background: palette(window); border: 1px solid palette(mid); border-radius: 4px; padding: 3px 8px; }
QToolButton { border: 2px solid transparent; border-radius: 7px; padding: 3px; background: transparent; }
QToolButton:hover { background: rgba(128, 128, 128, 45); }
QToolButton:pressed, QToolButton:checked { background: rgba(128, 128, 128, 80); }
QToolButton:focus { border-color: palette(highlight); }
QTabBar QToolButton { padding: 0; border-width: 0; border-radius: 4px; }
QTabBar > QToolButton[arrowType="3"], QTabBar > QToolButton[arrowType="4"] { background: palette(window); }
QLineEdit { background: palette(window); border: 2px solid transparent; border-radius: 8px; padding: 4px 6px; }
#notice QLineEdit { background: palette(base); border-color: palette(mid); padding: 2px 6px; }
QLineEdit:focus, #notice QLineEdit:focus { background: palette(base); border-color: palette(highlight); }
QTabBar::tab {
    background: transparent; color: palette(placeholder-text); border: 0; padding: 0 6px 0 12px;
    border-top-left-radius: 8px; border-top-right-radius: 8px;
}
QTabBar::tab:hover { background: rgba(128, 128, 128, 35); }
QTabBar::tab:selected { background: palette(base); color: palette(text); }
QTabBar::tear { width: 0; }
#indicator, #end { padding: 4px 12px; border: 2px solid palette(mid); border-radius: 8px; background: palette(base); }
#indicator:hover, #end:hover { border-color: palette(placeholder-text); }
#indicator:focus, #end:focus { border-color: palette(highlight); }
QMenu { background: palette(base); border: 1px solid palette(mid); padding: 4px; }
QMenu::item { padding: 5px 22px; border-radius: 5px; }
QMenu::item:selected { background: palette(highlight); color: palette(highlighted-text); }
QMenu::item:disabled { color: palette(placeholder-text); }
QMenu::separator { height: 1px; margin: 4px 8px; background: palette(mid); }
#progress { background: palette(highlight); }
"""


def icon(name: str, colour: str | None = None) -> QIcon:
    """One of data/icons, in the colour of text unless another is given."""
    return _tinted(name, colour or QApplication.palette().placeholderText().color().name())


@cache
def _tinted(name: str, colour: str) -> QIcon:
    drawing = resource_path("data", "icons", f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    picture = QPixmap()
    picture.loadFromData(drawing)
    faint = QPixmap(picture.size())
    faint.fill(Qt.GlobalColor.transparent)
    with QPainter(faint) as painter:
        painter.setOpacity(0.35)
        painter.drawPixmap(0, 0, picture)
    made = QIcon(picture)
    made.addPixmap(faint, QIcon.Mode.Disabled)
    return made


def escape_mnemonic(text: str) -> str:
    """For buttons, tabs and menus, which read `&` as the mark of a shortcut and a tab as the start of one."""
    return text.replace("&", "&&").replace("\t", " ")


def tooltip(text: str) -> str:
    """Tooltips guess whether they hold markup, so make sure that they do and that it is ours."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def shorten(text: str, length: int) -> str:
    text = " ".join(text[: length * 4].split())
    return text if len(text) <= length else f"{text[: length - 1]}…"


def prepare_dialog(dialog: QDialog, title: str) -> None:
    dialog.setWindowTitle(f"{title.rstrip('…')} – iFusion")
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    QShortcut(QKeySequence("Ctrl+Q"), dialog, QApplication.closeAllWindows)  # the window's own is blocked meanwhile


def with_keys(text: str, keys: str) -> str:
    return f"{text} ({QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)})" if keys else text


def plain_label(text: str = "", role: str = "") -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setProperty("role", role)
    return label


def is_ours(event: QEvent) -> bool:
    """On X11 text fields claim Ctrl+D and Ctrl+E for editing. They are the browser's wherever the keyboard is."""
    return (
        event.type() == QEvent.Type.ShortcutOverride
        and isinstance(event, QKeyEvent)
        and event.modifiers() == Qt.KeyboardModifier.ControlModifier
        and event.key() in (Qt.Key.Key_D, Qt.Key.Key_E)
    )


class Field(QLineEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setPlaceholderText(name)
        self.setAccessibleName(name)

    def event(self, event: QEvent) -> bool:
        return is_ours(event) or super().event(event)


class TextButton(QPushButton):
    """Answers to Enter as well as Space. A click leaves the keyboard with the page."""

    def __init__(self, text: str, action: Callable[[], object]) -> None:
        super().__init__(escape_mnemonic(text))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: action())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()


class IconButton(QToolButton):
    def __init__(self, picture: str, name: str, action: Callable[[], object], keys: str = "", size: int = 18) -> None:
        super().__init__()
        self.picture = ""
        self._keys = keys
        self.setIconSize(QSize(size, size))
        self.become(picture, name)
        self.clicked.connect(lambda: action())

    def become(self, picture: str, name: str) -> None:
        if picture != self.picture:
            self.picture = picture
            self.setIcon(icon(picture))
            self.setAccessibleName(name)
            self.setToolTip(tooltip(with_keys(name, self._keys)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.setIcon(icon(self.picture))
        super().changeEvent(event)


def has_keyboard(widget: QWidget) -> bool:
    focused = widget.window().focusWidget()
    return focused is not None and (focused is widget or widget.isAncestorOf(focused))


Role = Literal["title", "heading", "body", "quiet", "warning"]


def label(text: str = "", role: Role = "body") -> QLabel:
    widget = plain_label(text, role)
    widget.setWordWrap(True)
    return widget


class Button(TextButton):
    """Unlike the browser's, it takes the keyboard when clicked."""

    def __init__(self, text: str, action: Callable[[], object]) -> None:
        super().__init__(text, action)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)


def button(text: str, action: Callable[[], object], primary: bool = False) -> Button:
    widget = Button(text, action)
    widget.setProperty("role", "primary" if primary else "")
    return widget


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


class Card(QFrame):
    def __init__(self, *widgets: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(18, 14, 18, 14)
        self.column.setSpacing(8)
        for widget in widgets:
            self.column.addWidget(widget)


class Screen(QScrollArea):
    """A centred column under a title, which scrolls when it must. Add to `column`; set `first` to focus a widget."""

    def __init__(self, title: str, width: int = 760) -> None:
        super().__init__()
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.first: QWidget = self
        self.title = label(title, "title")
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


class MessageScreen(Screen):
    """Some text and a row of buttons, of which the first is the obvious next step."""

    def __init__(self, title: str, text: str, *actions: tuple[str, Callable[[], object]]) -> None:
        super().__init__(title)
        self.buttons = [button(*action, primary=index == 0) for index, action in enumerate(actions)]
        self.column.addWidget(label(text))
        self.column.addLayout(row(*self.buttons, None))
        self.column.addStretch()
        if self.buttons:
            self.first = self.buttons[0]


GAP = 14


def narrow(text: str = "", role: Role = "body") -> QLabel:
    """A label that never widens what holds it."""
    made = label(text, role)
    policy = made.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    made.setSizePolicy(policy)
    return made


def strong(text: str) -> QLabel:
    made = narrow(text)
    made.setStyleSheet("font-weight: 600")
    return made


def titled(title: str, note: str, *widgets: QWidget) -> Card:
    card = Card(narrow(title, "heading"), *([narrow(note, "quiet")] if note else []), *widgets)
    card.column.setSpacing(6)
    return card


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


class ScrollArea(QScrollArea):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def hold(self, widget: QWidget) -> None:
        """Replace what is shown. The old widget may be the one whose click led here, so it goes later."""
        position = self.verticalScrollBar().value()
        if old := self.takeWidget():
            old.setParent(self)
            old.deleteLater()
        self.setWidget(widget)
        widget.show()
        self.verticalScrollBar().setValue(position)
