"""One sample from a few frames. Cameras, videos and photographs all come through here."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ifusion.gaze.concentration import Calibration, concentration
from ifusion.gaze.estimator import Face, GazeEstimator
from ifusion.gaze.frames import Fault, Feed
from ifusion.gaze.landmarks import DARK, Frame, brightness
from ifusion.gaze.samples import GazeDirection, Reason, Sample, typical

Sighting = tuple[Frame, Face | None]

SPACING = 0.15  # seconds between a sample's frames
_AGREEING = 3  # frames that settle a sample
_MOST_FRAMES = 6  # they span 0.75 s, and a slow blink takes 0.4 s


def sample_of(sightings: Iterable[Sighting], calibration: Calibration) -> Sample:
    """Takes only as many frames as it needs."""
    opened: list[GazeDirection] = []
    shut: list[GazeDirection] = []
    unseen: list[Reason] = []
    for frame, face in islice(sightings, _MOST_FRAMES):
        if face:
            (shut if face.look.openness < calibration.shut_below else opened).append(face.look)
        else:
            unseen.append(Reason.DARK if brightness(frame) < DARK else Reason.NO_FACE)
        if _AGREEING in (len(opened), len(unseen)):
            break
    if len(unseen) > len(opened) + len(shut):
        return Sample(None, Reason.DARK) if Reason.DARK in unseen else Sample(0.0, Reason.NO_FACE)
    if not opened:
        return Sample(0.0, Reason.EYES_SHUT, typical(shut))
    look = typical(opened)
    return Sample(concentration(look, calibration), None, look)


def take_sample(feed: Feed, reader: GazeEstimator, calibration: Calibration) -> Sample:
    def sightings() -> Iterator[Sighting]:
        while True:
            frame, taken = feed.frame(), feed.now()
            yield frame, reader.read(frame, taken)
            feed.wait_until(taken + SPACING)

    try:
        return sample_of(sightings(), calibration)
    except Fault as fault:
        return Sample(None, fault.reason)
