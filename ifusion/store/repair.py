"""Recovering what can be read of a damaged database. The damaged file is kept as it was."""

import json
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.store.database import connect, translate_sqlite_errors
from ifusion.store.folders import Folder
from ifusion.store.store import DAMAGED_COPY

_REBUILT = ("views", "caches")
_JSON_COLUMNS = {"value", "rules", "provenance", "details", "content"}


@dataclass(frozen=True)
class Repaired:
    copy: Path
    pages: int
    ratings: int

    def __str__(self) -> str:
        return tr("storage.repaired", pages=self.pages, ratings=self.ratings, folder=self.copy)


def is_sound(sql: sqlite3.Connection) -> bool:
    """Reads the whole file."""
    if sql.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        return False
    return not any(
        sql.execute(f"SELECT 1 FROM {table} WHERE NOT json_valid({column}) AND {column} IS NOT NULL").fetchone()
        for table in _tables(sql)
        for column in _JSON_COLUMNS.intersection(_columns(sql, table))
    )


def repair(folder: Folder) -> Repaired:
    """A kill at any point leaves the damaged database or the repaired one."""
    name = folder.database.name
    try:
        with closing(folder.lock()), translate_sqlite_errors(folder.database):
            copy = Path(tempfile.mkdtemp(prefix=f"{DAMAGED_COPY}{time.strftime('%Y-%m-%d')}-", dir=folder.path))
            work = copy / "work"  # SQLite may write to a file that it only reads, so it gets a copy of its own
            work.mkdir()
            for file in filter(Path.exists, (folder.database, folder.path / f"{name}-wal")):
                shutil.copy(file, copy)
                shutil.copy(file, work)
            with closing(connect(work / "new", migrate=True)) as new, closing(sqlite3.connect(work / name)) as old:
                _salvage(old, new)
                pages, ratings = (new.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in ("pages", "ratings"))
            for suffix in ("-wal", "-shm"):
                (folder.path / f"{name}{suffix}").unlink(missing_ok=True)
            (work / "new").replace(folder.database)
            shutil.rmtree(work)
    except OSError as error:
        raise IFusionError(tr("storage.not_repaired", path=folder.database, cause=error.strerror)) from error
    return Repaired(copy, pages, ratings)


def _tables(sql: sqlite3.Connection) -> list[str]:
    """In the order of their making, so each follows those that it refers to."""
    names = sql.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid")
    return [name for (name,) in names if name not in _REBUILT and not name.startswith("sqlite_")]


def _columns(sql: sqlite3.Connection, table: str) -> list[str]:
    return [row[1] for row in sql.execute(f"PRAGMA table_info({table})")]


def _salvage(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    with suppress(sqlite3.DatabaseError):
        old.execute("PRAGMA writable_schema = ON")  # which has SQLite read a file that is cut short
    with new:
        new.execute("BEGIN")
        for table in _tables(new):
            columns = _columns(new, table)
            insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})"
            for row in _readable_rows(old, table, columns):
                with suppress(sqlite3.IntegrityError, ValueError):  # garbled, or what it belongs to is lost
                    for column, value in zip(columns, row, strict=True):
                        if column in _JSON_COLUMNS and value is not None:
                            json.loads(str(value))
                    new.execute(insert, row)
        new.execute("UPDATE sessions SET folded = NULL")
        new.execute("REPLACE INTO settings VALUES ('paused', 'true')")


def _readable_rows(old: sqlite3.Connection, table: str, columns: list[str]) -> Iterator[tuple[object, ...]]:
    """In their order. Where the table has row numbers, reading goes on beyond the damage."""
    select = f"SELECT {', '.join(columns)}"
    try:
        old.execute(f"SELECT rowid FROM {table} LIMIT 0")
    except sqlite3.DatabaseError:
        with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
            yield from old.execute(f"{select} FROM {table}")
        return
    start, step = 0, 1
    while step < 2**40:
        try:
            for *row, number in old.execute(f"{select}, rowid FROM {table} WHERE rowid >= ?", (start,)):
                if number >= start:
                    yield tuple(row)
                    start, step = number + 1, 1
            return
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            start, step = start + step, step + 1 + step // 8
