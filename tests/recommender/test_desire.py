import re
import statistics
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from ifusion.cli.main import main
from ifusion.recommender.api import recommend
from ifusion.recommender.attributes import ViewingHistory
from ifusion.recommender.catalog import read_catalog
from ifusion.recommender.desire import Desire, estimate_preferences

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "recommender.md").read_text("utf-8")


@pytest.fixture
def example(tmp_path, monkeypatch):
    for name, text in zip(("catalog.csv", "views.csv"), re.findall(r"```csv\n(.*?)```", PAGE, re.S), strict=True):
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)


def test_the_example_in_the_docs(example):
    result = CliRunner().invoke(main, re.search(r"run `ifusion (.*?)`", PAGE)[1])
    header, *rows = (line.split(",") for line in result.stdout.splitlines())
    assert header == ["UserId", "PageID", "Rank", "Desirability"]
    assert [rank for _, _, rank, _ in rows] == ["1", "2", "3"]
    worked_out = re.findall(r"^\| ([A-F]) \|.*\| ([\d.]+) \|$", PAGE, re.M)
    assert [(item, f"{float(score):.4f}") for _, item, _, score in rows] == worked_out


def test_the_profile_of_the_example(example):
    catalog = read_catalog("catalog.csv")
    profile = Desire(catalog).profile(ViewingHistory(catalog.rows_of("ABC"), np.array([25.0, 23, 12])))
    assert profile.ideals == pytest.approx({"price": 17.5})
    assert profile.value_weights()["genre"] == pytest.approx({"Crime": 4 / 21, "Comedy": 3 / 21, "Romance": -8 / 21})
    assert profile.reason(3) == "Shares its author (Ash) and genre (Crime) with the items that held your interest."


def test_an_outlier_is_clipped_and_equal_times_say_nothing():
    assert estimate_preferences(np.array([1.0] * 20 + [1000]))[-1] == 1
    assert not estimate_preferences(np.array([0.1 + 0.2, 0.3, 0.3])).any()
    assert not estimate_preferences(np.array([7.0])).any()


def z_of(number, among):
    deviation = statistics.stdev(among) if len(among) > 1 else 0
    return max(-3, min(3, (number - statistics.mean(among)) / deviation)) if deviation else 0


def step_by_step(items, times, tag_weight, threshold):
    """The appendix, one item at a time."""
    times = {row: time for row, time in times.items() if time is not None}
    liking = {row: z_of(time, list(times.values())) / 3 for row, time in times.items()}
    prices = [price for _, price in items if price is not None]
    positive = [row for row in liking if liking[row] > threshold and items[row][1] is not None]
    for tags, price in items:
        parts = []
        if tags:
            weights = [statistics.mean([liking[row] for row in liking if tag in items[row][0]] or [0]) for tag in tags]
            parts.append((tag_weight, statistics.mean((weight + 1) / 2 for weight in weights)))
        if positive and price is not None:
            ideal = sum(liking[row] * items[row][1] for row in positive) / sum(liking[row] for row in positive)
            parts.append((1, 1 - abs(z_of(ideal, prices) - z_of(price, prices)) / 6))
        yield sum(w * similarity for w, similarity in parts) / sum(w for w, _ in parts) if parts else 0.5


@given(
    items=st.lists(
        st.tuples(st.sets(st.sampled_from("abcd")), st.none() | st.integers(0, 999)), min_size=9, max_size=25
    ),
    times=st.dictionaries(st.integers(0, 7), st.none() | st.integers(0, 99), min_size=1),
    tag_weight=st.sampled_from([0.1, 1, 3]),
    threshold=st.sampled_from([0, 0.21]),
)
def test_it_equals_the_appendix_followed_step_by_step(items, times, tag_weight, threshold):
    catalog = pd.DataFrame(
        [(row, ";".join(sorted(tags)), price) for row, (tags, price) in enumerate(items)],
        columns=["id", "tags", "price"],
    )
    views = pd.DataFrame({"UserId": "u", "PageID": list(times), "RT": list(times.values())})
    ranked = recommend(
        catalog, views, method="desire", all=True, weights={"tags": tag_weight}, positive_above=threshold
    )
    scores = enumerate(step_by_step(items, times, tag_weight, threshold))
    expected = {str(row): score for row, score in scores if row not in times}
    assert dict(zip(ranked.PageID, ranked.Desirability, strict=True)) == pytest.approx(expected, abs=1e-8)
