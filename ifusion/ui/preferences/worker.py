"""The window's side of the process that works out preferences."""

from PySide6.QtCore import QObject, QTimer, Signal

from ifusion import i18n
from ifusion.i18n import tr
from ifusion.preferences.worker import Failed, PreferencesRequest, Reply, serve
from ifusion.store.database import DamagedError
from ifusion.store.store import Store
from ifusion.ui.shell import Shell
from ifusion.ui.worker_watcher import WorkerWatcher
from ifusion.worker import WorkerProcess

_IDLE_MS = 10 * 60 * 1000  # an idle process gives its memory back


class PreferencesWorker(QObject):
    """The process starts with the first request, and again with the first after it has stopped."""

    answered = Signal(object)

    def __init__(self, shell: Shell, store: Store) -> None:
        super().__init__(shell)
        self._folder = store.folder
        self._translator = i18n.active()
        self._watcher: WorkerWatcher[PreferencesRequest, Reply] | None = None
        self.waiting = 0
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._idle.timeout.connect(self.stop)
        shell.closing.connect(self.stop)

    @property
    def pid(self) -> int | None:
        return self._watcher.worker.pid if self._watcher else None

    def ask(self, request: PreferencesRequest) -> None:
        if self._translator != i18n.active():
            self._translator = i18n.active()
            self.stop()
        if self._watcher is None:
            process = WorkerProcess(serve, self._folder, self._translator)
            self._watcher = WorkerWatcher(self, process, self._deliver, self._ended)
        self._watcher.worker.send(request)
        self.waiting += 1
        self._idle.stop()

    def stop(self) -> WorkerProcess[PreferencesRequest, Reply] | None:
        """Drops what the process knew, and every answer still to come. Returns the process, to wait for."""
        watcher, self._watcher, self.waiting = self._watcher, None, 0
        if watcher is None:
            return None
        watcher.stop()
        return watcher.worker

    def _deliver(self, reply: Reply) -> None:
        self.waiting -= reply.settles
        if not self.waiting:
            self._idle.start()
        self.answered.emit(reply.answer)
        if isinstance(reply.answer, Failed) and reply.answer.is_damage:
            self.stop()
            raise DamagedError(self._folder.database)  # the window then offers to repair it

    def _ended(self, failure: str) -> None:
        was_waiting = self.waiting
        self.stop()
        if was_waiting:
            self.answered.emit(Failed(tr("preferences.worker_stopped", cause=failure)))
