"""Where frames come from, and what the person chose in the camera check. Standard library only."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ifusion.errors import InputError

# How video files begin. FFmpeg is not left to guess, as it plays even a text file, and follows playlists.
_VIDEO = re.compile(
    rb"""....(ftyp(?!avif|heic|heix|mif1)|moov|mdat|wide|free)  # MP4 and QuickTime, but not their still images
    | RIFF....AVI | \x1aE\xdf\xa3 | OggS | FLV\x01 | 0&\xb2u | YUV4MPEG2 | GIF8
    | \x00\x00\x01[\xba\xb3] | (.{4})?G.{187}(.{4})?G.{187}(.{4})?G  # MPEG program and transport streams""",
    re.DOTALL | re.VERBOSE,
)
UNREADABLE_VIDEO = "is not a video that can be read. It may be damaged or cut short; MP4, AVI, MKV and WebM work."


@dataclass(frozen=True)
class Source:
    """`name` is what `--camera` takes: a camera's number, or the whole path of a video."""

    name: str
    device_name: str = field(default="", compare=False)  # the camera's own, if it was chosen from a list

    @property
    def index(self) -> int | None:
        return int(self.name) if re.fullmatch("[0-9]{1,3}", self.name) else None

    def index_among(self, cameras: Mapping[int, str]) -> int | None:
        """Its number now, which changes as cameras are plugged in. Between two of one name, the old number decides."""
        alike = [index for index, name in cameras.items() if name == self.device_name]
        return self.index if self.index in alike or not self.device_name else next(iter(alike), None)


def is_video(path: Path) -> bool:
    """By its first bytes. Only decoding it tells whether it is whole."""
    if not path.is_file():
        raise InputError("is not a file" if path.exists() else "there is no such file", path)
    try:
        with path.open("rb") as file:
            return bool(_VIDEO.match(file.read(400)))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error


def attached_cameras(folder: Path = Path("/sys/class/video4linux")) -> dict[int, str]:
    """Names by OpenCV's number. Except on Linux, this loads OpenCV."""
    if sys.platform != "linux":
        import cv2
        from cv2_enumerate_cameras import enumerate_cameras

        backend = cv2.CAP_DSHOW if sys.platform == "win32" else cv2.CAP_AVFOUNDATION
        return {camera.index: camera.name for camera in enumerate_cameras(backend)}
    return {
        int(device.name.removeprefix("video")): (device / "name").read_text(errors="replace").strip()
        for device in sorted(folder.glob("video*"), key=lambda path: (len(path.name), path.name))
        if (device / "index").read_text().strip() == "0"  # a camera's further nodes carry no pictures
    }


Quality = Literal["good", "fair", "poor", "skipped"]


@dataclass(frozen=True)
class CameraChoice:
    source: Source | None
    calibration: dict[str, float] | None = None
    quality: Quality = "skipped"

    def stored(self) -> dict[str, Any]:
        """For JSON."""
        name, device_name = (self.source.name, self.source.device_name) if self.source else (None, "")
        return {"source": name, "device_name": device_name, "calibration": self.calibration, "quality": self.quality}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "CameraChoice":
        source = Source(stored["source"], stored.get("device_name", "")) if stored["source"] else None
        return cls(source, stored["calibration"], stored["quality"])
