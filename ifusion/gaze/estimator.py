"""Follows the participant's face from frame to frame, and estimates their gaze direction."""

import math
from dataclasses import dataclass

from ifusion.gaze.direction import gaze_direction, pose_of
from ifusion.gaze.face_tracker import FaceTracker
from ifusion.gaze.landmarks import Eye, FaceModels, Frame, Mesh, Points, Square
from ifusion.gaze.samples import GazeDirection

_DETECT_EVERY = 1.0  # seconds; the detector is how other faces are noticed
_OFF_CENTRE = 0.25  # of a face's width. A mesh further than this from the middle of its crop comes out askew


@dataclass(frozen=True)
class Face:
    direction: GazeDirection
    square: Square
    mesh: Points
    eyes: list[Eye]


def _is_centred(mesh: Mesh) -> bool:
    face, crop = mesh.square, mesh.crop
    return math.dist((face.x, face.y, face.side), (crop.x, crop.y, crop.side)) <= _OFF_CENTRE * crop.face_width


class GazeEstimator:
    def __init__(self, models: FaceModels) -> None:
        self._models = models
        self._tracker = FaceTracker()
        self._detected = -math.inf
        self._following = False

    def read(self, frame: Frame, now: float) -> Face | None:
        """The participant in this frame, if they are in it. `now` is in seconds."""
        mesh = self._follow(frame) if self._following and now - self._detected < _DETECT_EVERY else None
        mesh = mesh or self._search(frame, now)
        self._following = mesh is not None
        if mesh is None:
            return None
        self._tracker.keep(mesh.square, now)
        eyes = self._models.eyes(mesh)
        return Face(gaze_direction(pose_of(mesh.points, eyes)), mesh.square, mesh.points, eyes)

    def _follow(self, frame: Frame) -> Mesh | None:
        """The face where the participant last was."""
        return self._measure(frame, self._tracker.place) if self._tracker.place else None

    def _search(self, frame: Frame, now: float) -> Mesh | None:
        self._detected = now
        faces = self._models.detect(frame)
        last = self._tracker.place
        # The mesh holds on to a turned or half-covered face that the detector misses. Were it not asked, a bystander
        # who appeared just then could pass for the participant.
        held = self._follow(frame) if last and not any(last.holds(face) for face in faces) else None
        # Shown the edge of a face that has moved aside, the mesh makes up a whole one beside it.
        if held and not any(held.square.overlaps(face) for face in faces):
            faces.append(held.square)
        chosen = self._tracker.choose(faces, frame.shape[1], now)
        return self._measure(frame, chosen) if chosen else None

    def _measure(self, frame: Frame, place: Square) -> Mesh | None:
        mesh = self._models.mesh(frame, place)
        return self._models.mesh(frame, mesh.square) if mesh and not _is_centred(mesh) else mesh
