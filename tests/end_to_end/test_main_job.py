"""Browse, scroll, bookmark, rate and export, with real input and a video of a real face."""

import csv
import json
import subprocess
import sys
import time

import pytest

from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.recorder import Recorder, new_session
from ifusion.tables.export.dataset import export_store
from tests.end_to_end.desktop import wait_for
from tests.end_to_end.reader import stored_views, words
from tests.end_to_end.stopwatch import Stopwatch
from tests.faces import face_video

FACE_SECONDS = 25


def ifusion(*arguments, **options):
    command = [sys.executable, "-m", "ifusion", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def rows_of(file):
    with file.open(newline="", encoding="utf-8") as opened:
        return list(csv.DictReader(opened))


def test_from_browsing_to_the_data_set(open_reader, desktop, tmp_path):
    video = face_video(tmp_path / "camera.mp4", [("face", FACE_SECONDS), ("empty", 90)], rate=5)
    reader = open_reader(camera=video)
    wait_for(lambda: stored_views(reader.data_dir)[0][1].samples, "the camera's first sample")
    face_gone = time.monotonic() + FACE_SECONDS  # at the latest, as the video is playing
    on_liked, on_skipped = Stopwatch(), Stopwatch()
    liked = reader.page(f"<title>Liked</title><nav>{words(40)}</nav><article>{f'<p>{words(50)}' * 60}</article>")
    skipped = reader.page(f"<title>Skipped</title><main>{words(200)}</main>")

    reader.type_address(liked)
    with on_liked.starting():
        reader.press("Return", until_title="Liked")
    reader.wait_until_measured(liked)
    reader.point(500, 300)
    reader.scroll(4, 2, "Next")
    desktop.key("ctrl+d")
    reader.wait_for("samples", 1)
    with on_liked.stopping():
        reader.press("ctrl+t", until_title="New tab")
    reader.type_address(skipped)
    wait_for(lambda: time.monotonic() > face_gone, "the face to leave the video")
    with on_skipped.starting():
        reader.press("Return", until_title="Skipped")
    reader.wait_until_measured(skipped)
    reader.wait_for("samples", 2)
    with on_skipped.stopping():
        reader.press("ctrl+e", until_title="Rate your pages")

    desktop.key("0", "3", "BackSpace", "5", "1")
    desktop.wait_for_title("My preferences")
    assert ifusion("export", "-o", tmp_path / "out").returncode == 0  # while the window is open
    reader.quit()

    front, first, second = rows_of(tmp_path / "out" / "page_views.csv")
    assert list(first)[:7] == ["UserId", "PageID", "RT", "SC", "PS", "CD", "ER"]
    exact = [(row["SC"], row["PS"], row["ER"], row["Words"]) for row in (first, second)]
    assert exact == [("3", "T", "5", "3000"), ("0", "F", "1", "200")]
    assert front["ER"] == ""
    on_liked.check(float(first["RT"]))
    on_skipped.check(float(second["RT"]))
    assert float(first["CD"]) > 0.8
    assert float(second["CD"]) < 0.1
    titles = {row["PageID"]: row["Title"] for row in rows_of(tmp_path / "out" / "pages.csv")}
    assert [titles[row["PageID"]] for row in (first, second)] == ["Liked", "Skipped"]
    ranked = [page["title"] for page in json.loads(ifusion("preferences", "--json").stdout)["pages"]]
    assert ranked.index("Liked") < ranked.index("Skipped")


def test_rating_can_be_put_off_and_carried_on_from_the_start_screen(open_reader, launch, desktop):
    reader = open_reader()
    reader.read("<p>Second")
    desktop.key("ctrl+e")
    desktop.wait_for_title("Rate your pages")
    desktop.key("4")
    reader.quit()
    program = launch()
    wait_for(lambda: desktop.title() == "iFusion", "the start screen")
    desktop.key(*["shift+Tab"] * 3, "Return")  # past the language chooser and Settings
    desktop.wait_for_title("Rate your pages")
    desktop.key("2")
    desktop.wait_for_title("My preferences")
    desktop.key("ctrl+q")
    assert program.wait(60) == 0
    with reader.store() as store:
        (session,) = store.sessions.all()
        assert [rating.value for rating in store.sessions.ratings(session.id)] == [4, 2]


def test_browsing_begins_from_the_start_screen_without_a_camera(launch, desktop, web, tmp_path):
    program = launch()
    wait_for(lambda: desktop.title() == "iFusion", "the start screen")
    window = desktop.xdotool("getactivewindow")
    desktop.key("Return")
    desktop.wait_for_title("Camera check")
    desktop.key("Tab", "Return")
    desktop.wait_for_title("New tab")
    desktop.type(f"{web.root}/first")
    desktop.key("Return")
    wait_for(lambda: stored_views(tmp_path / "data"), "a view")
    assert desktop.xdotool("getactivewindow") == window
    program.terminate()
    assert program.wait(60) == 0
    assert [(url, view.concentration) for url, view in stored_views(tmp_path / "data")] == [(f"{web.root}/first", None)]


def test_a_second_instance_is_told_so_and_the_first_carries_on(open_reader, desktop):
    reader = open_reader()
    second = ifusion("browse", "--camera", "none", env=desktop.environment)
    assert (second.returncode, "already running" in second.stderr, "Traceback" in second.stderr) == (1, True, False)
    page = reader.read("<p>Still here")
    assert reader.paths() == [page]


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("--camera", b"plain text", "is not a video that can be read"),
        ("--camera", b"\0\0\0\x18ftypmp42 and no more", "is not a video that can be read"),
        ("--data-dir", b"a file in the folder's place", "cannot be written"),
    ],
)
def test_what_cannot_be_used_is_named(desktop, tmp_path, option, content, message):
    (file := tmp_path / "given.mp4").write_bytes(content)
    done = ifusion("browse", option, file, env=desktop.environment)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert str(file) in done.stderr
    assert message in done.stderr
    assert file.read_bytes() == content


def test_the_scripted_demo_needs_no_display_and_marks_its_data(tmp_path, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    done = ifusion("demo", "--scripted", "-o", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    articles = rows_of(tmp_path / "out" / "page_views.csv")[1::2]
    assert [(row["ER"], row["SC"], row["PS"]) for row in articles[:3]] == [
        ("5", "4", "T"),
        ("1", "0", "F"),
        ("4", "3", "F"),
    ]
    assert [row["Scripted"] for row in rows_of(tmp_path / "out" / "sessions.csv")] == ["T"]
    assert len(list((tmp_path / "out" / "screenshots").glob("*.png"))) == 5
    assert not (tmp_path / "data").exists()


def test_the_scripted_demo_does_not_replace_an_export_of_real_browsing(store, tmp_path):
    recorder = Recorder(store, PrivacyFilter(), new_session("u1", {}))
    recorder.show(recorder.open("https://example.org/"))
    recorder.end()
    export_store(store, tmp_path / "out")
    done = ifusion("demo", "--scripted", "-o", tmp_path / "out")
    assert done.returncode == 1 and "real browsing" in done.stderr
    assert [row["URL"] for row in rows_of(tmp_path / "out" / "pages.csv")] == ["https://example.org/"]
