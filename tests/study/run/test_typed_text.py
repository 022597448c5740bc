"""What was typed, from one step of a study to the next and across a restart."""

from contextlib import closing

import pytest

from ifusion.recording.typed_text import Entry, Form
from ifusion.study.run.participation import Participation
from tests.studies import study_with

BROWSE = '[[steps]]\ntype = "browse"\nstart_page = "https://example.org/"\n'
SEARCH = Entry("rare illness", "q", is_search=True)


@pytest.fixture
def person(tmp_path):
    study = study_with(tmp_path / "study", BROWSE * 2)
    with closing(Participation.enrol(study, tmp_path, camera=False, publication=False, participant="P1")) as person:
        yield person


def browse_and_search(person):
    with closing(person.recorder({})) as recorder:
        recorder.show(recorder.open("https://example.org/health"))
        recorder.privacy.typed.add(SEARCH)
        recorder.show(recorder.open("https://example.org/find?q=rare+illness", form=Form({"q": SEARCH})))


def test_what_was_typed_in_one_task_is_taken_out_of_the_next(person):
    browse_and_search(person)
    person.finish_step()
    with closing(person.recorder({})) as recorder:
        recorder.show(document := recorder.open("https://example.org/recent/rare-illness"))
        recorder.describe(document, "You searched for rare illness")
    last = person.whole_bundle(person.session).recording.pages[-1]
    assert (last.url, last.title) == ("https://example.org/recent/-", "You searched for …")


def test_a_task_resumes_at_the_last_address_that_was_stored_whole(person):
    assert person.run.last_address() is None
    browse_and_search(person)
    assert person.run.last_address() == "https://example.org/health"
