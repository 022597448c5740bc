"""Korean through the real Fcitx, on a message bus of the test's own."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.end_to_end.desktop import wait_for
from tests.end_to_end.reader import Reader

QUICK = "TheseKeysArriveInTheOrderOfTyping.0123456789"
PROFILE = """[Groups/0]
Name=Default
Default Layout=us
DefaultIM=hangul
[Groups/0/Items/0]
Name=keyboard-us
[Groups/0/Items/1]
Name=hangul
[GroupOrder]
0=Default
"""


@pytest.fixture
def fcitx(desktop, tmp_path, monkeypatch):
    if not (shutil.which("dbus-daemon") and Path("/usr/share/fcitx5/addon/hangul.conf").exists()):
        pytest.skip("needs dbus-daemon and fcitx5-hangul")
    (tmp_path / ".config/fcitx5").mkdir(parents=True)
    (tmp_path / ".config/fcitx5/profile").write_text(PROFILE)
    environment = {"HOME": str(tmp_path), "PATH": desktop.environment["PATH"], **desktop.variables}
    bus_command = ["dbus-daemon", "--session", "--print-address", f"--address=unix:dir={tmp_path}"]
    with subprocess.Popen(bus_command, env=environment, stdout=subprocess.PIPE, text=True) as bus:
        environment["DBUS_SESSION_BUS_ADDRESS"] = address = bus.stdout.readline().strip()
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)
        monkeypatch.setenv("QT_IM_MODULE", "fcitx")
        log = tmp_path / "fcitx.log"
        with log.open("w") as output, subprocess.Popen(["fcitx5"], env=environment, stderr=output) as method:
            try:
                wait_for(lambda: "Loaded addon ibusfrontend" in log.read_text(), "Fcitx")
                yield
            finally:
                method.kill()
                bus.kill()


def test_korean_appears_and_counts_as_input(fcitx, desktop, web, tmp_path):
    reader = Reader(desktop, web, tmp_path)

    def inputs():
        with reader.store() as store:
            return sum(event.kind == "input" for event in store.sessions.events(store.sessions.all()[-1].id))

    try:
        # No address is typed, as one that came out wrong would be searched for on the web.
        form = reader.page("<textarea oninput='document.title = escape(value)'></textarea>")
        web.page(web.requests[0][0], "", status=302, Location=form)
        desktop.key("F5")
        reader.wait_until_measured(form)
        reader.click(50, 20)
        desktop.type(QUICK)
        desktop.wait_for_title(QUICK)
        desktop.key("ctrl+space")
        desktop.type("gksrmf")
        desktop.wait_for_title("%uD55C")  # 한
        reader.read_on(2)
        before = inputs()
        desktop.xdotool("type", "--delay", 300, "gksrmf" * 3)
        wait_for(lambda: inputs() >= before + 3, "the typing to be noted", 15)
    finally:
        reader.close()
