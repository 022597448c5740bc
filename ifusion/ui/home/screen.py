"""The start screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLabel

from ifusion.resources import resource_path
from ifusion.ui.widgets import Button, Card, Screen, button, label, row


@dataclass(frozen=True)
class Choice:
    name: str
    about: str
    action: Callable[[], object]


class StartScreen(Screen):
    def __init__(self, choices: Sequence[Choice], unfinished: Sequence[Choice]) -> None:
        """The first choice is the main one."""
        super().__init__("iFusion", width=900)
        mark = QLabel()
        mark.setPixmap(QIcon(str(resource_path("data", "icon.svg"))).pixmap(48, 48))
        self.column.removeWidget(self.title)
        self.column.addStretch(1)
        self.column.addLayout(row(mark, self.title, None))
        self.column.addWidget(label("A browser that learns what you like from how you read, on this computer alone."))
        grid = QGridLayout()
        grid.setSpacing(14)
        self.column.addLayout(grid)
        for index, choice in enumerate(choices):
            go = _button(choice, primary=index == 0)
            card = Card()
            if index == 0:
                self.first = go
                go.setMinimumSize(170, 44)
                _beside(card, label(choice.about), go)
                grid.addWidget(card, 0, 0, 1, 2)
            else:
                _beside(card, label(choice.about, "quiet"), go)
                go.setMinimumWidth(170)
                grid.addWidget(card, (index + 1) // 2, (index + 1) % 2)
        if unfinished:
            card = Card(label("Carry on", "heading"))
            for choice in unfinished:
                _beside(card, label(choice.about), _button(choice))
            self.column.addWidget(card)
        self.column.addStretch(2)


def _button(choice: Choice, primary: bool = False) -> Button:
    made = button(choice.name, choice.action, primary)
    made.setAccessibleDescription(choice.about)
    return made


def _beside(card: Card, text: QLabel, go: Button) -> None:
    line = row(text, go)
    line.setStretch(0, 1)
    line.setSpacing(18)
    card.column.addLayout(line)
