"""The camera's process. It answers one request at a time, and frames leave it only for the camera check."""

import os
import queue
import threading
from pathlib import Path
from typing import Never

from ifusion.gaze.concentration import Calibration
from ifusion.gaze.quiet import quieten_libraries
from ifusion.gaze.samples import CameraReply
from ifusion.gaze.source import Source
from ifusion.worker import Channel

Request = tuple[Calibration, bool]  # the screen's edges, and whether one frame is wanted for a preview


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
    quieten_libraries()
    from ifusion.gaze.estimator import GazeEstimator
    from ifusion.gaze.frames import Device, Playback
    from ifusion.gaze.landmarks import FaceModels
    from ifusion.gaze.preview import take_preview
    from ifusion.gaze.sampling import take_sample

    reader = GazeEstimator(FaceModels())
    feed = Playback(Path(source.name), played) if source.index is None else Device(source.index)
    while True:
        while requests.empty() and feed.keep_up():
            pass
        calibration, preview = requests.get()
        channel.send(
            take_preview(feed, reader, calibration) if preview else CameraReply(take_sample(feed, reader, calibration))
        )


def try_video(channel: Channel[Never, bool], source: Source) -> None:
    """Sends whether the video's first frame can be decoded."""
    quieten_libraries()
    from ifusion.gaze.frames import Fault, Video

    try:
        channel.send(Video(Path(source.name)).at(0) is not None)
    except Fault:
        channel.send(False)
