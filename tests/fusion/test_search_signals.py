import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ifusion
from ifusion.fusion.indicators import INDICATORS
from ifusion.fusion.search_signals import with_search_signals
from ifusion.signals.query_match import query_match
from tests.fusion.simulated import simulated_views

FORMATS = Path(__file__).parents[1] / "formats"
TRAIL = pd.DataFrame(
    [
        ("a", "1", "p", "green tea", "Green tea", "How it is made"),
        ("a", "1", "q", "Green tea ", "Coffee", None),
        ("a", "1", "p", "green tea", "Green tea", "How it is made"),
        ("a", "1", "r", None, "The weather", "Rain"),
        ("a", "1", "p", "绿茶", "绿茶的功效", "红茶"),
        ("a", "2", "p", "绿茶", None, None),
        ("b", "1", "s", "green tea", "Tea", "Green or black"),
    ],
    columns=["UserId", "SessionId", "PageID", "Query", "Title", "Text"],
).assign(RT=10)


def derived(views):
    return with_search_signals(ifusion.read_views(views), INDICATORS)


def searches():
    """Simulated: a page is rated highly when its title has the query's words."""
    views = simulated_views(effects={"CD": 2})
    titles = np.where(views["CD"] > 0.6, "清华大学游泳馆 secretive", "北京天气 secretive")
    return views.drop(columns=["SC", "PS", "CD"]).assign(Query="清华游泳", Title=titles, Text="confidential")


def test_queries_are_numbered_and_their_results_counted_within_each_persons_session():
    views = derived(TRAIL)
    np.testing.assert_array_equal(views["QueryNo"], [1, 1, 1, np.nan, 2, 1, 1])
    np.testing.assert_array_equal(views["QueryClicks"], [2, 2, 2, np.nan, 1, 1, 1])
    np.testing.assert_array_equal(views["QueryMatch"][:6], [0.6794, 0, 0.6794, np.nan, 0.5944, np.nan])
    assert views["QueryMatch"][6] == query_match("green tea", "Tea", "Green or black")


def test_start_times_give_the_order_of_queries():
    timed = TRAIL.assign(Start=pd.date_range("2024-01-01", periods=len(TRAIL), freq="min", tz="UTC"))
    pd.testing.assert_series_equal(derived(timed[::-1])["QueryNo"][::-1], derived(timed)["QueryNo"])


def test_query_numbers_alone_give_the_clicks_and_recorded_values_are_kept():
    numbered = TRAIL.drop(columns="Query").assign(QueryNo=[1, 1, 2, None, 2, 1, 1])
    np.testing.assert_array_equal(derived(numbered)["QueryClicks"], [2, 2, 1, np.nan, 1, 1, 1])
    assert "QueryMatch" not in derived(numbered)
    assert (derived(TRAIL.assign(QueryMatch=0.25))["QueryMatch"] == 0.25).all()


def test_headings_may_be_in_any_case():
    assert derived(TRAIL.rename(columns=str.lower))["QueryMatch"].equals(derived(TRAIL)["QueryMatch"])


def test_every_interface_uses_the_text_and_none_keeps_it(tmp_path):
    views = searches()
    views.to_csv(tmp_path / "views.csv", index=False)
    ifusion.save_model(ifusion.train(tmp_path / "views.csv"), tmp_path / "model.json")
    saved = json.dumps(json.loads((tmp_path / "model.json").read_text()), ensure_ascii=False)
    assert "QueryMatch" in saved and not any(word in saved for word in ("清华", "secretive", "confidential"))
    predicted = ifusion.predict(views.drop(columns="ER"), tmp_path / "model.json", explained=True)
    assert predicted["QueryMatch_added"].corr(views["ER"]) > 0.5
    ifusion.evaluate(views, tmp_path / "report")
    assert pd.read_csv(tmp_path / "report" / "behaviour.csv")["Better"].all()
    assert "were fitted on THUIR" in (tmp_path / "report" / "report.html").read_text()


@pytest.mark.parametrize(
    ("signal", "worse_to_better"), [("Rank", [9, 4, 1]), ("QueryNo", [7, 3, 1]), ("QueryMatch", [0.2, 0.6, 1])]
)
def test_the_starting_model_knows_which_way_each_points(signal, worse_to_better):
    views = pd.DataFrame({"UserId": "me", "PageID": range(3), "RT": 30, signal: worse_to_better})
    assert (np.diff(ifusion.explain(None, views)["Expected"]) > 0.01).all()


@pytest.mark.parametrize("heading", ["Rank", "rank"])
def test_a_released_model_with_a_researchers_own_rank_predicts_as_it_did(heading, tmp_path):
    """The expected ratings are those that the released version gave."""
    model = (FORMATS / "model-1-own-rank.json").read_text().replace("Rank", heading)
    (tmp_path / "model.json").write_text(model)
    views = pd.DataFrame({"UserId": "new", "SessionId": "s", "PageID": [1, 2, 2, 3], "RT": [5, 20, 40, 90]})
    views[heading] = [1, 2, 8, 10]
    ifusion.save_model(ifusion.load_model(tmp_path / "model.json"), tmp_path / "again.json")
    for file in ("model.json", "again.json"):
        assert ifusion.explain(tmp_path / file, views)["Expected"].tolist() == pytest.approx(
            [2.7898, 3.3263, 3.3263, 2.7975], abs=1e-4
        )
