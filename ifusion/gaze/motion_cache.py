"""Cheap tests of whether a face or its eyes have changed since the models last measured them.

Each compares with the frame that was measured, never with the one before, so slow changes add up and are noticed.
"""

from dataclasses import replace

import cv2
import numpy as np

from ifusion.gaze.landmarks import Frame, Points, Square, crop, eye_square, face_square, placed

_FACE_SIDE = 128
# Mesh points on skin that neither blinks nor speaks, at several depths: brows, eye corners, the nose and its wings.
_MARKS = [70, 107, 336, 300, 33, 263, 168, 4, 2, 64, 294]
_BENT = 0.35  # pixels of the crop by which the marks may leave a flat movement: about two degrees of turning
_UNLIKE = 0.25  # mean difference around the marks, as a share of the face's contrast

_SAME_EYE = 0.988  # correlation. An iris that moves a thirtieth of the eye's width falls below it


def _grey(frame: Frame, square: Square, side: int) -> Frame:
    return cv2.cvtColor(crop(frame, square.to_frame(side), side), cv2.COLOR_BGR2GRAY)


class MeasuredFace:
    def __init__(self, frame: Frame, mesh: Points) -> None:
        self._mesh = mesh
        self._square = face_square(mesh)
        self._picture = _grey(frame, self._square, _FACE_SIDE)
        self._contrast = float(self._picture[32:96, 32:96].std())
        self._to_frame = self._square.to_frame(_FACE_SIDE)
        self._marks = placed(mesh[_MARKS], cv2.invertAffineTransform(self._to_frame)).astype(np.float32)
        self._latest: Points = self._marks.copy()

    def moved_into(self, frame: Frame) -> Points | None:
        """The mesh in this frame if the face has only slid, leaned or come nearer. None if it has turned or gone."""
        self._latest, found, differences = cv2.calcOpticalFlowPyrLK(
            self._picture,
            _grey(frame, self._square, _FACE_SIDE),
            self._marks,
            self._latest,
            winSize=(11, 11),
            maxLevel=1,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        if not found.all() or differences.mean() > _UNLIKE * self._contrast:
            return None
        # As complex numbers, turning and scaling in the plane are one multiplication, fitted by least squares.
        before, after = (placed(marks, self._to_frame) @ (1, 1j) for marks in (self._marks, self._latest))
        start, end = before.mean(), after.mean()
        factor = np.vdot(before - start, after - end) / np.vdot(before - start, before - start)
        if np.std(after - factor * before) > _BENT * self._square.side / _FACE_SIDE:
            return None
        flat = (self._mesh[:, :2] @ (1, 1j) - start) * factor + end
        return np.column_stack([flat.real, flat.imag, self._mesh[:, 2] * abs(factor)])


def _eye_picture(frame: Frame, mesh: Points, which: int) -> Frame:
    around = eye_square(mesh, which)
    opening = _grey(frame, replace(around, side=around.side / 2), 32)[6:26]
    return cv2.resize(opening, (16, 10), interpolation=cv2.INTER_AREA)  # averaging quiets the sensor's noise


class MeasuredEyes:
    def __init__(self, frame: Frame, mesh: Points) -> None:
        self._pictures = [_eye_picture(frame, mesh, which) for which in (0, 1)]

    def same_in(self, frame: Frame, mesh: Points) -> bool:
        return all(
            cv2.matchTemplate(_eye_picture(frame, mesh, which), picture, cv2.TM_CCOEFF_NORMED).item() >= _SAME_EYE
            for which, picture in enumerate(self._pictures)
        )
