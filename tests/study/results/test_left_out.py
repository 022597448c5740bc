"""What a data set says of people who were excluded, withdrew, stopped early, rushed or removed pages."""

from contextlib import closing
from dataclasses import replace

import pandas as pd
import pytest

from ifusion.errors import InputError
from ifusion.reports.dataset import DataSet
from ifusion.reports.participants import recruitment
from ifusion.study.definition.keys import create_key, read_key
from ifusion.study.definition.loading import advice
from ifusion.study.definition.packing import pack
from ifusion.study.results.bundle import Plan
from ifusion.study.results.bundle_file import read_bundle, write_bundle
from ifusion.study.results.merge import merge
from ifusion.study.results.quality import measure
from ifusion.study.run.consent import consent_form
from ifusion.study.run.enrolments import enrolments
from ifusion.study.run.participation import Participation
from ifusion.study.steps.catalog.pages import Action
from ifusion.study.steps.catalog.render import render
from ifusion.study.steps.simulation import SimulatedParticipant
from tests.bundles import bundle
from tests.studies import make_study, study_with, take_steps, task_of

EVERY_TYPE = """
    [[steps]]
    type = "instructions"
    text = "Hello"
    [[steps]]
    type = "questions"
    questions = [{ id = "age", text = "Age?", type = "number" }]
    [[steps]]
    type = "camera"
    [[steps]]
    type = "browse"
    start_page = "https://localhost/"
    minutes = 2
    [[steps]]
    type = "rate"
    [[steps]]
    type = "basket"
    catalog = "generated-books.csv"
    items = 3
    [[steps]]
    type = "pairs"
    catalog = "generated-books.csv"
    items = 3
"""


def enrol(study, tmp_path):
    return Participation.enrol(study, tmp_path / "here", camera=True, publication=True, participant="P1")


def flow(folder):
    return {stage: count for stage, _, count in recruitment(DataSet(folder))}


@pytest.fixture
def merging(tmp_path):
    public = create_key(tmp_path / "researcher.key")
    for name in ("p1", "p2", "p3"):
        for number in (1, 2):
            write_bundle(bundle(name, number=number), public, tmp_path / "in" / f"{name}-{number}.ifusion")

    def people(**options):
        merged = merge([tmp_path / "in"], tmp_path / "researcher.key", tmp_path / "data", **options)
        return sorted({each.user for each in merged.sessions})

    return people


def test_an_exclusion_holds_until_it_is_undone(merging, tmp_path):
    assert merging() == ["p1", "p2", "p3"]
    whole = (tmp_path / "data" / "page_views.csv").read_bytes()
    for _ in range(2):
        assert merging(exclude=[bundle("p2").receipt.lower()]) == merging() == ["p1", "p3"]
        assert flow(tmp_path / "data")["People excluded by the researcher"] == 1
        assert not any("p2" in file.read_text("utf-8") for file in (tmp_path / "data").glob("*.csv"))
        assert merging(include=["P2"]) == merging() == ["p1", "p2", "p3"]
    assert (tmp_path / "data" / "page_views.csv").read_bytes() == whole
    assert not (tmp_path / "data" / "left_out.csv").exists()
    assert merging(exclude=["p1", "p2", "p3"]) == [] and merging(include=["p1"]) == ["p1"]


@pytest.mark.parametrize("options", [{"exclude": ["p1", "nobody"]}, {"exclude": ["p1"], "include": ["P1"]}])
def test_a_doubtful_exclusion_changes_nothing(merging, options):
    with pytest.raises(InputError, match="nothing was written"):
        merging(**options)
    assert merging() == ["p1", "p2", "p3"]


def test_a_withdrawal_cannot_be_undone_and_is_counted_after_its_files_are_gone(merging, tmp_path):
    assert merging(exclude=["p1"], remove=["p1"]) == merging(include=["p1"]) == ["p2", "p3"]
    for file in (tmp_path / "in").glob("p1-*"):
        file.unlink()
    merging(remove=["p2"])
    counts = flow(tmp_path / "data")
    assert (counts["People who withdrew after sending"], counts["People whose results were merged"]) == (2, 1)
    assert not any("excluded" in stage or "removed" in stage for stage in counts)


def test_exclusions_are_counted_by_condition(tmp_path):
    study = study_with(
        tmp_path / "study",
        '[conditions]\nbetween = ["a"]\n[[steps]]\ntype = "browse"\nstart_page = "https://localhost/"\nminutes = 1',
    )
    with closing(enrol(study, tmp_path)) as person:
        made = take_steps(person)
    for name, condition in (("x", "a"), ("y", "b"), ("z", "b")):
        other = replace(made, participant=name, enrolment=name, plan=Plan(condition, made.plan.steps))
        write_bundle(other, study.settings.public_key, tmp_path / "in" / f"{name}.ifusion")
    merge([tmp_path / "in"], study.folder / "researcher.key", tmp_path / "data", exclude=["z"])
    assert flow(tmp_path / "data")["People excluded by the researcher from condition “b”"] == 1


