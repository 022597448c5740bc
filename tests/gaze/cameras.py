"""A camera driver that misbehaves to order, under the product's own camera process.

The test writes what the camera does next to a file, which the driver reads before every frame.
"""

import json
import os
import time
from pathlib import Path

_VARIABLE = "IFUSION_TEST_CAMERA"
_RATE = 30
_EXPOSING = 10  # black frames after opening


class Controls:
    def __init__(self, folder):
        self.folder = Path(folder)

    @classmethod
    def installed(cls, folder, monkeypatch):
        monkeypatch.setenv(_VARIABLE, str(folder))
        controls = cls(folder)
        controls.do("face")
        controls.attach({0: "Built in", 2: "<b>USB</b>"})
        return controls

    def attach(self, names):
        (self.folder / "next").write_text(json.dumps(names))
        (self.folder / "next").replace(self.folder / "names")

    def attached(self):
        return {int(index): name for index, name in json.loads((self.folder / "names").read_text()).items()}

    @property
    def opened(self):
        """The number of the camera that was opened last, if any was."""
        return int((self.folder / "opened").read_text()) if (self.folder / "opened").exists() else None

    def do(self, behaviour):
        """A scene of tests.faces, `eyes X Y`, or absent, denied, busy, slow, frozen, stuck or crash."""
        (self.folder / "next").write_text(behaviour)
        (self.folder / "next").replace(self.folder / "behaviour")
        (self.folder / "reached").write_text("")

    @property
    def behaviour(self):
        return (self.folder / "behaviour").read_text()

    @property
    def reached(self):
        """Whether the driver has begun to hang, or to hand out frames of the new scene."""
        return (self.folder / "reached").read_text() == self.behaviour


class Driver:
    """Like real ones, it queues the frames that nobody takes, and hands out the oldest."""

    def __init__(self, index):
        self._controls = Controls(os.environ[_VARIABLE])
        (self._controls.folder / "opened").write_text(str(index % 100))
        self._hang_while("slow")
        self._open = self._controls.behaviour not in ("absent", "denied")
        self._due = time.monotonic()
        self._number = 0
        self._scene = "face"

    def _hang_while(self, behaviour):
        while self._controls.behaviour == behaviour:
            (self._controls.folder / "reached").write_text(behaviour)
            time.sleep(0.02)

    def set(self, setting, value):
        return True

    def grab(self):
        return self._wait_for_frame()

    def _wait_for_frame(self):
        self._hang_while("stuck")
        behaviour = self._controls.behaviour
        if behaviour == "crash":
            os._exit(1)
        self._open &= behaviour not in ("absent", "busy")
        if not self._open or behaviour == "frozen":
            return self._open
        self._due += 1 / _RATE
        time.sleep(max(0, self._due - time.monotonic()))
        if (self._controls.folder / "behaviour").stat().st_mtime - time.time() < self._due - time.monotonic():
            self._scene = behaviour  # otherwise this frame was queued before the scene changed
            (self._controls.folder / "reached").write_text(behaviour)
        self._number += 1
        return True

    def read(self):
        from tests import faces

        if not self._wait_for_frame():
            return False, None
        if self._scene.startswith("eyes"):
            picture = faces.with_face(faces.room(), eyes=tuple(map(float, self._scene.split()[1:])))
        else:
            picture = faces.scene(self._scene if self._number > _EXPOSING else "dark")
        return True, faces.as_sensed(picture, self._number)

    def release(self):
        self._open = False


class DirectShowDriver(Driver):
    def grab(self):
        return self._open  # at once, as on Windows


def serve_as_on_windows(channel, *arguments):
    serve(channel, *arguments, driver=DirectShowDriver)


def serve(channel, *arguments, driver=Driver):
    import cv2

    from ifusion.gaze import frames, process
    from tests import faces

    def access(path, mode):
        behaviour = Controls(os.environ[_VARIABLE]).behaviour
        return behaviour != "absent" and (behaviour != "denied" or mode == os.F_OK)

    faces.scene("face")
    cv2.VideoCapture, os.access = driver, access
    frames.attached_cameras = Controls(os.environ[_VARIABLE]).attached
    process.serve(channel, *arguments)
