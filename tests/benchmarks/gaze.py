"""What the concentration degree costs, beside the real MediaPipe on the same frames."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import psutil

from ifusion.gaze.estimator import GazeEstimator
from ifusion.gaze.landmarks import FaceModels
from tests import faces
from tests.benchmarks.timing import Figure, median_seconds
from tests.gaze.reference import UNAVAILABLE, run_mediapipe
from tests.gaze.watching import watching

_SAMPLES = 6
_ROUNDS = 5


def _per_frame(feature, frames, video):
    models = FaceModels()
    GazeEstimator(models).read(frames[0], 0)  # loading is not timed, for either

    def read_all():
        estimator = GazeEstimator(models)
        for number, frame in enumerate(frames):
            assert (estimator if video else GazeEstimator(models)).read(frame, number / 30)

    # In turns, and the least of each, since other work on the computer adds even to CPU time.
    ours, theirs = [], []
    for _ in range(_ROUNDS):
        ours.append(median_seconds(read_all, repeats=1, clock=time.process_time) / len(frames) * 1000)
        if not UNAVAILABLE:
            theirs.append(run_mediapipe(frames, video=video)[1] * 1000)
    peer = ("mediapipe 0.10.21", min(theirs)) if theirs else ()
    return Figure(feature, f"{len(frames)} frames of 640×480", min(ours), "ms", *peer)


def _camera_process(video):
    with watching(video, 5) as (_, samples):
        first = next(sample for sample in samples if sample["cd"] is not None)
        process = psutil.Process(first["pid"])
        starting = sum(process.cpu_times()[:2])
        last = [next(samples) for _ in range(_SAMPLES)][-1]
        share = (sum(process.cpu_times()[:2]) - starting) / (last["time"] - first["time"])
        size = "640×480 video, a sample every 5 s"
        yield Figure("Camera process, CPU while sampling (window)", size, share * 100, "% of a core")
        yield Figure("Camera process, CPU to start (window)", size, starting)
        yield Figure("Camera process, memory (window)", size, process.memory_info().rss / 1e6, "MB")


def _command(*files):
    command = [sys.executable, "-m", "ifusion", "gaze", *files]
    return median_seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def figures():
    frames = list(faces.reading(300))
    for count in (30, 300):
        yield _per_frame("Face and irises through a video, CPU per frame (Python)", frames[:count], video=True)
    yield _per_frame("Face and irises in separate photographs, CPU each (Python)", frames[::10], video=False)
    with tempfile.TemporaryDirectory() as scratch:
        photographs = [Path(scratch, f"{number}.jpg") for number in range(200)]
        for path, frame in zip(photographs, frames, strict=False):
            cv2.imwrite(str(path), frame)
        for count in (20, 200):
            yield Figure("ifusion gaze (command)", f"{count} photographs", _command(*photographs[:count]))
        yield from _camera_process(faces.write_video(Path(scratch, "reading.mp4"), frames * 2, rate=30))
