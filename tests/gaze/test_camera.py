"""The camera through its real process, with a driver that misbehaves and a clock that the test moves."""

import os
import re
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from ifusion.errors import InputError
from ifusion.gaze.camera import Camera, Source, check_source, parse_camera
from ifusion.gaze.concentration import Calibration
from ifusion.gaze.samples import Reason
from ifusion.gaze.source import CameraChoice
from ifusion.i18n import tr
from tests.faces import face_video
from tests.gaze.cameras import Controls, serve, serve_as_on_windows
from tests.gaze.watching import watching

LINUX = sys.platform == "linux"


def until(condition):
    give_up = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < give_up
        time.sleep(0.02)
    return result


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Bench:
    def __init__(self, controls, source=None, program=serve, **options):
        self.now = 0.0
        self.controls = controls
        self.camera = Camera(source or Source("0"), clock=lambda: self.now, program=program, **options)
        self.camera.want("sampling")

    def after(self, seconds):
        self.now += seconds
        return self.camera.poll()

    def sample(self, seconds=5):
        (sample,) = self.after(seconds) or until(self.camera.poll)
        return sample

    def show(self, scene):
        """The driver's queue reaches the present only if frames are taken from it between samples."""
        self.controls.do(scene)
        until(lambda: self.controls.reached)

    def recovers(self):
        self.controls.do("face")
        until(lambda: (self.sample()["cd"] or 0) > 0.9)
        assert self.camera.status == ""


@pytest.fixture
def controls(tmp_path, monkeypatch):
    return Controls.installed(tmp_path, monkeypatch)


@pytest.fixture
def start(controls):
    benches = []

    def start(behaviour="face", **options):
        controls.do(behaviour)
        benches.append(Bench(controls, **options))
        return benches[-1]

    yield start
    for bench in benches:
        bench.camera.close()


def can_trace():
    return shutil.which("strace") and not subprocess.run(["strace", "true"], capture_output=True).returncode


@pytest.fixture(scope="module", autouse=True)
def long_run(tmp_path_factory):
    """Started first and examined last, so that its minute passes while the other tests run."""
    folder = tmp_path_factory.mktemp("long-run")
    video = face_video(folder / "face.mp4", [("face", 4), ("empty", 4)])
    (folder / "home").mkdir()
    places = dict.fromkeys(("HOME", "TMPDIR", "TEMP", "XDG_CACHE_HOME"), str(folder / "home"))
    trace = ["strace", "-f", "-e", "trace=%network,%file", "-o", folder / "trace"] if can_trace() else []
    with watching(video, 1.5, under=trace, env=os.environ | places) as (_, samples):
        yield folder, samples


def test_the_first_sample_waits_for_the_exposure_and_later_ones_show_the_present(start):
    bench = start()
    assert bench.camera.status == "starting"
    first = bench.sample()
    assert first.keys() == {"cd", "reason", "yaw", "pitch", "openness"}
    assert first["cd"] > 0.9
    assert first["reason"] == bench.camera.status == ""
    for behaviour, reason in (("empty", "no_face"), ("shut", "eyes_shut")):
        bench.show(behaviour)
        sample = bench.sample()
        assert (sample["cd"], sample["reason"], bench.camera.status) == (0, reason, "")


def test_the_first_sample_waits_for_the_exposure_where_grabbing_takes_no_time(start):
    assert start(program=serve_as_on_windows).sample()["cd"] > 0.9


def test_a_camera_is_found_by_its_name_and_no_other_is_opened_in_its_place(start, controls):
    controls.attach({0: "Built in"})
    bench = start(source=CameraChoice.from_stored(CameraChoice(Source("0", "USB")).stored()).source)
    assert (bench.sample()["reason"], controls.opened) == ("not_found", None)
    controls.attach({0: "Built in", 3: "USB"})
    bench.recovers()
    assert controls.opened == 3


def test_a_camera_that_was_stored_by_its_number_alone_opens(start, controls):
    start(source=CameraChoice.from_stored({"source": "2", "calibration": None, "quality": "skipped"}).source).recovers()
    assert controls.opened == 2


def test_a_view_gets_an_early_sample_and_never_one_from_the_view_before(start):
    bench = start()
    bench.sample(0.5)
    assert bench.after(1) == []
    bench.camera.view_started()
    assert bench.sample(0.5)["cd"] > 0.9
    assert bench.after(3.5) == []  # the regular one is now being taken
    until(lambda: not bench.camera._link._worker._inbox.empty())  # its answer is waiting, and shows the face
    bench.show("empty")
    bench.camera.view_started()
    assert bench.sample(0.5)["cd"] == 0


def test_calibration_moves_the_edges(start):
    elsewhere = Calibration(least_yaw=20, most_yaw=60)
    assert start(calibration=elsewhere.stored()).sample()["cd"] < 0.1


def test_a_camera_that_will_not_open_gives_its_reason_and_is_used_once_it_does(start):
    bench = start("absent")
    for behaviour, reason in (("absent", "not_found"), ("denied", "denied"), ("busy", "busy")):
        bench.controls.do(behaviour)
        expected = reason if LINUX else "unavailable"
        sample = until(lambda: (sample := bench.sample())["reason"] == expected and sample)  # noqa: B023
        assert (sample["cd"], bench.camera.status) == (None, expected)
    bench.recovers()


