"""My preferences, on scripted histories of 10,000 and 100,000 views."""

import json
import os
import random
import string
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from ifusion.preferences.summary import Preferences
from ifusion.preferences.topics.tables import topics_of_table
from ifusion.preferences.types import PageQuery
from ifusion.recording.forgetting import OnePage, forget
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from tests.benchmarks.timing import Figure, median_seconds
from tests.histories import fill

SIZES = (10_000, 100_000)


def figures():
    for views in SIZES:
        with tempfile.TemporaryDirectory() as data, Store.open(Folder.personal(Path(data))) as store:
            fill(store, views, rated=views // 100)
            for feature, value, *unit in _measured(store, data):
                yield Figure(feature, f"{views:,} views", value, *unit)
    for pages in SIZES:
        yield Figure("Topics of a table (Python)", f"{pages:,} pages", _topics(pages))
    for words, milliseconds in _in_a_window("page").items():
        yield Figure("Reading a page's terms, links and items (in the page)", f"{words} words", milliseconds, "ms")


def _topics(pages):
    """Each page has a title and 200 words, a quarter of them on one of 40 subjects."""
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(50_000)]
    rows = []
    for page in range(pages):
        own = chance.choices(words[page % 40 * 30 : (page % 40 + 1) * 30], k=50)
        rows.append((page, " ".join(own[:6]), " ".join(own + chance.choices(words, k=150))))
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(rows, columns=["PageID", "Title", "Text"]).to_csv(Path(folder, "pages.csv"), index=False)
        return median_seconds(lambda: topics_of_table(Path(folder)), 1)


def _measured(store, data):
    preferences = Preferences()
    yield "Preferences from nothing (Python)", median_seconds(lambda: preferences.summary(store), 1)
    page = preferences.summary(store)["pages"][0]
    ratings = iter([1, 2, 3, 4])

    def correct(then):
        store.sessions.rate(page["session"], page["id"], next(ratings), 0, "correction")
        then(store)

    yield "Every page re-ranked after a rating (Python)", median_seconds(lambda: correct(preferences.learn))
    yield "All preferences after a rating (Python)", median_seconds(lambda: correct(preferences.summary), 1)
    yield "Searching pages (Python)", median_seconds(lambda: preferences.find(store, PageQuery("dark comet")))
    command = [sys.executable, "-m", "ifusion", "preferences", "--json", "--data-dir", data]
    printing = median_seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    yield "Preferences, with nothing new (command)", printing
    window = _in_a_window("screen", data)
    yield "Opening My preferences (window)", window["opening"]
    yield "Longest stall while preferences are refreshed (window)", window["stall"] * 1000, "ms"
    yield "Memory of the analysis process at its peak (window)", window["memory"] / 1e6, "MB"
    yield "Forgetting a page (Python)", median_seconds(lambda: forget(store, OnePage(page["url"])), 1)


def _in_a_window(*arguments):
    """A process of its own, so that what the window must import is counted."""
    command = [sys.executable, "-m", "tests.benchmarks.preferences_window", *arguments]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    root = Path(__file__).parents[2]
    return json.loads(subprocess.run(command, env=environment, cwd=root, check=True, capture_output=True).stdout)
