"""Opening, migrating and scrubbing the SQLite file."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ifusion.errors import IFusionError
from ifusion.i18n import tr

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
BUSY_SECONDS = 10
AMONG = "(SELECT value FROM json_each(?))"  # for `IN`, with a JSON list of any length as its parameter


class StorageError(IFusionError):
    """The disk, not the program, is at fault: it is full, read-only or damaged."""


class BusyError(StorageError):
    """Another connection is writing."""


class DamagedError(StorageError):
    def __init__(self, path: Path) -> None:
        self.path = path
        super().__init__(
            tr("storage.damaged_personal" if path.parent.name == "personal" else "storage.damaged", path=path)
        )


_CAUSES = {
    sqlite3.SQLITE_FULL: "storage.disk_full",
    sqlite3.SQLITE_IOERR: "storage.disk_failing",
    sqlite3.SQLITE_READONLY: "storage.read_only",
    sqlite3.SQLITE_CANTOPEN: "storage.cannot_open",
}


def _explain(error: sqlite3.Error, path: Path) -> StorageError | None:
    """What an error in using the database says about the disk or the file. None for anything else, which is a bug."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    is_bad_text = isinstance(error, sqlite3.OperationalError) and not code  # Python's own, for what is not UTF-8
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or is_bad_text:
        return DamagedError(path)
    if code == sqlite3.SQLITE_BUSY:
        return BusyError(tr("storage.locked", path=path))
    return StorageError(tr(_CAUSES[code], path=path)) if code in _CAUSES else None


@contextmanager
def translate_sqlite_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise DamagedError(path) from error
    except sqlite3.Error as error:
        if explanation := _explain(error, path):
            raise explanation from error
        raise


class _Connection(sqlite3.Connection):
    """Explains the failure of any query, since damage can show wherever the file is read."""

    path: Path

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        with translate_sqlite_errors(self.path):
            return self.cursor(_Cursor).execute(sql, parameters)


class _Cursor(sqlite3.Cursor):
    connection: _Connection

    def __iter__(self) -> Iterator[Any]:  # type: ignore[override]
        while rows := self.fetchmany(256):
            yield from rows

    def fetchone(self) -> Any:
        with translate_sqlite_errors(self.connection.path):
            return super().fetchone()

    def fetchmany(self, size: int | None = 1) -> list[Any]:
        with translate_sqlite_errors(self.connection.path):
            return super().fetchmany(size)

    def fetchall(self) -> list[Any]:
        with translate_sqlite_errors(self.connection.path):
            return super().fetchall()


def existing_file_uri(path: Path) -> str:
    """Opens the database and never makes one. SQLite refuses the server that `Path.as_uri` names in a network path."""
    return f"file:{quote(os.fsencode(path), safe='')}?mode=rw"


def connect(path: Path, migrate: bool) -> sqlite3.Connection:
    """Only the holder of the folder's lock may migrate."""
    with translate_sqlite_errors(path), ExitStack() as on_failure:
        if migrate:
            path.touch(0o600)
        connection = sqlite3.connect(
            existing_file_uri(path), uri=True, isolation_level=None, timeout=BUSY_SECONDS, factory=_Connection
        )
        connection.path = path
        on_failure.callback(connection.close)
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise IFusionError(tr("storage.newer", path=path))
        if version < len(MIGRATIONS) and not migrate:
            raise IFusionError(f"{path} is from an older iFusion. Start `ifusion` once to bring it up to date.")
        if migrate:
            connection.execute("PRAGMA journal_mode = WAL")
        for pragma in ("synchronous = NORMAL", "secure_delete = ON", "foreign_keys = ON", "temp_store = MEMORY"):
            connection.execute(f"PRAGMA {pragma}")
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            connection.executescript(f"BEGIN; {script.read_text('utf-8')} PRAGMA user_version = {number}; COMMIT")
        on_failure.pop_all()
    return connection


@contextmanager
def waiting_at_most(connection: sqlite3.Connection, seconds: float) -> Iterator[None]:
    connection.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")
    try:
        yield
    finally:
        connection.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")


def scrub(connection: sqlite3.Connection, patience: float) -> None:
    """Empty the write-ahead log, where deleted text lives on. An open reader delays that."""
    deadline = time.monotonic() + patience
    with waiting_at_most(connection, 0):  # a checkpoint that waits would hold up every writer
        while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            if time.monotonic() >= deadline:
                raise BusyError(tr("storage.being_read"))
            time.sleep(0.05)
