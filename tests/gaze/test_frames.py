"""Videos by time, in the formats that people have."""

import cv2
import numpy as np
import pytest
from PIL import Image

from ifusion.gaze.frames import CameraError, Playback, Video
from ifusion.gaze.source import is_video
from tests.faces import HEIGHT, WIDTH, write_video


def counting(path, frames=120):
    """Ten frames a second, with a bar whose length is the frame's number."""
    bars = (
        cv2.rectangle(np.zeros((HEIGHT, WIDTH, 3), np.uint8), (0, 0), (4 * n + 3, 99), (255,) * 3, -1)
        for n in range(frames)
    )
    return write_video(path, bars)


def number(frame):
    return round((frame[50, :, 1] > 128).sum() / 4) - 1


@pytest.mark.parametrize("ending", [".mp4", ".avi", ".mkv", ".mov", ".webm"])
def test_a_video_plays_in_real_time_and_loops(tmp_path, monkeypatch, ending):
    path = counting(tmp_path / f"video{ending}")
    assert is_video(path)
    clock = [100.0]
    monkeypatch.setattr(Playback, "now", lambda self: clock[0])
    playback = Playback(path, played=1.05)
    for seconds, expected in ((0, 10), (0, 10), (0.2, 12), (6, 70), (10.9, 119), (11.5, 5), (1207, 80), (1214, 30)):
        clock[0] = 100 + seconds
        assert number(playback.frame()) == expected


def with_varying_rate(path, tenths):
    """A GIF whose frames last so many tenths of a second each. Unlike OpenCV's formats, it can hold any timing."""
    bars = [np.tile(np.arange(WIDTH) < 4 * n + 4, (100, 1)).astype(np.uint8) * 255 for n in range(len(tenths))]
    first, *others = map(Image.fromarray, bars)
    first.save(path, save_all=True, append_images=others, duration=[100 * each for each in tenths])
    return path


@pytest.mark.parametrize("tenths", [[1] * 60 + [10] * 20, [10] * 20 + [1] * 60, [1] * 10 + [200] + [1] * 50])
@pytest.mark.parametrize("every", [1, 37, 101])
def test_frames_go_by_their_time_stamps_when_the_rate_varies(tmp_path, tenths, every):
    video = Video(with_varying_rate(tmp_path / "video.gif", tenths))
    shown = np.repeat(range(len(tenths)), tenths)[:-9]
    assert [number(video.at(tenth / 10)) for tenth in range(0, len(shown), every)] == list(shown[::every])
    assert video.at(sum(tenths) / 10 + 1) is None


def test_a_video_with_a_varying_rate_plays_in_real_time(tmp_path, monkeypatch):
    monkeypatch.setattr(Playback, "now", lambda self: 0)
    path = with_varying_rate(tmp_path / "video.gif", [1] * 60 + [10] * 20)
    assert [number(Playback(path, played).frame()) for played in (3, 6.5, 15.5)] == [30, 60, 69]


def test_a_recording_that_was_cut_short_plays_as_far_as_it_goes(tmp_path):
    path = counting(tmp_path / "video.avi")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    video = Video(path)
    assert number(video.at(1)) == 10
    assert video.at(11) is None
    assert number(video.at(11, looped=True)) < 70


def test_a_video_of_one_frame_loops(tmp_path):
    video = Video(counting(tmp_path / "video.mp4", frames=1))
    assert [number(video.at(step / 10, looped=True)) for step in range(12)] == [0] * 12


def test_a_video_that_goes_away_is_a_fault(tmp_path):
    with pytest.raises(CameraError) as raised:
        Playback(tmp_path / "gone.mp4", 0).frame()
    assert raised.value.reason == "unreadable"
