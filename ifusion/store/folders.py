"""The data folder: `personal/`, `studies/<study>/<enrolment>/` and a demo's. Each has a database, profile and lock.

It may be a folder of the user's own, so only files of iFusion's making are ever deleted, and those by name.
"""

import secrets
import shutil
import sqlite3
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from ifusion.errors import IFusionError
from ifusion.i18n import tr

OWNER_ONLY = 0o700
STUDY_COPY = "study"  # the study as it was agreed to
RESULTS = "results"
SPARES = "spares"  # a second copy of each results file, since attaching one can move it away
RECEIPTS = "receipts.json"
IMPORT_COPY = ".ifusion-import-"  # how the name of a passing copy of another browser's history begins

_DATABASE, _PROFILE, _LOCK = "ifusion.sqlite", "profile", "lock"
_MARK = "to-be-erased-by-ifusion"  # an empty file, which even a full disk has room for
_SCRATCH = ".ifusion-*"
_BROWSING = (_PROFILE, f"{_DATABASE}-wal", f"{_DATABASE}-shm", f"{_DATABASE}-journal", _DATABASE)
_OTHERS = (f"{RESULTS}/*.ifusion", f"{RESULTS}/{_SCRATCH}", SPARES, RECEIPTS, STUDY_COPY, _SCRATCH)


class AlreadyOpenError(IFusionError):
    pass


@dataclass(frozen=True)
class Folder:
    root: Path  # the data folder
    path: Path

    @classmethod
    def personal(cls, root: Path) -> "Folder":
        return cls(root.absolute(), root.absolute() / "personal")

    @classmethod
    def enrolment(cls, root: Path, study: str, enrolment: str) -> "Folder":
        return cls(root.absolute(), root.absolute() / "studies" / study / enrolment)

    @classmethod
    def new_demo(cls, root: Path) -> "Folder":
        return cls(root.absolute(), root.absolute() / f"demo-{secrets.token_hex(8)}")

    @property
    def database(self) -> Path:
        return self.path / _DATABASE

    @property
    def profile(self) -> Path:
        return self.path / _PROFILE

    @property
    def has_browsing(self) -> bool:
        return any((self.path / name).exists() for name in _BROWSING)

    @property
    def is_marked(self) -> bool:
        return (self.path / _MARK).exists()

    def lock(self) -> sqlite3.Connection:
        """Make the folder and claim it until the returned connection closes or the process dies.

        SQLite's own file lock works alike on every system, and cannot go stale.
        """
        try:
            self.root.parent.mkdir(parents=True, exist_ok=True)
            for folder in (*reversed(self.path.parents), self.path):
                if folder.is_relative_to(self.root):
                    folder.mkdir(OWNER_ONLY, exist_ok=True)
            lock = sqlite3.connect(self.path / _LOCK, timeout=0, isolation_level=None)
            with ExitStack() as on_failure:
                on_failure.callback(lock.close)  # Windows could not delete the folder while the file is open
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
                on_failure.pop_all()
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise AlreadyOpenError(tr("storage.already_running", folder=self.root)) from error
            cause = getattr(error, "strerror", None) or error
            raise IFusionError(tr("storage.data_folder_unwritable", folder=self.root, cause=cause)) from error
        return lock

    def mark(self) -> None:
        """From here on, `finish_erasing` erases the folder as soon as nobody holds its lock."""
        try:
            (self.path / _MARK).touch()
        except OSError as error:
            raise IFusionError(tr("storage.folder_unwritable", folder=self.path, cause=error.strerror)) from error

    def erase(self) -> None:
        """Its store and profile must be closed. A file that someone else put here stays, and the folder with it."""
        with closing(self.lock()):
            self.mark()
            self._remove(*_BROWSING, *_OTHERS)
        self._remove(_LOCK, _MARK)
        for folder in (self.path / RESULTS, self.path, self.path.parent):
            if folder != self.root:
                with suppress(OSError):
                    folder.rmdir()

    def remove_profile(self) -> None:
        self._remove(_PROFILE)

    def remove_import_copies(self) -> None:
        """Those that a kill has left."""
        self._remove(f"{IMPORT_COPY}*")

    def remove_browsing(self) -> None:
        """The database and the profile, which must be closed."""
        self._remove(*_BROWSING)

    def _remove(self, *patterns: str) -> None:
        try:
            for path in [path for pattern in patterns for path in self.path.glob(pattern)]:
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path)
                else:
                    path.unlink(missing_ok=True)
        except OSError as error:
            raise IFusionError(tr("storage.not_erased", folder=self.path, cause=error.strerror)) from error


def finish_erasing(root: Path) -> None:
    """Erase the marked folders that a crash left. One that is in use or resists waits for the next time."""
    root = root.absolute()
    for mark in [*root.glob(f"demo-*/{_MARK}"), *root.glob(f"studies/*/*/{_MARK}")]:
        with suppress(IFusionError):
            Folder(root, mark.parent).erase()
