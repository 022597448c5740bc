"""Carrying out a request to forget, while the window stays responsive."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, Signal

from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.preferences.worker import PreferencesRequest, Reply
from ifusion.recording.forgetting import Target, forget, request_forgetting
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from ifusion.ui.preferences.worker import PreferencesWorker
from ifusion.worker import WorkerProcess


class Forgetting(QObject):
    began = Signal()
    done = Signal()
    failed = Signal(str)  # what to tell the person
    _ended = Signal(object)

    def __init__(self, store: Store, worker: PreferencesWorker, before: Callable[[], object]) -> None:
        """`before` must end any recording and close the browser's profile."""
        super().__init__()
        self._store, self._worker, self._before = store, worker, before
        self._ended.connect(self._report)

    def start(self, target: Target) -> None:
        try:
            request_forgetting(self._store, target)
        except IFusionError as error:
            self.failed.emit(tr("preferences.not_forgotten", cause=error))
            return
        self.began.emit()
        self._before()
        # Python waits for this thread before it exits, so quitting meanwhile leaves nothing half forgotten.
        pool = ThreadPoolExecutor(1)
        work = pool.submit(_forget_in_thread, self._store.folder, target, self._worker.stop())
        work.add_done_callback(self._ended.emit)
        pool.shutdown(wait=False)

    def _report(self, work: Future[None]) -> None:
        try:
            work.result()
        except IFusionError as error:
            self.failed.emit(tr("preferences.half_forgotten", cause=error))
        except BaseException as error:
            self.failed.emit(tr("preferences.half_forgotten", cause=type(error).__name__))
            raise
        else:
            self.done.emit()


def _forget_in_thread(folder: Folder, target: Target, process: WorkerProcess[PreferencesRequest, Reply] | None) -> None:
    if process:
        process.wait()
    with Store.join(folder) as store:
        forget(store, target)
