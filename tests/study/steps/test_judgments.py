"""A study's own questions about each page, from its file to its data set."""

import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pyreadstat
import pytest
from frictionless import validate
from hypothesis import given, settings
from hypothesis import strategies as st

from ifusion.errors import InputError
from ifusion.recording.rating_queue import RatingRequest
from ifusion.signals.events import Kind
from ifusion.study.definition.keys import read_key
from ifusion.study.definition.loading import load_study
from ifusion.study.pilot import run_pilot
from ifusion.study.results.bundle_file import read_bundle, write_bundle
from ifusion.study.results.merge import merge
from ifusion.study.run.consent import outline
from ifusion.study.run.participation import Participation
from ifusion.study.run.review import reviewed_pages
from ifusion.study.steps.judgments import JudgmentQueue
from ifusion.study.steps.rate import AFTER_PAGE
from ifusion.study.steps.simulation import SimulatedParticipant
from tests.studies import study_with
from tests.study.results.test_merge_steps import merged, piloted, table
from tests.study.run.test_steps import BROWSE, RATE, enrol

USEFUL = """[[steps.judgments]]
id = "useful"
text = "How useful was this page | for *you*?"
minimum = 0
maximum = 3
labels = ["Not at all", "Somewhat", "Fairly", "Very"]
"""
TRUST = '[[steps.judgments]]\nid = "trust"\ntext = "Do you trust it?"\nmaximum = 7\nlabels = ["No", "Fully"]\n'
EACH_PAGE = 'ask = "after-each-page"\n'


def browse(person, pages, lists=""):
    with closing(SimulatedParticipant(person.run, 0)) as pilot:
        for page in pages:
            pilot.read(f"https://example.org/{page}", page, 5)
            if page in lists:
                pilot.recorder.note(pilot.recorder.front, Kind.RESULTS, number=1)
    person.finish_step()


def asked(person):
    return [person.store.pages.get(page).title for page in person.run.state.pages]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    steps = BROWSE + RATE + USEFUL + TRUST + BROWSE + RATE + EACH_PAGE + "share = 0.5\n" + USEFUL
    folder = piloted(tmp_path_factory.mktemp("judged"), steps, 3).parent
    return merged(folder, "formats", formats=("spss", "excel"))


def bundles(data):
    key = read_key(data.parent / "study" / "researcher.key")
    return [read_bundle(file, key) for file in sorted((data.parent / "bundles").glob("*.ifusion"))]


def test_each_answer_reaches_its_column(data):
    given = {
        (bundle.participant, *step.rated_steps, each.page, each.value, *(each.further or [-1]))
        for bundle in bundles(data)
        for step in bundle.steps
        for each in step.ratings
        if each.value is not None
    }
    assert {answer[3] for answer in given} == {0, 1, 2, 3} and max(answer[4] for answer in given) > 5
    for name in ("rated_pages", "ratings"):
        rows = table(data, name).dropna(subset="ER").fillna({"trust": -1})
        assert set(rows[["UserId", "Step", "PageID", "ER", "trust"]].itertuples(index=False, name=None)) == given
    assert "page" in set(table(data, "ratings").query("Step == 'browse-2'")["Prompt"])
    assert not table(data, "quality")["Flags"].astype(str).str.contains("few ratings").any()


