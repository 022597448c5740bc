"""What the study's screens share."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QLabel, QLineEdit, QPlainTextEdit, QWidget

from ifusion.i18n import tr
from ifusion.ui.theme import colours
from ifusion.ui.widgets import Button, Role, Screen, button, label, row

Box = TypeVar("Box", bound=QAbstractButton)


def ring_when_focused(box: QAbstractButton) -> None:
    spacing = 6 if box.text() else 0
    box.setStyleSheet(
        f"QAbstractButton {{ spacing: {spacing}px; padding: 2px; border: 2px solid transparent; border-radius: 5px; }}"
        f"QAbstractButton:focus {{ border-color: {colours().accent}; }}"
    )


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
        """Qt aligns a label by its text's script, which would put "18–25" far from its box in an Arabic study."""
        side = Qt.AlignmentFlag.AlignRight if self.isRightToLeft() else Qt.AlignmentFlag.AlignLeft
        self.caption.setAlignment(side | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.box.setFocus()
        self.box.click()


class Alert(QLabel):
    """Takes no room until it has something to say."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setProperty("role", "warning")
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))


def selectable(text: str, role: Role = "body") -> QLabel:
    widget = label(text, role)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


def field(name: str, text: str = "", width: int | None = None) -> QLineEdit:
    widget = QLineEdit(text)
    widget.setAccessibleName(name)
    widget.setTextMargins(4, 4, 4, 4)
    if width:
        widget.setFixedWidth(width)
    return widget


def text_box(name: str, text: str = "", read_only: bool = False) -> QPlainTextEdit:
    widget = QPlainTextEdit(text, readOnly=read_only, tabChangesFocus=True)
    widget.setAccessibleName(name)
    return widget


def show_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))


def add_withdrawal(screen: Screen, action: Callable[[], object]) -> None:
    """For the screens that studies share with personal browsing. It ends their last row of buttons."""
    items = map(screen.column.itemAt, range(screen.column.count()))
    rows = [layout for item in items if item and (layout := item.layout())]
    rows[-1].addWidget(button(tr("study.withdraw"), action))


class StepScreen(Screen):
    """A step after consent, from which one can always withdraw."""

    withdraw = Signal()

    def add_footer(self, text: str, action: Callable[[], object]) -> Button:
        primary = button(text, action, primary=True)
        self.column.addLayout(row(primary, None, button(tr("study.withdraw"), self.withdraw.emit)))
        return primary
