"""MediaPipe's face detector and attention mesh, with the crops of MediaPipe's own graphs."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ifusion.errors import IFusionError
from ifusion.gaze.inference import Network, Tensor, best_runtime
from ifusion.resources import resource_path

Frame = NDArray[Any]  # rows, columns, and blue, green, red in 8 bits
Points = NDArray[Any]  # a row each, in the frame's pixels: x to the right, y down and, in the mesh, z away

DARK = 16.0  # mean brightness of 255. Below it faces begin to be lost, so finding none proves nothing
EYE_CORNERS = ((33, 133), (362, 263))  # in the mesh: each eye's corners, from the picture's left to its right
_FACE_MARGIN = 1.5
_EYE_MARGIN = 1.5
_DETECTOR_SIDE, _MESH_SIDE, _FEATURES_SIDE, _EYE_SIDE = 128, 192, 48, 16
_LIT, _MOST_GAIN = 80.0, 5.0  # a crop whose mean brightness of 255 is under the first is brightened
_TOO_DARK = 10.0  # and under this a face's outline may still be found, but not its irises
_SAME_FACE = 0.3  # detections that overlap by more than this are one face
# The mesh points that each eye's crop holds: the outermost of MediaPipe's list, around the socket and brow.
_AROUND_EYES = (
    [35, 124, 143, 111, 117, 118, 119, 120, 121, 128, 245, 244, 193, 156, 70, 63, 105, 66, 107, 55],
    [265, 353, 372, 340, 346, 347, 348, 349, 350, 357, 465, 464, 417, 383, 300, 293, 334, 296, 336, 285],
)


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

    def overlaps(self, other: "Square") -> bool:
        return math.hypot(other.x - self.x, other.y - self.y) < (self.face_width + other.face_width) / 2

    def to_frame(self, pixels: int) -> Points:
        """The affine map from a crop of this many pixels a side back to the frame."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        a, b, c, d = (value * self.side / pixels for value in (cos, -sin, sin, cos))
        return np.array([[a, b, self.x - (a + b) * pixels / 2], [c, d, self.y - (c + d) * pixels / 2]])


@dataclass(frozen=True)
class Eye:
    outline: Points  # 16: the outer corner, the lower lid, the inner corner (8), then the upper lid from outside in
    iris: Points  # 5: the centre, then four on the rim


def _face_square(mesh: Points) -> Square:
    return Square.around(mesh, mesh[EYE_CORNERS[0][0]], mesh[EYE_CORNERS[1][1]], _FACE_MARGIN)


@dataclass(frozen=True)
class Mesh:
    points: Points  # 468
    square: Square  # around them
    crop: Square  # that the model was shown
    features: Tensor  # an inner layer of the model, over the crop, in which the eyes are then found


def _eye_crop(points: Points, which: int) -> Points:
    """The affine map from an eye's crop to the plane of these mesh points. It is level with the eye's corners."""
    left, right = EYE_CORNERS[which]
    x, y = points[right] - points[left]
    axes = np.array([[x, -y], [y, x]]) / math.hypot(x, y)
    level = points[_AROUND_EYES[which]] @ axes
    least, most = level.min(axis=0), level.max(axis=0)
    size = (most - least) * _EYE_MARGIN
    return np.column_stack([axes * size / _EYE_SIDE, axes @ (least + most - size) / 2])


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


def _read_model(name: str) -> bytes:
    path = resource_path("models", f"{name}.tflite")
    if not path.is_file():
        raise IFusionError(f"The face model {path} is missing. Installing iFusion again fetches it.")
    return path.read_bytes()


def crop(frame: Frame, to_frame: Points, pixels: int, border: int = cv2.BORDER_REPLICATE) -> Frame:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(frame, to_frame, (pixels, pixels), flags=flags, borderMode=border)


def _feature_crop(features: Tensor, to_features: Points) -> Tensor:
    """MediaPipe samples the feature map at the centres of its cells, and OpenCV at their corners."""
    linear, shift = to_features[:, :2], to_features[:, 2]
    centred = np.column_stack([linear, shift + linear.sum(axis=1) / 2 - 0.5])
    return crop(features, centred, _EYE_SIDE, cv2.BORDER_CONSTANT)


def brightness(frame: Frame) -> float:
    return sum(cv2.mean(frame[::4, ::4])[:3]) / 3


def _model_input(picture: Frame, scale: float, offset: float = 0.0) -> Tensor:
    values = cv2.cvtColor(picture, cv2.COLOR_BGR2RGB).astype(np.float32)
    values *= scale
    values += offset
    return values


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
    def __init__(self, runtime: type[Network] | None = None) -> None:
        cv2.setNumThreads(1)  # on work this small, more threads cost more CPU than they save time
        load = runtime or best_runtime()
        self._detector = load(_read_model("face_detection_short_range"), ["input"], ["regressors", "classificators"])
        self._mesh = load(
            _read_model("attention_mesh_face"), ["input_1"], ["output_mesh", "conv_faceflag", "p_re_lu_3"]
        )
        self._eyes = load(
            _read_model("attention_mesh_eyes"),
            ["transform_tensor_bilinear_v2_1", "transform_tensor_bilinear_v2_2"],
            ["conv_left_eye", "conv_left_iris", "conv_right_eye", "conv_right_iris"],
        )
        self._anchors = _anchors()

    def detect(self, frame: Frame) -> list[Square]:
        """Where to look for each face in the frame."""
        height, width = frame.shape[:2]
        to_frame = Square(width / 2, height / 2, max(width, height)).to_frame(_DETECTOR_SIDE)
        seen = crop(frame, to_frame, _DETECTOR_SIDE, cv2.BORDER_CONSTANT)
        regressors, logits = self._detector.run(_model_input(seen, 1 / 127.5, -1))
        likely = (logits[:, 0] > 0) & (regressors[:, 2:4] > 0).all(axis=1)
        scores = 1 / (1 + np.exp(-logits[likely, 0]))
        boxes: Points = regressors[likely, :8].reshape(-1, 4, 2)  # centre, size and the two eyes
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

    def mesh(self, frame: Frame, square: Square) -> Mesh | None:
        """Of the face in the square, if there is one."""
        to_frame = square.to_frame(_MESH_SIDE)
        seen = crop(frame, to_frame, _MESH_SIDE)
        light = brightness(seen)
        if light < _TOO_DARK:
            return None
        if light < _LIT:  # MediaPipe does not do this. It steadies the landmarks of a dim or backlit face
            seen = cv2.convertScaleAbs(seen, alpha=min(_MOST_GAIN, _LIT / light))
        points, presence, features = self._mesh.run(_model_input(seen, 1 / 255))
        if presence.item() < 0:
            return None
        points = points.reshape(-1, 3)
        points = np.column_stack([transformed(points, to_frame), points[:, 2] * (square.side / _MESH_SIDE)])
        return Mesh(points, _face_square(points), square, features)

    def eyes(self, mesh: Mesh) -> list[Eye]:
        """The one on the picture's left comes first."""
        to_frame = mesh.crop.to_frame(_FEATURES_SIDE)
        points = transformed(mesh.points, cv2.invertAffineTransform(to_frame))
        maps = [_eye_crop(points, which) for which in (0, 1)]
        found = self._eyes.run(*(_feature_crop(mesh.features, each) for each in maps))
        scale = _FEATURES_SIDE / _MESH_SIDE  # the model answers in pixels of the picture, not of the feature map
        return [
            Eye(*(transformed(transformed(part.reshape(-1, 2)[:16] * scale, each), to_frame) for part in parts))
            for each, parts in zip(maps, (found[:2], found[2:]), strict=True)
        ]
