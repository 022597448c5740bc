import re
import shutil
import sys
from pathlib import Path

import PySide6
import pytest


@pytest.mark.parametrize(
    "name",
    [
        "PySide6/Qt/lib/libQt6Charts.so.6",
        "PySide6/QtGraphs.abi3.so",
        "PySide6/Qt6VirtualKeyboard.dll",
        "PySide6/Qt/lib/QtQuick3D.framework",
        "libreadline.so.8",
        "lib-dynload/readline.cpython-311-x86_64-linux-gnu.so",
        "cv2/.dylibs/libx264.164.dylib",
    ],
)
def test_a_gpl_only_library_fails_the_build(contents, tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).touch()
    (tmp_path / "libQt6Core.so.6").touch()
    (fault,) = contents.licence_faults(tmp_path)
    assert Path(name).name in fault


@pytest.mark.parametrize(("licence", "faults"), [("GPL version 3 or later", 1), ("LGPL version 2.1 or later", 0)])
def test_ffmpeg_is_judged_by_the_licence_it_was_built_with(contents, tmp_path, licence, faults):
    (tmp_path / "libavutil.61.dylib").write_bytes(f"\0libavutil license: {licence}\0".encode())
    assert len(list(contents.licence_faults(tmp_path))) == faults


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("objdump"), reason="needs Linux and objdump")
def test_a_library_left_behind_fails_the_build(contents, tmp_path):
    shutil.copy(Path(PySide6.__file__).parent / "Qt" / "plugins" / "platforms" / "libqxcb.so", tmp_path)
    faults = "\n".join(contents.missing_libraries(tmp_path))
    assert "libQt6Core.so.6" in faults
    assert "libc.so.6" not in faults


def test_the_app_carries_this_systems_source_of_location(contents):
    site = Path(PySide6.__file__).parents[1]
    plugins = site.glob("PySide6/**/plugins/position/*")
    (kept,) = [file.name for file in plugins if contents.wanted(str(file.relative_to(site)), str(file))]
    assert {"linux": "geoclue2", "win32": "winrt", "darwin": "_cl."}[sys.platform] in kept


def test_the_app_leaves_out_nothing_that_the_program_imports(contents, checkout):
    source = "\n".join(path.read_text("utf-8") for path in (checkout / "ifusion").rglob("*.py"))
    assert set(re.findall(r"PySide6\.Qt(\w+)", source)) <= contents.QT_BINDINGS
    imported = set(re.findall(r"^\s*(?:from|import) (\w+)", source, re.MULTILINE))
    assert imported.intersection(contents.UNUSED_MODULES) <= {"pomegranate", "torch"}  # the optional extra
