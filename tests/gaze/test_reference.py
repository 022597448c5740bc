"""Our landmarks beside those of the real MediaPipe, as shares of the distance between the eyes."""

import cv2
import numpy as np
import pytest

from ifusion.gaze.estimator import GazeEstimator
from ifusion.gaze.landmarks import EYE_CORNERS, FaceModels
from tests import faces
from tests.gaze.accuracy import head_poses
from tests.gaze.reference import UNAVAILABLE, run_mediapipe

pytestmark = [pytest.mark.skipif(bool(UNAVAILABLE), reason=UNAVAILABLE), pytest.mark.timeout(900)]
IRIS_CENTRES = [468, 473]


@pytest.fixture(scope="module")
def people(shared):
    frames = [cv2.imread(str(photo.path)) for photo in head_poses(shared / "data") if photo.kind != "far"][::4]
    models = FaceModels()
    return frames, [GazeEstimator(models).read(frame, 0) for frame in frames]


def distances(ours, theirs, points):
    left, right = (theirs[:, list(corners)].mean(axis=1) for corners in EYE_CORNERS)
    return np.linalg.norm(ours - theirs[:, points], axis=2) / np.linalg.norm(left - right, axis=1)[:, None]


def check(name, apart, limit):
    print(f"{name}: median {np.median(apart):.2%} over {len(apart)} frames")
    assert np.median(apart) < limit


def test_mesh_on_photographs_of_eight_people(people):
    frames, found = people
    theirs, _ = run_mediapipe(frames, video=False)
    check("mesh", distances(np.array([face.mesh[:, :2] for face in found]), theirs, slice(468)), 0.003)


def test_irises_on_photographs_of_eight_people(people):
    frames, found = people
    theirs, _ = run_mediapipe(frames, video=False)
    ours = np.array([[eye.iris[0] for eye in face.eyes] for face in found])
    check("irises", distances(ours, theirs, IRIS_CENTRES), 0.003)


def test_mesh_followed_through_a_video():
    frames = list(faces.reading(45))
    estimator = GazeEstimator(FaceModels())
    ours = np.array([estimator.read(frame, number / 30).mesh[:, :2] for number, frame in enumerate(frames)])
    theirs, _ = run_mediapipe(frames, video=True)
    check("video", distances(ours, theirs, slice(468)), 0.02)
