"""One folder's database, and the settings kept in it."""

import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from ifusion.errors import IFusionError
from ifusion.store.database import BUSY_SECONDS, BusyError, connect, explained, scrub, waiting_at_most
from ifusion.store.folders import Folder
from ifusion.store.pages import Pages
from ifusion.store.sessions import Sessions

_SCRUB_SECONDS = 30
BRIEFLY = 1.0  # seconds that a window waits for another writer


class Store:
    """Belongs to the thread that made it. Another thread or process makes its own with `join`."""

    def __init__(self, folder: Folder, lock: sqlite3.Connection | None) -> None:
        self.folder = folder
        self._lock = lock
        try:
            self.sql = connect(folder.database, migrate=lock is not None)
        except IFusionError:
            if lock:
                lock.close()
            raise
        self.patience = BRIEFLY if lock else BUSY_SECONDS
        self._was_busy = False
        self.pages = Pages(self.sql)
        self.sessions = Sessions(self.sql)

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
        self.sql.close()
        if self._lock:
            self._lock.close()

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.close()
        if error:
            with self.explained():
                raise error

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[None]:
        """All or nothing. With `write` off it is a steady picture of the data, and holds up nobody."""
        if self.sql.in_transaction:
            yield
            return
        with self.explained(), self.sql:
            self._begin_writing() if write else self.sql.execute("BEGIN")
            yield

    def _begin_writing(self) -> None:
        """A lock that has outlasted one wait is not waited for again."""
        try:
            with self.explained(), waiting_at_most(self.sql, 0 if self._was_busy else self.patience):
                self.sql.execute("BEGIN IMMEDIATE")
        except BusyError:
            self._was_busy = True
            raise
        self._was_busy = False

    def explained(self) -> AbstractContextManager[None]:
        return explained(self.folder.database)

    def scrub(self, wait: bool = True) -> None:
        """Make what was deleted unrecoverable from the folder."""
        with self.explained():
            scrub(self.sql, _SCRUB_SECONDS if wait else 0)

    def setting(self, name: str, default: Any = None) -> Any:
        with self.explained():
            row = self.sql.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
            return json.loads(row[0]) if row else default

    def set_setting(self, name: str, value: Any) -> None:
        with self.transaction():
            self.sql.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    def random_setting(self, name: str, size: int) -> str:
        """A random text that is made on first use, such as the person's pseudonym."""
        if (value := self.setting(name)) is None:
            self.set_setting(name, value := secrets.token_hex(size))
        return str(value)

    def cached(self, name: str) -> tuple[str, bytes] | None:
        """The stamp and the value."""
        row = self.sql.execute("SELECT stamp, value FROM caches WHERE name = ?", (name,)).fetchone()
        return (row[0], row[1]) if row else None

    def cache(self, name: str, stamp: str, value: bytes) -> None:
        with self.transaction():
            self.sql.execute("REPLACE INTO caches VALUES (?, ?, ?)", (name, stamp, value))
