"""Piloted studies of several steps and conditions, merged and reported."""

import numpy as np
import pandas as pd
import pytest
from frictionless import validate

import ifusion
from ifusion.study.definition.keys import read_key
from ifusion.study.pilot import run_pilot
from ifusion.study.results.bundle_file import read_bundle
from ifusion.study.results.merge import merge
from ifusion.tables.export.options import ExportOptions
from ifusion.tables.export.participants import with_answer_columns
from tests.studies import study_with

TASK = """
[[steps.steps]]
type = "group"
[[steps.steps.steps]]
type = "browse"
id = "{0}"
start_page = "https://example.org/"
minutes = 3
[[steps.steps.steps]]
type = "rate"
id = "rate-{0}"
"""
TWO_TASKS = f"""
[conditions]
between = ["plain", "rich"]
within = ["calm", "hurried"]
[[steps]]
type = "group"
order = "latin-square"
within = "assign"
{TASK.format("birds")}{TASK.format("bees")}
[[steps]]
type = "questions"
id = "the-end"
questions = [{{ id = "ease", text = "Easy?", type = "scale" }}, {{ id = "why", text = "Why?" }}]
"""
CATALOG = '[[steps]]\ntype = "{}"\nid = "{}"\ncatalog = "generated-books.csv"\nitems = 4\n'
KEY = ["UserId", "SessionId", "Step", "PageID"]


def piloted(folder, steps, people, **changes):
    run_pilot(study_with(folder / "study", steps, **changes), people, folder / "bundles")
    return merged(folder, "data")


def merged(folder, name, **options):
    key = folder / "study" / "researcher.key"
    assert not merge([folder / "bundles"], key, folder / name, ExportOptions(**options), include_pilot=True).problems
    return folder / name


def table(folder, name):
    return pd.read_csv(folder / f"{name}.csv", dtype={"UserId": str})


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return piloted(tmp_path_factory.mktemp("tasks"), TWO_TASKS, 8)


def test_each_view_and_answer_has_the_rating_of_its_own_step(data):
    key, given = read_key(data.parent / "study" / "researcher.key"), {}
    for file in (data.parent / "bundles").glob("*.ifusion"):
        bundle = read_bundle(file, key)
        for step in bundle.steps:
            given |= {(bundle.participant, *step.rated_steps, each.page): each.value for each in step.ratings}
    assert any(given.get((user, "bees", page), value) != value for (user, _, page), value in given.items())
    for name in ("page_views", "ratings"):
        found = {(r.UserId, r.Step, r.PageID, None if np.isnan(r.ER) else r.ER) for r in table(data, name).itertuples()}
        assert found == {(*names, value) for names, value in given.items()}
    assert not table(data, "ratings").duplicated(["SessionId", "Order"]).any()
    assert table(data, "quality")["Ratings"].sum() == sum(value is not None for value in given.values())


def test_rated_pages_pool_the_views_of_one_step(data):
    views, pages = table(data, "page_views").dropna(subset="ER"), table(data, "rated_pages").set_index(KEY).sort_index()
    grouped = views.assign(Weight=views["RT"].clip(lower=1)).eval("Looked = CD * Weight").groupby(KEY)
    assert pages["Views"].equals(grouped.size()) and pages["Views"].max() > 1
    assert pages["RT"].tolist() == pytest.approx(grouped["RT"].sum().tolist())
    assert pages["CD"].tolist() == pytest.approx((grouped["Looked"].sum() / grouped["Weight"].sum()).tolist(), abs=1e-4)
    for column in ("ER", "PS", "ScrollDepth"):
        assert pages[column].tolist() == grouped[column].max().tolist()


def test_a_model_predicts_a_page_anew_in_each_step(data):
    predicted = ifusion.predict(data, ifusion.train(data)).assign(Step=table(data, "page_views")["Step"])
    assert predicted.groupby(["UserId", "Step", "PageID"])["P1"].nunique().max() == 1
    assert predicted.groupby(["UserId", "PageID"])["P1"].nunique().max() == 2


