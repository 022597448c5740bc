"""Profiles that real browsers wrote, with no network but loopback."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.histories import files_holding
from tests.recording.importing.real_browsers import READ_FOR, SITE
from tests.recording.importing.test_import import bring, pages, views

ISOLATED = ["unshare", "--map-root-user", "--net"]


@pytest.mark.reference
@pytest.mark.parametrize(("browser", "place"), [("chromium", ".config/chromium"), ("firefox-esr", ".mozilla/firefox")])
def test_a_browser_is_imported_while_it_runs_and_again_afterwards(store, tmp_path, browser, place):
    if not (shutil.which(browser) and shutil.which("unshare")) or subprocess.run([*ISOLATED, "true"]).returncode:
        pytest.skip(f"needs {browser} and a network namespace")
    (home := tmp_path / "home").mkdir()
    script = [*ISOLATED, sys.executable, Path(__file__).with_name("real_browsers.py"), browser, home]
    with subprocess.Popen(script, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as running:
        assert running.stdout.readline() == "browsed\n"
        deadline = time.monotonic() + 60
        while len(views(store)) < 5 and time.monotonic() < deadline:  # Chromium saves every ten seconds
            time.sleep(1)
            bring(store, home / place)
        assert len(views(store)) == 5
    assert running.returncode == 0
    assert bring(store, home / place).views == 0
    seconds = {url.removeprefix(SITE): seconds for url, seconds in views(store)}
    assert list(seconds) == ["/start", "/comets", "/moons", "/thanks", "/last"] and None not in seconds.values()
    assert all(planned - 1 < seconds[page] < planned + 10 for page, planned in READ_FOR.items())
    assert (f"{SITE}/comets", "Comets and their tails") in pages(store)
    assert store.pages.bookmarks() == [(f"{SITE}/last", "Last")]
    assert [text for text in ("zztoken", "Zzname", "Zzfamily") if files_holding(store.folder.root, text)] == []
