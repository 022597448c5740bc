"""The camera's process. It answers one request at a time, and frames leave it only for the camera check."""

import os
import queue
import threading
from pathlib import Path
from typing import Never

from ifusion.gaze.concentration import Calibration
from ifusion.gaze.samples import CameraReply
from ifusion.gaze.source import Source, attached_cameras
from ifusion.worker import Channel

Request = tuple[Calibration, bool]  # the screen's edges, and whether one frame is wanted for a preview


def configure_libraries() -> None:
    """Call before importing numpy and OpenCV, which read some of these only as they load."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads spin
    os.environ["OPENCV_LOG_LEVEL"] = "OFF"  # every failure is reported in our own words
    os.environ["OPENCV_IO_MAX_IMAGE_PIXELS"] = "250000000"  # above any camera's; a small file can claim far more
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    os.environ["OPENCV_OPENCL_RUNTIME"] = "disabled"  # loading a graphics driver costs memory and gains nothing here


def _listen(channel: Channel[Request, CameraReply], requests: queue.SimpleQueue[Request]) -> None:
    try:
        while True:
            requests.put(channel.receive())
    finally:
        os._exit(0)  # the window has gone. A gentler exit would wait for a driver that may be stuck


def serve(channel: Channel[Request, CameraReply], source: Source, played: float) -> None:
    """The camera is opened on the main thread, which is the only one from which macOS asks for permission."""
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(channel, requests), daemon=True).start()
    configure_libraries()
    from ifusion.gaze.estimator import GazeEstimator
    from ifusion.gaze.frames import Device, Playback
    from ifusion.gaze.landmarks import FaceModels
    from ifusion.gaze.sampling import take_preview, take_sample

    estimator = GazeEstimator(FaceModels())
    feed = Playback(Path(source.name), played) if source.index is None else Device(source)
    while True:
        while requests.empty() and feed.drop_frame():
            pass
        calibration, preview = requests.get()
        channel.send(
            take_preview(feed, estimator, calibration)
            if preview
            else CameraReply(take_sample(feed, estimator, calibration))
        )


def try_video(channel: Channel[Never, bool], source: Source) -> None:
    """Sends whether the video's first frame can be decoded."""
    configure_libraries()
    from ifusion.gaze.frames import CameraError, Video

    try:
        channel.send(Video(Path(source.name)).at(0) is not None)
    except CameraError:
        channel.send(False)


def send_cameras(channel: Channel[Never, dict[int, str]]) -> None:
    channel.send(attached_cameras())
