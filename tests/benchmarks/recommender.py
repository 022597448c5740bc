"""The recommenders beside scikit-learn's brute-force cosine neighbours, on generated catalogs."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.neighbors import NearestNeighbors

from ifusion.recommender.attributes import ViewingHistory
from ifusion.recommender.blend import Features
from ifusion.recommender.catalog import read_catalog
from ifusion.recommender.methods import Selection, method_named
from tests.benchmarks.timing import Figure, median_seconds

SIZES = (10_000, 100_000, 1_000_000)
PEER = "scikit-learn NearestNeighbors (brute, cosine)"

# A child's peak memory starts from its parent's, so a small process stands between the benchmark and the command.
PEAK_OF = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == 'darwin' else 2**10))"
)


def generated_catalog(size, draw):
    def words(prefix, kinds):
        return prefix + pd.Series((kinds * draw.random(size) ** 2).astype(int)).astype(str)

    return pd.DataFrame(
        {
            "id": "item-" + pd.Series(range(size)).astype(str),
            "title": words("The book of ", 10 * size),
            "author": words("Author ", size // 10),
            "publisher": words("Publisher ", 500),
            "genre": words("Genre ", 20),
            "tags": words("tag", 60) + ";" + words("tag", 60) + ";" + words("tag", 60),
            "price": "$" + pd.Series(draw.integers(5, 45, size)).astype(str) + ".99",
            "year": draw.integers(1950, 2025, size),
            "rating": draw.integers(10, 50, size) / 10,
        }
    )


def peer_seconds(catalog, history, repeats):
    features = Features(catalog)
    owners, columns, values = features.of(np.arange(len(catalog)))
    places = (owners.astype(np.int32), columns.astype(np.int32))
    matrix = csr_array((values.astype(np.float32), places), shape=(len(catalog), len(features.means)))
    neighbours = NearestNeighbors(n_neighbors=10 + len(history.rows), algorithm="brute", metric="cosine").fit(matrix)
    times = csr_array(history.interest[None].astype(np.float32))
    return median_seconds(lambda: neighbours.kneighbors(times @ matrix[history.rows]), repeats)


def per_user(catalog, history):
    repeats = 5 if len(catalog) > 100_000 else 31
    theirs = peer_seconds(catalog, history, repeats)
    for name in ("blend", "desire"):
        method = method_named(name, catalog)
        ours = median_seconds(lambda m=method: Selection(10).best(m.profile(history), history.rows), repeats)
        yield Figure(
            f"One user's top ten, {name} (Python)", f"{len(catalog):,} items", ours * 1e3, "ms", PEER, theirs * 1e3
        )


def whole_command(folder, size):
    command = [sys.executable, "-m", "ifusion", "recommend", "catalog.csv", "--views", "views.csv", "-o", "out.csv"]
    measured = os.name == "posix"
    began = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", PEAK_OF, *command] if measured else command, cwd=folder, check=True, capture_output=True
    )
    yield Figure("Recommend for 20 users (command)", f"{size:,} items", time.perf_counter() - began)
    if measured:
        yield Figure("Recommend, peak memory (command)", f"{size:,} items", float(done.stdout), "MB")


def figures():
    draw = np.random.default_rng(0)
    for size in SIZES:
        frame = generated_catalog(size, draw)
        yield from per_user(
            read_catalog(frame), ViewingHistory(draw.choice(size, 12, replace=False), draw.lognormal(2, 1, 12))
        )
        views = {"UserId": np.arange(240) // 12, "PageID": draw.choice(frame.id, 240), "RT": draw.lognormal(2, 1, 240)}
        with tempfile.TemporaryDirectory() as folder:
            frame.to_csv(Path(folder, "catalog.csv"), index=False)
            pd.DataFrame(views).to_csv(Path(folder, "views.csv"), index=False)
            yield from whole_command(folder, size)
