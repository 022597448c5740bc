"""Beside the page: the task, and a box for its answer."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QSinglePointEvent
from PySide6.QtWidgets import QApplication, QFrame, QPlainTextEdit, QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.store.database import StorageError
from ifusion.study.steps.answers import MAX_ANSWER
from ifusion.ui.widgets import Alert, ScrollArea, has_keyboard, is_browser_shortcut, narrow, stacked

_WIDTH = 300
_SAVE_MS = 300
_POINTING = (QEvent.Type.MouseMove, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel)


class _AnswerBox(QPlainTextEdit):
    def event(self, event: QEvent) -> bool:
        return is_browser_shortcut(event) or super().event(event)


class TaskPanel(QFrame):
    in_use = Signal(bool)

    def __init__(self, task: str, question: str, answer: str, keep: Callable[[str], None]) -> None:
        """With no `question` there is no box. `keep` stores the answer, or raises StorageError."""
        super().__init__()
        self.setObjectName("panel")
        self._keep, self._kept = keep, answer
        self._is_in_use = self._has_reminded = False
        self.setAccessibleName(tr("study.panel_task"))
        self.setFixedWidth(_WIDTH)
        self.alert = Alert()
        self.box = _AnswerBox(answer, tabChangesFocus=True)
        self.box.setAccessibleName(question)
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_MS)
        self._timer.timeout.connect(self.save)
        self.box.textChanged.connect(lambda: self._timer.isActive() or self._timer.start())

        column = QVBoxLayout(self)
        column.setContentsMargins(16, 14, 16, 14)
        column.setSpacing(8)
        if task:
            self.task = ScrollArea(task)
            self.task.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.task.setWidget(stacked(narrow(tr("study.panel_task"), "heading"), narrow(task), gap=8))
            column.addWidget(self.task, 1)
            self.setFocusProxy(self.task)
        if question:
            column.addWidget(narrow(question, "strong"))
            column.addWidget(self.box, 1)
            column.addWidget(self.alert)
            column.addWidget(narrow(tr("study.panel_hint"), "quiet"))
            self.setFocusProxy(self.box)
        self._asks = bool(question)

    def watch_input(self) -> None:
        """The latest input says whether the person is at the panel or the page. Call this once it is in its window."""
        self._surface = self.window().windowHandle()
        self._surface.installEventFilter(self)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._surface and self.isVisible():
            if event.type() in _POINTING and isinstance(event, QSinglePointEvent):
                self._use(self.rect().contains(self.mapFrom(self.window(), event.position().toPoint())))
            elif event.type() == QEvent.Type.KeyPress:
                self._use(has_keyboard(self))
        return False

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is not None and (self.isAncestorOf(new) or (old is not None and self.isAncestorOf(old))):
            self._use(self.isAncestorOf(new))

    def _use(self, is_in_use: bool) -> None:
        if is_in_use != self._is_in_use:
            self._is_in_use = is_in_use
            self.in_use.emit(is_in_use)

    def hideEvent(self, event: QEvent) -> None:
        self._use(False)

    def save(self) -> None:
        text = self.box.toPlainText()
        try:
            if text[:MAX_ANSWER] != self._kept:
                self._keep(text[:MAX_ANSWER])
        except StorageError:
            self.alert.say(tr("study.panel_not_saved"))
            self._timer.start()
        else:
            self._kept = text[:MAX_ANSWER]
            self.alert.say(tr("study.panel_too_long", count=MAX_ANSWER) if len(text) > MAX_ANSWER else "")

    def may_finish(self) -> bool:
        """Not while the answer is unsaved, nor the first time that there is none."""
        self.save()
        if self._kept != self.box.toPlainText()[:MAX_ANSWER]:
            return False
        if not self._asks or self._kept.strip() or self._has_reminded:
            return True
        self._has_reminded = True
        self.alert.say(tr("study.panel_empty"))
        self.box.setFocus()
        return False