def test_a_camera_that_fails_in_use_gives_its_reason_and_resumes(start):
    bench = start()
    bench.recovers()
    for behaviour, reason in (("dark", "dark"), ("frozen", "frozen"), ("absent", "unplugged")):
        (bench.show if behaviour == "dark" else bench.controls.do)(behaviour)
        sample = bench.sample()
        assert (sample["cd"], sample["reason"], bench.camera.status) == (None, reason, reason)
        bench.recovers()


def test_missing_samples_keep_time_while_a_camera_is_slow_to_open(start):
    bench = start("slow")
    assert bench.after(0.5) == []
    until(lambda: bench.controls.reached)
    pid = bench.camera.pid
    samples = [sample for _ in range(25) for sample in bench.after(1)]
    assert [(sample["cd"], sample["reason"]) for sample in samples] == [(None, "starting")] * 5
    bench.controls.do("face")
    assert bench.sample(0)["cd"] > 0.9
    assert bench.camera.pid == pid


def test_a_stuck_process_is_replaced(start):
    bench = start()
    bench.recovers()
    pid = bench.camera.pid
    bench.show("stuck")
    samples = [sample for _ in range(20) for sample in bench.after(1)]
    assert [(sample["cd"], sample["reason"]) for sample in samples] == [(None, "stalled")] * 3
    until(lambda: gone(pid))
    bench.controls.do("face")
    assert bench.sample(0)["cd"] > 0.9


def test_a_process_that_keeps_dying_is_started_ever_less_often(start):
    bench = start("crash")
    starts, reasons = 0, set()
    for _ in range(30):
        reasons |= {sample["reason"] for sample in bench.after(1)}
        if bench.camera._link._worker:
            starts += 1
            until(lambda: not bench.camera.poll() and not bench.camera._link._worker)
    assert reasons == {"crashed"}
    assert starts == 5  # after 0, 1, 2, 4 and 8 seconds
    bench.controls.do("face")
    bench.after(60)
    assert bench.sample(0)["cd"] > 0.9


def test_standby_holds_the_camera_for_thirty_seconds_and_off_not_at_all(start):
    bench = start()
    bench.recovers()
    pid = bench.camera.pid
    bench.camera.want("standby")
    bench.camera.view_started()
    assert [sample for _ in range(29) for sample in bench.after(1)] == []
    assert bench.camera.pid == pid
    bench.after(1)
    until(lambda: gone(pid))

    bench.camera.want("sampling")
    bench.recovers()
    pid = bench.camera.pid
    bench.show("stuck")
    bench.camera.want("off")
    until(lambda: gone(pid))
    bench.camera.want("standby")
    assert (bench.after(10), bench.camera.pid, bench.camera.status) == ([], None, "")


def test_the_process_ends_with_a_killed_window_even_inside_a_stuck_driver(controls):
    with watching(0, 1, "tests.gaze.cameras:serve") as (window, samples):
        pid = next(sample["pid"] for sample in samples if sample["cd"])
        controls.do("stuck")
        until(lambda: controls.reached)
        window.kill()
        until(lambda: gone(pid))


def test_every_reason_has_plain_words():
    assert all(tr(f"camera.{reason}").endswith(".") for reason in Reason)


def test_what_the_camera_option_takes(tmp_path, monkeypatch):
    assert parse_camera(None) is parse_camera("None") is None
    assert parse_camera("1") == parse_camera("/dev/video1") == Source("1")
    monkeypatch.chdir(tmp_path)
    video = face_video(tmp_path / "mañana 100%d.mp4")
    assert parse_camera(video.name) == Source(str(video.resolve()))
    check_source(parse_camera(video.name))

    (tmp_path / "notes.mp4").write_text("Not a video.\n" * 200)
    for text, cause in (
        ("-1", "no such file"),
        ("", "no such file"),
        (".", "not a file"),
        ("notes.mp4", "not a video"),
    ):
        with pytest.raises(InputError, match=cause):
            parse_camera(text)
    (tmp_path / "cut.mp4").write_bytes(video.read_bytes()[:3000])
    with pytest.raises(InputError, match=r"cut\.mp4: is not a video that can be read"):
        check_source(parse_camera("cut.mp4"))


def test_over_a_minute_no_frame_is_written_and_no_socket_opened(long_run):
    folder, samples = long_run
    seen = []
    for sample in samples:
        seen.append(sample)
        if sample["cd"] is not None:
            assert psutil.Process(sample["pid"]).net_connections("inet") == []
            if sample["time"] > 70:
                break
    measurement = [sample for sample in seen if sample["cd"] is not None]
    assert len({sample["pid"] for sample in measurement}) == 1
    assert sample["heavy"] == []
    assert psutil.Process(sample["pid"]).memory_info().rss < 150e6
    looped = [sample["cd"] for sample in measurement if sample["time"] > 20]
    assert max(looped) > 0.9
    assert min(looped) == 0
    assert list((folder / "home").iterdir()) == []
    if LINUX:  # every byte that it wrote anywhere, its answers included
        assert 0 < psutil.Process(sample["pid"]).io_counters().write_chars < 600 * len(seen)
    if (folder / "trace").exists():
        calls = (folder / "trace").read_text()
        assert "face.mp4" in calls
        assert "AF_INET" not in calls
        assert set(re.findall(r'"([^"]*)", O_(?:WRONLY|RDWR)', calls)) <= {os.devnull}