def test_participants_have_their_condition_order_and_numeric_answers(data):
    people, answers = table(data, "participants"), table(data, "answers")
    assert people["Condition"].tolist() == ["plain", "rich"] * 4
    assert people.groupby(["Condition", "Order", "ConditionOrder"]).ngroups == 8
    assert people["the_end_ease"].tolist() == answers.query("Question == 'ease'")["Answer"].astype(int).tolist()
    assert "the_end_why" not in people


def test_answers_get_distinct_plain_column_names():
    rows = [("s1", "a-b", "q", "1"), ("s1", "A_b", "q", "2.5"), ("s2", "a-b", "q", "3"), ("s1", "=x", "q", "-4")]
    answers = pd.DataFrame(
        [*rows, ("s1", "a", "zip", "007")], columns=["SessionId", "Questionnaire", "Question", "Answer"]
    )
    sessions = pd.DataFrame({"SessionId": ["s1", "s2"], "SessionNumber": [1, 2]})
    frames = {"participants": pd.DataFrame({"UserId": ["u", "v"]}), "sessions": sessions}
    people, _ = with_answer_columns({**frames, "answers": answers.assign(UserId="u", Type="", Passed=None)}, ())
    assert people.pop("FailedChecks").isna().all()
    assert people.iloc[0].to_dict() == {"UserId": "u", "Q_x_q": -4, "A_b_q": 2.5, "a_b_q.2": 1, "a_b_q_2": 3}
    assert people.iloc[1, 1:].isna().all()


def test_every_format_takes_the_new_tables(data):
    folder = merged(data.parent, "formats", formats=("parquet", "excel", "spss"))
    assert pd.read_spss(folder / "participants.sav")["the_end_ease"].between(1, 5).all()
    assert validate(folder / "datapackage.json").valid


def test_a_release_has_no_answers_and_gives_the_same_comparisons(data):
    release = merged(data.parent, "release", public=True)
    assert list(table(release, "participants")) == ["UserId", "Condition"]
    for folder in (data, release):
        ifusion.evaluate(folder, f"{folder}-report")
    ours, theirs = (table(data.parent / f"{name}-report", "comparisons") for name in ("data", "release"))
    tests = set(zip(ours["Factor"], ours["Test"], strict=True))
    assert tests == {("Condition", "Welch"), ("WithinCondition", "paired"), ("Step", "paired")}
    pd.testing.assert_frame_equal(ours, theirs)


def test_a_pilots_dates_are_in_order_across_tasks_and_sessions(tmp_path):
    views = table(piloted(tmp_path, TWO_TASKS, 1, sessions=2), "page_views")
    assert views["SessionId"].nunique() == 2 and views["Start"].is_monotonic_increasing


def test_several_catalog_steps_are_reported_one_by_one(tmp_path):
    baskets = CATALOG.format("basket", "first") + CATALOG.format("basket", "second")
    pairs = "".join(CATALOG.format("pairs", name) + "pairs = 2\n" for name in ("third", "fourth"))
    data = piloted(tmp_path, baskets + pairs, 3)
    results = ifusion.evaluate(data, tmp_path / "report").set_index("analysis")["estimate"]
    for step in ("first", "second"):
        trials = table(data, "trials").query("Step == @step")
        chosen = trials[trials["Chosen"] == "T"].groupby("UserId")["RT"].mean()
        others = trials[(trials["Chosen"] == "F") & (trials["InBasket"] == "F")].groupby("UserId")["RT"].mean()
        assert results[f"choice_vs_nonbasket ({step})"] == pytest.approx((chosen - others).mean(), abs=1e-5)
    assert {"accuracy (third)", "accuracy (fourth)"} <= set(results.index)
    assert len(list((tmp_path / "report" / "figures").glob("position-time*"))) == 2
    assert ("second", "first") in table(tmp_path / "report", "comparisons").set_index(["Group", "Against"]).index
    assert not table(data, "quality")["Flags"].astype(str).str.contains("few ratings").any()
