import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import ifusion
from ifusion.cli.main import main
from ifusion.errors import InputError
from ifusion.fusion.bayes_net import is_installed
from ifusion.fusion.ordinal.thresholds import shapes, stretched
from ifusion.fusion.registry import MODELS
from tests.fusion.simulated import simulated_views
from tests.study.results.test_merge_steps import merged, piloted
from tests.study.run.test_steps import BROWSE, RATE
from tests.study.steps.test_judgments import TRUST, USEFUL

RUNNABLE = [name for name in MODELS if name != "bayes-net" or is_installed()]
VIEWS = simulated_views(users=10, each=60)


def on_scale(low, high):
    """Simulated: the rating follows reading time, and every point is as common."""
    felt = np.log(VIEWS["RT"]) + np.random.default_rng(0).normal(0, 0.3, len(VIEWS))
    return VIEWS.assign(ER=pd.qcut(felt, high - low + 1, labels=False) + low)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.parametrize("name", RUNNABLE)
@pytest.mark.parametrize(("low", "high"), [(0, 1), (1, 3), (0, 3), (1, 7), (-3, 3), (0, 10)])
def test_every_model_learns_any_scale_and_its_file_keeps_it(name, low, high, tmp_path):
    views = on_scale(low, high)
    ifusion.save_model(ifusion.train(views, name, scale=(low, high)), tmp_path / "model.json")
    predicted = ifusion.predict(views, tmp_path / "model.json")
    chances = predicted.loc[:, "PR":].drop(columns="PR")
    assert chances.columns.tolist() == [f"P{point}" for point in range(low, high + 1)]
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    assert predicted["PR"].corr(views["ER"]) > 0.7 and abs(predicted["PR"].mean() - views["ER"].mean()) < 0.3
    np.testing.assert_allclose(chances.mean(), 1 / chances.shape[1], atol=0.03)
    assert predicted.equals(ifusion.predict(views, name, scale=f"{low}-{high}"))


def test_a_scale_that_is_only_shifted_gives_the_same_results():
    shifted = VIEWS.assign(ER=VIEWS["ER"] - 3).pipe(ifusion.read_views, scale="-2..2")
    np.testing.assert_allclose(ifusion.explain(None, shifted)["Expected"] + 3, ifusion.explain(None, VIEWS)["Expected"])
    pd.testing.assert_frame_equal(*(ifusion.evaluate(views, signals="RT") for views in (shifted, VIEWS)), atol=2e-3)


def test_points_that_nobody_used_get_almost_no_probability():
    predicted = ifusion.predict(VIEWS.assign(ER=VIEWS["ER"].map({1: 0, 2: 0, 3: 5, 4: 5, 5: 10})), scale=(0, 10))
    assert (predicted[["P0", "P5", "P10"]].sum(axis=1) > 0.9).all()


def test_with_no_ratings_the_starting_model_puts_a_usual_page_in_the_middle():
    views = pd.DataFrame({"UserId": "me", "PageID": range(3), "RT": [2, 30, 600]})
    low, middle, high = ifusion.predict(views, scale=(0, 10))["PR"]
    assert low < middle == 5 < high


def test_thresholds_on_the_usual_scale_are_those_of_released_models():
    released = [[1, 1, 1, 1], [-1.5, -0.5, 0.5, 1.5], [0.5, -0.5, -0.5, 0.5], [-0.25, 0.75, -0.75, 0.25]]
    np.testing.assert_allclose(shapes(4).T, released)
    np.testing.assert_allclose(stretched(np.array([-2, -1, 0.5, 3]), 4), [-2, -1, 0.5, 3])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "ER is 0, but a rating is a whole number from 1 to 5.*--scale"),
        ({"scale": "0-2"}, "ER is 3, but a rating is a whole number from 0 to 2"),
        *(({"scale": bad}, "2 to 11 points") for bad in ("0-100", "3-0", "", "five", (1,), (0.5, 3), 7, range(0))),
        ({"judgment": "trust"}, "no judgment .trust."),
        ({"judgment": "RT"}, "cannot be the judgment"),
    ],
)
def test_a_wrong_scale_or_judgment_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        ifusion.predict(on_scale(0, 3), **options)


def test_a_trained_model_keeps_its_scale():
    with pytest.raises(InputError, match="which is 1 to 5"):
        ifusion.predict(on_scale(0, 3), ifusion.train(VIEWS), scale="0-3")
    predicted = ifusion.predict(ifusion.read_views(on_scale(0, 3), scale="0-3"), ifusion.train(VIEWS))
    assert "PR is on the model's scale of 1 to 5, and ER on one of 0 to 3." in predicted.attrs["notes"]


def test_a_column_of_ones_own_can_be_the_judgment(tmp_path):
    VIEWS.assign(Trust=on_scale(1, 7)["ER"]).to_csv(tmp_path / "views.csv", index=False)
    for _ in range(2):  # an earlier result may be replaced
        done = run("predict", tmp_path / "views.csv", "--judgment", "trust", "--scale", "1-7", "-o", tmp_path / "p.csv")
        assert done.exit_code == 0, done.output
    predicted = pd.read_csv(tmp_path / "p.csv")
    assert predicted["ER"].equals(predicted["Trust"]) and predicted["PR"].corr(predicted["Trust"]) > 0.8


def test_a_studys_data_set_brings_its_scales_and_wording(tmp_path):
    data = merged(piloted(tmp_path, BROWSE + RATE + USEFUL + TRUST, 4).parent, "judged")
    pages = pd.read_csv(data / "rated_pages.csv", dtype={"UserId": str, "PageID": str}).set_index(["UserId", "PageID"])
    for column, wording, points in (("ER", "How useful was", range(4)), ("trust", "Do you trust it?", range(1, 8))):
        views = ifusion.read_views(data, judgment=column)
        read = views.dropna(subset="ER").groupby(["UserId", "PageID"])["ER"].first()
        assert read.to_dict() == pages[column].dropna().to_dict()
        assert ifusion.train(views).points == points
        assert run("evaluate", data, "--judgment", column, "--signals", "RT", "-o", tmp_path / column).exit_code == 0
        report = (tmp_path / column / "report.html").read_text()
        assert wording in report and f"The scale is {points[0]} to {points[-1]}." in report
        assert pd.read_csv(tmp_path / column / "confusion.csv")["ER"].unique().tolist() == list(points)
    assert ifusion.train(data / "rated_pages.csv").points == range(4)


@pytest.mark.parametrize("command", ["recommend", "power"])
def test_each_command_that_advises_a_scale_takes_it(tmp_path, command):
    views, catalog = tmp_path / "views.csv", tmp_path / "catalog.csv"
    on_scale(0, 3).to_csv(views, index=False)
    pages = VIEWS["PageID"].unique()
    pd.DataFrame({"id": pages, "price": range(len(pages))}).to_csv(catalog, index=False)
    arguments = {
        "recommend": ["recommend", catalog, "--views", views, "--interest", "fusion"],
        "power": ["study", "power", views],
    }[command]
    assert "--scale 0-3" in run(*arguments).output
    result = run(*arguments, "--scale", "0-3")
    assert result.exit_code == 0, result.output
