import os
import subprocess
import sys

import pytest

from ifusion.diagnostics import system
from ifusion.ui.doctor.checks import check_browser, check_camera, check_data, check_libraries
from tests.faces import face_video

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about Linux's libraries and displays")


def doctor(*arguments):
    return subprocess.run([sys.executable, "-m", "ifusion", "doctor", *arguments], capture_output=True, text=True)


def test_a_working_computer_is_ready_and_is_left_untouched(tmp_path):
    result = doctor("--camera", face_video(tmp_path / "face.mp4"))
    assert result.returncode == 0, result.stdout + result.stderr
    for part in ("Libraries", "Display", "Chromium", "A face is in view", "Nothing is recorded yet", "is ready"):
        assert part in result.stdout
    assert not (tmp_path / "data").exists()


def test_every_problem_is_named_in_one_run(tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    result = doctor("--camera", tmp_path / "notes.mp4", "--data-dir", tmp_path / "notes.mp4" / "data")
    assert result.returncode == 1
    for part in ("is not a video", "cannot be written", "--data-dir", "2 to put right"):
        assert part in result.stdout
    assert "Traceback" not in result.stderr


@linux_only
def test_a_missing_library_is_named_with_its_package(monkeypatch):
    monkeypatch.setitem(system.RARER_LIBRARIES, "libabsent.so.1", "libabsent1")
    (finding,) = check_libraries()
    assert finding.level == "problem"
    assert "libabsent.so.1" in finding.text
    assert "libabsent1" in finding.remedy


def test_a_display_that_qt_cannot_open_is_a_finding_not_a_crash(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # where Qt's abort may leave a core file
    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.setenv("QT_QPA_PLATFORM", "absent")
    assert [(finding.level, finding.topic) for finding in check_browser(False)] == [("problem", "Display")]


@linux_only
def test_a_sandbox_that_is_off_is_noticed(monkeypatch):
    monkeypatch.setitem(os.environ, "QTWEBENGINE_DISABLE_SANDBOX", "1")
    assert "not sandboxed" in list(check_browser(False))[-1].text


def test_a_covered_camera_is_explained(tmp_path):
    (finding,) = check_camera(str(face_video(tmp_path / "dark.mp4", [("dark", 2)])))
    assert (finding.level, "too dark" in finding.text) == ("problem", True)


def test_an_open_store_is_sound_and_a_damaged_one_is_named(store, tmp_path):
    assert "sound" in next(check_data(tmp_path / "data")).text
    damaged = tmp_path / "data" / "studies" / "reading" / "one" / store.folder.database.name
    damaged.parent.mkdir(parents=True)
    damaged.write_bytes(b"scribble" * 1000)
    finding = next(check_data(tmp_path / "data"))
    assert finding.level == "problem"
    assert str(damaged) in finding.text
