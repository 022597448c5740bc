"""A person at the real program, and what its store says of them."""

import itertools
import subprocess
import sys
from contextlib import suppress

from ifusion.errors import IFusionError
from ifusion.signals.rules import Rules
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from tests.end_to_end.desktop import wait_for

REST = 1.5 * Rules().scroll_gap
TOOLBAR = 84  # pixels above the page
_numbers = itertools.count(1)


def words(count):
    return " ".join(["word"] * count)


def stored_views(data_dir):
    """Each view with its address, in order. It reads while the program runs."""
    with suppress(IFusionError), Store.join(Folder.personal(data_dir)) as store, store.transaction(write=False):
        return [
            (store.pages.get(view.page).url, view)
            for session in store.sessions.all()
            for view in store.sessions.fold(session)
        ]
    return []


class Reader:
    def __init__(self, desktop, web, folder, camera="none"):
        self.desktop, self.web, self.data_dir = desktop, web, folder / "data"
        self.home = folder / "home"
        self.home.mkdir(exist_ok=True)
        environment = {name: value for name, value in desktop.environment.items() if not name.startswith("XDG_")}
        first = f"{web.root}/start-{next(_numbers)}"
        command = [sys.executable, "-m", "ifusion", "browse", first, "--camera", camera, "--data-dir", self.data_dir]
        environment |= {"HOME": str(self.home)}
        self.program = subprocess.Popen(command, env=environment)
        self._since = 0
        try:
            self.wait_until_measured(first)
        except BaseException:
            self.close()  # or its window would take the next test's keys
            raise
        self.begin()

    def close(self):
        self.program.kill()
        self.program.wait()

    def quit(self):
        self.desktop.key("ctrl+q")
        assert self.program.wait(60) == 0

    def store(self):
        return Store.join(Folder.personal(self.data_dir))

    def begin(self):
        self._since = len(stored_views(self.data_dir))

    def views(self):
        """Since `begin`, by the path of their address."""
        return [(url.removeprefix(self.web.root), view) for url, view in stored_views(self.data_dir)[self._since :]]

    def page(self, body, **headers):
        return self.web.page(f"/page-{next(_numbers)}", f"<!doctype html><meta charset=utf-8>{body}", **headers)

    def type_address(self, url):
        self.desktop.key("ctrl+l")
        self.desktop.type(url)
        self.desktop.key("Delete")

    def go(self, url):
        self.type_address(url)
        self.desktop.key("Return")

    def press(self, key, until_title):
        self.desktop.key(key)
        self.desktop.wait_for_title(until_title)

    def toggle_pause(self):
        def is_paused():
            with self.store() as store:
                return bool(store.state.paused)

        before = is_paused()
        self.desktop.key("ctrl+shift+space")
        wait_for(lambda: is_paused() != before, "recording to pause or resume")

    def open(self, url):
        """Returns when the page has been measured, and so is drawn and takes input."""
        self.go(url)
        self.wait_until_measured(url)
        self.point(500, 300)
        return url.removeprefix(self.web.root)

    def read(self, body, **headers):
        return self.open(self.page(body, **headers))

    def wait_until_measured(self, url):
        def is_measured():
            latest = stored_views(self.data_dir)[self._since :][-1:]
            return latest and latest[0][0] == url and latest[0][1].words is not None

        wait_for(is_measured, f"a measured view of {url}")

    def latest(self, attribute):
        return getattr(self.views()[-1][1], attribute) or 0

    def wait_for(self, attribute, value):
        wait_for(lambda: self.latest(attribute) >= value, f"{attribute} to reach {value}", 40)

    def read_on(self, seconds):
        """Returns when the store has that much more of the view, and so all that was recorded before."""
        self.wait_for("reading_time", self.latest("reading_time") + seconds)

    def scroll(self, *gestures):
        """Each is a key or a wheel's notches, and is counted before the next is made."""
        for gesture in gestures:
            before = self.latest("scrolls")
            self.gesture(gesture)
            self.wait_for("scrolls", before + 1)

    def gesture(self, *gestures):
        """With a rest after each, as input that is closer together is one gesture."""
        for gesture in gestures:
            (self.desktop.key if isinstance(gesture, str) else self.desktop.wheel)(gesture)
            self.desktop.xdotool("sleep", REST)

    def point(self, x, y):
        self.desktop.point(x, y + TOOLBAR)

    def click(self, x, y, button=1):
        self.desktop.click(x, y + TOOLBAR, button)

    def page_size(self):
        shape = dict(
            line.split("=") for line in self.desktop.xdotool("getactivewindow", "getwindowgeometry", "--shell").split()
        )
        return int(shape["WIDTH"]), int(shape["HEIGHT"]) - TOOLBAR

    def leave(self):
        """Go on to another page, and return the views before it. Nothing more can be added to them then."""
        self.read("<p>The end")
        return self.views()[:-1]

    def only_view(self, **reaching):
        """Once it has reached these counts. Whether it went past them is for the test to check."""
        for attribute, value in reaching.items():
            self.wait_for(attribute, value)
        ((_, view),) = self.leave()
        return view

    def paths(self):
        return [path for path, _ in self.leave()]
