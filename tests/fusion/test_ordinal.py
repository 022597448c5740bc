import json
import runpy

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit

import ifusion
from ifusion.errors import InputError
from ifusion.fusion.indicators import INDICATORS, REGISTERED
from ifusion.fusion.ordinal import fit
from ifusion.fusion.ordinal.model import starting_model
from ifusion.fusion.ordinal.solver import Observations, Prior, Regression
from ifusion.fusion.ordinal.thresholds import shapes
from ifusion.resources import resource_path
from tests.fusion.simulated import EVERY_EFFECT, simulated_views, with_every_indicator


def expected(views, model=None):
    return ifusion.explain(model, views)["Expected"].to_numpy()


def held_out_d(views, hidden, **options):
    return (
        (ifusion.predict(views.assign(ER=views["ER"].mask(hidden)), **options)["PR"] - views["ER"])[hidden].abs().mean()
    )


@pytest.mark.parametrize(
    ("signal", "values"),
    [("RT", [1, 5, 30, 90, 600]), ("SC", [0, 1, 4, 9, 40]), ("PS", [False, True]), ("CD", [0.1, 0.4, 0.7, 0.95])],
)
def test_with_no_ratings_more_of_each_indicator_raises_the_rating(signal, values):
    usual = {"UserId": "me", "RT": 30, "SC": 4, "PS": False, "CD": 0.7, "SessionId": "today"}
    views = pd.DataFrame(usual | {signal: values, "PageID": range(len(values))})
    assert (np.diff(expected(views)) > 0.01).all()


@pytest.mark.parametrize("value", [np.nan, 0, 1])
def test_indicators_that_are_missing_or_constant_do_no_harm(value):
    views = simulated_views(users=1, each=200, effects={"RT": 2})
    flat = views.assign(SC=value, PS=value, CD=value)
    assert np.abs(expected(flat) - expected(views.drop(columns=["SC", "PS", "CD"]))).mean() < 0.05


def test_it_recovers_the_size_of_each_planted_effect():
    views = simulated_views(users=30, each=300)
    model = ifusion.train(views)
    steps = {"RT": views["RT"] * np.exp(0.4), "SC": (views["SC"] * np.exp(0.35)).round(), "CD": views["CD"] + 0.075}
    before = model.scored(views).score
    for signal, half_a_deviation_more in steps.items():
        after = model.scored(views.assign(**{signal: half_a_deviation_more})).score
        assert 2 * (after - before).mean() == pytest.approx(EVERY_EFFECT[signal], abs=0.15)
    kept, not_kept = (model.scored(views.assign(PS=flag)).score.mean() for flag in (True, False))
    assert kept - not_kept == pytest.approx(EVERY_EFFECT["PS"], abs=0.2)


def test_a_user_who_reads_the_other_way_gets_a_slope_of_their_own():
    views = simulated_views(users=10, each=150, effects={"RT": 2})
    contrary = views["UserId"] == "000"
    views.loc[contrary, "ER"] = 6 - views["ER"]
    slopes = pd.Series(expected(views)).groupby(contrary).corr(views["RT"].rank())
    assert slopes[True] < -0.7 and slopes[False] > 0.7


def test_one_rating_moves_the_model_a_little_and_many_a_lot():
    views = simulated_views(users=1, each=60)
    none, one, many = (expected(views.assign(ER=np.where(views.index < n, 5, np.nan))).mean() for n in (0, 1, 40))
    assert none < one < none + 0.8
    assert many > 4.6


def test_it_learns_from_other_peoples_ratings_of_a_page():
    views = simulated_views(users=30, each=60, page_spread=2, pages=90)
    hidden = views["UserId"] < "008"
    assert held_out_d(views, hidden) < held_out_d(views.assign(PageID=views.index), hidden) - 0.2


