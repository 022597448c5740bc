"""Gathers the licences of everything in the self-contained app."""

import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent

_INTRODUCTION = """\
iFusion is free software under the MIT licence (iFusion/LICENSE). This app also holds the software listed
below. The licence texts are in the folders beside this file.

Qt, Qt WebEngine and PySide6 (copyright The Qt Company Ltd and others) are used under version 3 of the GNU Lesser
General Public License: GNU/LGPL-3.txt, which builds on GNU/GPL-3.txt. FFmpeg, inside OpenCV, and parts of Chromium,
inside Qt WebEngine, are used under version 2.1: GNU/LGPL-2.1.txt. All are unmodified, separate shared libraries.
You may replace them with your own builds, and reverse engineer this app to debug such changes.

  Source of Qt and Qt WebEngine    https://download.qt.io/official_releases/
  Source of PySide6                https://download.qt.io/official_releases/QtForPython/
  Source of FFmpeg                 https://ffmpeg.org/releases/
  Notices of the parts of Qt       https://doc.qt.io/qt-6/licenses-used-in-qt.html
  Notices of the parts of Chromium https://doc.qt.io/qt-6/qtwebengine-licensing.html

The face models are MediaPipe's (copyright Google LLC), under the Apache License 2.0: MediaPipe/.
iFusion has cut one of them, the attention mesh, into two files, and has changed none of its weights.
PyInstaller's starter program comes with an exception to the GPL that lets it be part of any app: pyinstaller/.

"""


def _distributions(sources: set[Path]) -> Iterator[metadata.Distribution]:
    """Those that any collected file belongs to. PyInstaller's own starter is part of every app."""
    for distribution in metadata.distributions():
        files = (Path(str(file.locate())) for file in distribution.files or ())
        if distribution.name != "ifusion" and (distribution.name == "pyinstaller" or not sources.isdisjoint(files)):
            yield distribution


def _licence_name(distribution: metadata.Distribution) -> str:
    fields = distribution.metadata
    classified = [line.split(" :: ")[-1] for line in fields.get_all("Classifier", []) if line.startswith("License")]
    return fields.get("License-Expression") or ", ".join(classified) or fields.get("License", "").partition("\n")[0]


def _debian_copyright(library: Path) -> Path:
    owner = subprocess.run(["dpkg", "-S", f"*/{library.resolve().name}"], capture_output=True, text=True, check=True)
    return Path("/usr/share/doc", owner.stdout.partition(":")[0], "copyright")


def write_notices(folder: Path, sources: Iterable[str], system_libraries: Iterable[str]) -> None:
    def add(source: Path, name: str) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)

    shutil.copytree(HERE / "licences", folder / "GNU")
    add(HERE.parent / "LICENSE", "iFusion/LICENSE")
    add(HERE.parent / "models" / "MEDIAPIPE-LICENSE.txt", "MediaPipe/LICENSE")
    python_home = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    add(Path(python_home, "LICENSE.txt"), "Python/LICENSE")
    lines = [f"Python {sys.version.split()[0]}: PSF-2.0"]
    for distribution in _distributions({Path(source) for source in sources}):
        lines.append(f"{distribution.name} {distribution.version}: {_licence_name(distribution) or 'see its folder'}")
        for file in distribution.files or ():
            is_notice = file.name.upper().startswith(("LICEN", "COPYING", "NOTICE")) or "licenses" in file.parts
            if is_notice and file.parts[0].endswith(".dist-info"):
                add(Path(str(file.locate())), "/".join([distribution.name, *file.parts[1:]]))
    for library in map(Path, system_libraries):
        if not library.name.startswith("libpython"):
            lines.append(f"{library.name}: see system/")
            add(_debian_copyright(library), f"system/{library.name}.txt")
    (folder / "README.txt").write_text(_INTRODUCTION + "\n".join(sorted(lines, key=str.lower)) + "\n", "utf-8")
