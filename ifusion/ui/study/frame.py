"""What the study's screens share."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices

from ifusion.i18n import tr
from ifusion.ui.widgets import Button, MessageScreen, Screen, button


def show_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))


def goodbye_screen(title: str, text: str, leave: Callable[[], object]) -> Screen:
    return MessageScreen(title, text, (tr("study.done"), leave))


class StepScreen(Screen):
    """A step after consent, from which one can always withdraw."""

    withdraw = Signal()

    def add_footer(self, text: str, action: Callable[[], object]) -> Button:
        primary = button(text, action, primary=True)
        self.set_footer(primary, None, button(tr("study.withdraw"), self.withdraw.emit))
        return primary
