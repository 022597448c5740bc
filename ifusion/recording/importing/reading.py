"""Reads a copy of another browser's history, so that the browser may be running and its files stay as they are."""

import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from ifusion.errors import IFusionError, InputError
from ifusion.i18n import tr
from ifusion.recording.importing import chromium, firefox
from ifusion.recording.importing.profiles import FIREFOX, chromium_browser, history_file
from ifusion.recording.importing.visits import SECOND, OtherHistory
from ifusion.store.folders import IMPORT_COPY, Folder

MOST_BYTES = 4_000_000_000
MOST_VISITS = 2_000_000
_PARTS = ("", "-wal", "-journal")  # a running browser's latest visits are in the second, or undone by the third
_ATTEMPTS = 20
_EARLIEST = 662_688_000 * SECOND  # 1991, when the web began


def read_history(path: Path, folder: Folder) -> OtherHistory:
    """The copy has not been filtered, so it is made in the person's own folder, and removed at once."""
    folder.remove_import_copies()
    try:
        file = history_file(path)
        with file.open("rb") as opened:
            if opened.read(16) != b"SQLite format 3\0":
                raise InputError(tr("importing.unknown" if opened.tell() else "importing.empty"), file)
        if file.stat().st_size > MOST_BYTES:
            raise _too_large(file)
        with tempfile.TemporaryDirectory(prefix=IMPORT_COPY, dir=folder.path) as scratch:
            _copy(file.resolve(), copy := Path(scratch, "history"))
            with closing(sqlite3.connect(copy)) as sql:
                return _read(sql, file)
    except OSError as error:
        raise IFusionError(tr("importing.not_copied", file=path, cause=error.strerror)) from error
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise InputError(tr("importing.unknown" if "no such" in str(error) else "importing.damaged"), file) from error


def _too_large(file: Path) -> InputError:
    return InputError(tr("importing.too_large", visits=MOST_VISITS, size=MOST_BYTES // 10**9), file)


def _copy(file: Path, copy: Path) -> None:
    """SQLite's own backup needs a lock, which both browsers keep to themselves. So copy until nothing moved."""

    def state() -> dict[str, tuple[int, int]]:
        found = {part: Path(f"{file}{part}").stat() for part in _PARTS if Path(f"{file}{part}").is_file()}
        return {part: (status.st_mtime_ns, status.st_size) for part, status in found.items()}

    for _ in range(_ATTEMPTS):
        try:
            for part in (before := state()):
                shutil.copyfile(f"{file}{part}", f"{copy}{part}")
            if state() == before:
                return
        except FileNotFoundError:  # a journal, as the browser finished a write
            pass
        for part in _PARTS:
            Path(f"{copy}{part}").unlink(missing_ok=True)
        time.sleep(0.2)
    raise InputError(tr("importing.keeps_changing"), file)


def _read(sql: sqlite3.Connection, file: Path) -> OtherHistory:
    sql.text_factory = lambda text: text.decode(errors="replace")
    sql.execute("PRAGMA temp_store = MEMORY")
    stored = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
    columns = {
        table: {name for (name,) in sql.execute("SELECT name FROM pragma_table_info(?)", (table,))}
        for (table,) in sql.execute(stored).fetchall()
    }
    is_firefox = columns.keys() >= firefox.TABLES
    if not (is_firefox or columns.keys() >= chromium.TABLES):
        raise InputError(tr("importing.unknown"), file)
    if (
        sql.execute(f"SELECT count(*) FROM {'moz_historyvisits' if is_firefox else 'visits'}").fetchone()[0]
        > MOST_VISITS
    ):
        raise _too_large(file)
    notes: list[str] = []
    if is_firefox:
        browser, visits = FIREFOX, list(firefox.visits(sql, columns))
        bookmarks = firefox.bookmarks(sql) if "moz_bookmarks" in columns else []
    else:
        browser, visits = chromium_browser(file), list(chromium.visits(sql, columns))
        bookmarks = chromium.bookmarks(file.parent, notes)
    tomorrow = (time.time() + 86_400) * SECOND
    dated = [visit for visit in visits if _EARLIEST < visit.time < tomorrow]
    if undated := len(visits) - len(dated):
        notes.append(tr("importing.undated", count=undated))
    return OtherHistory(browser, dated, bookmarks, notes)
