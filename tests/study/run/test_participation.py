import shutil

import pytest

from ifusion.errors import IFusionError, InputError
from ifusion.recording.typed_text import Entry
from ifusion.signals.addresses import page_id
from ifusion.study.definition.editing import edit_study
from ifusion.study.definition.keys import read_key
from ifusion.study.results.bundle_file import bundle_contents, read_bundle
from ifusion.study.run.consent import consent_form
from ifusion.study.run.enrolments import enrolments, find_enrolment, studies_here
from ifusion.study.run.participation import Participation
from ifusion.study.run.review import reviewed_pages
from ifusion.study.steps.simulation import SimulatedParticipant
from tests.studies import make_study

PAGES = {
    "https://example.org/a": "First",
    "https://example.org/find?q=rashes&page=2": "rashes - Search",
    "https://elsewhere.test/": "Outside",
    "https://example.org/embarrassing": "Mortifying",
}


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "study", surfing__start_page="https://example.org/", sessions=2)


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def enrol(study, data, participant=None):
    return Participation.enrol(study, data, camera=True, publication=False, participant=participant)


def do_step(participation):
    match participation.progress.place:
        case "identity":
            participation.identify("P1")
        case "before" | "after":
            participation.step.answer(participation.run, {"age": "30", "natural": "4"})
            participation.finish_step()
        case "camera":
            participation.step.choose(participation.run, {"source": "0"})
            participation.finish_step()
        case "task":
            actor = SimulatedParticipant(participation.run, 0)
            actor.recorder.privacy.typed.add(Entry("rashes"))
            for url, title in PAGES.items():
                actor.read(url, title, 5)
            actor.recorder.end()
            participation.finish_step()
        case "rating":
            queue = participation.step.queue(participation.run)
            while queue.remaining:
                queue.answer(3)
            participation.finish_step()
        case "review":
            participation.seal()


def go_to(participation, step):
    while participation.progress.place != step:
        do_step(participation)
    return participation


def after_crash(data):
    """Resumes from the files as they are at this moment, with nothing closed or flushed."""
    image = shutil.copytree(data, data.with_name("crashed"))
    (enrolment,) = enrolments(image)
    return Participation.resume(enrolment.folder)


def sent(participation, study):
    return read_bundle(participation.results_file(participation.session), read_key(study.folder / "researcher.key"))


def stored_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("step", ["identity", "before", "camera", "task", "rating", "after", "review", "finished"])
def test_a_crash_at_any_step_resumes_at_that_step(study, data, step):
    first = go_to(enrol(study, data), step)
    resumed = after_crash(data)
    assert (resumed.progress.place, resumed.progress) == (step, first.progress)
    bundle = sent(go_to(resumed, "finished"), study)
    assert [view.reading_time for view in bundle.recording.views()] == [5, 5, 5]
    assert [(each.question, each.value) for each in bundle.answers] == [("age", "30"), ("natural", "4")]
    assert (bundle.participant, bundle.receipt) == ("P1", first.session.receipt)


def test_a_crash_within_the_task_keeps_its_clock_and_pages(study, data):
    participation = go_to(enrol(study, data), "task")
    actor = SimulatedParticipant(participation.run, 0)
    actor.read("https://example.org/early", "Early", 40)
    actor.recorder.flush()
    resumed = after_crash(data)
    actor.recorder.close()
    assert resumed.recorded_session.seconds == 40
    recording = sent(go_to(resumed, "finished"), study).recording
    assert [view.reading_time for view in recording.views()] == [40, 5, 5, 5]


def test_a_crash_just_after_the_task_does_not_repeat_it(study, data):
    actor = SimulatedParticipant(go_to(enrol(study, data), "task").run, 0)
    actor.read("https://example.org/a", "A", 1)
    actor.recorder.end()
    assert after_crash(data).progress.place == "rating"