def test_views_of_a_page_in_a_session_are_pooled():
    whole = simulated_views(users=3, each=60)
    halves = pd.concat([whole.assign(RT=whole["RT"] / 2, SC=0, PS=False), whole.assign(RT=whole["RT"] / 2)])
    explained = ifusion.explain(None, halves)
    first, second = explained.iloc[: len(whole)], explained.iloc[len(whole) :]
    np.testing.assert_array_equal(first, second)
    for signal in ("RT", "SC", "PS", "CD"):
        np.testing.assert_allclose(first[f"{signal}_value"], whole[signal].astype(float))
    assert np.abs(first["Expected"] - expected(whole)).max() < 0.1


def test_start_times_and_not_the_order_of_rows_give_the_place_in_a_session():
    views = with_every_indicator(simulated_views(users=4))
    shuffled = views.sample(frac=1, random_state=0)
    np.testing.assert_allclose(expected(shuffled), expected(views)[shuffled.index], atol=1e-3)


def test_the_explanation_adds_up_and_credits_the_right_indicator():
    views = with_every_indicator(simulated_views(effects={"CD": 2}, page_spread=1, pages=100))
    explained = ifusion.predict(views, explained=True)
    added = explained.filter(like="_added")
    np.testing.assert_allclose(explained["Baseline"] + added.sum(axis=1), explained["Expected"], atol=1e-3)
    np.testing.assert_allclose(explained.loc[:, "P1":"P5"] @ np.arange(1, 6), explained["Expected"])
    assert added.std().nlargest(2).index.tolist() == ["CD_added", "Page_added"]
    usual = views.groupby("UserId")["RT"].transform("median")
    np.testing.assert_allclose(explained["RT_usual"], usual, rtol=0.35)


def test_other_models_say_that_they_cannot_explain():
    with pytest.raises(InputError, match="only the personal model"):
        ifusion.explain("nb-independent", simulated_views())


def test_a_large_table_whose_population_comes_from_some_users_is_predicted_as_well(monkeypatch):
    views = simulated_views(users=60, each=100, page_spread=1)
    hidden = views.index % 100 >= 70
    from_all = held_out_d(views, hidden)
    monkeypatch.setattr(fit, "_ENOUGH_FOR_POPULATION", 1500)
    assert 0 < abs(held_out_d(views, hidden) - from_all) < 0.02


def test_newtons_method_finds_what_a_general_optimiser_finds():
    random = np.random.default_rng(0)
    features, users = random.normal(size=(2, 300)).astype(np.float32), np.arange(300) % 3
    levels = np.searchsorted([-2, -0.7, 0.7, 2], features[0] * (1 + users) / 2 + users - 1 + random.logistic(size=300))
    prior = Prior(np.array([0, 0, 0, 1.0, 0, 0]), np.ones(6), [], np.full(5, 0.2))
    found = Regression(Observations(features, np.arange(300), 1, levels, users, []), prior)
    for _ in range(30):
        found.solve(1)

    def cost(flat):
        population, own = flat[:6], flat[6:].reshape(3, 5)
        cuts = np.pad((population[2:] + own[:, 1:]) @ shapes(4).T, ((0, 0), (1, 1)), constant_values=(-99, 99))
        score = population[:2] @ features + own[users, 0] * features[0]
        chance = expit(cuts[users, levels + 1] - score) - expit(cuts[users, levels] - score)
        shrinking = ((population - prior.means) ** 2).sum() + (own**2 / found.user_variances).sum()
        return shrinking / 2 - np.log(np.maximum(chance, 1e-12)).sum()

    best = minimize(cost, np.r_[prior.means, np.zeros(15)]).x
    np.testing.assert_allclose(np.r_[found.population, found.users.ravel()], best, atol=0.01)


