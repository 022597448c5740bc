import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr, ttest_1samp

import ifusion
from ifusion.fusion.evaluation import curves, measures
from ifusion.fusion.evaluation.analysis import analyse
from ifusion.fusion.evaluation.comparison import compare, splits
from ifusion.fusion.evaluation.plan import Plan, competitors_for, held_out
from tests.fusion.simulated import simulated_views

PLAN = Plan(signals=("RT", "PS"), folds=3, repeats=1)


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
        compare(table, splits(table, PLAN)[0], competitors_for(table, PLAN), PLAN, lambda: None).tables["predictions"]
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
    analysis = analysed(with_return_visits(simulated_views(users=8, each=40)))
    rows = analysis.tables["predictions"].query("Split == 'held-out users'")
    results = analysis.tables["results"].query(
        "Split == 'held-out users' and Model == 'personal' and Signals == 'RT+PS'"
    )
    errors, expected = (rows["PR"] - rows["ER"]).abs(), rows.loc[:, "P1":] @ np.arange(1, 6)
    by_user = rows.groupby("UserId")["ER"]
    assert dict(zip(results["Measure"], results["Value"], strict=True)) == pytest.approx(
        {
            "d": errors.mean(),
            "d per rating": errors.groupby([rows["UserId"], rows["PageID"]]).mean().mean(),
            "RMSE": np.sqrt(((expected - rows["ER"]) ** 2).mean()),
            "Spearman": spearmanr(expected, rows["ER"]).statistic,
            measures.WITHIN: np.mean([spearmanr(expected[own.index], own).statistic for _, own in by_user]),
        },
        abs=1e-4,
    )
    assert (results["Low"] < results["Value"]).all() and (results["Value"] < results["High"]).all()


def test_intervals_take_users_and_not_views_as_the_sample():
    errors, users = np.repeat([0.0, 4.0] * 5, 500), np.repeat(np.arange(10), 500)
    score, test = measures.mean_score(users, errors), ttest_1samp([0, 4] * 5, 0)
    assert [*score.interval().values(), score.p()] == pytest.approx([2, *test.confidence_interval(), test.pvalue])
    assert np.isnan(measures.mean_score(users[:3500], errors[:3500]).interval()["Low"])


def test_lis_two_results_appear_where_they_were_planted():
    views = simulated_views(users=16, each=100, effects={"RT": 1.5, "CD": 1.5})
    analysis = analysed(views, Plan(signals=("RT", "CD"), folds=2, repeats=1))
    singles = analysis.tables["differences"].query("Against.str.endswith('alone')")
    assert len(singles) == 8 and (singles["High"] < 0).all()
    fusion = analysis.tables["training-size"].query("Model == 'nb-independent' and Signals == 'RT+CD'")
    assert fusion["High"].iloc[-1] < fusion["d"].iloc[0] and (fusion["Low"] < fusion["d"]).all()

    views["ER"] = views["ER"].where(views["UserId"] < "008", 6 - views["ER"])
    assert analysed(views).crossing <= 30


def test_one_user_with_many_ratings_makes_no_crossing_point():
    views = simulated_views(users=50, each=160, effects={"RT": 3})
    odd = views["UserId"] == "000"
    views = views.assign(ER=views["ER"].mask(odd, 6 - views["ER"]))[odd | (views.index % 160 < 12)]
    analysis = analysed(views)
    last = analysis.tables["own-ratings"].query("OwnRatings == 100").set_index("Model")
    assert last["d"]["nb-dependent"] < last["d"]["nb-independent"] - 0.5 and last["Low"].isna().all()
    assert analysis.crossing is None