def test_every_description_has_the_wording_and_none_says_interest(data):
    question = "How useful was this page | for *you*?"
    release = merged(data.parent, "release", public=True)
    for folder in (data, release):
        package = (folder / "datapackage.json").read_text("utf-8")
        codebook = (folder / "CODEBOOK.md").read_text("utf-8")
        assert "interest" not in (package + codebook).lower() and validate(folder / "datapackage.json").valid
        assert r"this page \| for \*you\*?" in codebook and "7 = Fully" in codebook
        field = next(each for each in json.loads(package)["resources"][0]["schema"]["fields"] if each["name"] == "ER")
        assert (field["title"], field["constraints"]) == (question, {"minimum": 0, "maximum": 3})
        assert field["categories"][1] == {"value": 1, "label": "Somewhat"}
    about = pyreadstat.read_sav(data / "rated_pages.sav", metadataonly=True)[1]
    assert about.column_names_to_labels["ER"] == question and about.variable_value_labels["ER"][0] == "Not at all"
    assert about.variable_value_labels["trust"] == {1: "No", 7: "Fully"}
    assert table(release, "rated_pages")["trust"].notna().any()
    told = " ".join(outline(load_study(data.parent / "study")))
    assert f"“{question}” (0 to 3)" in told and "sometimes" in told and "interest" not in told


def test_a_reworded_rating_is_exported_as_it_was_asked(tmp_path):
    data = piloted(tmp_path, BROWSE + RATE + '[texts.rating]\nquestion = "Useful?"\nleast = "No"\nmost = "Yes"\n', 1)
    codebook = (data / "CODEBOOK.md").read_text("utf-8")
    assert "“Useful?” (1 = No; 5 = Yes)" in codebook and "interest" not in codebook


def test_a_later_step_can_ask_something_else_about_the_whole_session(tmp_path):
    data = piloted(tmp_path, (BROWSE + RATE + USEFUL) * 2 + RATE + 'tasks = "all"\n' + TRUST, 1)
    both = table(data, "rated_pages").dropna(subset=["ER", "trust"])
    assert set(both["Step"]) == {"browse-1", "browse-2"} and both["ER"].max() <= 3
    assert table(data, "ratings").query("trust > 0")["ER"].isna().all()


@pytest.mark.parametrize("value", [(4, 1), (0, 8), (0,), (None, 1)])
def test_a_bundle_holds_only_answers_on_its_scales(data, tmp_path, value):
    bundle = bundles(data)[0]
    steps = [
        replace(step, ratings=(replace(step.ratings[0], value=value[0], further=value[1:]),))
        if step.id == "rate-1"
        else step
        for step in bundle.steps
    ]
    with pytest.raises(InputError, match="a rating"):
        write_bundle(
            replace(bundle, steps=steps), load_study(data.parent / "study").settings.public_key, tmp_path / "b"
        )


def test_two_scales_are_never_merged_into_one_column(tmp_path):
    run_pilot(study_with(tmp_path / "s", BROWSE + RATE + TRUST), 2, tmp_path / "old")
    file = tmp_path / "s" / "study.toml"
    file.write_text(file.read_text("utf-8").replace("maximum = 7", "maximum = 4"), "utf-8")
    (odd,) = run_pilot(load_study(file), 1, tmp_path / "new", seed=1)
    result = merge([tmp_path / "old", odd], tmp_path / "s" / "researcher.key", tmp_path / "out", include_pilot=True)
    assert len(result.sessions) == 2 and [
        str(odd) in each and "other judgments" in each for each in result.problems
    ] == [True]


def test_answers_outlast_a_crash_and_go_with_their_page(tmp_path):
    study = study_with(tmp_path / "s", BROWSE + RATE + "results_pages = false\n" + USEFUL + TRUST, camera="off")
    with enrol(study, tmp_path / "data") as person:
        browse(person, "sasbc", lists="s")
        assert asked(person) == ["a", "b", "c"]
        person.step.queue(person.run).answer(0, 7)
    with closing(Participation.resume(person.store.folder)) as person:
        queue = person.step.queue(person.run)
        assert (queue.done, queue.present()[0].title) == (1, "b")
        queue.answer(3, 3)
        queue.undo()
        queue.answer(2, 1)
        queue.answer(None)
        person.finish_step()
        pages = reviewed_pages(study, person.whole_bundle(person.session))
        assert [page.rating for page in pages] == ["", "0, 7", "2, 1", ""]
        assert not person.store.sessions.ratings(person.session.session)  # usefulness is no preference
        person.set_removed([pages[1].id])
        assert pages[1].id not in repr(read_bundle(person.seal(), read_key(study.folder / "researcher.key")))
        assert pages[1].id not in repr(person.session.steps)


