"""A small log that is safe to send to someone else: it says where the program failed, never what was being read."""

import logging
import os
import re
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path, PurePath
from types import TracebackType

from ifusion import __version__
from ifusion.i18n import tr

LOG_FILE = "ifusion.log"
MAX_BYTES = 200_000

_ADDRESS = re.compile(r"\S*\w(?::\S|\.[^\W\d]|\.\d+\.\d+\.\d)\S*")  # a word with a scheme, port, host name or IP
_log = logging.getLogger(__name__)


def safe_traceback(error: BaseException) -> list[str]:
    """The kind of each error in a chain, and where it arose. Their messages could quote any page, so they stay out."""
    lines = []
    seen: set[int] = set()
    link: BaseException | None = error
    while link is not None and id(link) not in seen:
        code = getattr(link, "sqlite_errorname", None) or getattr(link, "errno", None)
        lines.append(f"  {'caused by ' if seen else ''}{type(link).__name__}" + (f" ({code})" if code else ""))
        for frame, line in list(traceback.walk_tb(link.__traceback__))[-30:]:
            file = "/".join(PurePath(frame.f_code.co_filename).parts[-2:])  # more would give away the account's name
            lines.append(f"    {file}, line {line}, in {frame.f_code.co_name}")
        seen.add(id(link))
        link = link.__cause__ or link.__context__
    return lines


def _message(record: logging.LogRecord) -> str:
    """The programmer's own words. Of the values that were to be filled in, only numbers are kept."""
    words = _ADDRESS.sub("[address]", record.msg[:500]) if isinstance(record.msg, str) else type(record.msg).__name__
    numbers = [value for value in record.args or () if isinstance(value, int | float)]
    return f"{words} {numbers}" if numbers else words


class _LogFile(logging.Handler):
    """Holds no file open, so that several processes can share the log and Windows lets it be renamed or deleted."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path

    def emit(self, record: logging.LogRecord) -> None:
        when = logging.Formatter().formatTime(record, "%Y-%m-%d %H:%M:%S")
        lines = [f"{when} {record.levelname} iFusion {__version__} on {sys.platform}: {_message(record)}"]
        if record.exc_info and record.exc_info[1]:
            lines += safe_traceback(record.exc_info[1])
        lines += getattr(record, "traceback", [])  # a worker process's, from `safe_traceback`
        with suppress(OSError):  # a folder that cannot be written is reported by the store, in words that help
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            with os.fdopen(descriptor, "a", encoding="utf-8", errors="replace") as file:
                file.write("\n".join(lines) + "\n")
            if self._path.stat().st_size > MAX_BYTES:
                self._path.replace(self._path.with_suffix(".old.log"))


def start_log(data_dir: Path) -> None:
    """Send warnings and uncaught exceptions to the data folder's log. The file appears with its first entry."""
    logging.getLogger().addHandler(_LogFile(data_dir / LOG_FILE))
    main_hook, thread_hook = sys.excepthook, threading.excepthook

    def in_main_thread(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        _log.error("Uncaught exception", exc_info=error)
        main_hook(kind, error, trace)

    def in_other_thread(failure: threading.ExceptHookArgs) -> None:
        _log.error("Uncaught exception in a thread", exc_info=failure.exc_value)
        thread_hook(failure)

    sys.excepthook, threading.excepthook = in_main_thread, in_other_thread


def crash_message(data_dir: Path) -> str:
    return tr("application.crashed", folder=data_dir.absolute(), log=LOG_FILE)
