"""Draws what was measured on the picture that it was measured from."""

import math

import cv2
import numpy as np

from ifusion.gaze.estimator import Face
from ifusion.gaze.files import Measurement
from ifusion.gaze.landmarks import EYE_CORNERS, Frame, Points

_LEAST_WIDTH = 640  # smaller pictures are enlarged, so that the text fits
_BLUE, _ORANGE, _WHITE = (233, 180, 86), (0, 159, 230), (255, 255, 255)  # told apart with any colour vision


def annotated(measurement: Measurement) -> bytes:
    """A PNG, with the figures in a strip below the picture."""
    scale = max(1.0, _LEAST_WIDTH / measurement.frame.shape[1])
    scale = min(scale, max(1.0, 2 * _LEAST_WIDTH / measurement.frame.shape[0]))
    picture = cv2.resize(measurement.frame, None, fx=scale, fy=scale)
    if measurement.face:
        _draw_face(picture, measurement.face, scale)
    height, width = picture.shape[:2]
    picture = cv2.copyMakeBorder(picture, 0, 62, 0, max(0, _LEAST_WIDTH - width), cv2.BORDER_CONSTANT, value=(30,) * 3)
    sample, direction = measurement.sample, measurement.sample.direction
    verdict = "CD missing" if sample.cd is None else f"CD {sample.cd:.2f}"
    texts = [(f"{verdict}  {sample.reason or ''}".replace("_", " "), 10, 24, _WHITE)]
    if direction:
        texts += [
            (f"eye openness {direction.openness:.2f}", 330, 24, _WHITE),
            (f"gaze: yaw {direction.yaw:+.0f}, pitch {direction.pitch:+.0f}", 10, 50, _ORANGE),
            (f"head: yaw {direction.head_yaw:+.0f}, pitch {direction.head_pitch:+.0f}", 330, 50, _BLUE),
        ]
    for text, x, y, colour in texts:
        cv2.putText(picture, text, (x, height + y), cv2.FONT_HERSHEY_SIMPLEX, 0.65, colour, 1, cv2.LINE_AA)
    return cv2.imencode(".png", picture)[1].tobytes()


def _draw_face(picture: Frame, face: Face, scale: float) -> None:
    def pixel(point: Points) -> tuple[int, int]:
        return round(point[0] * scale), round(point[1] * scale)

    def arrow(start: Points, yaw: float, pitch: float, colour: tuple[int, int, int]) -> None:
        yaw, pitch = math.radians(yaw), math.radians(pitch)
        end = start[:2] + face.square.face_width * np.array([math.sin(yaw) * math.cos(pitch), -math.sin(pitch)])
        cv2.arrowedLine(picture, pixel(start), pixel(end), colour, 2, cv2.LINE_AA, tipLength=0.15)

    for point in face.mesh:
        cv2.circle(picture, pixel(point), 0, _WHITE)
    arrow(face.mesh[4], face.direction.head_yaw, face.direction.head_pitch, _BLUE)  # from the tip of the nose
    for eye in face.eyes:
        radius = round(math.dist(eye.iris[1], eye.iris[3]) / 2 * scale)
        cv2.circle(picture, pixel(eye.iris[0]), radius, _ORANGE, 1, cv2.LINE_AA)
    for corners in EYE_CORNERS:
        arrow(face.mesh[list(corners)].mean(axis=0), face.direction.yaw, face.direction.pitch, _ORANGE)