@pytest.mark.parametrize("counted", [True, False])
def test_removed_pages_are_counted_only_where_the_consent_says_so(tmp_path, counted):
    study = make_study(tmp_path / "study", surfing__minutes=4, count_removed=counted or None)
    assert ("how many pages you remove" in str(consent_form(study))) == counted
    with closing(enrol(study, tmp_path)) as person:
        person.set_removed([page.id for page in take_steps(person).recording.pages[:2]])
        file = person.seal()
        for copy in (file, person.enrolment.spare_path(person.session)):
            copy.unlink()
        merge([person.results_file(person.session)], study.folder / "researcher.key", tmp_path / "data")  # made again
    for table in ("sessions", "participants"):
        assert pd.read_csv(tmp_path / "data" / f"{table}.csv")["RemovedPages"].dropna().tolist() == [2] * counted
    assert flow(tmp_path / "data").get("Pages removed by participants before sending") == (2 if counted else None)


@pytest.mark.parametrize("done", range(7))
def test_stopping_inside_any_step_gives_a_file_that_is_marked(tmp_path, done):
    study = study_with(tmp_path / "study", EVERY_TYPE, sessions=2)
    with closing(enrol(study, tmp_path)) as person:
        take_steps(person, done)
        if person.step.type_name in ("basket", "pairs"):
            with closing(SimulatedParticipant(person.run, 0)) as pilot:
                assert person.step.commit(person.run, pilot.recorder, Action("next"))
        person.stop_early()
    with closing(Participation.resume(enrolments(tmp_path / "here")[0].folder)) as person:
        file = person.seal()
    assert enrolments(tmp_path / "here")[0].progress.complete, "also once only the receipts are left"
    key = study.folder / "researcher.key"
    sent = read_bundle(file, read_key(key))
    assert len(sent.steps) == done + 1 and len(sent.tables.get("trials", ())) == (3 if done == 6 else 0)
    assert "incomplete" in merge([file], key, tmp_path / "data").sessions[0].flags
    for table in ("sessions", "participants"):
        assert pd.read_csv(tmp_path / "data" / f"{table}.csv")["Incomplete"].tolist() == ["T"]


@pytest.mark.parametrize(("table", "is_rushed"), [("trials", True), ("choices", True), ("neither", False)])
def test_clicking_through_items_or_pairs_is_flagged(tmp_path, table, is_rushed):
    with closing(enrol(make_study(tmp_path / "study", "pairs"), tmp_path)) as person:
        made = take_steps(person)
    made = replace(made, tables={**made.tables, table: [{**row, "RT": 0.6} for row in made.tables.get(table, ())]})
    assert measure(made, made.recording.views()).flags(0).count("rushed experiment") == is_rushed


def test_only_new_studies_have_control_pairs_and_the_new_sentence_on_publication(tmp_path):
    old = make_study(tmp_path / "old", "pairs", pairs__control_pairs=None)
    new = study_with(tmp_path / "new", EVERY_TYPE)
    assert task_of(old).control_pairs == 0
    assert new.steps[-1].control_pairs == task_of(make_study(tmp_path / "template", "pairs")).control_pairs == 10
    assert "my group and the task" in consent_form(new).publish and "group" not in consent_form(old).publish


@pytest.mark.parametrize("template", ["basket", "pairs"])
def test_only_the_generated_books_are_called_fictional(tmp_path, template):
    def shown(study):
        state = task_of(study).first_state(study, 0)
        return render(study, task_of(study), state, task_of(study).pages(state)[1]) + study.settings.debriefing

    assert "fictional" in shown(make_study(tmp_path / "sample", template))
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "own.csv").write_text(
        "id,title,author,genre\n" + "".join(f"i{n},T{n},A{n % 5},G{n % 3}\n" for n in range(60))
    )
    own = make_study(tmp_path / "own", template, **{f"{template}__catalog": "own.csv"})
    assert "fictional" not in shown(own) + str(advice(own))
    old = replace(own, settings=own.settings.model_copy(update={"debriefing": "The books are fictional."}))
    assert "calls the books fictional" in str(advice(old))


@pytest.mark.parametrize(
    ("changes", "lacking"),
    [
        ({"contact": ""}, "contact is empty"),
        ({"how_to_return": ""}, "how_to_return is empty"),
        ({"how_to_return": "", "send__to": "webdav", "send__address": "https://localhost/"}, None),
    ],
)
def test_a_study_is_packed_only_with_a_contact_and_a_way_to_return(tmp_path, changes, lacking):
    study = make_study(tmp_path, **changes)
    if lacking:
        with pytest.raises(InputError, match=lacking):
            pack(study)
    assert pack(study).exists() if lacking is None else not list(tmp_path.glob("*.ifstudy"))
