"""Labels, and what keeps text from being read as markup or as a shortcut."""

import html
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLabel, QSizePolicy

Role = Literal["title", "heading", "body", "strong", "quiet", "warning", "plain"]


def escape_mnemonic(text: str) -> str:
    """For buttons, tabs and menus, which read `&` as the mark of a shortcut and a tab as the start of one."""
    return text.replace("&", "&&").replace("\t", " ")


def tooltip(text: str) -> str:
    """Tooltips guess whether they hold markup, so make sure that they do and that it is ours."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def shorten(text: str, length: int) -> str:
    text = " ".join(text[: length * 4].split())
    return text if len(text) <= length else f"{text[: length - 1]}…"


def window_title(title: str) -> str:
    return f"{title.rstrip('…')} – iFusion"


def with_keys(text: str, keys: str) -> str:
    return f"{text} ({QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)})" if keys else text


def label(text: str = "", role: Role = "body", wrap: bool = True) -> QLabel:
    widget = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setText(text)
    widget.setProperty("role", role)
    return widget


def narrow(text: str = "", role: Role = "body") -> QLabel:
    """A label that never widens what holds it."""
    made = label(text, role)
    policy = made.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    made.setSizePolicy(policy)
    return made


def strong(text: str) -> QLabel:
    return narrow(text, "strong")


def selectable(text: str, role: Role = "body") -> QLabel:
    widget = label(text, role)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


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
