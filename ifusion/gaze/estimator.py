"""Reads one person's look from frame after frame. Each model runs only when what it looks at has changed."""

import math
from dataclasses import dataclass

from ifusion.gaze.direction import EyeState, eye_state, look_of
from ifusion.gaze.face_tracker import FaceTracker
from ifusion.gaze.landmarks import Eye, FaceModels, Frame, Points, Square, face_square
from ifusion.gaze.motion_cache import MeasuredEyes, MeasuredFace
from ifusion.gaze.samples import GazeDirection

_AFRESH_EVERY = 1.0  # seconds after which all the models run anyway; the detector is how other faces are noticed
_OFF_CENTRE = 0.1  # of a face's width


@dataclass(frozen=True)
class Face:
    look: GazeDirection
    square: Square
    mesh: Points
    eyes: list[Eye]  # empty when they had not changed, and so were not measured in this frame


def _off_centre(face: Square, crop: Square) -> bool:
    return math.dist((face.x, face.y, face.side), (crop.x, crop.y, crop.side)) > _OFF_CENTRE * crop.face_width


class GazeEstimator:
    def __init__(self, networks: FaceModels) -> None:
        self._networks = networks
        self._follower = FaceTracker()
        self._searched = -math.inf
        self._face: MeasuredFace | None = None
        self._eyes: MeasuredEyes | None = None
        self._eye_states: list[EyeState] = []

    def read(self, frame: Frame, now: float) -> Face | None:
        """The participant in this frame, if they are in it. `now` is in seconds."""
        mesh = self._follow(frame) if now - self._searched < _AFRESH_EVERY else None
        if mesh is None:
            mesh = self._search(frame, now)
        if mesh is None:
            return None
        square = face_square(mesh)
        self._follower.keep(square, now)
        eyes = []
        if not (self._eyes and self._eyes.same_in(frame, mesh)):
            eyes = [self._networks.eye(frame, mesh, which) for which in (0, 1)]
            self._eye_states = [eye_state(eye, mesh) for eye in eyes]
            self._eyes = MeasuredEyes(frame, mesh)
        return Face(look_of(mesh, *self._eye_states), square, mesh, eyes)

    def _follow(self, frame: Frame) -> Points | None:
        if self._face is None or self._follower.place is None:
            return None
        mesh = self._face.moved_into(frame)
        return self._measure(frame, self._follower.place) if mesh is None else mesh

    def _search(self, frame: Frame, now: float) -> Points | None:
        self._searched, self._face, self._eyes = now, None, None
        faces = self._networks.detect(frame)
        last = self._follower.place
        # The mesh holds on to a turned or half-covered face that the detector misses. Were it not asked, a bystander
        # who appeared just then could pass for the participant.
        if last and not any(last.holds(face) for face in faces):
            mesh = self._networks.mesh(frame, last)
            if mesh is not None:
                faces.append(face_square(mesh))
        chosen = self._follower.choose(faces, frame.shape[1], now)
        return self._measure(frame, chosen) if chosen else None

    def _measure(self, frame: Frame, place: Square) -> Points | None:
        mesh = self._networks.mesh(frame, place)
        if mesh is not None and _off_centre(centred := face_square(mesh), place):  # it would come out askew
            mesh = self._networks.mesh(frame, centred)
        self._face = None if mesh is None else MeasuredFace(frame, mesh)
        return mesh
