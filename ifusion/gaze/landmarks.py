"""MediaPipe's face detector, face mesh and iris models, run by OpenCV with the crops of MediaPipe's own graphs."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ifusion.errors import IFusionError
from ifusion.resources import resource_path

Frame = NDArray[Any]  # rows, columns, and blue, green, red in 8 bits
Points = NDArray[Any]  # a row each, in the frame's pixels: x to the right, y down and, in the mesh, z away

DARK = 16.0  # mean brightness of 255. Below it faces begin to be lost, so finding none proves nothing
EYE_CORNERS = ((33, 133), (362, 263))  # in the mesh: each eye's corners, from the picture's left to its right
_FACE_MARGIN = 1.5
_EYE_MARGIN = 2.3
_DETECTOR_SIDE, _MESH_SIDE, _IRIS_SIDE = 128, 192, 64
_LIT, _MOST_GAIN = 80.0, 5.0  # a crop whose mean brightness of 255 is under the first is brightened
_TOO_DARK = 10.0  # and under this a face's outline may still be found, but not its irises
_SAME_FACE = 0.3  # detections that overlap by more than this are one face


@dataclass(frozen=True)
class Square:
    """A part of the frame, turned by `angle` radians about its centre."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    @classmethod
    def around(cls, points: Points, left: Points, right: Points, margin: float) -> "Square":
        """Holding the points, and level with the line from `left` to `right`."""
        x0, x1, y0, y1 = (float(end) for axis in points.T[:2] for end in (axis.min(), axis.max()))
        angle = math.atan2(right[1] - left[1], right[0] - left[0])
        return cls((x0 + x1) / 2, (y0 + y1) / 2, max(x1 - x0, y1 - y0) * margin, angle)

    @property
    def face_width(self) -> float:
        return self.side / _FACE_MARGIN

    def holds(self, other: "Square") -> bool:
        """Whether the other's centre lies on this face."""
        return math.hypot(other.x - self.x, other.y - self.y) < self.face_width / 2

    def to_frame(self, pixels: int, mirrored: bool = False) -> Points:
        """The affine map from a crop of this many pixels a side back to the frame."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        flip = -1 if mirrored else 1
        a, b, c, d = (value * self.side / pixels for value in (flip * cos, -sin, flip * sin, cos))
        return np.array([[a, b, self.x - (a + b) * pixels / 2], [c, d, self.y - (c + d) * pixels / 2]])


@dataclass(frozen=True)
class Eye:
    outline: Points  # 16: the outer corner, the lower lid, the inner corner (8), then the upper lid from outside in
    iris: Points  # 5: the centre, then four on the rim


def face_square(mesh: Points) -> Square:
    return Square.around(mesh, mesh[EYE_CORNERS[0][0]], mesh[EYE_CORNERS[1][1]], _FACE_MARGIN)


def eye_square(mesh: Points, which: int) -> Square:
    corners = mesh[list(EYE_CORNERS[which])]
    return Square.around(corners, corners[0], corners[1], _EYE_MARGIN)


def _anchors() -> Points:
    centres = [
        ((column + 0.5) / cells, (row + 0.5) / cells)
        for cells, each in ((16, 2), (8, 6))
        for row in range(cells)
        for column in range(cells)
        for _ in range(each)
    ]
    anchors: Points = np.array(centres) * _DETECTOR_SIDE
    return anchors


def _load(name: str) -> cv2.dnn.Net:
    path = resource_path("models", f"{name}.tflite")
    if not path.is_file():
        raise IFusionError(f"The face model {path} is missing. Installing iFusion again fetches it.")
    # From memory, because OpenCV cannot open a path with other than ASCII letters on Windows.
    return cv2.dnn.readNetFromTFLite(np.fromfile(path, np.uint8))


def crop(frame: Frame, to_frame: Points, pixels: int, border: int = cv2.BORDER_REPLICATE) -> Frame:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(frame, to_frame, (pixels, pixels), flags=flags, borderMode=border)


def brightness(frame: Frame) -> float:
    return sum(cv2.mean(frame[::4, ::4])[:3]) / 3


def _landmark_input(seen: Frame) -> Frame:
    """Unlike MediaPipe, this brightens a dim or backlit face, which steadies its landmarks."""
    gain = min(_MOST_GAIN, _LIT / max(brightness(seen), 1))
    return cv2.dnn.blobFromImage(cv2.convertScaleAbs(seen, alpha=gain) if gain > 1 else seen, 1 / 255, swapRB=True)


def transformed(points: Points, to_frame: Points) -> Points:
    moved: Points = points[..., :2] @ to_frame[:, :2].T + to_frame[:, 2]
    return moved


def _overlap(box: Points, boxes: Points) -> Points:
    """Intersection over union, of boxes given as centre and size."""
    reach = (box[2:4] + boxes[:, 2:4]) / 2 - np.abs(box[:2] - boxes[:, :2])
    shared = np.clip(reach, 0, np.minimum(box[2:4], boxes[:, 2:4])).prod(axis=1)
    overlap: Points = shared / (box[2:4].prod() + boxes[:, 2:4].prod(axis=1) - shared)
    return overlap


class FaceModels:
    def __init__(self) -> None:
        cv2.setNumThreads(1)  # on nets this small, more threads cost more CPU than they save time
        self._detector = _load("face_detection_short_range")
        self._mesh = _load("face_landmark")
        self._iris = _load("iris_landmark")
        self._anchors = _anchors()

    def detect(self, frame: Frame) -> list[Square]:
        """Where to look for each face in the frame."""
        height, width = frame.shape[:2]
        to_frame = Square(width / 2, height / 2, max(width, height)).to_frame(_DETECTOR_SIDE)
        seen = crop(frame, to_frame, _DETECTOR_SIDE, cv2.BORDER_CONSTANT)
        self._detector.setInput(cv2.dnn.blobFromImage(seen, 1 / 127.5, mean=(127.5, 127.5, 127.5), swapRB=True))
        regressors, logits = (np.asarray(out)[0] for out in self._detector.forward(["regressors", "classificators"]))
        likely = (logits[:, 0] > 0) & (regressors[:, 2:4] > 0).all(axis=1)
        scores = 1 / (1 + np.exp(-logits[likely, 0]))
        boxes = regressors[likely, :8].reshape(-1, 4, 2)  # centre, size and the two eyes
        boxes[:, [0, 2, 3]] += self._anchors[likely, None]
        boxes = boxes.reshape(-1, 8)
        faces = []
        while len(scores):
            same = _overlap(boxes[scores.argmax()], boxes) > _SAME_FACE
            centre, size, left, right = np.average(boxes[same], axis=0, weights=scores[same]).reshape(4, 2)
            points = transformed(np.array([centre - size / 2, centre + size / 2, left, right]), to_frame)
            faces.append(Square.around(points[:2], points[2], points[3], _FACE_MARGIN))
            boxes, scores = boxes[~same], scores[~same]
        return faces

    def mesh(self, frame: Frame, square: Square) -> Points | None:
        """The 468 points of the face in the square, if there is one."""
        to_frame = square.to_frame(_MESH_SIDE)
        seen = crop(frame, to_frame, _MESH_SIDE)
        if brightness(seen) < _TOO_DARK:
            return None
        self._mesh.setInput(_landmark_input(seen))
        points, presence = self._mesh.forward(["conv2d_21", "conv2d_31"])
        if presence.item() < 0:
            return None
        points = points.reshape(-1, 3)
        return np.column_stack([transformed(points, to_frame), points[:, 2] * (square.side / _MESH_SIDE)])

    def eye(self, frame: Frame, mesh: Points, which: int) -> Eye:
        """Eye 0 is on the picture's left. The model knows only that one, so the other is shown to it mirrored."""
        to_frame = eye_square(mesh, which).to_frame(_IRIS_SIDE, mirrored=which == 1)
        self._iris.setInput(_landmark_input(crop(frame, to_frame, _IRIS_SIDE)))
        outline, iris = self._iris.forward(["output_eyes_contours_and_brows", "output_iris"])
        return Eye(transformed(outline.reshape(-1, 3)[:16], to_frame), transformed(iris.reshape(-1, 3), to_frame))
