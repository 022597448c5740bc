"""Runs the process that finds pages' main text, for all tabs, and only while there is work for it."""

import time
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

if TYPE_CHECKING:
    from ifusion.recording.text_worker import Answer, Question
    from ifusion.ui.worker_watcher import WorkerWatcher

MOST_SECONDS = 30.0  # for one page
MOST_WAITING = 50  # pages
IDLE_SECONDS = 4.0  # the process takes a tenth as much memory as the browser, and a fifth of a second to start
BROWSING_SECONDS = 30.0  # it waits this long instead while pages keep coming within that time

Then = Callable[["Answer | None"], object]


class TextFinder(QObject):
    finished = Signal()  # every question has had its answer

    def __init__(self, parent: QObject, most_seconds: float = MOST_SECONDS, idle_seconds: float = IDLE_SECONDS) -> None:
        super().__init__(parent)
        self._watcher: WorkerWatcher[Question, Answer] | None = None
        self._waiting: dict[Hashable, tuple[Question, Then]] = {}
        self._then: Then | None = None  # of the question that is being worked on
        self._most_ms, self._idle_ms = round(1000 * most_seconds), round(1000 * idle_seconds)
        self._answered_at = float("-inf")
        self._is_browsing = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._end_process)

    @property
    def is_busy(self) -> bool:
        return self._then is not None

    @property
    def pid(self) -> int | None:
        return self._watcher.worker.pid if self._watcher else None

    def ask(self, about: Hashable, question: "Question", then: Then) -> None:
        """It replaces a waiting question about the same. `then` is given None past a limit, or if the process fails."""
        if about not in self._waiting and len(self._waiting) >= MOST_WAITING:
            then(None)
            return
        self._waiting[about] = question, then
        if not self.is_busy:
            self._ask_next()

    def close(self) -> None:
        """What has no answer yet gets none."""
        self._waiting, self._then = {}, None
        self._end_process()

    def _ask_next(self) -> None:
        from ifusion.recording.text_worker import serve  # multiprocessing is slow to import
        from ifusion.ui.worker_watcher import WorkerWatcher
        from ifusion.worker import WorkerProcess

        question, self._then = self._waiting.pop(next(iter(self._waiting)))
        if not self._watcher:
            self._is_browsing = time.monotonic() - self._answered_at < BROWSING_SECONDS
            self._watcher = WorkerWatcher(self, WorkerProcess(serve), self._answered, lambda _: self._end_process())
        self._watcher.worker.send(question)
        self._timer.start(self._most_ms)

    def _answered(self, answer: "Answer | None") -> None:
        then, self._then = self._then, None
        self._answered_at = time.monotonic()
        if self._waiting:
            self._ask_next()
        else:
            self._timer.start(round(1000 * BROWSING_SECONDS) if self._is_browsing else self._idle_ms)
        if then:
            then(answer)
        if not self.is_busy:
            self.finished.emit()

    def _end_process(self) -> None:
        if self._watcher:
            self._watcher.stop()
            self._watcher = None
        if self.is_busy:
            self._answered(None)
