"""The shipped constants, and calibration, on labelled photographs of real people."""

import numpy as np
import pytest

from tests.gaze import accuracy


@pytest.fixture(scope="module")
def eyes(shared):
    return accuracy.measured(accuracy.eyes(shared / "data"))


def test_head_poses(shared):
    """Every pose within 30 degrees, and a fifth of the rest."""
    photos = [p for number, p in enumerate(accuracy.head_poses(shared / "data")) if p.kind != "far" or number % 5 == 0]
    scores = accuracy.pose_scores(accuracy.judged(accuracy.measured(photos)))
    assert scores["far"] >= 0.96
    assert scores["near"] >= 0.80


def test_shut_eyes_portraits_and_glances(eyes):
    scores = accuracy.eye_scores(accuracy.judged(eyes))
    assert scores["shut passed"] <= 0.05
    assert scores["portraits lost"] <= 0.015
    assert max(share for name, share in scores.items() if name.startswith("lost: ")) <= 0.06
    assert scores["vertical seen"] >= 0.7
    assert scores["vertical error"] <= 5.2


@pytest.mark.parametrize("shift", [{}, {"pitch": 20}, {"pitch": -15}, {"yaw": 25}])
def test_calibration_keeps_every_later_frame_that_the_defaults_keep_and_nearly_all_others(eyes, shift):
    kept = []
    for own in accuracy.by_person(accuracy.of_kind(eyes, "glance")):
        screen, _, later = accuracy.at_the_dots(own, **shift)
        if screen:
            assert all(accuracy.is_looking(each, screen) for each in later if accuracy.is_looking(each))
            kept += [accuracy.is_looking(each, screen) for each in later]
    assert len(kept) >= 25 * 16
    assert np.mean(kept) > 0.97
