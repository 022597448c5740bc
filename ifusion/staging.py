"""Hidden folders in which results are written, and the moves that put them in place. A kill may come at any time."""

import ctypes
import errno
import json
import os
import re
import secrets
import shutil
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

_PREFIX = ".ifusion-unfinished-"
_NAME = re.compile(re.escape(_PREFIX) + "[0-9a-f]{12}")
_NEW, _OLD, _LOCK, _JOURNAL = "new", "old", "lock", "journal"
_MOST_LINKS = 20_000  # of other files in a folder, past which its files are replaced one by one


class FileInUseError(OSError):
    """Windows lets no file be moved or replaced while a program such as Excel has it open."""


def is_staged(path: Path) -> bool:
    return any(map(_NAME.fullmatch, path.parts))


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """An empty folder to write in. Unlike one from `tempfile`, it passes on the permissions of its place."""
    folder.mkdir(parents=True, exist_ok=True)
    clean_up(folder)
    while True:
        root = folder / (_PREFIX + secrets.token_hex(6))
        root.mkdir()
        with suppress(FileNotFoundError, BlockingIOError):  # another process took it for abandoned
            lock = _locked(root)
            if (root / _LOCK).exists():
                break
    try:
        with lock:
            (root / _NEW).mkdir()
            yield root / _NEW
    finally:
        if not (root / _JOURNAL).exists():  # or else it holds files that are still to be put back
            shutil.rmtree(root, ignore_errors=True)


def _locked(root: Path) -> BinaryIO:
    """Raises OSError if a running process holds the lock."""
    if sys.platform == "win32":
        (root / _LOCK).unlink(missing_ok=True)  # an open file cannot be deleted
    lock = (root / _LOCK).open("ab")
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if isinstance(error, BlockingIOError):  # any other means a network drive without locks
                lock.close()
                raise
    return lock


def clean_up(folder: Path) -> None:
    """Undo and delete what killed processes left unfinished in this folder."""
    for root in folder.glob(_PREFIX + "*"):
        if _NAME.fullmatch(root.name) and not root.is_symlink():
            with suppress(OSError):
                with _locked(root):
                    _roll_back(root)
                    shutil.rmtree(root, ignore_errors=True)
                shutil.rmtree(root, ignore_errors=True)  # Windows keeps the lock's file until it is closed


def replace_file(source: Path, target: Path) -> None:
    with suppress(OSError):
        shutil.copymode(target, source)  # a file that was made private stays so
    try:
        source.replace(target)
    except PermissionError as error:
        if target.is_dir():  # Windows gives the same error for a folder as for an open file
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR)) from error
        raise FileInUseError(error.errno, error.strerror, str(target)) from error


def replace_files(scratch: Path, folder: Path, old: Sequence[str], new: Sequence[str]) -> None:
    """Take the `old` files out of `folder`, and move the `new` ones in from a `scratch_in` it or its parent."""
    if not folder.exists():
        scratch.rename(folder)
        return
    with ExitStack() as stack:
        if scratch.parent.parent != folder:  # it was made while the result was being written
            inside = stack.enter_context(scratch_in(folder))
            inside.rmdir()
            scratch = scratch.rename(inside)
        original = folder
        with suppress(OSError):
            original = stack.enter_context(_stand_in(folder, scratch, old))
        try:
            _move_files(original / scratch.parent.name, old, new)
        except FileInUseError as error:
            error.filename = str(folder / error.filename)
            raise


def _move_files(root: Path, old: Sequence[str], new: Sequence[str]) -> None:
    """All old files leave before a new one comes, so the two are never mixed. The journal lets it be undone."""
    folder = root.parent
    try:
        (root / _JOURNAL).write_text(json.dumps([old, new]), "ascii")
        for name in old:
            with suppress(OSError):
                shutil.copymode(folder / name, root / _NEW / name)
            try:
                _move(folder / name, root / _OLD / name)
            except PermissionError as error:
                raise FileInUseError(error.errno, error.strerror, name) from error
        for name in new:
            _move(root / _NEW / name, folder / name)
        (root / _JOURNAL).unlink()
    finally:
        _roll_back(root)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)


def _roll_back(root: Path) -> None:
    folder = root.parent
    with suppress(FileNotFoundError, ValueError):  # no journal, or half of one: nothing was moved
        old, new = json.loads((root / _JOURNAL).read_bytes())
        moves = [(folder / name, root / _NEW / name) for name in reversed(new)]
        for source, target in moves + [(root / _OLD / name, folder / name) for name in reversed(old)]:
            within = all(path.parent.resolve().is_relative_to(folder.resolve()) for path in (source, target))
            if within and os.path.lexists(source) and not os.path.lexists(target):
                _move(source, target)
    (root / _JOURNAL).unlink(missing_ok=True)


@contextmanager
def _stand_in(folder: Path, scratch: Path, old: Collection[str]) -> Iterator[Path]:
    """Show a finished copy under the folder's name, and yield where the folder itself is meanwhile.

    The copy is made of hard links, and changes places with the folder in one step. The folder then comes back, since
    a shell or a file manager may be in it. Raises OSError where the system cannot do this.
    """
    if sys.platform == "win32":
        raise OSError(errno.ENOTSUP, "Windows cannot exchange two folders")
    left_out, links = {folder / name for name in old} | {scratch.parent}, count()

    def ignored(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(parent, name) in left_out]

    def link(source: str, target: str) -> None:
        if next(links) > _MOST_LINKS:
            raise OverflowError  # copytree would go on after an OSError
        os.link(source, target)

    with scratch_in(folder.parent) as other:
        other.parent.chmod(0o700)  # the folder may be more private than its parent
        try:
            for source in (scratch, folder):
                shutil.copytree(source, other, True, ignored, link, dirs_exist_ok=True)
        except OverflowError as error:
            raise OSError(errno.EMLINK, "too many files") from error
        _exchange(other, folder)
        try:
            yield other
        finally:
            _exchange(other, folder)
        for file in list(other.rglob("*")):  # what another program saved there in that moment
            kept = folder / file.relative_to(other)
            if file.is_file() and file.lstat().st_nlink == 1 and not os.path.lexists(kept):
                _move(file, kept)


def _exchange(one: Path, other: Path) -> None:
    library, here, swap = ctypes.CDLL(None, use_errno=True), -100, 2  # AT_FDCWD, and RENAME_EXCHANGE or RENAME_SWAP
    if hasattr(library, "renameat2"):
        failed = library.renameat2(here, bytes(one), here, bytes(other), swap)
    else:
        failed = not hasattr(library, "renamex_np") or library.renamex_np(bytes(one), bytes(other), swap)
    if failed:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
