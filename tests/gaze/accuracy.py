"""Accuracy on labelled photographs. `python -m tests.gaze.accuracy FOLDER` prints the model card's figures.

The folder holds `faces/` (Pointing'04) and `eyes/` (shut eyes, portraits and glances, with a labels.csv).
"""

import csv
import re
import sys
import zlib
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from ifusion.gaze.calibration import calibrate
from ifusion.gaze.concentration import Calibration, concentration
from ifusion.gaze.direction import Pose, Weights, gaze_direction, pose_of
from ifusion.gaze.estimator import GazeEstimator
from ifusion.gaze.landmarks import FaceModels

_SHIPPED, _UNCALIBRATED = Weights(), Calibration()
_FOLDS = 8
# Plain least squares shrinks a noisy estimate, and would miss half of a glance. The fit is held to these shares.
_SIDEWAYS_SEEN, _VERTICAL_SEEN = 0.75, 0.73


@dataclass(frozen=True)
class Photograph:
    path: Path
    kind: str  # facing, near or far (head poses); shut, portrait or glance
    person: str
    yaw: float
    pitch: float
    group: str = ""
    pose: Pose | None = None


def head_poses(data):
    found = []
    for path in sorted((data / "faces").glob("*.jpg")):
        tilt, pan = map(int, re.findall(r"[+-]\d+", path.name))
        turn = max(abs(tilt), abs(pan))
        kind = "facing" if turn <= 15 else "near" if turn == 30 else "far"
        found.append(Photograph(path, kind, path.name[:8], -pan, tilt, group=f"series {path.name[8]}"))
    return found


def eyes(data):
    with (data / "eyes/labels.csv").open() as file:
        return [
            Photograph(
                data / "eyes" / row["File"],
                row["Kind"],
                row["Person"] or row["File"],
                float(row["Yaw"] or 0),
                float(row["Pitch"] or 0),
                row["Group"],
            )
            for row in csv.DictReader(file)
        ]


def measured(photos, change=lambda frame: frame):
    models = FaceModels()
    faces = (GazeEstimator(models).read(change(cv2.imread(str(photo.path))), 0) for photo in photos)
    return [replace(p, pose=face and pose_of(face.mesh, face.eyes)) for p, face in zip(photos, faces, strict=True)]


def of_kind(photos, *kinds):
    return [photo for photo in photos if photo.kind in kinds]


def by_person(photos):
    return [[photo for photo in photos if photo.person == person] for person in sorted({p.person for p in photos})]


def is_looking(direction, screen=_UNCALIBRATED):
    return bool(direction) and direction.openness >= screen.shut_below and concentration(direction, screen) >= 0.5


def judged(photos, weights=_SHIPPED, screen=_UNCALIBRATED):
    """Each photograph with its direction, and whether it counts as looking at the screen."""
    directions = [photo.pose and gaze_direction(photo.pose, weights) for photo in photos]
    return [(photo, each, is_looking(each, screen)) for photo, each in zip(photos, directions, strict=True)]


def pose_scores(results):
    """Balanced accuracy against far and against near poses, and the share of facing poses kept."""
    facing, near, far = (np.mean([on for p, _, on in results if p.kind == kind]) for kind in ("facing", "near", "far"))
    return {"far": (facing + 1 - far) / 2, "near": (facing + 1 - near) / 2, "facing kept": facing}


def eye_scores(results):
    portraits = [(photo.group, not on) for photo, _, on in results if photo.kind == "portrait"]
    true, found = np.array([(p.pitch, each.pitch) for p, each, _ in results if p.kind == "glance"]).T
    return {
        "shut passed": np.mean([on for photo, _, on in results if photo.kind == "shut"]),
        "portraits lost": np.mean([lost for _, lost in portraits]),
        **{f"lost: {g}": np.mean([lost for h, lost in portraits if h == g]) for g in sorted(dict(portraits))},
        "vertical seen": np.polyfit(true, found, 1)[0],
        "vertical error": np.abs(true - found).mean(),
    }


def at_the_dots(glances, **shift):
    """One person's calibration from their glances at the middle and the corners, and their other glances.

    `shift` moves every direction by so many degrees, as a camera in another place would.
    """
    seen = {(p.yaw, p.pitch): _shifted(gaze_direction(p.pose), **shift) for p in glances}
    dots = [[seen.pop(place)] * 3 for place in ((0, 0), (15, 10), (-15, 10), (-15, -10), (15, -10))]
    return *calibrate(dots), list(seen.values())


def _shifted(direction, yaw=0.0, pitch=0.0):
    return direction and replace(direction, yaw=direction.yaw + yaw, pitch=direction.pitch + pitch)


def _fit_weights(photos):
    known = of_kind(photos, "facing", "near", "portrait", "glance")
    glance = np.array([photo.kind == "glance" for photo in known])
    yaw, pitch = np.array([(photo.yaw, photo.pitch) for photo in known]).T
    head_yaw, head_pitch, _, right, up, _ = np.array([list(vars(photo.pose).values()) for photo in known]).T
    eyes_right = _SIDEWAYS_SEEN / np.polyfit(yaw[glance], right[glance], 1)[0]
    eyes_up = _VERTICAL_SEEN / np.polyfit(pitch[glance], up[glance], 1)[0]
    head_up, offset = np.polyfit(head_pitch, pitch - eyes_up * up, 1)
    return Weights(head_yaw @ (yaw - eyes_right * right) / (head_yaw @ head_yaw), eyes_right, head_up, eyes_up, offset)


