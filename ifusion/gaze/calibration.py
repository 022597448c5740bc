"""Learning one person's screen edges from their gaze at five dots. Standard library only."""

import math
from statistics import fmean, median

from ifusion.gaze.concentration import Calibration
from ifusion.gaze.samples import GazeDirection, median_direction
from ifusion.gaze.source import Quality

_INSET = 0.04
# As shares of the screen's width and height: the centre, then clockwise from the top left.
DOTS = ((0.5, 0.5), (_INSET, _INSET), (1 - _INSET, _INSET), (1 - _INSET, 1 - _INSET), (_INSET, 1 - _INSET))
SECONDS_PER_DOT = 2.4
SETTLING = 0.9  # seconds for the eyes to reach a dot and for the camera's picture to show it

_FEWEST_FRAMES = 3
_LEAST_WIDTH, _LEAST_HEIGHT = 6.0, 3.0  # degrees; with less, the eyes were not seen to move
_USUAL_HEIGHT = 20.0  # degrees, taken where only the sideways movement was seen
_MARGIN = 7.0  # degrees beyond the measured edge: people shift in their seat, and the last line is still on the screen
_GOOD_ERROR, _FAIR_ERROR = 0.15, 0.3  # as shares of the screen's diagonal


def calibrate(directions_by_dot: list[list[GazeDirection]]) -> tuple[Calibration | None, Quality]:
    """The default edges, moved outward where this person's screen needs it. A poor calibration gives none.

    Edges never move inward. Twelve seconds in one posture do not show how far the estimate strays in an hour.
    """
    if min(map(len, directions_by_dot)) < _FEWEST_FRAMES:
        return None, "poor"
    seen = [median_direction(directions) for directions in directions_by_dot]  # medians, which a blink does not move
    _, top_left, top_right, bottom_right, bottom_left = seen
    yaw, pitch = fmean(direction.yaw for direction in seen), fmean(direction.pitch for direction in seen)
    both_sides = 2 * (1 - 2 * _INSET)
    width = (top_left.yaw + bottom_left.yaw - top_right.yaw - bottom_right.yaw) / both_sides
    height = (top_left.pitch + top_right.pitch - bottom_left.pitch - bottom_right.pitch) / both_sides
    if abs(width) < _LEAST_WIDTH:  # negative from a camera that mirrors its picture
        return None, "poor"

    # Four numbers were fitted to ten, so the misses tell how well the eyes were followed.
    misses = [
        median(
            math.dist((direction.yaw, direction.pitch), (yaw - (x - 0.5) * width, pitch - (y - 0.5) * height))
            for direction in directions
        )
        for (x, y), directions in zip(DOTS, directions_by_dot, strict=True)
    ]
    error = math.sqrt(fmean(miss**2 for miss in misses))
    share = error / math.hypot(width, height)
    if share > _FAIR_ERROR:
        return None, "poor"

    saw_height = height >= _LEAST_HEIGHT
    across = abs(width) / 2 + _MARGIN + error
    down = (height if saw_height else _USUAL_HEIGHT) / 2 + _MARGIN + error
    # Lids drop when reading the foot of the screen, and some eyes are narrow: neither is shut.
    shut_below = min(direction.openness for direction in seen) * 0.6
    calibration = Calibration().widened(Calibration(yaw - across, yaw + across, pitch - down, pitch + down, shut_below))
    return calibration, "good" if saw_height and share <= _GOOD_ERROR else "fair"
