"""Stands in for the window: `python -m tests.gaze.watching SOURCE SECONDS_BETWEEN [PROGRAM]` prints samples."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name

from ifusion.gaze.camera import Camera, parse_camera
from ifusion.signals.rules import Rules


@contextmanager
def watching(*arguments, under=(), **options):
    """Yields the process, and its samples as they come, each with the camera's process id and the time."""
    command = [*under, sys.executable, "-B", "-m", "tests.gaze.watching", *map(str, arguments)]
    root = Path(__file__).resolve().parents[2]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, **options) as process:
        yield process, map(json.loads, process.stdout)  # it ends at its next sample, which nobody is left to read


def _main(source, every, *program):
    camera = Camera(
        parse_camera(source), None, Rules(sample_every=float(every)), time.monotonic, *map(resolve_name, program)
    )
    camera.want("sampling")
    began = time.monotonic()
    while True:
        for sample in camera.poll():
            heavy = [name for name in ("numpy", "cv2", "PySide6") if name in sys.modules]
            print(
                json.dumps({**sample, "pid": camera.pid, "time": time.monotonic() - began, "heavy": heavy}), flush=True
            )
        time.sleep(0.1)


if __name__ == "__main__":
    try:
        _main(*sys.argv[1:])
    except BrokenPipeError:
        sys.stdout = None  # or Python would complain again as it flushes
