"""Both runtimes give the same measures."""

import sys
from dataclasses import astuple
from importlib.util import find_spec

import numpy as np
import pytest

from ifusion.gaze.estimator import GazeEstimator
from ifusion.gaze.inference import LiteRTNetwork, OpenCVNetwork, best_runtime
from ifusion.gaze.landmarks import FaceModels
from tests import faces


def measures(runtime):
    estimator = GazeEstimator(FaceModels(runtime))
    frames = [faces.scene("face"), faces.with_face(faces.room(), 250, eyes=(3, 1)), faces.scene("shut")]
    return np.array([astuple(estimator.read(frame, number).direction) for number, frame in enumerate(frames)])


@pytest.mark.skipif(not find_spec("ai_edge_litert"), reason="LiteRT has no wheel for this system")
def test_litert_is_preferred_and_agrees_with_opencv():
    assert best_runtime() is LiteRTNetwork
    assert measures(LiteRTNetwork) == pytest.approx(measures(OpenCVNetwork), rel=0.02, abs=0.05)


def test_without_litert_opencv_measures(monkeypatch):
    monkeypatch.setitem(sys.modules, "ai_edge_litert", None)
    assert best_runtime() is OpenCVNetwork
    ahead, aside, shut = measures(None)
    assert aside[0] - ahead[0] > 5
    assert shut[2] < 0.13 < ahead[2]