def _fit_screen(photos, weights):
    """The lower edge is not fitted: it is set by where a laptop's screen ends, which these photographs cannot show."""
    poses = of_kind(photos, "facing", "near", "far")

    def merit(screen):
        scores = pose_scores(judged(poses, weights, screen))
        return 2 * scores["far"] + scores["near"]  # losing a reader costs more than passing a look just past the edge

    shut_below = np.quantile([photo.pose.openness for photo in of_kind(photos, "portrait")], 0.003)
    sizes = product(range(23, 28), range(20, 27, 2))
    return max((Calibration(-side, side, most_pitch=top, shut_below=shut_below) for side, top in sizes), key=merit)


def _held_out(photos):
    """Each person is judged by constants fitted without them."""
    posed = sorted({photo.person for photo in of_kind(photos, "facing")})
    folds = [(posed.index(p.person) if p.person in posed else zlib.crc32(p.person.encode())) % _FOLDS for p in photos]
    results = []
    for left_out in range(_FOLDS):
        others = [photo for photo, fold in zip(photos, folds, strict=True) if fold != left_out]
        weights = _fit_weights(others)
        screen = _fit_screen(others, weights)
        _report(f"fold {left_out}", vars(weights) | vars(screen))
        results += judged([p for p, fold in zip(photos, folds, strict=True) if fold == left_out], weights, screen)
    return results


def _calibrations(photos):
    for name, shift in {"as photographed": {}, "camera below": {"pitch": 20}, "camera beside": {"yaw": 25}}.items():
        people = [at_the_dots(own, **shift) for own in by_person(of_kind(photos, "glance"))]
        kept = np.array(
            [
                [
                    np.mean([is_looking(each, screen) for each in later])
                    for screen in (Calibration(), own or Calibration())
                ]
                for own, _, later in people
            ]
        )
        grades = {grade: sum(quality == grade for _, quality, _ in people) for grade in ("good", "fair", "poor")}
        _report(name, {"kept without": kept[:, 0].mean(), "with": kept[:, 1].mean(), **grades})


def _clicks(photos):
    """Correct each person's offset from one series' facing poses, as if clicked on, and score their other series."""
    for name, unknown in (("clicks at known angles", 0), ("clicks, with the screen's place unknown by 5°", 5)):
        random, gains = np.random.default_rng(0), []
        for own, series in product(by_person(of_kind(photos, "facing", "near", "far")), ("series 1", "series 2")):
            clicked = judged([p for p in own if p.group != series and p.kind == "facing"])
            offset = np.median([(p.yaw - each.yaw, p.pitch - each.pitch) for p, each, _ in clicked], axis=0)
            later = judged([photo for photo in own if photo.group == series])
            for error in random.normal(0, unknown, (20, 2)):
                corrected = [(p, each, is_looking(_shifted(each, *offset + error))) for p, each, _ in later]
                gains.append(np.subtract(*(list(pose_scores(each).values()) for each in (corrected, later))))
        gain = dict(zip(("far", "near", "facing kept"), np.mean(gains, axis=0), strict=True))
        _report(f"gain from {name}", gain | {"share made worse": np.mean(np.array(gains)[:, :2].sum(axis=1) < 0)})


def _dim_and_noisy(frame):
    noise = np.random.default_rng(0).normal(0, 2, frame.shape)
    return np.clip(frame * (35 / frame.mean()) + noise, 0, 255).astype(np.uint8)


def _report(name, figures):
    print(f"{name}:", ", ".join(f"{key} {value:.3f}" for key, value in figures.items()))


def report(photos):
    for name, results in {"held out": _held_out(photos), "as shipped": judged(photos)}.items():
        _report(name, pose_scores(results) | eye_scores(results))
    for own in by_person(of_kind(photos, "facing", "near", "far")):
        _report(own[0].person, pose_scores(judged(own)))
    portraits = judged(of_kind(photos, "portrait"))
    groups = sorted({photo.group for photo, _, _ in portraits})
    _report("portraits' pitch", {g: np.mean([d.pitch for p, d, _ in portraits if p.group == g]) for g in groups})
    slope = np.polyfit(*np.array([(each.head_pitch, each.pitch) for _, each, _ in portraits]).T, 1)[0]
    _report("portraits", {"pitch per degree of the head's": slope})
    _calibrations(photos)
    _clicks(photos)


def _main(data):
    report(measured(head_poses(data) + eyes(data)))
    fewer = [photo for number, photo in enumerate(head_poses(data)) if photo.kind != "far" or number % 5 == 0]
    for name, change in {
        "mirrored": lambda frame: cv2.flip(frame, 1),
        "dim and noisy": _dim_and_noisy,
        "half the resolution": lambda frame: cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
    }.items():
        _report(name, pose_scores(judged(measured(fewer, change))))


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
