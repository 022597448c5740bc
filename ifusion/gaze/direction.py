"""From landmarks to where the head and eyes point."""

import math
from dataclasses import dataclass

import numpy as np

from ifusion.gaze.landmarks import EYE_CORNERS, Eye, Points
from ifusion.gaze.samples import GazeDirection

_FOREHEAD, _CHIN = 10, 152
_EYE_WIDTH = 0.31  # of the distance between the outer corners, which unlike one eye's own width is known in depth
_NODDING = 1.3  # the mesh understates the head's pitch by this factor


@dataclass(frozen=True)
class Pose:
    """The head's angles in degrees, and the mean of both eyes in eye widths, along the face's own axes."""

    head_yaw: float
    head_pitch: float
    roll: float
    eyes_right: float  # the iris, from the middle of the eye's corners
    eyes_up: float  # the iris and both lids, which rise and fall with it and are seen more surely
    openness: float


@dataclass(frozen=True)
class Weights:
    """Fitted to photographs of known gaze, as models/face-models.md describes.

    The head's are under 1 because the eyes bulge, so a turn of the head also moves them between their corners.
    """

    head_yaw: float = 0.76
    eyes_right: float = 160.0
    head_pitch: float = 0.37
    eyes_up: float = 490.0
    pitch_offset: float = -23.0


def pose_of(mesh: Points, eyes: list[Eye]) -> Pose:
    (a, b, c), (d, e, f) = mesh[_CHIN] - mesh[_FOREHEAD], mesh[EYE_CORNERS[1][1]] - mesh[EYE_CORNERS[0][0]]
    x, y, z = b * f - c * e, c * d - a * f, a * e - b * d  # their cross product points out of the face
    outlines = np.array([eye.outline for eye in eyes])
    middles = (outlines[:, 0] + outlines[:, 8]) / 2
    lower, upper = outlines[:, 3:6], outlines[:, 11:14]
    parts = np.array([[eye.iris[0] for eye in eyes], upper.mean(axis=1), lower.mean(axis=1)])
    width = math.hypot(d, e, f) * _EYE_WIDTH
    face_axes = np.array([[d, e], [e, -d]]) / math.hypot(d, e)  # right and up, however the head leans
    offsets = (parts - middles).mean(axis=1) @ face_axes / width
    return Pose(
        head_yaw=math.degrees(math.atan2(x, -z)),
        head_pitch=_NODDING * math.degrees(math.atan2(-y, math.hypot(x, z))),
        roll=math.degrees(math.atan2(e, d)),
        eyes_right=float(offsets[0, 0]),
        eyes_up=float(offsets[:, 1].mean()),
        openness=float(np.linalg.norm(upper - lower, axis=2).mean() / width),
    )


def gaze_direction(pose: Pose, weights: Weights = Weights()) -> GazeDirection:
    right, up = weights.eyes_right * pose.eyes_right, weights.eyes_up * pose.eyes_up + weights.pitch_offset
    cos, sin = math.cos(math.radians(pose.roll)), math.sin(math.radians(pose.roll))
    return GazeDirection(
        yaw=weights.head_yaw * pose.head_yaw + right * cos + up * sin,
        pitch=weights.head_pitch * pose.head_pitch + up * cos - right * sin,
        openness=pose.openness,
        head_yaw=pose.head_yaw,
        head_pitch=pose.head_pitch,
    )
