"""Videos by time, in the formats that people have."""

import cv2
import numpy as np
import pytest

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
