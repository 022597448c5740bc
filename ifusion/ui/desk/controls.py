"""What the desk's pages share: small controls, and the keyboard's way through widgets that come and go."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QGridLayout, QLayout, QScrollArea, QSpinBox, QTabWidget, QWidget

from ifusion.ui.widgets import Button, label, row

MARK = "⚠"  # beside each mistake, so that colour is not the only sign


def compact(text: str, action: Callable[[], object]) -> Button:
    widget = Button(text, action)
    widget.setProperty("role", "compact")
    return widget


def enable(widget: QWidget, is_enabled: bool, heir: QWidget) -> None:
    """Qt would pass the keyboard to the next button, which a second press would then set off."""
    if widget.hasFocus() and not is_enabled:
        heir.setFocus()
    widget.setEnabled(is_enabled)


def spinner(name: str, lowest: int, highest: int, value: int) -> QSpinBox:
    widget = QSpinBox(minimum=lowest, maximum=highest, value=value)
    widget.setAccessibleName(name)
    widget.setMinimumHeight(30)
    return widget


class LabelledRows(QWidget):
    """Rows of a name, some controls and a line of explanation."""

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(16, 14, 16, 6)
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnMinimumWidth(0, 110)
        self._grid.setColumnStretch(1, 1)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)

    def add(self, name: str, explanation: str, *controls: QWidget | None) -> None:
        place = self._grid.rowCount()
        self._grid.addWidget(label(name), place, 0)
        self._grid.addLayout(row(*controls), place, 1)
        note = label(explanation, "quiet")
        note.setContentsMargins(0, 0, 0, 8)
        self._grid.addWidget(note, place + 1, 1)


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    """What Tab reaches, in the order of the layouts."""
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _stops(item.widget() or item.layout())
    elif isinstance(part, QTabWidget):
        yield part.tabBar()
        yield from _stops(part.currentWidget())
    elif isinstance(part, QScrollArea):
        yield from _stops(part.widget())
    elif part and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    elif part:
        yield from _stops(part.layout())


def order_tabs(root: QWidget) -> None:
    """Qt's own order is that in which widgets were made, so a new form would come after the screen's last button."""
    for first, second in pairwise(_stops(root)):
        QWidget.setTabOrder(first, second)


def focus_within(widget: QWidget, also: QWidget) -> None:
    """Also scrolls to it and to `also`, once a new form is laid out."""
    target = next((each for each in _stops(widget) if each.isEnabled() and not each.isHidden()), widget)

    def scroll() -> None:
        area = target.parentWidget()
        while area and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        for each in (target, also):
            if isinstance(area, QScrollArea) and each.isVisible():
                area.ensureWidgetVisible(each, 0, 70)

    target.setFocus()
    QTimer.singleShot(30, target, scroll)
