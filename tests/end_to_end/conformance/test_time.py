import io
import signal
import subprocess
import sys
import time
import wave

import pytest

from tests.end_to_end.desktop import wait_for
from tests.end_to_end.stopwatch import TICK, Stopwatch

AWAY = 3.5  # seconds; a shorter gap in the clock is not taken for sleep
OTHER_PROGRAM = """
from PySide6.QtWidgets import QApplication, QLabel
application = QApplication()
window = QLabel(windowTitle="Another program")
window.show()
application.exec()
"""


# Each absence yields when the person is seen to have left, and ends when they are seen to be back.
def another_tab(reader):
    reader.press("ctrl+t", until_title="New tab")
    yield
    reader.press("ctrl+w", until_title="Timed")


def another_window(reader):
    with subprocess.Popen([sys.executable, "-c", OTHER_PROGRAM], env=reader.desktop.environment) as other:
        try:
            reader.desktop.wait_for_title("Another program")
            yield
        finally:
            other.kill()
    reader.desktop.wait_for_title("Timed")


def minimised(reader):
    window = reader.desktop.xdotool("getactivewindow")
    reader.desktop.xdotool("windowminimize", window)
    wait_for(lambda: "iFusion" not in reader.desktop.title(), "the window to go")
    yield
    reader.desktop.xdotool("windowactivate", "--sync", window)
    reader.desktop.wait_for_title("Timed")


def a_dialog(reader):
    reader.press("ctrl+s", until_title="Save page as")
    yield
    reader.press("Escape", until_title="Timed")


def paused(reader):
    reader.toggle_pause()
    yield
    reader.toggle_pause()


def suspended(reader):
    """A stopped process sees just what a sleeping machine's does: a gap in its clock."""
    reader.program.send_signal(signal.SIGSTOP)
    yield
    reader.program.send_signal(signal.SIGCONT)


@pytest.mark.parametrize("absence", [another_tab, another_window, minimised, a_dialog, paused, suspended])
def test_time_away_is_not_read_and_the_view_continues(reader, absence):
    timed, after = reader.page("<title>Timed</title><p>Text"), reader.page("<title>After</title><p>Text")
    watch, steps = Stopwatch(), absence(reader)
    reader.type_address(timed)
    with watch.starting():
        reader.press("Return", until_title="Timed")
    reader.wait_until_measured(timed)
    with watch.stopping():
        next(steps)
    time.sleep(AWAY)
    with watch.starting():
        next(steps, None)
    reader.read_on(1)
    reader.type_address(after)
    with watch.stopping():
        reader.press("Return", until_title="After")
    reader.wait_until_measured(after)
    (_, view), _ = reader.views()
    watch.check(view.reading_time, may_lose=2 * TICK if absence is suspended else TICK)  # a gap begins at a tick
    assert not view.kept


def sound(seconds):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 1, 8000, 0, "NONE", ""))
        writer.writeframes(bytes([100, 156]) * 4000 * seconds)
    return file.getvalue()


def test_media_time_runs_while_it_plays(reader):
    source = reader.web.page("/sound.wav", sound(2), Content_Type="audio/wav")
    reader.read(
        f"<audio id=a src={source} onended='document.title = `Ended`'></audio><script>onclick = () => a.play()</script>"
    )
    began = time.monotonic()
    reader.click(300, 200)
    reader.desktop.wait_for_title("Ended")
    elapsed = time.monotonic() - began
    reader.read_on(2)
    assert 2 - TICK <= reader.only_view().media_time <= elapsed + TICK


@pytest.mark.parametrize(
    "start", ["onclick='this.play()'", "autoplay onloadeddata='this.pause()' onclick='this.play()'"]
)
def test_a_muted_video_that_the_person_starts_is_media_time(reader, start):
    source = reader.web.page("/muted.wav", sound(2), Content_Type="audio/wav")
    reader.read(f"<video src={source} muted width=600 height=400 {start}></video>")
    reader.click(300, 200)
    reader.wait_for("media_time", 1.2)


def test_media_time_stops_when_its_frame_is_taken_away(reader):
    source = reader.web.page("/long.wav", sound(30), Content_Type="audio/wav")
    player = reader.page(
        f"<audio src={source}></audio><script>onclick = () => document.querySelector('audio').play()</script>"
    )
    reader.read(
        f"<iframe width=600 height=400 src={player.replace('127.0.0.1', 'localhost')}></iframe>"
        "<script>onclick = () => document.querySelector('iframe').remove()</script>"
    )
    reader.click(300, 200)
    reader.wait_for("media_time", 0.5)
    reader.click(800, 500)
    reader.wait_for("clicks", 2)

    def has_stopped():
        played = reader.latest("media_time")
        reader.read_on(0.5)
        return reader.latest("media_time") == played

    wait_for(has_stopped, "media time to stand still", 15)  # the sound itself lasts 30 s
    played = reader.latest("media_time")
    assert reader.only_view().media_time == played


@pytest.mark.parametrize("repeat", ["loop", "onended='this.load()'"], ids=["background", "advertisements"])
def test_silent_video_that_starts_by_itself_is_not_media_time(reader, repeat):
    source = reader.web.page("/loop.wav", sound(1), Content_Type="audio/wav")
    reader.read(f"<video src={source} muted {repeat} autoplay ontimeupdate='document.title = `Playing`'></video>")
    reader.click(600, 400)
    reader.desktop.wait_for_title("Playing")
    assert reader.only_view(clicks=1).media_time == 0
