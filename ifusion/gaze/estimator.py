"""Follows the participant's face from frame to frame, and estimates their gaze direction."""

import math
from dataclasses import dataclass

from ifusion.gaze.direction import eye_state, gaze_direction
from ifusion.gaze.face_tracker import FaceTracker
from ifusion.gaze.landmarks import Eye, FaceModels, Frame, Points, Square, face_square
from ifusion.gaze.samples import GazeDirection

_DETECT_EVERY = 1.0  # seconds; the detector is how other faces are noticed
_OFF_CENTRE = 0.1  # of a face's width


@dataclass(frozen=True)
class Face:
    direction: GazeDirection
    square: Square
    mesh: Points
    eyes: list[Eye]


def _off_centre(face: Square, crop: Square) -> bool:
    return math.dist((face.x, face.y, face.side), (crop.x, crop.y, crop.side)) > _OFF_CENTRE * crop.face_width


class GazeEstimator:
    def __init__(self, models: FaceModels) -> None:
        self._models = models
        self._tracker = FaceTracker()
        self._searched = -math.inf

    def read(self, frame: Frame, now: float) -> Face | None:
        """The participant in this frame, if they are in it. `now` is in seconds."""
        place = self._tracker.place
        mesh = self._measure(frame, place) if place and now - self._searched < _DETECT_EVERY else None
        if mesh is None:
            mesh = self._search(frame, now)
        if mesh is None:
            return None
        square = face_square(mesh)
        self._tracker.keep(square, now)
        eyes = [self._models.eye(frame, mesh, which) for which in (0, 1)]
        return Face(gaze_direction(mesh, *(eye_state(eye, mesh) for eye in eyes)), square, mesh, eyes)

    def _search(self, frame: Frame, now: float) -> Points | None:
        self._searched = now
        faces = self._models.detect(frame)
        last = self._tracker.place
        # The mesh holds on to a turned or half-covered face that the detector misses. Were it not asked, a bystander
        # who appeared just then could pass for the participant.
        if last and not any(last.holds(face) for face in faces):
            mesh = self._models.mesh(frame, last)
            if mesh is not None:
                faces.append(face_square(mesh))
        chosen = self._tracker.choose(faces, frame.shape[1], now)
        return self._measure(frame, chosen) if chosen else None

    def _measure(self, frame: Frame, place: Square) -> Points | None:
        mesh = self._models.mesh(frame, place)
        if mesh is not None and _off_centre(centred := face_square(mesh), place):  # it would come out askew
            mesh = self._models.mesh(frame, centred)
        return mesh
