"""Telling the participant from other people, by size and place alone. No face is ever recognised."""

import math

from ifusion.gaze.landmarks import Square

FAR = 0.125  # of the frame's width: a face this narrow is over a metre from a usual webcam
_NEAR = 1.0  # face widths that a face can move between two frames and still be where it was
_LEANING = 0.45  # the ratio of sizes that leaning back from the screen can give
_ALIKE = 0.7  # the least ratio of sizes for a face that has turned up somewhere else
_MEMORY = 30.0  # seconds that an empty place stays someone's


def _change(face: Square, before: Square) -> float:
    """Under 1 when this can be the same face in the same place."""
    moved = math.hypot(face.x - before.x, face.y - before.y) / before.face_width
    return math.hypot(moved / _NEAR, math.log(face.side / before.side) / math.log(_LEANING))


class FaceTracker:
    def __init__(self) -> None:
        self.place: Square | None = None
        self._seen = -math.inf
        self._others: list[tuple[Square, float]] = []  # faces seen beside the participant's, and when last

    def choose(self, faces: list[Square], frame_width: int, now: float) -> Square | None:
        """The participant's face, or None when these are only other people's."""
        self._others = [(place, seen) for place, seen in self._others if now - seen <= _MEMORY]
        known = [face for face in faces if self._is_other(face)]
        chosen = self._among([face for face in faces if face not in known], now)
        largest = max(faces, key=lambda face: face.side, default=None)
        if largest and self.place and self.place.face_width < FAR * frame_width < largest.face_width * _ALIKE:
            chosen = largest  # a poster or a passer-by was in view before the participant sat down
        others = [face for face in (faces if chosen else known) if face is not chosen]
        unseen = [(place, seen) for place, seen in self._others if all(_change(face, place) >= 1 for face in faces)]
        self._others = unseen + [(face, now) for face in others]
        return chosen

    def keep(self, place: Square, now: float) -> None:
        self.place, self._seen = place, now

    def _is_other(self, face: Square) -> bool:
        from_participant = _change(face, self.place) if self.place else math.inf
        return any(_change(face, place) < min(1, from_participant) for place, _ in self._others)

    def _among(self, faces: list[Square], now: float) -> Square | None:
        place = self.place
        if place:
            nearest = min(faces, key=lambda face: _change(face, place), default=None)
            if nearest and _change(nearest, place) < 1:
                return nearest
            if now - self._seen <= _MEMORY:  # they may have moved, but not shrunk into the background
                faces = [face for face in faces if face.side >= place.side * _ALIKE]
        return max(faces, key=lambda face: face.side, default=None)
