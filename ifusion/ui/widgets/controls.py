"""Buttons, fields and options."""

from collections.abc import Callable
from functools import cache
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QIcon, QKeyEvent, QMouseEvent, QPainter, QPixmap, QShowEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QToolButton,
    QWidget,
)

from ifusion.i18n import tr
from ifusion.resources import resource_path
from ifusion.ui.widgets.text import escape_mnemonic, label, tooltip, with_keys

Action = tuple[str, Callable[[], object]]
Box = TypeVar("Box", bound=QAbstractButton)
_MIRRORED = {"back": "forward", "forward": "back"}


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


def has_keyboard(widget: QWidget) -> bool:
    focused = widget.window().focusWidget()
    return focused is not None and (focused is widget or widget.isAncestorOf(focused))


class Button(QPushButton):
    """Answers to Enter as well as Space. Beside a page, a click should not take the keyboard from it."""

    def __init__(self, text: str, action: Callable[[], object], click_focus: bool = True) -> None:
        super().__init__(escape_mnemonic(text))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if click_focus else Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: action())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()


def button(text: str, action: Callable[[], object], primary: bool = False) -> Button:
    widget = Button(text, action)
    widget.setProperty("role", "primary" if primary else "")
    return widget


class IconButton(QToolButton):
    """`message` is the key of its name, so that it can follow a change of language."""

    def __init__(
        self, picture: str, message: str, action: Callable[[], object], keys: str = "", size: int = 18
    ) -> None:
        super().__init__()
        self.picture, self._message, self._keys = picture, message, keys
        self.setIconSize(QSize(size, size))
        self._draw()
        self.clicked.connect(lambda: action())

    def become(self, picture: str, message: str) -> None:
        if picture != self.picture:
            self.picture, self._message = picture, message
            self._draw()

    def _draw(self) -> None:
        self.setIcon(icon(_MIRRORED.get(self.picture, self.picture) if self.isRightToLeft() else self.picture))
        self.setAccessibleName(tr(self._message))
        self.setToolTip(tooltip(with_keys(tr(self._message), self._keys)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.LanguageChange, QEvent.Type.LayoutDirectionChange):
            self._draw()
        super().changeEvent(event)


def is_browser_shortcut(event: QEvent) -> bool:
    """On X11 text fields claim Ctrl+D and Ctrl+E for editing. They are the browser's wherever the keyboard is."""
    return (
        event.type() == QEvent.Type.ShortcutOverride
        and isinstance(event, QKeyEvent)
        and event.modifiers() == Qt.KeyboardModifier.ControlModifier
        and event.key() in (Qt.Key.Key_D, Qt.Key.Key_E)
    )


class Field(QLineEdit):
    def event(self, event: QEvent) -> bool:
        return is_browser_shortcut(event) or super().event(event)


def field(name: str, text: str = "", width: int | None = None, inline: bool = False) -> Field:
    """An `inline` field stands in a bar with no label beside it, so it shows its name while it is empty."""
    widget = Field(text)
    widget.setAccessibleName(name)
    if inline:
        widget.setPlaceholderText(name)
    else:
        widget.setTextMargins(4, 4, 4, 4)
    if width:
        widget.setFixedWidth(width)
    return widget


def text_box(name: str, text: str = "", read_only: bool = False) -> QPlainTextEdit:
    widget = QPlainTextEdit(text, readOnly=read_only, tabChangesFocus=True)
    widget.setAccessibleName(name)
    return widget


def ring_when_focused(box: QAbstractButton) -> None:
    box.setProperty("role", "option")
    box.setProperty("captioned", bool(box.text()))


class Option(QWidget, Generic[Box]):
    """A check box or radio button whose text wraps, as Qt's own cannot."""

    def __init__(self, box: Box, text: str) -> None:
        super().__init__()
        self.box = box
        box.setAccessibleName(text)
        ring_when_focused(box)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(box, 0, Qt.AlignmentFlag.AlignTop)
        self.caption = label(text)
        layout.addWidget(self.caption, 1)

    def showEvent(self, event: QShowEvent) -> None:
        """Workaround: Qt 6.12.1 aligns a label by its script, which puts "18–25" far from its box in Arabic."""
        side = Qt.AlignmentFlag.AlignRight if self.isRightToLeft() else Qt.AlignmentFlag.AlignLeft
        self.caption.setAlignment(side | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.box.setFocus()
        self.box.click()
