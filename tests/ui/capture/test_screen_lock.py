"""The system's own announcement, sent to a process with the system's own kind of window."""

import os
import shutil
import subprocess
import sys

import pytest

pytestmark = pytest.mark.window

PROGRAM = """
import ctypes, subprocess, sys, time
from types import SimpleNamespace
import shiboken6
from PySide6.QtWidgets import QApplication, QWidget
from ifusion.ui.capture.focus import FocusTracker

def announce(locked):
    if sys.platform == "win32":
        (window,) = [window for window in app.allWindows() if window.objectName() == "session"]
        for change in (0x9, 0x7 if locked else 0x8):  # the first is about remote control
            ctypes.windll.user32.PostMessageW(ctypes.c_void_p(window.winId()), 0x02B1, change, 0)
    else:
        signal = ["/org/gnome/ScreenSaver", "org.gnome.ScreenSaver.ActiveChanged", f"boolean:{str(locked).lower()}"]
        subprocess.run(["dbus-send", "--session", "--type=signal", *signal], check=True)

def until_locked_is(wanted, meanwhile=lambda: None):
    while away.get("locked") is not wanted:
        meanwhile()
        app.processEvents()
        time.sleep(0.05)
    print(wanted)

app, away = QApplication([]), {}
browser = QWidget()
FocusTracker(browser, SimpleNamespace(away=away.__setitem__, touch=lambda *_: None))
browser.show()
until_locked_is(False)
for locked in (True, False):
    until_locked_is(locked, lambda: announce(locked))
browser.close()
shiboken6.delete(browser)
"""


@pytest.mark.skipif(sys.platform != "win32" and not shutil.which("dbus-run-session"), reason="needs Windows or D-Bus")
def test_reading_stops_while_the_screen_is_locked():
    command, platform = [sys.executable, "-c", PROGRAM], "windows"
    if sys.platform != "win32":
        command, platform = ["dbus-run-session", "--", *command], "offscreen"
    variables = os.environ | {"QT_QPA_PLATFORM": platform}
    result = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout.split()) == (0, ["False", "True", "False"]), result.stderr
    assert "Traceback" not in result.stderr
