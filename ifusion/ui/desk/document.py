"""The study file as the desk's pages see it: saved as it is typed, checked in a child process, and watched."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.study.definition.draft import Draft
from ifusion.study.definition.errors import key_name
from ifusion.study.settings import Key, Mistake
from ifusion.ui.desk.runner import Runner
from ifusion.ui.desk.worker import Outcome, check
from ifusion.ui.widgets import shorten

_SAVE_AFTER_MS = 500
_LOOK_EVERY_MS = 1000  # editors save by replacing the file, which ends a QFileSystemWatcher's watch


class Document(QObject):
    saved = Signal()  # the content has changed
    replaced = Signal()  # by hand or by undoing, so that what the pages show is out of date
    checked = Signal()
    state_changed = Signal()
    rearranged = Signal()  # a page has made new widgets

    def __init__(self, path: Path, parent: QObject | None = None) -> None:
        self.draft = Draft(path)
        super().__init__(parent)
        self.mistakes: Sequence[Mistake] = ()
        self.verdict: Outcome | None = None  # of the source as it is, once that is checked
        self.problem = ""  # why the file cannot be read or written now
        self.notice = ""
        self._checker = Runner(self)
        self._saving = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._saving.timeout.connect(self.save)
        self._looking = QTimer(self, interval=_LOOK_EVERY_MS)
        self._looking.timeout.connect(lambda: self._saving.isActive() or self.save())
        self._looking.start()
        self._check()

    @property
    def content(self) -> dict[str, Any]:
        return self.draft.content

    def close(self) -> None:
        self._saving.stop()
        self._looking.stop()
        self._checker.close()

    def set(self, key: Key, value: Any) -> None:
        self.draft.pending[key], self.notice = value, ""
        self._saving.start()
        self.state_changed.emit()

    def save(self) -> bool:
        self._attempt()
        return not self.draft.pending

    def change(self, change: Callable[[str], str]) -> bool:
        """Whether it was made. It is not if the file has changed by hand, since its places may then be others."""
        self.notice = ""
        return self._attempt(partial(self.draft.change, change))

    def undo(self) -> None:
        if self._attempt(self.draft.undo):
            self.replaced.emit()

    def redo(self) -> None:
        if self._attempt(self.draft.redo):
            self.replaced.emit()

    def _attempt(self, action: Callable[[], None] | None = None) -> bool:
        self._saving.stop()
        before, by_hand, self.problem = self.draft.source, None, ""
        try:
            by_hand = self.draft.read()
            self.draft.save()
            if action and not by_hand:
                action()
                self.mistakes = ()  # their places have changed
        except IFusionError as error:
            self.problem = str(error)
        if self.draft.source != before:
            self._check()
            (self.replaced if by_hand else self.saved).emit()
        if by_hand:
            lost = [f"{key_name(key)} = {shorten(str(value), 80)}" for key, value in by_hand.overruled.items()]
            self.notice = tr("desk.overruled", settings="; ".join(lost)) if lost else tr("desk.changed_by_hand")
        self.state_changed.emit()
        return not (by_hand or self.problem)

    def _check(self) -> None:
        self.verdict = None
        if not self._checker.is_busy:
            self._checker.run(
                partial(check, self.draft.source, self.draft.path), partial(self._judge, self.draft.source)
            )

    def _judge(self, source: str, outcome: Outcome) -> None:
        if source != self.draft.source:
            self._check()
            return
        self.verdict, self.mistakes = outcome, outcome.mistakes
        self.checked.emit()
        self.state_changed.emit()
