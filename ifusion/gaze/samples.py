"""What passes between the window and the camera's process. Standard library only."""

from dataclasses import dataclass
from enum import StrEnum
from statistics import median


class Reason(StrEnum):
    # The concentration degree is 0.
    NO_FACE = "no_face"
    EYES_SHUT = "eyes_shut"

    # It is missing.
    STARTING = "starting"
    NOT_FOUND = "not_found"
    DENIED = "denied"
    BUSY = "busy"
    UNAVAILABLE = "unavailable"  # one of the three above, on a system that does not say which
    UNPLUGGED = "unplugged"
    FROZEN = "frozen"
    DARK = "dark"
    UNREADABLE = "unreadable"
    STALLED = "stalled"
    CRASHED = "crashed"


@dataclass(frozen=True)
class GazeDirection:
    """Degrees from the line to the camera: yaw toward the picture's right, which is the person's left, and pitch up."""

    yaw: float
    pitch: float
    openness: float  # the gap between the lids, in eye widths
    head_yaw: float = 0.0
    head_pitch: float = 0.0


def median_direction(directions: list[GazeDirection]) -> GazeDirection:
    return GazeDirection(
        *(median(values) for values in zip(*(vars(direction).values() for direction in directions), strict=True))
    )


@dataclass(frozen=True)
class Sample:
    cd: float | None
    reason: Reason | None = None
    direction: GazeDirection | None = None

    @property
    def fault(self) -> str:
        """Why the value is missing, or nothing."""
        return str(self.reason) if self.cd is None else ""

    def details(self) -> dict[str, float | str | None]:
        """As a gaze event holds it."""
        direction = self.direction
        return {
            "cd": None if self.cd is None else round(self.cd, 3),
            "reason": str(self.reason or ""),
            "yaw": round(direction.yaw, 1) if direction else None,
            "pitch": round(direction.pitch, 1) if direction else None,
            "openness": round(direction.openness, 3) if direction else None,
        }


@dataclass(frozen=True)
class Preview:
    """One frame for the camera check. It lives in memory only."""

    width: int
    height: int
    pixels: bytes  # blue, green, red; not mirrored
    face: tuple[float, float, float] | None  # centre and width, in these pixels
    far: bool
    dim: bool


@dataclass(frozen=True)
class CameraReply:
    sample: Sample
    preview: Preview | None = None
