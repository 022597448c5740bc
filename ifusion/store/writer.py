"""Writes from a thread of its own, so that a slow or full disk never stalls the window."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from logging import getLogger

from ifusion.store.database import BusyError, StorageError
from ifusion.store.folders import Folder
from ifusion.store.store import BRIEFLY, Store

Change = Callable[[Store], object]


class Writer:
    """Changes that a full disk or a locked database refuses are kept, and written in order once it takes them."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._thread = ThreadPoolExecutor(1)
        self._store: Store | None = None
        self._waiting: list[Change] = []
        self._must_scrub = False
        self.failure = ""  # why the last attempt failed

    def write(self, *changes: Change, scrub: bool = False) -> Future[None]:
        """With `scrub`, what the changes delete also leaves the write-ahead log."""
        return self._thread.submit(self._write, changes, scrub)

    def close(self) -> None:
        self.write().result()
        if self._store:
            self._thread.submit(self._store.close)
        self._thread.shutdown()

    def _write(self, changes: tuple[Change, ...], scrub: bool) -> None:
        self._waiting += changes
        self._must_scrub |= scrub
        try:
            self._store = self._store or Store.join(self._folder)
            self._store.patience = BRIEFLY  # the window may be waiting for this
            with self._store.transaction():
                for change in self._waiting:
                    self._apply(self._store, change)
            self._waiting.clear()
            self.failure = ""
            if self._must_scrub:
                with suppress(BusyError):  # tried again after the next write
                    self._store.scrub(wait=False)
                    self._must_scrub = False
        except StorageError as error:
            self.failure = str(error)

    @staticmethod
    def _apply(store: Store, change: Change) -> None:
        try:
            with store.translate_errors():
                change(store)
        except StorageError:
            raise
        except Exception:  # one faulty change must not hold back all that follow it
            getLogger(__name__).exception("a change could not be stored")
