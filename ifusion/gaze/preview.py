"""One frame and what was read from it, for the camera check."""

from ifusion.gaze.concentration import Calibration
from ifusion.gaze.estimator import GazeEstimator
from ifusion.gaze.face_tracker import FAR
from ifusion.gaze.frames import Fault, Feed, fitted
from ifusion.gaze.landmarks import brightness
from ifusion.gaze.samples import CameraReply, Preview, Sample
from ifusion.gaze.sampling import sample_of

_SIDE = 640
_DIM = 45.0  # mean brightness of 255, below which a webcam's noise blurs the iris


def take_preview(feed: Feed, reader: GazeEstimator, calibration: Calibration) -> CameraReply:
    try:
        frame = feed.frame()
    except Fault as fault:
        return CameraReply(Sample(None, fault.reason))
    face = reader.read(frame, feed.now())
    small = fitted(frame, _SIDE)
    height, width = small.shape[:2]
    scale = width / frame.shape[1]
    place = (face.square.x * scale, face.square.y * scale, face.square.face_width * scale) if face else None
    far = place is not None and place[2] < FAR * width
    preview = Preview(width, height, small.tobytes(), place, far, brightness(frame) < _DIM)
    return CameraReply(sample_of([(frame, face)], calibration), preview)
