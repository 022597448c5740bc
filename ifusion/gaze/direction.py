"""From landmarks to where the head and eyes point."""

import math
from dataclasses import dataclass

import numpy as np

from ifusion.gaze.landmarks import EYE_CORNERS, Eye, Points
from ifusion.gaze.samples import GazeDirection

_FOREHEAD, _CHIN = 10, 152
_EYE_WIDTH = 0.31  # of the distance between the outer corners, which unlike one eye's own width is known in depth

# The iris circles about 11 mm from the centre of an eye that is 29 mm wide: 29/11 radians an eye width.
IRIS_DEGREES = 150.0
# These three were fitted to photographs of known pose: docs/concentration.md gives the method.
YAW_GAIN = 1.0
PITCH_GAIN = 1.3  # the mesh understates nodding
IRIS_AT_REST = 0.06  # looking straight ahead, the iris is this many eye widths above the line between the corners


@dataclass(frozen=True)
class EyeState:
    """In eye widths, along the face's own axes."""

    across: float
    up: float
    openness: float


def _eye_line(mesh: Points) -> Points:
    line: Points = mesh[EYE_CORNERS[1][1]] - mesh[EYE_CORNERS[0][0]]
    return line


def eye_state(eye: Eye, mesh: Points) -> EyeState:
    line = _eye_line(mesh)
    width = math.hypot(*line) * _EYE_WIDTH
    cos, sin = line[:2] / math.hypot(*line[:2])
    x, y = (eye.iris[0] - (eye.outline[0] + eye.outline[8]) / 2) / width
    gap = np.linalg.norm(eye.outline[11:14] - eye.outline[3:6], axis=1).mean()
    return EyeState(float(x * cos + y * sin), float(x * sin - y * cos), float(gap / width))


def gaze_direction(mesh: Points, left: EyeState, right: EyeState) -> GazeDirection:
    (a, b, c), (d, e, f) = mesh[_CHIN] - mesh[_FOREHEAD], _eye_line(mesh)
    x, y, z = b * f - c * e, c * d - a * f, a * e - b * d  # their cross product points out of the face
    head_yaw = YAW_GAIN * math.degrees(math.atan2(x, -z))
    head_pitch = PITCH_GAIN * math.degrees(math.atan2(-y, math.hypot(x, z)))
    across = IRIS_DEGREES * (left.across + right.across) / 2
    up = IRIS_DEGREES * ((left.up + right.up) / 2 - IRIS_AT_REST)
    roll = math.atan2(e, d)
    return GazeDirection(
        yaw=head_yaw + across * math.cos(roll) + up * math.sin(roll),
        pitch=head_pitch + up * math.cos(roll) - across * math.sin(roll),
        openness=(left.openness + right.openness) / 2,
        head_yaw=head_yaw,
        head_pitch=head_pitch,
    )
