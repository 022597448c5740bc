"""When the camera is held and when it is sampled. The pictures stay in the camera's own process."""

import math
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal

from ifusion.errors import InputError
from ifusion.gaze.camera_link import CameraLink, Program
from ifusion.gaze.concentration import Calibration
from ifusion.gaze.process import send_cameras, serve, try_video
from ifusion.gaze.samples import Reason, Sample
from ifusion.gaze.source import UNREADABLE_VIDEO, Source, attached_cameras, is_video
from ifusion.signals.rules import Rules
from ifusion.worker import WorkerProcess

__all__ = ["STANDBY", "Camera", "Source", "State", "check_source", "list_cameras", "parse_camera"]

State = Literal["sampling", "standby", "off"]

_FIRST_SAMPLE_DELAY = 0.4  # seconds into a view at which its first sample begins
STANDBY = 30.0  # seconds that the camera is held unused, so that a glance at another program costs no samples
_LONGEST_CHECK = 30.0
_LONGEST_LISTING = 5.0


def parse_camera(text: str | None) -> Source | None:
    """What `--camera` was given: none, a camera's number or a video file."""
    if text is None or text.strip().lower() == "none":
        return None
    number = Source(text.strip().removeprefix("/dev/video"))
    if number.index is not None:
        return Source(str(number.index))
    path = Path(text).expanduser()
    if not text.strip() or not path.exists():
        raise InputError("there is no such file. --camera takes none, a camera's number from 0, or a video file.", text)
    if not is_video(path):
        raise InputError(UNREADABLE_VIDEO, text)
    return Source(str(path.resolve()))


def check_source(source: Source | None) -> None:
    """Raise InputError for a video that cannot be decoded. It waits for a child process, so call it before the window.

    A camera is not tried: it may be plugged in later, and nobody has yet agreed to its use.
    """
    if source is None or source.index is not None:
        return
    worker = WorkerProcess(try_video, source)
    if not any(worker.collect(_LONGEST_CHECK)):
        if worker.failure:
            raise InputError(f"the process that reads it stopped. {worker.failure}", source.name)
        raise InputError(UNREADABLE_VIDEO, source.name)


def list_cameras() -> dict[int, str]:
    """Names by number, or none if the system does not answer. For the window, which must not load OpenCV."""
    if sys.platform == "linux":
        return attached_cameras()
    return next(iter(WorkerProcess(send_cameras).collect(_LONGEST_LISTING)), {})


class Camera:
    """No method waits. Call `poll` several times a second, in every state."""

    def __init__(
        self,
        source: Source,
        calibration: Mapping[str, Any] | None = None,
        rules: Rules = Rules(),  # noqa: B008 (frozen)
        clock: Callable[[], float] = time.monotonic,
        program: Program = serve,
    ) -> None:
        self._link = CameraLink(source, clock, program)
        self._calibration = Calibration.from_stored(calibration)
        self._every = rules.sample_every
        self._clock = clock
        self._state: State = "off"
        self._since = clock()
        self._regular = self._extra = math.inf  # when each kind of sample is due
        self._owed = False  # a sample has come due and has not been given yet
        self._outdated = False  # the answer on its way may show an earlier view

    @property
    def status(self) -> str:
        """Why samples are missing now, or "". The message `camera.STATUS` has it in plain words."""
        return self._link.status

    @property
    def pid(self) -> int | None:
        """Of the process that holds the camera."""
        return self._link.pid

    def want(self, state: State) -> None:
        """Sample; or stand by, and let go of the camera after a while; or let go at once."""
        if state == self._state:
            return
        self._state, self._since = state, self._clock()
        self._regular = self._extra = math.inf
        self._forget()
        if state == "sampling":
            self._link.start()
            self._regular = self._since + _FIRST_SAMPLE_DELAY
        elif state == "off":
            self._link.release()

    def view_started(self) -> None:
        if self._state == "sampling":
            self._forget()
            self._extra = self._clock() + _FIRST_SAMPLE_DELAY

    def poll(self) -> list[dict[str, Any]]:
        """The samples that have become ready, each as the details of a gaze event."""
        now = self._clock()
        samples = []
        answer = self._link.answer()
        if answer and self._owed and not self._outdated:
            samples.append(answer.sample)
            self._owed = False
        if self._state == "standby" and now - self._since >= STANDBY:
            self._link.release()
        if now >= self._regular:
            if self._owed and self.status:  # a whole interval has brought no answer
                samples.append(Sample(None, Reason(self.status)))
            self._owed = True
            self._regular += ((now - self._regular) // self._every + 1) * self._every
        if now >= self._extra:
            self._owed, self._extra = True, math.inf
        if self._owed:
            self._outdated &= self._link.waiting
            self._link.ask(self._calibration)
        return [sample.details() for sample in samples]

    def close(self) -> None:
        self.want("off")

    def _forget(self) -> None:
        self._owed, self._outdated = False, self._link.waiting
