"""Enrolments that the first release left at each stage, with what it held of each in `expected.json`."""

import gzip
import json
import tarfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pyrage
import pytest

from ifusion.study.results.bundle import QuestionAnswer
from ifusion.study.results.bundle_file import read_bundle
from ifusion.study.run.consent import consent_form
from ifusion.study.run.enrolments import enrolments
from ifusion.study.run.participation import Participation
from ifusion.study.run.progress import Phase
from tests.studies import take_steps

ARCHIVE = Path(__file__).parents[2] / "formats" / "enrolments-1.tar.xz"
RELEASED_WORDING = {  # of the sentences that have been corrected or added since
    "records_searching": "",
    "records_errors": "",
    "searches_removed": "Search terms are removed from addresses and titles.",
    "never_recorded": "Keystrokes, what you enter in forms and anything outside this window are never recorded.",
}
with tarfile.open(ARCHIVE) as archive:
    STAGES = [name for name in archive.getnames() if "/" not in name]


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    return folder


def resume(data):
    return closing(Participation.resume(enrolments(data)[0].folder))


@pytest.mark.parametrize("stage", STAGES)
def test_it_carries_on_and_loses_nothing(released, stage):
    expected = json.loads((released / stage / "expected.json").read_text())
    old = expected["sitting"]
    with resume(released / stage) as person:
        assert person.progress.place == ("rating" if stage.endswith("ended") else expected["place"])
        assert person.study.hash == expected["study_hash"]
        assert person.progress.events_version == 1
        worded = person.study.settings.model_copy(update={"texts": {"study": RELEASED_WORDING}})
        assert consent_form(replace(person.study, settings=worded)).hash == person.progress.consent.text_hash
        assert person.session.camera == old["camera"]
        states = {run.id: run.state.model_dump(mode="json") for _, run in person.runs(person.session)}
        assert not old["state"] or states["task"] == old["state"]
        assert not old["entries"] or states[expected["place"]]["entries"] == old["entries"]

        if person.phase is Phase.IDENTITY:
            person.identify("P1")
        bundle = take_steps(person)
        views = [[view.page, view.reading_time] for view in bundle.recording.views()]
        assert views and views[: len(expected["views"])] == expected["views"]
        assert {bundle.step_of(view.document).id for view in bundle.recording.views()} == {"task"}
        rated = {rating.page: rating.value for step in bundle.steps for rating in step.ratings}
        assert expected["ratings"].items() <= rated.items()
        given = {(when, name, str(value)) for when, each in old["answers"].items() for name, value in each.items()}
        assert given <= {(each.questionnaire, each.question, each.value) for each in bundle.answers}
        if person.phase is Phase.REVIEW:
            assert person.seal().exists()


@pytest.mark.parametrize("template", ["surfing", "basket", "pairs"])
def test_an_old_bundle_gets_the_steps_that_its_enrolment_gets(released, tmp_path, template):
    key, data = pyrage.x25519.Identity.generate(), released / f"{template}-finished"
    file = tmp_path / "old.ifusion"
    file.write_bytes(pyrage.encrypt(gzip.compress((data / "bundle.jsonl").read_bytes()), [key.to_public()]))
    old = read_bundle(file, key)
    with resume(data) as person:
        new = person.whole_bundle(person.session)
    assert [step for step in new.steps if step.id != "camera"] == [step for step in old.steps if step.id != "camera"]
    unworded = [QuestionAnswer(each.questionnaire, each.question, each.value) for each in new.answers]
    assert (old.tables, list(old.answers), old.plan) == (new.tables, unworded, new.plan)
