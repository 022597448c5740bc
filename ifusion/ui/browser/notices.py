"""Bars above the page that say or ask something without taking the keyboard."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from ifusion.ui.widgets import Action, Button, IconButton, has_keyboard, label

MOST_SHOWN = 3


class Notice(QFrame):
    """Choosing an action dismisses it too."""

    dismissed = Signal()
    declined = Signal()  # dismissed with no action chosen

    def __init__(self, text: str, actions: tuple[Action, ...], tab: QWidget | None, topic: str) -> None:
        super().__init__()
        self.tab, self.topic = tab, topic
        self.is_open = True
        self.setObjectName("notice")
        self.label = label(role="plain")
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.set_text(text)
        self.buttons = [Button(name, partial(self._choose, action), click_focus=False) for name, action in actions]
        self.close_button = IconButton("close", "browser.close", self.dismiss, size=16)
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(14, 5, 8, 5)
        self.row.setSpacing(8)
        self.row.addWidget(self.label, 1)
        for widget in (*self.buttons, self.close_button):
            self.row.addWidget(widget)
        self.setFocusProxy(self.buttons[0] if self.buttons else self.close_button)

    @property
    def text(self) -> str:
        return self.label.text()

    def set_text(self, text: str) -> None:
        if self.is_open:
            self.label.setText(text)
            self.setAccessibleName(text)

    def dismiss(self) -> None:
        """Safe to call again, also after the browser has shut down."""
        self._choose(lambda: self.declined.emit())

    def add_fields(self, *fields: QWidget) -> None:
        """Between the text and the buttons."""
        for index, field in enumerate(fields):
            field.setFixedWidth(180)
            self.row.insertWidget(1 + index, field)
        for first, second in pairwise([*fields, *self.buttons, self.close_button]):
            self.setTabOrder(first, second)
        if fields[0].focusPolicy() != Qt.FocusPolicy.NoFocus:
            self.setFocusProxy(fields[0])

    def _choose(self, action: Callable[[], object]) -> None:
        if self.is_open:
            self.is_open = False
            self.dismissed.emit()
            self.hide()
            self.deleteLater()
            action()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)


class Notices(QWidget):
    keyboard_released = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.open: list[Notice] = []
        self._current: QWidget | None = None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)

    @property
    def shown(self) -> list[Notice]:
        """The newest few that concern the current tab or all tabs. Older ones wait their turn."""
        return [notice for notice in self.open if notice.tab in (None, self._current)][-MOST_SHOWN:]

    def add(self, text: str, *actions: Action, tab: QWidget | None = None, topic: str = "") -> Notice:
        """A notice about a tab shows only with that tab. One with a topic replaces the last on that topic."""
        if earlier := self.find_topic(tab, topic):
            earlier.dismiss()
        notice = Notice(text, actions, tab, topic)
        notice.dismissed.connect(lambda: self._remove(notice))
        self.open.append(notice)
        self._column.addWidget(notice)
        self._arrange()
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(notice, text))
        return notice

    def add_once(self, text: str, *actions: Action, tab: QWidget | None = None, topic: str) -> None:
        """For what a page can cause at any rate: while one is open, the rest cost nothing."""
        if not self.find_topic(tab, topic):
            self.add(text, *actions, tab=tab, topic=topic)

    def find_topic(self, tab: QWidget | None, topic: str) -> Notice | None:
        return next((notice for notice in self.open if topic and notice.topic == topic and notice.tab is tab), None)

    def follow(self, tab: QWidget) -> None:
        self._current = tab
        self._arrange()

    def dismiss_for(self, tab: QWidget | None, keep: str | None = None) -> None:
        for notice in [notice for notice in self.open if notice.tab is tab and notice.topic != keep]:
            notice.dismiss()

    def _remove(self, notice: Notice) -> None:
        self.open.remove(notice)
        if has_keyboard(notice):
            self.keyboard_released.emit()
        self._arrange()

    def _arrange(self) -> None:
        shown = self.shown
        for notice in self.open:
            notice.setVisible(notice in shown)
