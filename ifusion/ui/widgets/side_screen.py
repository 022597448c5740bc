"""A screen that the person visits and comes back from."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut

from ifusion.i18n import tr
from ifusion.ui.widgets.controls import button
from ifusion.ui.widgets.layout import Screen, row


class SideScreen(Screen):
    """Back stands beside the title, and Esc presses it."""

    def __init__(self, title: str, back: Callable[[], object], width: int = 1100) -> None:
        super().__init__(title, width)
        self.back = button(tr("browser.back"), back)
        self.column.removeWidget(self.title)
        self.top = row(self.title, self.back)
        self.top.setStretch(0, 1)
        self.column.addLayout(self.top)
        QShortcut(QKeySequence("Esc"), self, self.escape)

    def escape(self) -> None:
        self.back.click()
