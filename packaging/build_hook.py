"""Puts MediaPipe's face models and their licence in models/ before any build.

They come from Google's own wheel, through pip and so through whatever index pip is set to use. Nothing in that
wheel is installed or run.
"""

import hashlib
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

RELEASE = "0.10.21"  # later wheels hold no models

_ATTENTION_MESH = "mediapipe/modules/face_landmark/face_landmark_with_attention.tflite"

# Name in models/: (place in the wheel, SHA-256 of the finished file).
FILES = {
    "face_detection_short_range.tflite": (
        "mediapipe/modules/face_detection/face_detection_short_range.tflite",
        "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
    ),
    "attention_mesh_face.tflite": (
        _ATTENTION_MESH,
        "f20825dd5c28b0957e688f2e7bc093d8f83b7965d8343dc89664a93676831b8b",
    ),
    "attention_mesh_eyes.tflite": (
        _ATTENTION_MESH,
        "81a4c13c7ae01d2a768125ba4ba1646f79cefb8661cfa240f9670851fc51ead0",
    ),
    "MEDIAPIPE-LICENSE.txt": (
        f"mediapipe-{RELEASE}.dist-info/LICENSE",
        "8707eef0533987efc5b155d64761eeb6e20793f50b9bd1a68dad1cf4719d0ed8",
    ),
}

# The attention mesh crops each eye from a feature map with operators that only MediaPipe has. It is cut on both sides
# of them, and ifusion/gaze/landmarks.py does the cropping. Name in models/: (input tensors, output tensors).
_PARTS = {
    "attention_mesh_face.tflite": ([0], [186, 710, 35]),  # picture; mesh, presence and feature map
    "attention_mesh_eyes.tflite": ([200, 201], [687, 690, 693, 696]),  # two crops; each eye's contours and iris
}


class _Model:
    """A TFLite file, which is a FlatBuffer, edited in place. Fields go by their numbers in TFLite's schema.fbs."""

    def __init__(self, content: bytes) -> None:
        self.data = bytearray(content)

    def number(self, at: int) -> int:
        return struct.unpack_from("<i", self.data, at)[0]

    def follow(self, at: int) -> int:
        return at + self.number(at)

    def field(self, table: int, index: int) -> int:
        return table + struct.unpack_from("<H", self.data, table - self.number(table) + 4 + 2 * index)[0]

    def items(self, table: int, index: int) -> range:
        vector = self.follow(self.field(table, index))
        return range(vector + 4, vector + 4 + 4 * self.number(vector), 4)

    def tables(self, table: int, index: int) -> list[int]:
        return [self.follow(at) for at in self.items(table, index)]

    def numbers(self, table: int, index: int) -> set[int]:
        return {self.number(at) for at in self.items(table, index)}

    def keep_tables(self, table: int, index: int, kept: list[int]) -> None:
        places = self.items(table, index)
        offsets = [target - at for target, at in zip(kept, places, strict=False)]
        struct.pack_into(f"<{len(kept) + 1}i", self.data, places.start - 4, len(kept), *offsets)

    def set_numbers(self, table: int, index: int, numbers: list[int]) -> None:
        """The new vector goes at the end of the file, since it may be longer than the old one."""
        self.data += bytes(-len(self.data) % 4)
        at = self.field(table, index)
        struct.pack_into("<i", self.data, at, len(self.data) - at)
        self.data += struct.pack(f"<{len(numbers) + 1}i", len(numbers), *numbers)


def _part(content: bytes, inputs: list[int], outputs: list[int]) -> bytes:
    """The model with only the operators that lead from these tensors to those."""
    subgraphs, graph_inputs, graph_outputs, operators, operator_inputs, operator_outputs = 2, 1, 2, 3, 1, 2
    model = _Model(content)
    (graph,) = model.tables(model.follow(0), subgraphs)
    needed, kept = set(outputs), []
    for operator in reversed(model.tables(graph, operators)):
        if needed & model.numbers(operator, operator_outputs):
            kept.insert(0, operator)
            needed |= model.numbers(operator, operator_inputs) - set(inputs)
    model.keep_tables(graph, operators, kept)
    model.set_numbers(graph, graph_inputs, inputs)
    model.set_numbers(graph, graph_outputs, outputs)
    return bytes(model.data)


def _intact(content: bytes, name: str) -> bool:
    return hashlib.sha256(content).hexdigest() == FILES[name][1]


def _download(folder: str) -> Path:
    # One fixed wheel whatever the host: the release has none for newer Pythons, and the models are the same in all.
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps"]
    command += ["--only-binary=:all:", "--python-version=3.12", "--platform=manylinux_2_28_x86_64"]
    if subprocess.run([*command, "--dest", folder, f"mediapipe=={RELEASE}"], check=False).returncode:
        raise RuntimeError(f"The face models come from the mediapipe {RELEASE} wheel, which pip could not download.")
    return next(Path(folder).glob("*.whl"))


def fetch_models(models: Path) -> None:
    for path in models.glob("*.tflite"):
        if path.name not in FILES:  # left by another release, and the whole folder is shipped
            path.unlink()
    wanted = [name for name in FILES if not ((models / name).is_file() and _intact((models / name).read_bytes(), name))]
    if not wanted:
        return
    models.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(_download(scratch)) as wheel:
        for name in wanted:
            content = wheel.read(FILES[name][0])
            if name in _PARTS:
                content = _part(content, *_PARTS[name])
            if not _intact(content, name):
                raise RuntimeError(f"{name}, from the downloaded mediapipe wheel, does not have the expected SHA-256.")
            (models / name).write_bytes(content)


class FaceModels(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        fetch_models(Path(self.root) / "models")
        # Git ignores them, so a source archive would otherwise leave them out.
        build_data["artifacts"] += [f"/models/{name}" for name in FILES]
