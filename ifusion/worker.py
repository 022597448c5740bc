"""Work in a child process, with typed messages both ways.

The target is a function that takes a `Channel`. The parent imports the target's module too, so the target imports
heavy libraries inside itself.
"""

import logging
import multiprocessing
import queue
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Concatenate, Generic, ParamSpec, TypeVar, cast

from ifusion.diagnostics.log import LOG_FILE, safe_traceback
from ifusion.errors import IFusionError
from ifusion.i18n import tr

Request = TypeVar("Request")
Reply = TypeVar("Reply")
Arguments = ParamSpec("Arguments")

_GRACE = 2.0  # seconds for a process to go
_END = object()
_log = logging.getLogger(__name__)


class _ParentGoneError(BaseException):
    """Not an Exception, so that no target takes it for a fault in its own work."""


@dataclass(frozen=True)
class _Raised:
    kind: str
    explanation: str  # an IFusionError's message
    traceback: list[str]

    def cause(self) -> str:
        """Worded in the parent, which knows the language."""
        if self.kind == MemoryError.__name__:
            return tr("worker.out_of_memory")
        return self.explanation or tr("worker.own_fault", error=self.kind, log=LOG_FILE)


class Channel(Generic[Request, Reply]):
    """The child's end. Using it once the parent has gone ends the child."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def has_request(self) -> bool:
        try:
            return self._connection.poll()
        except OSError:
            raise _ParentGoneError from None

    def receive(self) -> Request:
        try:
            return cast(Request, self._connection.recv())
        except (EOFError, OSError):
            raise _ParentGoneError from None

    def send(self, reply: Reply) -> None:
        try:
            self._connection.send(reply)
        except OSError:
            raise _ParentGoneError from None


def _run(connection: Connection) -> None:
    multiprocessing.current_process().daemon = False  # or it could start no workers. Its own end when it does
    channel = Channel[tuple[Callable[..., None], tuple[object, ...], dict[str, object]], _Raised](connection)
    with suppress(_ParentGoneError, KeyboardInterrupt):
        try:
            target, arguments, keywords = channel.receive()
            target(channel, *arguments, **keywords)
        except Exception as error:
            if not isinstance(error, IFusionError | MemoryError):
                traceback.print_exc()
            kind = MemoryError if isinstance(error, MemoryError) else type(error)  # numpy raises one of its own
            explanation = str(error) if isinstance(error, IFusionError) else ""
            channel.send(_Raised(kind.__name__, explanation, safe_traceback(error)))


def _cause_of_exit(code: int) -> str:
    if code > 0:
        return tr("worker.exit_code", code=str(code))
    if -code in (9, signal.SIGTERM):  # Windows has no name for SIGKILL
        return tr("worker.killed")
    return tr("worker.crashed", signal=signal.strsignal(-code))


class WorkerProcess(Generic[Request, Reply]):
    """Runs `target(channel, *arguments)`. Threads start it and talk to it, so a stuck child never stalls the caller."""

    def __init__(
        self,
        target: Callable[Concatenate[Channel[Request, Reply], Arguments], None],
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, self._far_end = context.Pipe()
        self._process = context.Process(target=_run, args=(self._far_end,), daemon=True)
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._inbox: queue.SimpleQueue[Reply] = queue.SimpleQueue()
        # As a message, since `Process.start` hangs on large arguments that a dying child never reads.
        self._outbox.put((target, arguments, keywords))
        self._stopped = False
        self._on_news: Callable[[], object] = lambda: None
        self._watching = threading.Lock()
        self.alive = True  # all that the child sent has arrived by the time this turns false
        self.failure = ""  # why it ended, in a sentence, unless it returned or was stopped
        self._supervisor = threading.Thread(target=self._supervise, daemon=True)
        self._supervisor.start()

    @property
    def pid(self) -> int | None:
        return self._process.pid

    def send(self, request: Request) -> None:
        self._outbox.put(request)

    def received(self) -> Iterator[Reply]:
        """What has arrived. Never waits."""
        while not self._inbox.empty():
            yield self._inbox.get()

    def watch(self, on_news: Callable[[], object]) -> None:
        """Have it called, from another thread, after each reply and at the end. It replaces the one before."""
        with self._watching:
            self._on_news = on_news

    def collect(self, seconds: float) -> list[Reply]:
        """Wait for the child to finish, or end it after this long, and return all that it sent."""
        self.wait(seconds)
        self.stop()
        self.wait()
        return list(self.received())

    def stop(self) -> None:
        """End the child at once."""
        self._stopped = True
        if self.alive and self.pid:
            self._process.kill()

    def wait(self, seconds: float = _GRACE) -> None:
        """Return when the child has gone, and so holds no file or camera."""
        self._supervisor.join(seconds)

    def _supervise(self) -> None:
        try:
            self._process.start()
        except OSError as error:
            self.failure = tr("worker.not_started", cause=error.strerror)
            _log.exception("A worker process could not be started")
        else:
            self._far_end.close()
            threading.Thread(target=self._send_all, daemon=True).start()
            self._receive_all()
            self._reap()
        finally:
            self.alive = False
            self._outbox.put(_END)
            self._tell()

    def _send_all(self) -> None:
        with suppress(OSError):  # the supervisor finds out why
            while (message := self._outbox.get()) is not _END:
                self._connection.send(message)

    def _receive_all(self) -> None:
        # On Windows the pipe stays open if the child dies before it has taken over its end. The sentinel tells.
        with suppress(EOFError, OSError):
            while not self._stopped and wait([self._connection, self._process.sentinel]) and self._connection.poll():
                message = self._connection.recv()
                if isinstance(message, _Raised):
                    self.failure = message.cause()
                    _log.error("Uncaught exception in a worker process", extra={"traceback": message.traceback})
                    return
                self._inbox.put(message)
                self._tell()

    def _reap(self) -> None:
        self._process.join(0 if self._stopped or self.failure else _GRACE)
        if (code := self._process.exitcode) and not (self._stopped or self.failure):
            self.failure = _cause_of_exit(code)
            if threading.main_thread().is_alive():  # Python itself ends the children as it exits
                _log.error("A worker process ended with exit code %d", code)
        self._process.kill()
        self._process.join()

    def _tell(self) -> None:
        with self._watching:
            self._on_news()
