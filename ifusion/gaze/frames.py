"""Fresh frames from a camera or a video, or the reason that there are none."""

import math
import os
import sys
import time
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from ifusion.gaze.landmarks import DARK, Frame, brightness
from ifusion.gaze.samples import Reason
from ifusion.gaze.source import Source, attached_cameras

_RETRY = 2.0  # seconds between tries to open a camera
_WARM_UP_FRAMES, _WARM_UP_SECONDS = 25, 2.0  # for the exposure to settle, whichever comes first
_READ_TIMEOUT = 1.0  # seconds of no picture, or of the very same one, before a camera is opened again
_GRAB_INTERVAL = 0.01  # seconds between grabs, since a broken driver answers at once and would take a whole core
_SEEK_BEYOND = 2.0  # seconds of video; less is quicker to decode than to seek past
_SEEK_EARLY = 0.3  # seconds, since a seek can land a few frames late
_STAMP_ROUNDING = 0.0006  # seconds; many files give time stamps in whole milliseconds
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

    def __init__(self, source: Source) -> None:
        self._source = source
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
        index = self._source.index_among(attached_cameras()) if self._source.device_name else self._source.index
        if index is None:  # another camera may have its number now, and nobody has agreed to that one's use
            raise CameraError(Reason.NOT_FOUND)
        # A hundreds digit chooses the backend. DirectShow is the one whose names and order are listed.
        capture = cv2.VideoCapture(index + (cv2.CAP_DSHOW if sys.platform == "win32" else 0))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 640)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 480)
        capture.set(cv2.CAP_PROP_FPS, 15)
        if not capture.read()[0]:  # a busy camera may open, and only then give nothing
            raise self._close(capture, _why_closed(index))
        warm = self.now() + _WARM_UP_SECONDS
        for _ in range(_WARM_UP_FRAMES):
            if self.now() > warm or not capture.read()[0]:  # DirectShow's grab() does not wait for a frame
                break
        self._capture = capture
        return capture

    def _close(self, capture: cv2.VideoCapture, reason: Reason) -> CameraError:
        capture.release()
        self._capture, self._fault, self._retry = None, reason, self.now() + _RETRY
        return CameraError(reason)


class _TimedFrame(NamedTuple):
    seconds: float
    frame: Frame


class Video:
    """A file's frames by their time stamps. Phones and browsers record at a varying rate, and misstate it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._end = math.inf  # in seconds, once it has been met
        self._rewind()
        stated_frames = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self._seek_up_to = (stated_frames - 2) * self._period

    def at(self, seconds: float, looped: bool = False) -> Frame | None:
        """The frame that a player would show, or None beyond the end. Raises CameraError."""
        seconds += _STAMP_ROUNDING
        if seconds < self._end:
            self._go_to(seconds)
        if seconds >= self._end:
            if not looped:
                return None
            self._go_to(seconds % self._end)
        return downscaled(self._shown.frame)

    def _rewind(self) -> None:
        self._capture = cv2.VideoCapture(str(self._path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        got, frame = self._capture.read()
        if not got:
            raise CameraError(Reason.UNREADABLE)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._period = 1 / rate if rate > 0 else 1 / 30
        self._first_stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC)
        self._shown = _TimedFrame(0.0, frame)
        self._next = self._read()

    def _read(self) -> _TimedFrame | None:
        got, frame = self._capture.read()
        if not got:
            return None
        stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC)  # 0 for a frame that has none, as the last of an AVI file
        return _TimedFrame((stamp - self._first_stamp) / 1000 if stamp else self._shown.seconds + self._period, frame)

    def _go_to(self, seconds: float) -> None:
        if seconds < self._shown.seconds:
            self._rewind()
        target = min(seconds, self._seek_up_to) - _SEEK_EARLY
        if self._next and target - self._next.seconds > _SEEK_BEYOND:
            self._seek(target, seconds)
        while self._next and self._next.seconds <= seconds:
            self._shown = self._next
            self._next = self._read()
        if self._next is None:
            self._end = self._shown.seconds + self._period

    def _seek(self, target: float, latest: float) -> None:
        """OpenCV seeks by the stated rate. A file in which that misses is decoded frame by frame from then on."""
        self._next = self._read() if self._capture.set(cv2.CAP_PROP_POS_MSEC, target * 1000) else None
        if not (self._next and target - _SEEK_BEYOND / 2 < self._next.seconds <= latest):
            self._seek_up_to = 0
            self._rewind()


class Playback(Feed):
    """A video in place of a camera: in real time, looped, and already `played` seconds in."""

    def __init__(self, path: Path, played: float) -> None:
        self._path = path
        self._video: Video | None = None
        self._began = self.now() - played

    def frame(self) -> Frame:
        video, self._video = self._video or Video(self._path), None  # after an error, the file is opened again
        frame = video.at(self.now() - self._began, looped=True)
        assert frame is not None
        self._video = video
        return frame
