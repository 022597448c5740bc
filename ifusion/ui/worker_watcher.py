"""Delivers a worker process's replies, and its end, in the window's thread."""

from collections.abc import Callable
from contextlib import suppress
from typing import Generic

from PySide6.QtCore import QObject, Qt, Signal

from ifusion.worker import Reply, Request, WorkerProcess


class WorkerWatcher(QObject, Generic[Request, Reply]):
    """Deleting it leaves the process running. `on_end` is given the worker's `failure`."""

    _news = Signal()

    def __init__(
        self,
        parent: QObject,
        worker: WorkerProcess[Request, Reply],
        on_reply: Callable[[Reply], object],
        on_end: Callable[[str], object] = lambda _: None,
    ) -> None:
        super().__init__(parent)
        self.worker, self._on_reply, self._on_end = worker, on_reply, on_end
        self._is_watching = True
        self._news.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.destroyed.connect(lambda: worker.watch(lambda: None))
        worker.watch(self._announce)
        self._announce()

    def stop(self) -> None:
        """End the process. Nothing more is delivered."""
        self._is_watching = False
        self.worker.stop()
        self.deleteLater()

    def _announce(self) -> None:
        with suppress(RuntimeError):  # Qt is deleting this
            self._news.emit()

    def _deliver(self) -> None:
        has_ended = not self.worker.alive
        for reply in self.worker.received():
            if self._is_watching:
                self._on_reply(reply)
        if has_ended and self._is_watching:
            self.stop()
            self._on_end(self.worker.failure)