def test_the_bundle_holds_what_review_shows_and_no_more(study, data):
    participation = go_to(enrol(study, data), "review")
    shown = reviewed_pages(study, participation.whole_bundle(participation.session))
    assert [page.url for page in shown] == [
        "https://example.org/a",
        "https://example.org/find?page=2",
        "https://example.org/embarrassing",
    ]
    assert [page.id == page_id(page.url, study.settings.id) for page in shown] == [True, False, True]
    participation.store.pages.put_thumbnail(shown[0].id, b"a-thumbnail", 0)
    participation.set_removed([shown[2].id])
    participation.seal()

    bundle = sent(participation, study)
    text = str(bundle_contents(bundle))
    for secret in ("rashes", "elsewhere", "embarrassing", "Mortifying", "a-thumbnail", shown[2].id):
        assert secret not in text
    assert [page.id for page in bundle.recording.pages] == [page.id for page in shown[:2]]
    assert (bundle.consent.text_hash, bundle.consent.publication) == (consent_form(study).hash, False)
    assert b"Mortifying" not in stored_bytes(data) and b"First" in stored_bytes(data)


def test_sessions_share_the_person_and_each_has_its_own_file(study, data):
    participation = go_to(enrol(study, data), "finished")
    first = sent(participation, study)
    assert not studies_here(data)[0].finished
    participation.next_session()
    assert participation.progress.place == "camera"  # age and gender are asked once
    second = sent(go_to(participation, "finished"), study)
    assert (second.enrolment, second.session_number) == (first.enrolment, 2)
    assert second.receipt != first.receipt and second.recording.session.id != first.recording.session.id
    assert studies_here(data)[0].finished


def test_a_file_that_was_moved_away_is_written_again(study, data):
    participation = go_to(enrol(study, data), "finished")
    before = sent(participation, study)
    participation.results_file(participation.session).unlink()
    assert sent(participation, study).recording == before.recording


def test_steps_that_do_not_apply_are_skipped(tmp_path, data):
    participation = enrol(make_study(tmp_path / "s", camera="off", before=[], after=[]), data, "P1")
    assert (participation.progress.place, participation.progress.consent.camera) == ("task", False)
    SimulatedParticipant(participation.run, 0).recorder.end()
    participation.finish_step()
    assert participation.progress.place == "review"


def test_a_required_camera_cannot_be_left_out(tmp_path, data):
    study = make_study(tmp_path / "s", camera="required")
    with pytest.raises(InputError):
        Participation.enrol(study, data, camera=False, publication=True)
    assert not data.exists()
    with pytest.raises(InputError, match="needs a camera"):
        checking = go_to(enrol(study, data), "camera")
        checking.step.choose(checking.run, None)


def test_people_who_share_a_computer_share_nothing(study, data):
    one, other = go_to(enrol(study, data, "Ann"), "rating"), enrol(study, data)
    assert one.store.folder.profile != other.store.folder.profile
    assert other.store.pages.suggestions("example", 5) == []
    for taken_or_odd in ("ann", "=1+1", "a b", ""):
        with pytest.raises(InputError):
            other.identify(taken_or_odd)
    assert find_enrolment(data, study.settings.id, " ANN ").folder == one.store.folder
    assert find_enrolment(data, study.settings.id, other.progress.participant) is None
    with pytest.raises(IFusionError, match="already running"):
        one.store.folder.erase()


def test_the_study_stays_as_it_was_agreed_to(study, data):
    enrol(study, data, "P1").close()
    edit_study(study.path, {("privacy", "keep_searches"): True})
    assert Participation.resume(enrolments(data)[0].folder).study.hash == study.hash


@pytest.mark.parametrize("step", ["identity", "rating", "finished"])
def test_withdrawal_erases_everything_of_that_person_alone(study, data, step):
    go_to(enrol(study, data), step).erase()
    assert list(data.rglob("*")) == [data / "studies"]
    enrol(study, data, "stays").close()
    go_to(enrol(study, data), step).erase()
    assert [each.progress.participant for each in enrolments(data)] == ["stays"]
