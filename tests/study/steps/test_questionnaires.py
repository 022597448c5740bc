"""Grids, sliders, conditional questions and attention checks, from the study file to the data set."""

import pyreadstat
import pytest
from frictionless import validate
from hypothesis import given, settings
from hypothesis import strategies as st

from ifusion.errors import InputError
from ifusion.i18n.translator import Translator
from ifusion.study.steps.answers import AnswerError, count_choices, passed_checks, read_answers
from ifusion.study.steps.question import Question
from tests.studies import study_with
from tests.study.results.test_merge_steps import merged, piloted, table
from tests.study.run.test_steps import BROWSE, enrol

FORM = """
[[steps]]
type = "questions"
id = "end"
[[steps.questions]]
id = "found"
text = "Did you find it?"
type = "choice"
options = ["Yes", "No; I gave up"]
required = true
[[steps.questions]]
id = "why"
text = "Why not?"
show_if = "found"
show_for = "No; I gave up"
required = true
[[steps.questions]]
id = "site"
text = "How far do you agree?"
type = "grid"
rows = ["The site was easy to use.", "Choose 2 in this row.", "I would come back to it."]
options = ["Strongly disagree", "Strongly agree"]
expect = 2
check_row = 2
required = true
[[steps.questions]]
id = "effort"
text = "How hard did you have to work?"
type = "slider"
increment = 5
options = ["Very low", "Very high"]
"""
CHAIN = [
    Question(id="a", text="?", type="several", options=["x", "y", "z"]),
    Question(id="b", text="?", type="number", show_if="a", show_for=["x", "y"]),
    Question(id="c", text="?", show_if="b", show_for=[2.5], expect="Blue sky"),
]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = piloted(tmp_path_factory.mktemp("form"), BROWSE + 'answer = "Which bird?"\n' + FORM, 14).parent
    return merged(folder, "formats", formats=("spss", "excel"))


def test_answers_have_their_type_and_wording(data):
    answers = table(data, "answers")
    described = {row.Question: (row.Type, row.Wording) for row in answers.itertuples()}
    assert described["site_3"] == ("grid", "How far do you agree? – I would come back to it.")
    assert described["answer"] == ("text", "Which bird?") and described["effort"][0] == "slider"
    wide = answers.pivot(index="UserId", columns="Question", values="Answer")
    assert wide["why"].notna().equals(wide["found"] != "Yes") and wide["found"].nunique() == 2
    assert validate(data / "datapackage.json").valid


def test_numbers_and_failed_checks_reach_the_participants(data):
    people = table(data, "participants")
    assert (people["end_effort"] % 5 == 0).all() and people["end_effort"].max() > 50
    assert people["FailedChecks"].tolist() == (people["end_site_2"] != 2).astype(int).tolist()
    assert people["FailedChecks"].nunique() == 2
    assert (
        people["Flags"].fillna("").astype(str).str.contains("attention").tolist()
        == (people["FailedChecks"] > 0).tolist()
    )
    about = pyreadstat.read_sav(data / "participants.sav", metadataonly=True)[1]
    assert about.column_names_to_labels["end_effort"] == "How hard did you have to work?"
    assert about.variable_value_labels["end_site_1"] == {1: "Strongly disagree", 5: "Strongly agree"}
    assert (about.variable_measure["end_site_1"], about.variable_measure["end_effort"]) == ("ordinal", "scale")
    assert "in end (0 = Very low; 100 = Very high)" in (data / "CODEBOOK.md").read_text("utf-8")


def test_a_blank_check_fails_and_an_untouched_slider_has_no_answer(tmp_path):
    with enrol(study_with(tmp_path / "s", FORM.replace("2\nrequired = true", "2")), tmp_path / "data") as person:
        person.step.answer(person.run, {"found": "Yes", "why": "Hidden again", "effort": "", "site_1": "4"})
        person.finish_step()
        answers = [(each.question, each.value, each.passed) for each in person.whole_bundle(person.session).answers]
    assert answers == [("found", "Yes", None), ("site_1", "4", None), ("site_2", "", False)]


@settings(max_examples=60, derandomize=True)
@given(st.lists(st.sampled_from("xyz"), unique=True), st.sampled_from(["", "2,5", "2.50", "3"]), st.booleans())
def test_a_hidden_question_is_not_answered_checked_or_heeded(chosen, number, attends):
    entries = {"a": chosen, "b": number, "c": " blue  SKY" if attends else "red"}
    shows_b = bool({"x", "y"} & set(chosen))
    shows_c = shows_b and number.startswith("2")
    answers = read_answers(CHAIN, entries, Translator())
    assert ("b" in answers, "c" in answers) == (shows_b and bool(number), shows_c)
    assert passed_checks(CHAIN, entries) == ({"c": attends} if shows_c else {})


def test_each_row_of_a_required_grid_is_needed():
    grid = Question(id="g", text="?", type="grid", rows=["a", "b", "c"], required=True)
    with pytest.raises(AnswerError) as caught:
        read_answers([grid], {"g_2": "1"}, Translator())
    assert list(caught.value.causes) == ["g_1", "g_3"]


def test_a_check_with_several_choices_needs_exactly_those():
    check = [Question(id="s", text="?", type="several", options=["a", "b", "c"], expect=["a", "c"])]
    assert [passed_checks(check, {"s": list(chosen)})["s"] for chosen in ("ca", "a", "abc")] == [True, False, False]


def test_choices_are_counted_by_their_type():
    assert count_choices(["a; b", "a; b"], "several") == {"a": 2, "b": 2}
    assert count_choices(["Yes", "Yes; often"], "choice") == {"Yes": 1, "Yes; often": 1}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('show_if = "found"', 'show_if = "effort"', "show_if: must be the id of an earlier question"),
        ('show_if = "found"', "", "show_for needs show_if"),
        ('show_for = "No; I gave up"', 'show_for = "no"', '"no" is not an answer that "found" can get'),
        ('id = "found"', 'id = "found"\nask = "first"', 'ask: must be "first"'),
        ('id = "effort"', 'id = "Site_3"', "already the id"),
        ("expect = 2", "expect = 6", "nobody can answer"),
        ("check_row = 2", "check_row = 4", "one of a grid's rows"),
        ("check_row = 2", "", "expect needs check_row"),
        ('type = "grid"', 'type = "scale"', "needs rows, and no other"),
        ("increment = 5", "increment = 7", "exactly to its maximum"),
        ("increment = 5", "maximum = 1e300", "2 to 1,001 whole points"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause):
        study_with(tmp_path, FORM.replace(old, new))
