"""How often the report claims an effect where there is none, and that it finds one where there is."""

import numpy as np
import pandas as pd
import pytest

import ifusion
from ifusion.fusion.evaluation import groups
from ifusion.fusion.evaluation.analysis import behaviour_gains, group_means
from ifusion.fusion.evaluation.comparison import claims
from ifusion.fusion.evaluation.plan import Plan
from ifusion.fusion.evaluation.statistics import holm
from tests.fusion.simulated import simulated_views

INDICATORS = ["RT", "SC", "PS", "CD", "ScrollDepth"]


def shuffled(views, seed):
    random = np.random.default_rng(seed)
    return views.assign(**{name: random.permutation(views[name]) for name in INDICATORS if name in views})


def better(views, seed=0):
    tests = claims(behaviour_gains(views, Plan(seed=seed)))
    return set(tests["Against"][tests["Better"]])


@pytest.mark.reference
@pytest.mark.parametrize("users", [8, 20])
def test_shuffled_indicators_get_a_claim_in_at_most_one_run_of_twenty(users):
    studies = (ifusion.read_views(simulated_views(users, 30, seed=seed, page_spread=1, pages=50)) for seed in range(40))
    assert sum(bool(better(shuffled(views, seed), seed)) for seed, views in enumerate(studies)) <= 2


def test_real_ratings_get_a_claim_until_their_indicators_are_shuffled(shared):
    views = ifusion.read_views(shared / "data" / "ratings" / "news.csv")
    assert "no-indicators" in better(views)
    assert sum(bool(better(shuffled(views, seed), seed)) for seed in range(20)) <= 1


@pytest.mark.parametrize(
    ("users", "effects", "found"),
    [
        (12, {"RT": 1.5, "CD": 1.5}, {"no-indicators", "RT alone"}),
        (12, {"RT": 1.5}, {"no-indicators"}),
        (12, {"RT": 0}, set()),
        (7, {"RT": 1.5, "CD": 1.5}, set()),
    ],
)
def test_only_a_planted_effect_among_enough_people_is_claimed(users, effects, found):
    assert better(ifusion.read_views(simulated_views(users, 50, effects, page_spread=1, pages=80))) == found


def test_holm_matches_a_worked_example():
    assert holm([0.04, np.nan, 0.01, 0.03, 0.5]) == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.5], nan_ok=True)


def design(seed, users=16):
    views = simulated_views(users, 20, seed=seed)
    condition = np.where(views["UserId"].astype(int) % 2, "b", "a")
    return views.assign(Condition=condition, Step=np.where(views.index % 20 < 10, "one", "two"))


def compared(views):
    return groups.group_tables(group_means(views))["comparisons"].set_index(["Factor", "Outcome"])


def test_conditions_are_compared_between_people_and_steps_within():
    views = design(0)
    views["RT"] += 60 * (views["Condition"] == "b") + 30 * (views["Step"] == "two")
    tests = compared(pd.concat([views.assign(RT=views["RT"] / 2)] * 2))  # each page in two views
    between, within = tests.loc["Condition", "RT"], tests.loc["Step", "RT"]
    means = views.groupby("Condition")["RT"].mean()
    assert between["Value"] == pytest.approx(means["b"] - means["a"]) and within["Low"] < 30 < within["High"]
    assert (between["Test"], within["Test"], between["Users"]) == ("Welch", "paired", 16)
    assert set(tests.query("HolmP < 0.05").index) == {("Condition", "RT"), ("Step", "RT")}
    assert "Pages" not in tests.index.unique("Outcome")  # everybody read as many


def test_people_who_differ_are_not_taken_for_conditions_that_differ():
    assert sum((compared(design(seed).drop(columns="Step"))["HolmP"] < 0.05).any() for seed in range(60)) <= 5
    assert compared(design(0, users=7))["P"].isna().all()