@pytest.mark.parametrize("ask", ["", EACH_PAGE])
def test_each_task_s_start_page_can_be_left_out(tmp_path, ask):
    study = study_with(tmp_path / "s", BROWSE + BROWSE + RATE + ask + "start_pages = false\n", camera="off")
    with enrol(study, tmp_path / "data") as person:
        first = person.run
        browse(person, "sasb")
        browse(person, "tc")
        assert asked(person) == ["a", "b", "c"]
        assert [person.step.asks_on_leaving(first, page, False) for page in first.pages()] == [False, True] * 2


def test_a_judged_page_that_proves_to_be_a_redirect_spoils_nothing(tmp_path):
    study = study_with(tmp_path / "s", BROWSE + RATE + EACH_PAGE, camera="off")
    with enrol(study, tmp_path / "data") as person:
        with closing(SimulatedParticipant(person.run, 0)) as pilot:
            pilot.recorder.show(hop := pilot.recorder.open("https://example.org/hop"))
            pilot.read("https://example.org/a", "a", 5)
            request = RatingRequest(person.session.session, hop.page.page, AFTER_PAGE)
            JudgmentQueue(person.run, [request], (), lambda: 0).answer(2)
            assert pilot.recorder.left_by_itself(hop, hop.committed)
        person.finish_step()
        person.step.queue(person.run).answer(4)
        person.finish_step()
        bundle = read_bundle(person.seal(), read_key(study.folder / "researcher.key"))
    assert [rating.value for step in bundle.steps for rating in step.ratings] == [4]


@settings(max_examples=8, deadline=None, derandomize=True)
@given(tenths=st.integers(1, 10), most=st.integers(1, 12))
def test_a_sample_has_its_size_and_keeps_the_order_seen(tmp_path_factory, tenths, most):
    folder: Path = tmp_path_factory.mktemp("sample")
    study = study_with(folder / "s", f"{BROWSE}{RATE}share = {tenths / 10}\nsample = {most}\n", camera="off")
    with enrol(study, folder / "data") as person:
        browse(person, "abcdefghijab")
        assert asked(person) == sorted(set(asked(person))) and len(asked(person)) == min(tenths, most)


def test_a_sample_is_drawn_anew_for_each_person_and_caps_asking_on_leaving(tmp_path):
    data = piloted(tmp_path, BROWSE + RATE + "sample = 1\n" + BROWSE + RATE + EACH_PAGE + "sample = 3\n", 6)
    counts = table(data, "ratings").groupby(["Step", "UserId"]).size()
    assert set(counts["browse-1"]) == {1} and set(counts["browse-2"]) == {3}
    places = table(data, "page_views").query("Step == 'browse-1'").assign(At=lambda v: v.groupby("UserId").cumcount())
    assert places.dropna(subset="ER")["At"].nunique() > 2


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        (TRUST.replace('"trust"', '"rt"'), "judgments.1..id: .* further column"),
        (TRUST.replace("7", "1"), "above its minimum"),
        (USEFUL.replace('"Fairly", ', ""), "all 4 points"),
        (TRUST + TRUST, "already the id"),
        (TRUST + BROWSE + RATE + TRUST.replace("7", "6"), "runs from 1 to 7 elsewhere"),
        (TRUST + RATE + 'tasks = "all"\n' + TRUST, 'would ask "trust" again'),
        (EACH_PAGE + 'tasks = "all"\n', 'must be "latest"'),
        ("share = 50\n", "at most 1"),
    ],
)
def test_a_mistake_is_named(tmp_path, steps, cause):
    with pytest.raises(InputError, match=cause):
        study_with(tmp_path, BROWSE + RATE + steps)
