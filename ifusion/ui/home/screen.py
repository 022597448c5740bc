"""The start screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLabel

from ifusion.i18n import tr
from ifusion.resources import resource_path
from ifusion.ui.settings.language_chooser import language_chooser
from ifusion.ui.widgets import Button, Card, Screen, button, label, row


@dataclass(frozen=True)
class Choice:
    name: str
    about: str
    action: Callable[[], object]
    is_due: bool = False  # then it is the obvious next step, so that a participant does not browse outside their study


class StartScreen(Screen):
    language_chosen = Signal(str)  # empty to follow the system
    settings_wanted = Signal()

    def __init__(
        self, choices: Sequence[Choice], unfinished: Sequence[Choice], language: str, offer: Sequence[Choice]
    ) -> None:
        """The first choice is the main one. `offer` holds the answers to a question, which is their `about`."""
        super().__init__("iFusion", width=900)
        mark = QLabel()
        mark.setPixmap(QIcon(str(resource_path("data", "icon.svg"))).pixmap(48, 48))
        self.column.removeWidget(self.title)
        self.column.addStretch(1)
        self.column.addLayout(row(mark, self.title, None))
        self.column.addWidget(label(tr("home.tagline")))
        grid = QGridLayout()
        grid.setSpacing(14)
        self.column.addLayout(grid)
        due = next((choice for choice in unfinished if choice.is_due), None)
        for index, choice in enumerate(choices):
            go = _button(choice, primary=index == 0 and not due)
            go.setMinimumWidth(max(170, go.sizeHint().width()))
            card = Card()
            if index == 0:
                self.first = go
                go.setMinimumHeight(44)
                _beside(card, label(choice.about), go)
                grid.addWidget(card, 0, 0, 1, 2)
            else:
                _beside(card, label(choice.about, "quiet"), go)
                grid.addWidget(card, (index + 1) // 2, (index + 1) % 2)
        if offer:
            _beside(card := Card(), label(offer[0].about), *map(_button, offer))
            self.column.addWidget(card)
        if unfinished:
            card = Card(label(tr("home.unfinished"), "heading"))
            for choice in unfinished:
                go = _button(choice, primary=choice is due)
                _beside(card, label(choice.about), go)
                if choice is due:
                    self.first = go
            self.column.addWidget(card)
        self.language = language_chooser(language)
        self.language.activated.connect(lambda: self.language_chosen.emit(self.language.currentData()))
        settings = button(tr("browser.settings"), self.settings_wanted.emit)
        self.set_footer(settings, None, label(tr("home.language"), "quiet", wrap=False), self.language)
        self.column.addStretch(2)


def _button(choice: Choice, primary: bool = False) -> Button:
    made = button(choice.name, choice.action, primary)
    made.setAccessibleDescription(choice.about)
    return made


def _beside(card: Card, text: QLabel, *buttons: Button) -> None:
    line = row(text, *buttons)
    line.setStretch(0, 1)
    line.setSpacing(18)
    card.column.addLayout(line)
