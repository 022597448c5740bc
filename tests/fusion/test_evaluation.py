import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

import ifusion
from ifusion.fusion.evaluation import curves, measures
from ifusion.fusion.evaluation.analysis import analyse
from ifusion.fusion.evaluation.comparison import compare, splits
from ifusion.fusion.evaluation.plan import Plan, competitors_for, held_out
from tests.fusion.simulated import simulated_views

PLAN = Plan(signals=("RT", "PS"), folds=3, repeats=1, resamples=300)


def with_return_visits(views):
    return ifusion.read_views(pd.concat([views, views.iloc[::4].assign(RT=3.0)]))


def analysed(views, plan=PLAN):
    return analyse(ifusion.read_views(views), plan, lambda done, total: None)


def test_no_held_out_rating_can_affect_a_prediction():
    views = with_return_visits(simulated_views(users=6, each=40, page_spread=1, pages=50))
    compared = competitors_for(views, PLAN)
    trials = [(~fold, fold) for split in splits(views, PLAN) for fold in split.folds]
    for curve in (curves.training_size_curve, curves.own_ratings_curve):
        trials += [point.trials[0] for point in curve(views, compared, PLAN).points[:2]]
    assert len(trials) == 8
    for training, tested in trials:
        assert not (training & tested).any()
        flipped = 6 - views["ER"]
        for competitor in compared:
            honest = held_out(competitor, views, training, tested)
            outside = held_out(competitor, views.assign(ER=views["ER"].where(training, flipped)), training, tested)
            np.testing.assert_array_equal(honest, outside)
        # The same change inside the training rows does show, so the comparison above can fail.
        assert not np.allclose(honest, held_out(compared[-1], views.assign(ER=flipped), training, tested))


def test_the_whole_comparison_predicts_the_same_whatever_the_held_out_ratings_are():
    views = with_return_visits(simulated_views(users=6, each=40))
    later = splits(views, PLAN)[0]
    altered = views.assign(ER=views["ER"].mask(later.folds[0], 1.0))
    first, second = (
        compare(table, splits(table, PLAN)[0], competitors_for(table, PLAN), PLAN, lambda: None)["predictions"]
        for table in (views, altered)
    )
    pd.testing.assert_frame_equal(first.drop(columns="ER"), second.drop(columns="ER"))
    assert not first["ER"].equals(second["ER"])


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("pqrstu"), st.booleans()), max_size=40))
def test_a_users_views_of_a_page_stay_together(rows):
    views = pd.DataFrame([("a", "p", True), *rows], columns=["UserId", "PageID", "ER"])
    views["ER"] = np.where(views["ER"], 3.0, np.nan)
    for split in splits(views, PLAN):
        for fold in split.folds:
            assert (views.assign(Held=fold).groupby(["UserId", "PageID"])["Held"].nunique() == 1).all()
            assert views["ER"][fold].notna().any() and views["ER"][~fold].notna().any()


def test_later_means_later_in_time():
    views = simulated_views(users=2, each=10).assign(Start=[f"2024-01-{day:02}T00:00:00Z" for day in range(20, 0, -1)])
    predictions = analysed(views).tables["predictions"].query("Split == 'later views'")
    assert set(predictions["PageID"]) == set(views.groupby("UserId").head(3)["PageID"])


def test_the_measures_match_their_definitions():
    analysis = analysed(with_return_visits(simulated_views(users=6, each=40)))
    rows = analysis.tables["predictions"].query("Split == 'held-out users'")
    results = analysis.tables["results"].query(
        "Split == 'held-out users' and Model == 'personal' and Signals == 'RT+PS'"
    )
    errors, expected = (rows["PR"] - rows["ER"]).abs(), rows.loc[:, "P1":] @ np.arange(1, 6)
    assert dict(zip(results["Measure"], results["Value"], strict=True)) == pytest.approx(
        {
            "d": errors.mean(),
            "d per rating": errors.groupby([rows["UserId"], rows["PageID"]]).mean().mean(),
            "RMSE": np.sqrt(((expected - rows["ER"]) ** 2).mean()),
            "Spearman": spearmanr(expected, rows["ER"]).statistic,
        },
        abs=1e-4,
    )
    assert (results["Low"] < results["Value"]).all() and (results["Value"] < results["High"]).all()


def test_intervals_resample_users_and_not_views():
    ratings, users = np.repeat([1.0, 5.0] * 5, 500), np.repeat(np.arange(10), 500)
    sums = measures.user_sums(measures.Truth(ratings, users, np.ones(5000)), np.eye(5)[[0] * 5000], "median")
    d = measures.estimate(measures.resampled([sums], 2000, np.random.default_rng(0))[0, 0])
    assert d == pytest.approx({"Value": 2, "Low": 0.8, "High": 3.2}, abs=0.01)


def test_lis_two_results_appear_where_they_were_planted():
    views = simulated_views(users=8, each=150, effects={"RT": 1.5, "CD": 1.5})
    analysis = analysed(views, Plan(signals=("RT", "CD"), folds=2, repeats=1, resamples=300))
    singles = analysis.tables["differences"].query("Against.str.endswith('alone')")
    assert len(singles) == 8 and (singles["High"] < 0).all()
    fusion = analysis.tables["training-size"].query("Model == 'nb-independent' and Signals == 'RT+CD'")["d"]
    assert fusion.iloc[-1] < fusion.iloc[0] - 0.1

    views["ER"] = views["ER"].where(views["UserId"] < "004", 6 - views["ER"])
    assert analysed(views).crossing <= 30
