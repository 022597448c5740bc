"""Where frames come from, and what the person chose in the camera check. Standard library only."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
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

    @property
    def index(self) -> int | None:
        return int(self.name) if re.fullmatch("[0-9]{1,3}", self.name) else None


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
    """Names by number, where the system tells them in OpenCV's order, which only Linux does."""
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
        return {"source": self.source and self.source.name, "calibration": self.calibration, "quality": self.quality}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "CameraChoice":
        return cls(Source(stored["source"]) if stored["source"] else None, stored["calibration"], stored["quality"])
