"""One folder's database."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from ifusion.errors import IFusionError
from ifusion.store.database import (
    BUSY_SECONDS,
    BusyError,
    DamagedError,
    StorageError,
    connect,
    scrub,
    translate_sqlite_errors,
    waiting_at_most,
)
from ifusion.store.folders import Folder
from ifusion.store.pages import Pages
from ifusion.store.sessions import Sessions
from ifusion.store.settings import Settings, State

DAMAGED_COPY = "damaged-database-"  # how the name of a folder that a repair leaves begins
_SCRUB_SECONDS = 30
BRIEFLY = 1.0  # seconds that a window waits for another writer


class Store:
    """Belongs to the thread that made it. Another thread or process makes its own with `join`."""

    def __init__(self, folder: Folder, lock: sqlite3.Connection | None) -> None:
        self.folder = folder
        self._lock = lock
        try:
            self.sql = connect(folder.database, migrate=lock is not None)
        except BaseException:
            if lock:
                lock.close()
            raise
        self.patience = BRIEFLY if lock else BUSY_SECONDS
        self._was_busy = False
        self._unsaved: list[Callable[[], object]] = []
        self._unsaved_values: dict[str, object] = {}
        self.failure = ""  # why what `save` was given is still in memory
        self.pages = Pages(self.sql)
        self.sessions = Sessions(self.sql)
        self.settings, self.state = Settings(self), State(self)

    @classmethod
    def open(cls, folder: Folder) -> "Store":
        """Create or migrate the store, and hold the folder's lock until `close`."""
        return cls(folder, folder.lock())

    @classmethod
    def join(cls, folder: Folder) -> "Store":
        """Use an existing store, whether or not a window has it open."""
        if not folder.database.is_file():
            raise IFusionError(f"Nothing has been recorded in {folder.root} yet. Start `ifusion` and browse first.")
        return cls(folder, None)

    def close(self) -> None:
        self.retry()
        self._unsaved.clear()
        self.sql.close()
        if self._lock:
            self._lock.close()

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.close()
        if error:
            with self.translate_errors():
                raise error

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[None]:
        """All or nothing. With `write` off it is a steady picture of the data, and holds up nobody."""
        if self.sql.in_transaction:
            yield
            return
        with self.translate_errors(), self.sql:
            self._begin_writing() if write else self.sql.execute("BEGIN")
            yield

    def _begin_writing(self) -> None:
        """A lock that has outlasted one wait is not waited for again."""
        try:
            with self.translate_errors(), waiting_at_most(self.sql, 0 if self._was_busy else self.patience):
                self.sql.execute("BEGIN IMMEDIATE")
        except BusyError:
            self._was_busy = True
            raise
        self._was_busy = False

    def is_locked(self) -> bool:
        try:
            with self.transaction():
                return False
        except StorageError as error:
            return isinstance(error, BusyError)

    def save(self, change: Callable[[], object]) -> None:
        """Make the change now or, if the database is locked or the disk full, in its turn at a later `retry`."""
        self._unsaved.append(change)
        self.retry()

    def retry(self) -> None:
        while self._unsaved:
            change = self._unsaved.pop(0)
            try:
                with self.transaction():
                    change()
            except DamagedError:
                self._unsaved_values.clear()
                raise
            except StorageError as error:
                self._unsaved.insert(0, change)
                self.failure = str(error)
                return
        self._unsaved_values.clear()
        self.failure = ""

    def translate_errors(self) -> AbstractContextManager[None]:
        return translate_sqlite_errors(self.folder.database)

    def scrub(self, wait: bool = True) -> None:
        """Make what was deleted unrecoverable from the folder."""
        with self.translate_errors():
            scrub(self.sql, _SCRUB_SECONDS if wait else 0)

    def read_value(self, name: str) -> Any:
        if name in self._unsaved_values:
            return self._unsaved_values[name]
        with self.translate_errors():
            row = self.sql.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
            return json.loads(row[0]) if row else None

    def write_value(self, name: str, value: object) -> None:
        """As part of the open transaction or, with none, as `save` does."""
        if self.sql.in_transaction:
            self.sql.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))
        else:
            self._unsaved_values[name] = value
            self.save(lambda: self.write_value(name, value))

    def cached(self, name: str) -> tuple[str, bytes] | None:
        """The stamp and the value."""
        row = self.sql.execute("SELECT stamp, value FROM caches WHERE name = ?", (name,)).fetchone()
        return (row[0], row[1]) if row else None

    def cache(self, name: str, stamp: str, value: bytes) -> None:
        with self.transaction():
            self.sql.execute("REPLACE INTO caches VALUES (?, ?, ?)", (name, stamp, value))
