"""One sample from a few frames. Cameras, videos and photographs all come through here."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ifusion.gaze.concentration import Calibration, concentration
from ifusion.gaze.estimator import Face, GazeEstimator
from ifusion.gaze.face_tracker import FAR
from ifusion.gaze.frames import CameraError, Feed, downscaled
from ifusion.gaze.landmarks import DARK, Frame, brightness
from ifusion.gaze.samples import CameraReply, GazeDirection, Preview, Reason, Sample, median_direction

Observation = tuple[Frame, Face | None]

SPACING = 0.15  # seconds between a sample's frames
_AGREEING = 3  # frames that settle a sample
_MOST_FRAMES = 6  # they span 0.75 s, and a slow blink takes 0.4 s
_PREVIEW_SIDE = 640
_DIM = 45.0  # mean brightness of 255, below which a webcam's noise blurs the iris


def sample_of(observations: Iterable[Observation], calibration: Calibration) -> Sample:
    """Takes only as many frames as it needs."""
    opened: list[GazeDirection] = []
    shut: list[GazeDirection] = []
    unseen: list[Reason] = []
    for frame, face in islice(observations, _MOST_FRAMES):
        if face:
            (shut if face.direction.openness < calibration.shut_below else opened).append(face.direction)
        else:
            unseen.append(Reason.DARK if brightness(frame) < DARK else Reason.NO_FACE)
        if _AGREEING in (len(opened), len(unseen)):
            break
    if len(unseen) > len(opened) + len(shut):
        return Sample(None, Reason.DARK) if Reason.DARK in unseen else Sample(0.0, Reason.NO_FACE)
    if not opened:
        return Sample(0.0, Reason.EYES_SHUT, median_direction(shut))
    direction = median_direction(opened)
    return Sample(concentration(direction, calibration), None, direction)


def take_sample(feed: Feed, estimator: GazeEstimator, calibration: Calibration) -> Sample:
    def observations() -> Iterator[Observation]:
        while True:
            frame, taken = feed.frame(), feed.now()
            yield frame, estimator.read(frame, taken)
            feed.wait_until(taken + SPACING)

    try:
        return sample_of(observations(), calibration)
    except CameraError as fault:
        return Sample(None, fault.reason)


def take_preview(feed: Feed, estimator: GazeEstimator, calibration: Calibration) -> CameraReply:
    """One frame and what was measured in it, for the camera check."""
    try:
        frame = feed.frame()
    except CameraError as fault:
        return CameraReply(Sample(None, fault.reason))
    face = estimator.read(frame, feed.now())
    small = downscaled(frame, _PREVIEW_SIDE)
    height, width = small.shape[:2]
    scale = width / frame.shape[1]
    place = (face.square.x * scale, face.square.y * scale, face.square.face_width * scale) if face else None
    far = place is not None and place[2] < FAR * width
    preview = Preview(width, height, small.tobytes(), place, far, brightness(frame) < _DIM)
    return CameraReply(sample_of([(frame, face)], calibration), preview)
