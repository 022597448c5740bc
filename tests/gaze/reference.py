"""The real MediaPipe, in an environment of its own. Run as a script there, this file is the other end."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

# Never a later release: they report usage to Google.
_INSTALLS = (
    ["numpy<2", "protobuf>=4.25.3,<5", "absl-py", "attrs", "flatbuffers", "matplotlib", "opencv-python-headless<4.12"],
    ["--no-deps", "mediapipe==0.10.21"],  # without JAX and the audio libraries, which the face mesh does not use
)
UNAVAILABLE = "mediapipe 0.10.21 needs Python 3.12 or earlier" if sys.version_info >= (3, 13) else ""


def run_mediapipe(frames, *, video):
    """Landmarks in pixels for each frame (NaN where it finds no face), and its CPU seconds per frame."""
    from tests.environments import reference_python

    python = reference_python("mediapipe", *_INSTALLS)
    with tempfile.TemporaryDirectory() as scratch:
        given, found = Path(scratch, "frames.npy"), Path(scratch, "found.npz")
        np.save(given, np.array(frames)[..., ::-1])
        command = [python, "-P", __file__, given, found, str(int(video))]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        with np.load(found) as result:
            return result["landmarks"], float(result["seconds"])


def _main(given, found, video):
    import mediapipe

    assert mediapipe.__version__ == "0.10.21"
    frames = np.ascontiguousarray(np.load(given))
    with mediapipe.solutions.face_mesh.FaceMesh(static_image_mode=not video, refine_landmarks=True) as mesh:
        mesh.process(frames[0])  # loading is not timed
        began = time.process_time()
        faces = [mesh.process(frame).multi_face_landmarks for frame in frames]
        seconds = (time.process_time() - began) / len(frames)
    nobody = np.full((478, 2), np.nan)
    landmarks = [[(point.x, point.y) for point in face[0].landmark] if face else nobody for face in faces]
    np.savez(found, landmarks=np.array(landmarks) * frames.shape[2:0:-1], seconds=seconds)


if __name__ == "__main__":
    _main(*sys.argv[1:3], sys.argv[3] == "1")
