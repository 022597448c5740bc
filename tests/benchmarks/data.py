"""Reading and writing tables beside pandas; export and merge, of made-up sessions as busy as real ones."""

import gzip
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyrage

from ifusion.store.folders import Folder
from ifusion.store.store import Store
from ifusion.study.definition.keys import create_key, read_key, recipient
from ifusion.study.results.bundle_file import write_bundle
from ifusion.tables.export.writer import write_table
from ifusion.tables.read.views import read_views
from tests import histories
from tests.benchmarks.timing import Figure, median_seconds
from tests.bundles import bundle

IDS = {"UserId": "str", "PageID": "str"}


def made_up_views(count):
    chance = np.random.default_rng(0)
    columns = {
        "UserId": np.arange(count) // 290,
        "PageID": chance.integers(count // 3, size=count),
        "RT": chance.lognormal(2, 1, count).round(3),
        "SC": chance.poisson(4, count),
        "PS": chance.random(count) < 0.05,
        "CD": chance.random(count).round(4),
        "ER": chance.integers(1, 6, count),
    }
    return read_views(pd.DataFrame(columns))


def command(*arguments):
    subprocess.run([sys.executable, "-m", "ifusion", *map(str, arguments)], check=True, capture_output=True)


def table_figures(folder):
    plain, european = folder / "plain.csv", folder / "european.csv"
    for count in (90_000, 900_000):
        views, size = made_up_views(count), f"{count:,} views"
        theirs = median_seconds(partial(views.to_csv, european, index=False, sep=";", decimal=","), 1)
        ours = median_seconds(partial(write_table, views, plain))
        yield Figure("Write a table (Python)", size, ours, peer="pandas to_csv", theirs=theirs)
        for feature, file, dialect in (
            ("Read and check a table (Python)", plain, {}),
            ("Read and check one with decimal commas (Python)", european, {"sep": ";", "decimal": ","}),
        ):
            ours = median_seconds(partial(read_views, file))
            theirs = median_seconds(partial(pd.read_csv, file, dtype=IDS, **dialect))
            yield Figure(feature, size, ours, peer="pandas read_csv, unchecked", theirs=theirs)


def export_figures(folder):
    for count in (10_000, 100_000):
        with Store.open(Folder.personal(folder / str(count))) as store:
            histories.fill(store, count, contents=False, folded=False)
        export = partial(command, "export", "--data-dir", folder / str(count), "-o", folder / "exported")
        yield Figure("Export (command)", f"{count:,} views", median_seconds(export, 1))


def merge_figures(folder):
    key, inbox = folder / "researcher.key", folder / "inbox"
    public_key = create_key(key)
    session = bundle("WHO", views=291)
    write_bundle(session, public_key, folder / "one")
    plain = gzip.decompress(pyrage.decrypt((folder / "one").read_bytes(), [read_key(key)]))
    inbox.mkdir()
    for first, count in ((0, 31), (31, 1000)):
        for number in range(first, count):
            # The same session under other ids, and of other pages: making each anew would outlast the merge.
            own = plain.replace(b"WHO", b"p%d" % number).replace(b"page000", b"page%03d" % (number % 100))
            (inbox / f"{number}.ifusion").write_bytes(pyrage.encrypt(gzip.compress(own, 1), [recipient(public_key)]))
        merge = partial(command, "merge", inbox, "--key", key, "-o", folder / "merged")
        events = count * len(session.recording.events)
        size = f"{count:,} bundles, {count * 291:,} views, {events:,} events"
        yield Figure("Merge (command)", size, median_seconds(merge, 1))


def figures():
    with tempfile.TemporaryDirectory() as folder:
        for part in (table_figures, export_figures, merge_figures):
            yield from part(Path(folder))
