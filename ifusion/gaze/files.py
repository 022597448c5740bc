"""Samples from photographs and videos, by the same path as from a camera."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from ifusion.errors import InputError
from ifusion.gaze.concentration import Calibration
from ifusion.gaze.estimator import Face, GazeEstimator
from ifusion.gaze.frames import CameraError, Video, downscaled
from ifusion.gaze.landmarks import FaceModels, Frame
from ifusion.gaze.samples import Sample
from ifusion.gaze.sampling import SPACING, Observation, sample_of
from ifusion.gaze.source import UNREADABLE_VIDEO, is_video

_LARGEST_IMAGE = 200_000_000  # bytes


@dataclass(frozen=True)
class Measurement:
    seconds: float | None  # into the video
    sample: Sample
    frame: Frame
    face: Face | None

    def row(self) -> dict[str, float | str | None]:
        details, direction = self.sample.details(), self.sample.direction
        return {
            "CD": details["cd"],
            "Time": None if self.seconds is None else round(self.seconds, 2),
            **{name.title(): details[name] for name in ("reason", "yaw", "pitch", "openness")},
            "HeadYaw": round(direction.head_yaw, 1) if direction else None,
            "HeadPitch": round(direction.head_pitch, 1) if direction else None,
        }


def measure_file(path: Path, models: FaceModels, every: float) -> Iterator[Measurement]:
    """One for a photograph, and one every so many seconds of a video."""
    estimator = GazeEstimator(models)
    if not is_video(path):
        frame = _photograph(path)
        face = estimator.read(frame, 0)
        yield Measurement(None, sample_of([(frame, face)], Calibration()), frame, face)
        return
    try:
        video = Video(path)
        for number in count():
            if video.at(number * every) is None:
                return
            seen: list[Observation] = []
            sample = sample_of(_observations(video, estimator, number * every, seen), Calibration())
            # The last frame is the one that settled the sample, so it is not a blink that was passed over.
            yield Measurement(number * every, sample, *seen[-1])
    except CameraError as fault:
        raise InputError(UNREADABLE_VIDEO, path) from fault


def _observations(
    video: Video, estimator: GazeEstimator, start: float, seen: list[Observation]
) -> Iterator[Observation]:
    for seconds in count(start, SPACING):
        if (frame := video.at(seconds)) is None:
            return
        seen.append((frame, estimator.read(frame, seconds)))
        yield seen[-1]


def _photograph(path: Path) -> Frame:
    if path.stat().st_size > _LARGEST_IMAGE:
        raise InputError(f"is not a video, and an image may have at most {_LARGEST_IMAGE // 10**6} MB", path)
    try:
        frame = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)  # turned upright as its EXIF says
    except cv2.error as error:
        raise InputError("is empty, or is an image of over 250 megapixels", path) from error
    if frame is None:
        raise InputError("is not an image or video that can be read. JPEG, PNG, WebP, MP4, AVI and WebM work.", path)
    return downscaled(frame)