def test_the_shipped_starting_model_is_what_its_script_fits(shared):
    script = runpy.run_path(str(resource_path("models", "fit_starting_model.py")))
    refitted = script["fit"](
        *(
            ifusion.read_views(shared / "data" / "ratings" / f"{name}.csv")
            for name in ("news-after-task", "search-trail")
        )
    )
    assert refitted.weights == pytest.approx(starting_model().weights, abs=0.002)
    np.testing.assert_allclose(refitted.thresholds, starting_model().thresholds, atol=0.002)


def test_the_starting_model_holds_nobodys_data():
    parameters = json.loads(resource_path("models", "starting-model.json").read_text())["parameters"]
    assert (parameters["readers"], parameters["users"]["names"], parameters["groups"]) == ([], [], {})


@pytest.mark.parametrize("name", ["news", "news-after-task", "search", "webcam"])
def test_on_real_ratings_it_is_no_worse_than_lis_model(shared, name):
    views = ifusion.read_views(shared / "data" / "ratings" / f"{name}.csv")
    hidden = (views.groupby("UserId").cumcount() >= 20) & (views["UserId"].astype(int) % 2 == 0)
    margin = -0.02 if name == "webcam" else 0.05  # there, the signals say almost nothing
    assert held_out_d(views, hidden) < held_out_d(views, hidden, model="nb-independent") - margin


@pytest.mark.parametrize("signal", [name for name in INDICATORS if name != "RT"])
def test_any_one_indicator_can_matter_among_many_that_do_not(signal):
    views = with_every_indicator(simulated_views(users=12, each=100, effects={"CD": 1.5}))
    cause, column = views["CD"].rank(pct=True), REGISTERED[signal]
    values = cause > 0.7 if column.type == "flag" else cause if column.maximum else (8 * cause**3).round()
    views = views.assign(CD=views["CD"].to_numpy()[::-1]).assign(**{signal: values})
    hidden = views.index % 100 >= 60
    assert held_out_d(views, hidden) < held_out_d(views.drop(columns=signal), hidden) - 0.08


def test_indicators_that_are_noise_do_no_harm():
    """Without dropping them, fourteen cost 0.015 in the log-likelihood of each held-out rating."""
    costs = []
    for seed in range(4):
        views = with_every_indicator(simulated_views(users=12, each=100, effects={"RT": 1}, seed=seed), seed)
        hidden, given = views.index % 100 >= 50, views["ER"].to_numpy(int) - 1
        for signals in (None, "RT"):
            predicted = ifusion.predict(views.assign(ER=views["ER"].mask(hidden)), signals=signals)
            costs.append(-np.log(predicted.loc[:, "P1":].to_numpy()[views.index, given])[hidden].mean())
    assert np.mean(costs[::2]) - np.mean(costs[1::2]) < 0.006


def test_a_rare_indicator_keeps_its_starting_weight_and_one_that_is_noise_loses_it():
    views = simulated_views(users=10, each=100, effects={"RT": 1})
    weights = ifusion.train(views.assign(PS=False)).weights
    assert weights["PS relative"] == pytest.approx(starting_model().weights["PS relative"], abs=0.01)
    assert weights["SC relative"] == pytest.approx(0, abs=1e-4)


def test_an_indicator_that_users_read_in_opposite_ways_still_matters():
    views = simulated_views(users=12, each=150, effects={"CD": 1.5})
    views["CD"] = views["CD"].where(views["UserId"] < "006", (1.2 - views["CD"]).clip(0, 1))
    hidden = views.index % 150 >= 100
    assert held_out_d(views, hidden) < held_out_d(views.drop(columns="CD"), hidden) - 0.15


def test_two_indicators_can_matter_only_together():
    views = simulated_views(users=12, each=150, effects={})
    both = np.log(views["RT"] / 30) * (views["CD"] - 0.6) * 10 + np.random.default_rng(0).logistic(size=len(views))
    views["ER"], hidden = np.searchsorted([-2, -0.7, 0.7, 2], both) + 1.0, views.index % 150 >= 100
    assert held_out_d(views, hidden) < held_out_d(views, hidden, signals="RT") - 0.1
