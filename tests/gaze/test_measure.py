"""From pictures of real faces to samples."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.errors import InputError
from ifusion.gaze.calibration import DOTS, calibrate
from ifusion.gaze.concentration import Calibration, concentration
from ifusion.gaze.estimator import GazeEstimator
from ifusion.gaze.face_tracker import FaceTracker
from ifusion.gaze.landmarks import FaceModels, Square
from ifusion.gaze.samples import GazeDirection
from ifusion.gaze.sampling import SPACING, sample_of
from ifusion.gaze.source import Source, attached_cameras
from tests import faces
from tests.gaze import accuracy

angles = st.floats(-180, 180)


@pytest.fixture(scope="module")
def models():
    return FaceModels()


def sample(estimator, frames, start=0):
    return sample_of(((f, estimator.read(f, start + i * SPACING)) for i, f in enumerate(frames)), Calibration())


def degree(yaw, pitch, screen=None):
    return concentration(GazeDirection(yaw, pitch, 0.3), screen or Calibration())


def test_the_degree_is_near_one_on_a_laptop_and_a_half_at_the_edge():
    assert degree(0, 0) > 0.99
    assert degree(0, -11) > 0.99  # the middle of a 14-inch screen at 50 cm
    assert degree(17, -21) > 0.85  # its bottom corner
    assert degree(Calibration().most_yaw, 0) == degree(0, Calibration().least_pitch) == 0.5
    assert degree(0, -40) < 0.05  # the keyboard


@given(angles, angles, st.floats(1, 3))
def test_looking_further_from_the_middle_never_raises_the_degree(yaw, pitch, further):
    screen = Calibration(-20, 20, -15, 15)
    assert 0 <= degree(yaw * further, pitch * further, screen) <= degree(yaw, pitch, screen) <= 1


def test_the_eyes_alone_move_the_look(models):
    def direction(*eyes):
        return GazeEstimator(models).read(faces.with_face(faces.room(), eyes=eyes), 0).direction

    assert direction(4, 0).yaw - direction(-4, 0).yaw > 15
    assert abs(direction(4, 0).head_yaw - direction(-4, 0).head_yaw) < 2
    assert direction(0, -1.5).pitch - direction(0, 1.5).pitch > 3


def test_leaning_sideways_is_not_looking_away(models):
    leaning = cv2.warpAffine(faces.scene("face"), cv2.getRotationMatrix2D((320, 240), 30, 1), (640, 480))
    assert sample(GazeEstimator(models), [leaning]).cd > 0.9


@pytest.mark.parametrize(
    ("scenes", "reason"),
    [
        ("shut shut shut face face face", None),
        ("face shut shut face face", None),
        ("empty face face face", None),
        ("shut shut shut shut shut shut face", "eyes_shut"),
        ("face empty empty empty", "no_face"),
        ("dark dark dark", "dark"),
        ("face dark dark dark", "dark"),
    ],
)
def test_a_blink_is_not_a_look_away(models, scenes, reason):
    taken = sample(GazeEstimator(models), map(faces.scene, scenes.split()))
    assert taken.reason == reason
    assert taken.cd > 0.9 if reason is None else taken.cd == (None if reason == "dark" else 0)


def test_following_agrees_with_measuring_afresh(models):
    frames = list(faces.reading(125))
    estimator = GazeEstimator(models)
    followed = [estimator.read(frame, number / 30) for number, frame in enumerate(frames)]
    assert [number for number, face in enumerate(followed) if face.direction.openness < 0.13] == list(range(114, 120))
    afresh = [GazeEstimator(models).read(frame, 0).direction for frame in frames[::3]]
    apart = np.abs(
        [(a.yaw - f.direction.yaw, a.pitch - f.direction.pitch) for a, f in zip(afresh, followed[::3], strict=True)]
    )
    assert np.median(apart) < 1.5
    assert apart[: 114 // 3].max() < 9  # before the blink, in which there is no direction


def test_a_real_turn_of_the_head_is_followed(models, shared):
    photos = [photo for photo in accuracy.head_poses(shared / "data") if photo.pitch == 0 and photo.yaw in (15, 0, -15)]
    for three in zip(*[iter(photos)] * 3, strict=True):
        estimator = GazeEstimator(models)
        found = [estimator.read(cv2.imread(str(photo.path)), number / 10) for number, photo in enumerate(three)]
        assert found[0].direction.yaw > found[1].direction.yaw > found[2].direction.yaw


def test_it_stays_with_the_participant_when_another_face_appears(models):
    def seen(seconds, participant, bystander):
        frame = faces.with_face(faces.room(), 490, 200, bystander) if bystander else faces.room()
        face = estimator.read(faces.with_face(frame, 170, 260, 1.4) if participant else frame, seconds)
        return face and ("participant" if face.square.x < 320 else "bystander")

    estimator = GazeEstimator(models)
    assert seen(0, True, 0.9) == "participant"
    assert seen(5, True, 1.2) == seen(10, True, 1.6) == "participant"
    assert [seen(seconds, False, 1.6) for seconds in range(15, 90, 5)] == [None] * 15
    assert seen(90, True, 1.6) == "participant"


def test_a_turned_participant_is_not_given_up_for_a_frontal_bystander(models, shared):
    for photo in [photo for photo in accuracy.head_poses(shared / "data") if (photo.pitch, photo.yaw) == (0, 45)]:
        frame = faces.room()
        frame[150:438, :384] = cv2.imread(str(photo.path))
        assert sample(GazeEstimator(models), [faces.with_face(frame, 510, 180, 0.75)]).cd < 0.5


def test_who_is_followed_after_moving_or_leaving():
    def choose(seconds, *squares):
        if chosen := tracker.choose(list(squares), 640, seconds):
            tracker.keep(chosen, seconds)
        return chosen

    tracker = FaceTracker()
    poster, seated, moved, far = Square(560, 90, 90), Square(300, 250, 240), Square(90, 250, 230), Square(320, 200, 125)
    assert choose(0, poster) == poster
    assert choose(5, poster, seated) == seated
    assert choose(7, poster, leaning := Square(300, 230, 140)) == leaning
    assert choose(10, poster, moved) == moved
    assert choose(15, poster, far) is None
    assert choose(35, poster) is None
    assert choose(45, poster, far) == far  # the seat has long been empty, so they have moved back


def test_a_bystander_s_place_is_free_once_they_have_left_it():
    def sample(seconds, *squares):
        for _ in range(3):
            if chosen := tracker.choose(list(squares), 640, seconds):
                tracker.keep(chosen, seconds)
        return chosen

    tracker = FaceTracker()
    seated, beside, behind = Square(150, 250, 240), Square(480, 250, 220), Square(150, 120, 125)
    assert sample(0, seated, beside) == seated
    assert sample(5, beside) is sample(10) is None
    assert sample(15, beside) == beside
    assert sample(20, beside, behind) == beside
    assert sample(25) is sample(30, behind) is None
    assert sample(35, in_front := replace(behind, side=230)) == in_front


@pytest.mark.parametrize(("scale", "right"), [(0.8, 90), (0.7, -100), (1, 70), (1, 120), (1.2, -70)])
def test_someone_who_sits_down_again_to_one_side_is_found_at_once(models, shared, scale, right):
    def seated(scale, right):
        move = np.array([[scale, 0, 160 * (1 - scale) + right + 40], [0, scale, 140 * (1 - scale)]], float)
        return cv2.warpAffine(picture, move, (480, 320), borderValue=picture[100, -20].tolist())

    for photo in accuracy.head_poses(shared / "data"):
        if (photo.yaw, photo.pitch) == (0, 0):
            picture, estimator = cv2.imread(str(photo.path))[:, 8:], GazeEstimator(models)
            assert sample(estimator, [seated(1, 0)] * 3).cd > 0.5
            assert sample(estimator, [seated(1, 2000)] * 3, start=5).reason == "no_face"
            assert [sample(estimator, [seated(scale, right)] * 3, start).cd > 0.5 for start in (10, 15)] == [True] * 2


def directions_at_dots(yaw=0.0, pitch=-12.0, width=34.0, height=20.0, noise=1.0, openness=0.3):
    jitter = np.random.default_rng(1).normal(0, noise, (len(DOTS), 20, 2))
    return [
        [GazeDirection(yaw - (x - 0.5) * width + a, pitch - (y - 0.5) * height + b, openness) for a, b in each]
        for (x, y), each in zip(DOTS, jitter, strict=True)
    ]


@given(st.floats(-40, 40), st.floats(-35, 20), st.floats(20, 60), st.floats(10, 35), st.sampled_from([1, -1]))
def test_calibration_finds_the_screen_wherever_it_is(yaw, pitch, width, height, mirrored):
    screen, quality = calibrate(directions_at_dots(yaw, pitch, width * mirrored, height))
    assert quality == "good"
    for side in (-1, 1):
        assert degree(yaw + side * width / 2, pitch + side * height / 2, screen) > 0.9
        assert degree(side * max(side * yaw + width / 2 + 16, 32), pitch, screen) < 0.1
        assert degree(yaw, side * max(side * pitch + height / 2 + 16, 36), screen) < 0.1


@given(st.floats(-40, 40), st.floats(-35, 20), st.floats(7, 60), st.floats(0, 35), angles, angles)
def test_calibration_never_lowers_a_degree(yaw, pitch, width, height, later_yaw, later_pitch):
    screen, _ = calibrate(directions_at_dots(yaw, pitch, width, height))
    assert degree(later_yaw, later_pitch, screen) >= degree(later_yaw, later_pitch)


def test_calibration_reports_its_own_quality():
    assert calibrate(directions_at_dots(noise=7))[1] == calibrate(directions_at_dots(height=0))[1] == "fair"
    away = directions_at_dots()
    away[2] = [replace(direction, pitch=-70) for direction in away[2]]
    for directions in (
        directions_at_dots(width=0, height=0),
        directions_at_dots(noise=20),
        [*directions_at_dots()[:4], []],
        away,
    ):
        assert calibrate(directions) == (None, "poor")
    assert calibrate(directions_at_dots(openness=0.11))[0].shut_below < 0.08


def stored_calibration(version):
    return json.loads((Path(__file__).parents[1] / f"formats/calibration-{version}.json").read_text())


def test_a_stored_calibration_opens_and_a_newer_one_is_refused():
    stored = stored_calibration(2)
    assert Calibration.from_stored(stored) == Calibration(-24.0, 41.5, -33.25, 23.0, 0.11)
    assert Calibration.from_stored(stored).stored() == stored
    with pytest.raises(InputError, match="newer iFusion"):
        Calibration.from_stored(stored | {"version": 3})


def test_a_calibration_of_version_one_can_only_widen_the_sides():
    assert Calibration.from_stored(stored_calibration(1)) == Calibration()
    beside = stored_calibration(1) | {"least_yaw": 10.0, "most_yaw": 55.0}
    assert Calibration.from_stored(beside) == Calibration(most_yaw=55.0)


def test_of_two_cameras_with_one_name_the_number_decides():
    assert Source("2", "USB").index_among({0: "USB", 2: "USB"}) == 2
    assert Source("1", "USB").index_among({0: "USB", 1: "Built in", 2: "USB"}) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's list of devices")
def test_cameras_are_listed_once_each_by_name(tmp_path):
    for node, name, index in ((10, "USB", 0), (2, "Built in", 0), (3, "Built in", 1)):
        (tmp_path / f"video{node}").mkdir()
        (tmp_path / f"video{node}/name").write_text(f"{name}\n")
        (tmp_path / f"video{node}/index").write_text(f"{index}\n")
    assert list(attached_cameras(tmp_path).items()) == [(2, "Built in"), (10, "USB")]
