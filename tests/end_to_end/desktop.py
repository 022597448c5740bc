"""A real X display with a window manager, and real input to it."""

import os
import shutil
import subprocess
import time

TOOLS = ("Xvfb", "openbox", "xdotool")


def missing_tools():
    return [tool for tool in TOOLS if not shutil.which(tool)]


def wait_for(condition, what, seconds=60):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.1)
    return value


class Desktop:
    def __init__(self, size="1280x800"):
        number, tell = os.pipe()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = ["Xvfb", "-displayfd", str(tell), "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
        self.server = subprocess.Popen(command, pass_fds=[tell], **quiet)
        os.close(tell)
        with os.fdopen(number) as answer:
            self.variables = {"DISPLAY": f":{answer.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        self.window_manager = subprocess.Popen(["openbox"], env=self.environment, **quiet)
        wait_for(lambda: self.xdotool("get_num_desktops", check=False), "the window manager")

    @property
    def environment(self):
        return os.environ | self.variables

    def close(self):
        for process in (self.window_manager, self.server):
            process.terminate()
            process.wait()

    def xdotool(self, *arguments, check=True):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=check).stdout.strip()

    def title(self):
        """That of the window with the keyboard. A new window is active a moment sooner, when keys are still lost."""
        return self.xdotool("getwindowfocus", "getwindowname", check=False)

    def wait_for_title(self, part):
        wait_for(lambda: part in self.title(), f"a title with {part!r}")

    def key(self, *keys):
        self.xdotool("key", "--delay", 40, *keys)

    def type(self, text):
        self.xdotool("type", "--delay", 8, "--", text)

    def point(self, x, y):
        """Move the pointer within the active window."""
        self.xdotool("getactivewindow", "mousemove", "--window", "%1", int(x), int(y))

    def click(self, x, y, button=1):
        self.point(x, y)
        self.xdotool("click", button)

    def wheel(self, notches):
        """One burst; down when positive."""
        self.xdotool("click", "--repeat", abs(notches), "--delay", 20, 5 if notches > 0 else 4)
