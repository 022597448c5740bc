"""Fresh frames from a camera or a video, or the reason that there are none."""

import math
import os
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from ifusion.gaze.landmarks import DARK, Frame, brightness
from ifusion.gaze.samples import Reason

_RETRY = 2.0  # seconds between tries to open a camera
_WARM_UP_FRAMES, _WARM_UP_SECONDS = 25, 2.0  # for the exposure to settle, whichever comes first
_READ_TIMEOUT = 1.0  # seconds of no picture, or of the very same one, before a camera is opened again
_GRAB_INTERVAL = 0.01  # seconds between grabs, since a broken driver answers at once and would take a whole core
_SEEK_BEYOND = 40  # frames; fewer are quicker to decode than to seek past
_LARGEST = 1280  # pixels a side. The models see 192 at most, and sampling a larger picture would skip detail


class CameraError(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason


def downscaled(frame: Frame, largest: int = _LARGEST) -> Frame:
    height, width = frame.shape[:2]
    scale = largest / max(width, height)
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    return cv2.resize(frame, size, interpolation=cv2.INTER_AREA) if scale < 1 else frame


class Feed:
    """Frames in real time."""

    def frame(self) -> Frame:
        """The picture of this moment. Raises CameraError."""
        raise NotImplementedError

    def drop_frame(self) -> bool:
        """Let a frame go by. False when there is no need to."""
        return False

    def now(self) -> float:
        return time.monotonic()

    def wait_until(self, moment: float) -> None:
        while (left := moment - self.now()) > 0:
            if not self.drop_frame():
                time.sleep(left)


def _why_closed(index: int) -> Reason:
    if sys.platform != "linux":
        return Reason.UNAVAILABLE
    node = f"/dev/video{index}"
    if not os.access(node, os.F_OK):
        return Reason.NOT_FOUND
    return Reason.BUSY if os.access(node, os.R_OK | os.W_OK) else Reason.DENIED


class Device(Feed):
    """Drivers queue frames, so one read now and then gives old pictures. All are grabbed, and few decoded."""

    def __init__(self, index: int) -> None:
        self._index = index
        self._capture: cv2.VideoCapture | None = None
        self._fault = Reason.STARTING
        self._retry = -math.inf
        self._last: Frame | None = None

    def frame(self) -> Frame:
        capture = self._capture or self._open()
        give_up = self.now() + _READ_TIMEOUT
        while True:
            got, frame = capture.read()
            # A sensor's noise makes every frame differ, unless all is black.
            if got and (self._last is None or not np.array_equal(frame, self._last) or brightness(frame) < DARK):
                self._last = frame
                return downscaled(frame)
            if self.now() > give_up:
                raise self._close(capture, Reason.FROZEN if got else Reason.UNPLUGGED)
            time.sleep(_GRAB_INTERVAL)

    def drop_frame(self) -> bool:
        if not self._capture:
            return False
        time.sleep(_GRAB_INTERVAL)
        self._capture.grab()
        return True

    def _open(self) -> cv2.VideoCapture:
        if self.now() < self._retry:
            raise CameraError(self._fault)
        capture = cv2.VideoCapture(self._index)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 640)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 480)
        capture.set(cv2.CAP_PROP_FPS, 15)
        if not capture.grab():  # a busy camera may open, and only then give nothing
            raise self._close(capture, _why_closed(self._index))
        warm = self.now() + _WARM_UP_SECONDS
        for _ in range(_WARM_UP_FRAMES):
            if self.now() > warm or not capture.grab():
                break
        self._capture = capture
        return capture

    def _close(self, capture: cv2.VideoCapture, reason: Reason) -> CameraError:
        capture.release()
        self._capture, self._fault, self._retry = None, reason, self.now() + _RETRY
        return CameraError(reason)


class Video:
    """A file's frames by time. Only those asked for are decoded, with what leads up to them."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._rewind()
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._rate = rate if rate > 0 else 30.0
        self._length: int | None = None  # in frames, once the end has been met: files misstate it
        self._stated_length = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        if not self._go_to(0):
            raise CameraError(Reason.UNREADABLE)

    def at(self, seconds: float, looped: bool = False) -> Frame | None:
        """None beyond the end, or when looped, if the file can no longer be read."""
        number = int(seconds * self._rate + 1e-6)
        if not (self._go_to(number) or (looped and self._length and self._go_to(number % self._length))):
            return None
        got, frame = self._capture.retrieve()
        if not got:
            raise CameraError(Reason.UNREADABLE)
        return downscaled(frame)

    def _rewind(self) -> None:
        self._capture = cv2.VideoCapture(str(self._path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        self._grabbed = 0

    def _go_to(self, number: int) -> bool:
        if self._length is not None and number >= self._length:
            return False
        if number + 1 < self._grabbed:
            self._rewind()
        # The end is always found by decoding up to it, from a frame that was there.
        target = min(number, int(self._stated_length) - 2)
        if target - self._grabbed > _SEEK_BEYOND:
            if self._capture.set(cv2.CAP_PROP_POS_FRAMES, target) and self._capture.grab():
                self._grabbed = target + 1
            else:
                self._stated_length = 0
                self._rewind()
        while self._grabbed <= number:
            if not self._capture.grab():
                self._length = self._grabbed
                self._rewind()
                return False
            self._grabbed += 1
        return True


class Playback(Feed):
    """A video in place of a camera: in real time, looped, and already `played` seconds in."""

    def __init__(self, path: Path, played: float) -> None:
        self._path = path
        self._video: Video | None = None
        self._began = self.now() - played

    def frame(self) -> Frame:
        self._video = self._video or Video(self._path)
        frame = self._video.at(self.now() - self._began, looped=True)
        if frame is None:
            self._video = None
            raise CameraError(Reason.UNREADABLE)
        return frame
