"""Runs the desk's jobs one at a time, in a child process that stays for the next."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from ifusion.i18n import tr
from ifusion.ui.desk.worker import Job, Outcome, Progress, Request, serve
from ifusion.ui.worker_watcher import WorkerWatcher
from ifusion.worker import WorkerProcess


class Runner(QObject):
    progressed = Signal(object)  # with a Progress

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.child: WorkerProcess[Request, Progress | Outcome] | None = None
        self._then: Callable[[Outcome], None] | None = None

    @property
    def is_busy(self) -> bool:
        return self._then is not None

    def run(self, job: Job, then: Callable[[Outcome], None]) -> None:
        if self.child is None:
            self.child = WorkerProcess(serve)
            WorkerWatcher(self, self.child, self._hear, self._ended)
        self._then = then
        self.child.send(job)

    def stop(self) -> None:
        """The child stops by itself at its next step, so that it leaves nothing half-written."""
        if self.child:
            self.child.send("stop")

    def close(self) -> None:
        self._then = None
        if self.child:
            self.child.send("quit")

    def _hear(self, reply: Progress | Outcome) -> None:
        if isinstance(reply, Progress):
            self.progressed.emit(reply)
        elif then := self._then:
            self._then = None
            then(reply)

    def _ended(self, failure: str) -> None:
        self.child = None
        self._hear(Outcome(tr("desk.crashed", cause=failure), failed=True))
