"""Importing scripted histories, in which every visit is to a page of its own: the most work for the privacy filter."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import Figure, median_seconds
from tests.other_browsers import chromium_profile, firefox_profile, reading


def figures():
    for browser, profile, visits in (
        ("Chromium", chromium_profile, 10_000),
        ("Chromium", chromium_profile, 100_000),
        ("Firefox", firefox_profile, 100_000),
    ):
        with tempfile.TemporaryDirectory() as folder:
            path = profile(Path(folder, "profile"), reading(visits, sites=visits // 30))
            for feature in ("Importing (command)", "Importing again, with nothing new (command)"):
                yield Figure(feature, f"{visits:,} visits, {browser}", _seconds(path, folder))


def _seconds(path, data):
    command = [sys.executable, "-m", "ifusion", "import", path, "--data-dir", data]
    return median_seconds(lambda: subprocess.run(command, check=True, capture_output=True), 1)
