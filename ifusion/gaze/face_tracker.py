"""Telling the participant from other people, by size and place alone. No face is ever recognised."""

import math
from dataclasses import dataclass, replace

from ifusion.gaze.landmarks import Square

FAR = 0.125  # of the frame's width: a face this narrow is over a metre from a usual webcam
_SEATED = 0.15  # and one this wide is near enough to read the screen
_NEAR = 1.0  # face widths that a face can move between two frames and still be where it was
_LEANING = 0.45  # the ratio of sizes that leaning back from the screen can give
_ALIKE = 0.7  # the least ratio of sizes for a face that has turned up somewhere else
_MEMORY = 30.0  # seconds that an empty place stays someone's
_GONE = 3  # detections in a row without them, after which a bystander near the screen has left


def _change(face: Square, before: Square) -> float:
    """Under 1 when this can be the same face in the same place."""
    moved = math.hypot(face.x - before.x, face.y - before.y) / before.face_width
    return math.hypot(moved / _NEAR, math.log(face.side / before.side) / math.log(_LEANING))


@dataclass(frozen=True)
class _Bystander:
    """A face that was in view together with the participant's."""

    place: Square
    seen: float
    missed: int = 0


class FaceTracker:
    def __init__(self) -> None:
        self.place: Square | None = None
        self._seen = -math.inf
        self._bystanders: list[_Bystander] = []

    def choose(self, faces: list[Square], frame_width: int, now: float) -> Square | None:
        """The participant's face, or None when these are only other people's."""
        seated = _SEATED * frame_width
        # The detector often misses a small face, so only time forgets one.
        self._bystanders = [
            other
            for other in self._bystanders
            if now - other.seen <= _MEMORY and (other.missed < _GONE or other.place.face_width < seated)
        ]
        known = [face for face in faces if self._is_bystander(face)]
        chosen = self._among([face for face in faces if face not in known], seated, now)
        largest = max(faces, key=lambda face: face.side, default=None)
        if largest and self.place and self.place.face_width < FAR * frame_width < largest.face_width * _ALIKE:
            chosen = largest  # a poster or a passer-by was in view before the participant sat down
        others = [face for face in (faces if chosen else known) if face is not chosen]
        self._bystanders = [_Bystander(face, now) for face in others] + [
            replace(other, missed=other.missed + 1)
            for other in self._bystanders
            if all(_change(face, other.place) >= 1 for face in others)
        ]
        return chosen

    def keep(self, place: Square, now: float) -> None:
        self.place, self._seen = place, now

    def _is_bystander(self, face: Square) -> bool:
        """Not if it is much larger than they were: that is someone who has sat down in front of them."""
        nearer_than = min(1, _change(face, self.place)) if self.place else 1
        return any(
            _change(face, other.place) < nearer_than and face.side * _ALIKE <= other.place.side
            for other in self._bystanders
        )

    def _among(self, faces: list[Square], seated: float, now: float) -> Square | None:
        place = self.place
        if place:
            nearest = min(faces, key=lambda face: _change(face, place), default=None)
            if nearest and _change(nearest, place) < 1:
                return nearest
            if now - self._seen <= _MEMORY:  # they may have moved, but not shrunk into the background
                faces = [face for face in faces if face.face_width >= min(seated, place.face_width * _ALIKE)]
        return max(faces, key=lambda face: face.side, default=None)
