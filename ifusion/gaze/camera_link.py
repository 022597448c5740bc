"""The window's end of the camera's process: one request at a time, and a new process when the last one fails."""

import math
from collections.abc import Callable

from ifusion.gaze.concentration import Calibration
from ifusion.gaze.process import Request, serve
from ifusion.gaze.samples import CameraReply, Reason
from ifusion.gaze.source import Source
from ifusion.worker import Channel, WorkerProcess

Program = Callable[[Channel[Request, CameraReply], Source, float], None]

_LATE = 4.0  # seconds without an answer from a working camera before that is shown
_STUCK = 12.0  # and before its process is replaced
_STUCK_OPENING = 40.0  # opening can take 20 s on Windows
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 60.0  # before a new process, doubling so that one that keeps failing costs little


class CameraLink:
    """No method waits."""

    def __init__(self, source: Source, clock: Callable[[], float], program: Program = serve) -> None:
        self._source = source
        self._clock = clock
        self._program = program
        self._worker: WorkerProcess[Request, CameraReply] | None = None
        self._first_start: float | None = None
        self._asked: float | None = None
        self._was_working = False
        self._restart = -math.inf
        self._pause = _FIRST_PAUSE
        self.status = ""

    @property
    def pid(self) -> int | None:
        return self._worker.pid if self._worker else None

    @property
    def waiting(self) -> bool:
        return self._asked is not None

    def start(self) -> None:
        """Does nothing while the process runs, or too soon after it failed."""
        now = self._clock()
        if self._worker is None and now >= self._restart:
            self._first_start = now if self._first_start is None else self._first_start
            # Like the scene before a camera, a video goes on while nothing looks at it.
            self._worker = WorkerProcess(self._program, self._source, now - self._first_start)
            self.status = self.status or str(Reason.STARTING)

    def ask(self, calibration: Calibration, preview: bool = False) -> None:
        self.start()
        if self._worker and not self.waiting:
            self._worker.send((calibration, preview))
            self._asked = self._clock()

    def answer(self) -> CameraReply | None:
        """The answer, if it has come. This is also what notices a dead or stuck process."""
        if self._worker is None:
            return None
        answer = next(self._worker.received(), None)
        waited = 0.0 if self._asked is None else self._clock() - self._asked
        if answer:
            self._asked, self._pause, self.status = None, _FIRST_PAUSE, answer.sample.fault
            self._was_working = self.status in ("", Reason.DARK)
        elif not self._worker.alive:
            self._fail(Reason.CRASHED)
        elif waited > (_STUCK if self._was_working else _STUCK_OPENING):
            self._fail(Reason.STALLED)
        elif waited > _LATE and self._was_working:
            self.status = str(Reason.STALLED)
        return answer

    def release(self) -> None:
        """Ending the process frees the camera even from a stuck driver, and gives back its memory."""
        if self._worker:
            self._worker.stop()
        self._worker, self._asked, self._was_working, self.status = None, None, False, ""
        self._restart = -math.inf

    def _fail(self, reason: Reason) -> None:
        self.release()
        self.status = str(reason)
        self._restart = self._clock() + self._pause
        self._pause = min(self._pause * 2, _LONGEST_PAUSE)
