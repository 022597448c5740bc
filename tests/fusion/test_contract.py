"""What every model promises. `test_pomegranate.py` runs this file again where bayes-net can run."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ifusion
from ifusion.errors import InputError
from ifusion.fusion import bayes_net
from ifusion.fusion.registry import MODELS
from tests.fusion.simulated import simulated_views

P = ["P1", "P2", "P3", "P4", "P5"]
VIEWS = simulated_views(users=8, each=80)

pytestmark = pytest.mark.parametrize("name", [n for n in MODELS if n != "bayes-net" or bayes_net.is_installed()])


def expected(predicted):
    return predicted[P].to_numpy() @ np.arange(1, 6)


def assert_valid(predicted):
    assert (predicted[P] >= 0).all(axis=None)
    np.testing.assert_allclose(predicted[P].sum(axis=1), 1)
    assert predicted["PR"].isin(range(1, 6)).all()


def test_every_row_comes_back_in_order_with_its_own_columns(name):
    views = VIEWS.sample(frac=1, random_state=0).assign(Remark="kept")
    views.loc[views.index[::3], "ER"] = np.nan
    predicted = ifusion.predict(views, name)
    assert list(predicted.columns) == [*views.columns, "PR", *P]
    pd.testing.assert_frame_equal(predicted[views.columns], views)
    assert_valid(predicted)


def test_the_decision_is_the_median_or_the_mode(name):
    median, mode = (ifusion.predict(VIEWS, name, decision) for decision in ("median", "map"))
    assert (median["PR"] == 1 + (median[P].cumsum(axis=1) < 0.5 - 1e-9).sum(axis=1)).all()
    assert np.allclose(mode[P].to_numpy()[mode.index, mode["PR"] - 1], mode[P].max(axis=1))
    assert (median["PR"] != mode["PR"]).any()


@pytest.mark.parametrize("signal", ["RT", "SC", "PS", "CD"])
def test_it_learns_a_planted_effect_of_each_indicator_in_either_direction(name, signal):
    for effect in (1.5, -1.5):
        views = simulated_views(users=4, each=400, effects={signal: effect})
        predicted = expected(ifusion.predict(views, name))
        for other in ("RT", "SC", "PS", "CD"):
            values = views[other].astype(float)
            high = values > values.median()
            gain = (predicted[high].mean() - predicted[~high].mean()) * np.sign(effect)
            assert gain > 0.6 if other == signal else abs(gain) < 0.3


def test_a_saved_model_predicts_the_same(name, tmp_path):
    model = ifusion.train(VIEWS, name)
    ifusion.save_model(model, tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_text())["model"] == name
    pd.testing.assert_frame_equal(ifusion.predict(VIEWS, tmp_path / "model.json"), ifusion.predict(VIEWS, name))


def test_predicting_reads_no_rating(name):
    model = ifusion.train(VIEWS, name)
    without = ifusion.predict(VIEWS.drop(columns="ER"), model)
    pd.testing.assert_frame_equal(ifusion.predict(VIEWS, model)[P], without[P])


def test_unknown_users_and_pages_get_an_answer(name):
    strangers = VIEWS.head(5).assign(UserId="somebody new", PageID=list("abcde")).drop(columns="SessionId")
    assert_valid(ifusion.predict(strangers, ifusion.train(VIEWS, name)))


def test_no_rows_give_no_rows(name):
    assert ifusion.train(VIEWS, name).probabilities(VIEWS.head(0)).shape == (0, 5)


def test_a_missing_indicator_is_left_out_and_not_taken_as_zero(name):
    model = ifusion.train(VIEWS, name)
    missing, zero = (expected(ifusion.predict(VIEWS.assign(RT=value), model)).mean() for value in (np.nan, 0.0))
    assert missing == pytest.approx(VIEWS["ER"].mean(), abs=0.15)
    assert zero < missing - 0.3


def test_only_the_signals_asked_for_are_used(name):
    model = ifusion.train(VIEWS, name, signals="rt")
    assert model.signals == ("RT",)
    altered = VIEWS.assign(SC=0, CD=1, PS=True)
    pd.testing.assert_frame_equal(ifusion.predict(altered, model)[P], ifusion.predict(VIEWS, model)[P])


def test_a_column_of_ones_own_is_an_input_only_when_named(name):
    views = VIEWS.assign(Pupil=(VIEWS["ER"] * -1e6).astype(str))
    assert "Pupil" not in ifusion.train(views, name).signals
    assert (ifusion.predict(views, name, signals=["Pupil"])["PR"] - views["ER"]).abs().mean() < 0.4


@pytest.mark.parametrize(("signals", "cause"), [("ER", "cannot be a signal"), ("Gaze", "no values"), (",", "between")])
def test_unusable_signals_are_refused(name, signals, cause):
    with pytest.raises(InputError, match=cause):
        ifusion.train(VIEWS, name, signals)


ROW = st.fixed_dictionaries(
    {
        "UserId": st.sampled_from("abc"),
        "PageID": st.sampled_from("pqrst"),
        "SessionId": st.sampled_from([None, "1", "2"]),
        "RT": st.sampled_from([0, 1e-9, 30, 1e300, np.nan]),
        "SC": st.sampled_from([0, 5, np.nan]),
        "PS": st.sampled_from([True, False, None]),
        "CD": st.sampled_from([0, 1, np.nan]),
        "Words": st.sampled_from([0, 800, np.nan]),
        "ER": st.sampled_from([1, 3, 5, np.nan]),
    }
)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(rows=st.lists(ROW, max_size=25))
def test_any_small_table_gives_probabilities_and_a_file_that_opens(name, tmp_path_factory, rows):
    views = pd.DataFrame([{"UserId": "a", "PageID": "p", "RT": 5.0, "ER": 4}, *rows])
    path = tmp_path_factory.getbasetemp() / "model.json"
    ifusion.save_model(ifusion.train(views, name), path)
    assert_valid(ifusion.predict(views, path))


@pytest.mark.parametrize(
    "views",
    [VIEWS.iloc[::-2], VIEWS.set_axis(VIEWS.index % 7), VIEWS.set_index(["UserId", "PageID"])],
    ids=["filtered and reversed", "repeated labels", "ids in the index"],
)
def test_results_line_up_with_the_callers_frame(name, views):
    predicted = ifusion.predict(views, name)
    assert views.assign(Back=predicted["RT"]).eval("Back == RT").all()
    assert ifusion.explain("personal", views).index.equals(views.index)
    assert ifusion.read_views(views).index.equals(views.index)
    assert predicted.groupby("UserId").size().sum() == len(views)
