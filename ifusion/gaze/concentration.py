"""From where someone looks to the concentration degree. Standard library only."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from ifusion.errors import InputError
from ifusion.gaze.samples import GazeDirection

_VERSION = 2
_EDGE_SCALE = 3.0  # degrees in which the odds of looking fall by a factor of e


@dataclass(frozen=True)
class Calibration:
    """The screen's edges as yaw and pitch, and the openness below which the eyes are shut.

    The defaults hold a 24-inch monitor at 65 cm or a laptop at 45 cm under its camera, with room for error.
    """

    least_yaw: float = -24.0
    most_yaw: float = 24.0
    least_pitch: float = -28.0
    most_pitch: float = 23.0
    shut_below: float = 0.13

    def widened(self, other: "Calibration") -> "Calibration":
        """Whatever counts as looking under either counts under this."""
        return Calibration(
            min(self.least_yaw, other.least_yaw),
            max(self.most_yaw, other.most_yaw),
            min(self.least_pitch, other.least_pitch),
            max(self.most_pitch, other.most_pitch),
            min(self.shut_below, other.shut_below),
        )

    def stored(self) -> dict[str, float]:
        return {"version": _VERSION} | {name: round(value, 3) for name, value in asdict(self).items()}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any] | None) -> "Calibration":
        if not stored:
            return cls()
        if stored["version"] > _VERSION:
            raise InputError("The camera was calibrated by a newer iFusion. Update iFusion, or calibrate again.")
        if stored["version"] == 1:  # its pitch and openness were measured another way, and do not carry over
            return cls().widened(cls(float(stored["least_yaw"]), float(stored["most_yaw"])))
        return cls(*(float(stored[field.name]) for field in fields(cls)))


def degrees_beyond(direction: GazeDirection, screen: Calibration) -> float:
    """How far outside the screen the gaze falls. Inside, it is the way to the nearest edge, negated."""
    across = max(screen.least_yaw - direction.yaw, direction.yaw - screen.most_yaw)
    down = max(screen.least_pitch - direction.pitch, direction.pitch - screen.most_pitch)
    return math.hypot(across, down) if min(across, down) > 0 else max(across, down)


def concentration(direction: GazeDirection, screen: Calibration) -> float:
    """For open eyes: a logistic curve, near 1 on the screen and 0.5 at its edge."""
    return (1 - math.tanh(degrees_beyond(direction, screen) / _EDGE_SCALE / 2)) / 2
