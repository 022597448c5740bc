import csv
import io

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from ifusion.cli.main import main
from tests import faces


def gaze(*arguments):
    return CliRunner().invoke(main, ["gaze", *map(str, arguments)], catch_exceptions=False)


def rows(*arguments):
    result = gaze(*arguments)
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def picture_in(path):
    """On Windows, cv2.imread cannot open a path with letters outside the code page."""
    return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)


def photograph(path, frame):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix, frame)[1])
    return path


def test_a_row_for_each_photograph_with_angles_and_reasons(tmp_path):
    files = [photograph(tmp_path / f"{name}, é.png", faces.scene(name)) for name in ("face", "shut", "empty", "dark")]
    face, shut, empty, dark = found = rows(*files)
    assert list(face) == ["File", "CD", "Time", "Reason", "Yaw", "Pitch", "Openness", "HeadYaw", "HeadPitch"]
    assert [row["File"] for row in found] == list(map(str, files))
    assert [row["Reason"] for row in found] == ["", "eyes_shut", "no_face", "dark"]
    assert float(face["CD"]) > 0.9
    assert abs(float(face["Yaw"])) < 10
    assert float(shut["Openness"]) < 0.13 < float(face["Openness"])
    assert (float(shut["CD"]), float(empty["CD"]), dark["CD"], empty["Yaw"]) == (0, 0, "", "")


def test_photographs_as_people_save_them_give_the_same_result(tmp_path):
    face = faces.scene("face")
    sideways = Image.fromarray(np.rot90(face[..., ::-1]))
    exif = sideways.getexif()
    exif[0x0112] = 6  # as a phone held upright stores it
    sideways.save(tmp_path / "phone.JPG", exif=exif)
    variants = {
        "grey.png": cv2.cvtColor(face, cv2.COLOR_BGR2GRAY),
        "alpha.png": cv2.cvtColor(face, cv2.COLOR_BGR2BGRA),
        "deep.tiff": face.astype(np.uint16) * 257,
        "large.jpg": cv2.resize(face, None, fx=6, fy=6),
        "web.webp": face,
    }
    found = rows(tmp_path / "phone.JPG", *(photograph(tmp_path / name, frame) for name, frame in variants.items()))
    assert [float(row["CD"]) > 0.9 for row in found] == [True] * 6


def test_a_row_every_five_seconds_of_a_video(tmp_path):
    video = faces.face_video(tmp_path / "video.mp4", [("face", 4.9), ("shut", 0.4), ("face", 3), ("empty", 3)])
    found = rows(video)
    assert [(float(row["Time"]), float(row["CD"]) > 0.9) for row in found] == [(0, True), (5, True), (10, False)]
    assert len(rows(video, "--every", 1)) == 12


def test_rows_follow_the_time_stamps_of_a_browser_s_recording(shared):
    found = rows(shared / "cases/video-time/browser.webm", "--every", 1)
    assert [float(row["Time"]) for row in found] == list(range(12))


def test_a_video_of_one_still_photograph_is_not_frozen(tmp_path):
    (row,) = rows(faces.write_video(tmp_path / "still.avi", [faces.scene("face")] * 20))
    assert float(row["CD"]) > 0.9


def test_annotating_draws_on_copies(tmp_path):
    files = [photograph(tmp_path / name / "me.png", faces.scene(name)) for name in ("face", "empty")]
    sliver = photograph(tmp_path / "sliver.png", np.full((900, 1, 3), 99, np.uint8))
    rows(*files, sliver, "--annotate", tmp_path / "face")
    names = {path.name for path in (tmp_path / "face").iterdir()}
    assert names == {"me.png", "me-gaze.png", "me-2-gaze.png", "sliver-gaze.png"}
    original, drawn, nobody = (picture_in(tmp_path / "face" / n) for n in ("me.png", "me-gaze.png", "me-2-gaze.png"))
    assert np.array_equal(original, faces.scene("face"))
    assert not np.array_equal(drawn[: faces.HEIGHT], original)
    assert np.array_equal(nobody[: faces.HEIGHT], faces.scene("empty"))


def test_drawings_replace_earlier_drawings_and_no_photograph(tmp_path):
    me = photograph(tmp_path / "me.png", faces.scene("face"))
    assert [gaze(me, "--annotate", tmp_path, "-o", tmp_path / "out.csv").exit_code for _ in range(2)] == [0, 0]
    own = photograph(tmp_path / "me-gaze.png", faces.scene("empty"))
    assert "me-gaze.png: already exists" in gaze(me, "--annotate", tmp_path).stderr
    assert np.array_equal(picture_in(own), faces.scene("empty"))


@pytest.mark.parametrize(
    "content", [None, b"", b"Some notes.\n" * 99, b"\0\0\0\x20ftypisom" + bytes(500), b"\xff\xd8\xff"]
)
def test_a_bad_file_is_named_and_nothing_is_written(tmp_path, content):
    bad = tmp_path / "bad.mp4"
    if content is not None:
        bad.write_bytes(content)
    result = gaze(photograph(tmp_path / "me.png", faces.scene("face")), bad, "--annotate", tmp_path / "out")
    assert (result.exit_code, result.stdout) == (1, "")
    assert f"Error: {bad}: " in result.stderr
    assert not (tmp_path / "out").exists()
