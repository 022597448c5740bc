"""Accuracy on the Pointing'04 photographs. `python -m tests.gaze.pointing` prints the figures in the docs."""

import re
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from ifusion.gaze.concentration import Calibration, concentration
from ifusion.gaze.direction import IRIS_AT_REST, IRIS_DEGREES, PITCH_GAIN, YAW_GAIN
from ifusion.gaze.estimator import GazeEstimator
from ifusion.gaze.landmarks import FaceModels
from ifusion.gaze.sampling import sample_of


@dataclass(frozen=True)
class Photograph:
    path: Path
    person: int
    pitch: int
    yaw: int

    @property
    def group(self):
        turn = max(abs(self.pitch), abs(self.yaw))
        return "facing" if turn <= 15 else "near" if turn == 30 else "far"


def photographs(shared):
    found = []
    for path in sorted((shared / "data/faces").glob("*.jpg")):
        tilt, pan = map(int, re.findall(r"[+-]\d+", path.name))
        found.append(Photograph(path, int(path.name[6:8]), tilt, -pan))
    return found


def measure(photos, change=lambda frame: frame):
    models = FaceModels()
    frames = (change(cv2.imread(str(photo.path))) for photo in photos)
    return [sample_of([(frame, GazeEstimator(models).read(frame, 0))], Calibration()) for frame in frames]


def scores(photos, degrees):
    """Balanced accuracy against far and against near poses, and the share of facing poses kept. Missing is wrong."""
    right = {"facing": [], "near": [], "far": []}
    for photo, cd in zip(photos, degrees, strict=True):
        right[photo.group].append(cd is not None and (cd >= 0.5) == (photo.group == "facing"))
    facing, near, far = map(np.mean, right.values())
    return (facing + far) / 2, (facing + near) / 2, facing


def _fit_angles(pairs):
    """Least squares on poses within 30 degrees, with the iris's gain left at its anatomical value."""
    near = [(photo, sample.direction) for photo, sample in pairs if photo.group != "far" and sample.direction]
    head_yaw, head_pitch, yaw_left, pitch_left = np.array(
        [(k.head_yaw, k.head_pitch, p.yaw - k.yaw + k.head_yaw, p.pitch - k.pitch + k.head_pitch) for p, k in near]
    ).T
    return head_yaw @ yaw_left / (head_yaw @ head_yaw), *np.polyfit(head_pitch, pitch_left, 1)


def _degrees(pairs, angles, screen):
    yaw_gain, pitch_gain, shift = angles

    def refitted(direction):
        yaw, pitch = (
            direction.yaw + (yaw_gain - 1) * direction.head_yaw,
            direction.pitch + (pitch_gain - 1) * direction.head_pitch + shift,
        )
        return replace(direction, yaw=yaw, pitch=pitch)

    return [sample.cd if sample.reason else concentration(refitted(sample.direction), screen) for _, sample in pairs]


def _fit(pairs):
    """The lower edge is not fitted: it is set by where a laptop's screen ends, which these photographs cannot show."""
    angles = _fit_angles(pairs)
    screens = [
        Calibration(least_yaw=-side, most_yaw=side, most_pitch=top)
        for side, top in product(range(20, 29, 2), range(16, 27, 2))
    ]
    photos = [photo for photo, _ in pairs]
    return angles, max(screens, key=lambda screen: sum(scores(photos, _degrees(pairs, angles, screen))[:2]))


def _held_out(pairs):
    degrees = []
    for person in sorted({photo.person for photo, _ in pairs}):
        angles, screen = _fit([pair for pair in pairs if pair[0].person != person])
        degrees += _degrees([pair for pair in pairs if pair[0].person == person], angles, screen)
        gains = f"{angles[0] * YAW_GAIN:.2f}, {angles[1] * PITCH_GAIN:.2f}"
        rest = IRIS_AT_REST - angles[2] / IRIS_DEGREES
        print(f"without person {person}: gains {gains}, rest {rest:.3f}, edges {screen.most_yaw}, {screen.most_pitch}")
    return degrees


def _dim_and_noisy(frame):
    noise = np.random.default_rng(0).normal(0, 2, frame.shape)
    return np.clip(frame * (35 / frame.mean()) + noise, 0, 255).astype(np.uint8)


def _small_in_a_wide_frame(frame):
    return cv2.copyMakeBorder(frame, 96, 96, 234, 234, cv2.BORDER_REPLICATE)


def _main():
    def report(name, photos, degrees):
        print("{}: far {:.3f}, near {:.3f}, facing kept {:.3f}".format(name, *scores(photos, degrees)))

    photos = photographs(Path(__file__).resolve().parents[3] / "shared")
    pairs = list(zip(photos, measure(photos), strict=True))
    report("as shipped", photos, [sample.cd for _, sample in pairs])
    report("each person held out", photos, _held_out(pairs))
    for person in sorted({photo.person for photo in photos}):
        own = [pair for pair in pairs if pair[0].person == person]
        report(f"person {person}", [photo for photo, _ in own], [sample.cd for _, sample in own])
    near = [(photo, sample.direction) for photo, sample in pairs if photo.group != "far"]
    errors = np.abs([(k.yaw - p.yaw, k.pitch - p.pitch) for p, k in near]).mean(axis=0)
    print("mean error within 30 degrees: yaw {:.1f}, pitch {:.1f}".format(*errors))
    print(
        "called shut within 30 degrees:", sum(k.openness < Calibration().shut_below for _, k in near), "of", len(near)
    )
    fewer = [photo for number, photo in enumerate(photos) if photo.group != "far" or number % 5 == 0]
    for name, change in {
        "mirrored": lambda frame: cv2.flip(frame, 1),
        "dim and noisy": _dim_and_noisy,
        "half the resolution": lambda frame: cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
        "small in a wide frame": _small_in_a_wide_frame,
    }.items():
        report(name, fewer, [sample.cd for sample in measure(fewer, change)])


if __name__ == "__main__":
    _main()
