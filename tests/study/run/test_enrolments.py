"""What is kept of an enrolment and what is erased, through damage, crashes and unticking."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from urllib.parse import quote

import pytest

from ifusion.signals.recording import Page
from ifusion.store.folders import Folder
from ifusion.store.store import Store
from ifusion.study.definition.loading import load_study
from ifusion.study.run.cleanup import tidy
from ifusion.study.run.enrolments import enrolments, find_enrolment, stranded_results, studies_here
from ifusion.study.run.participation import Participation
from ifusion.study.steps.simulation import SimulatedParticipant
from tests.studies import make_study
from tests.study.run.test_participation import enrol, go_to, sent, stored_bytes


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "study", surfing__start_page="https://example.org/", sessions=2)


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


def complete(participation):
    go_to(participation, "finished").next_session()
    return go_to(participation, "finished")


def reopen(study, data, participant="P1"):
    return closing(Participation.resume(find_enrolment(data, study.settings.id, participant).folder, study))


def untick(participation, wanted):
    pages = go_to(participation, "review").whole_bundle(participation.session).recording.pages
    participation.set_removed([page.id for page in pages if wanted(page)])
    participation.seal()


def strip_to_version_1(folder):
    shutil.rmtree(folder.path / "spares")
    (folder.path / "receipts.json").unlink()


def snapshot(folder):
    return {path: (path.stat().st_mode, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def test_a_folder_of_the_users_own_stays_as_it_is(study, data):
    for name in ("2025/exp1/results/a.csv", "2025/exp2/study/x", "2025/exp3/profile/y", "2025/exp4/ifusion.sqlite"):
        (data / "studies" / name).parent.mkdir(parents=True)
        (data / "studies" / name).touch()
    before = snapshot(data)
    tidy(data)
    assert not enrolments(data) and not stranded_results(data)
    go_to(enrol(study, data), "finished").erase()
    assert snapshot(data) == before


def test_listing_only_lists(study, data):
    complete(enrol(study, data)).store.close()
    before = snapshot(data)
    assert studies_here(data)[0].finished and snapshot(data) == before


def test_withdrawal_spares_a_file_that_someone_put_beside_the_results(study, data):
    participation = go_to(enrol(study, data), "finished")
    note = participation.results_file(participation.session).with_name("note.txt")
    note.write_text("mine")
    participation.erase()
    assert [path for path in data.rglob("*") if path.is_file()] == [note]


KILLED = """
import os, sys
from pathlib import Path
from ifusion.store.folders import Folder
left = int(sys.argv[3])
def count(event, arguments):
    global left
    if event == "os.remove" and (left := left - 1) < 0:
        os._exit(9)
sys.addaudithook(count)
Folder(Path(sys.argv[1]), Path(sys.argv[2])).erase()
"""


@pytest.mark.parametrize("deletions", [0, 1, 3, 5])
def test_an_erasure_that_is_killed_is_finished_at_the_next_start(study, data, deletions):
    participation = go_to(enrol(study, data), "finished")
    participation.close()
    killed = subprocess.run([sys.executable, "-c", KILLED, data, participation.store.folder.path, str(deletions)])
    assert killed.returncode == 9 and not enrolments(data) and not stranded_results(data)
    tidy(data)
    assert list(data.rglob("*")) == [data / "studies"]


def test_a_demo_is_erased_once_it_is_not_running(data):
    with Store.open(Folder.new_demo(data)) as store:
        store.folder.mark()
        tidy(data)
        assert store.folder.database.exists()
    tidy(data)
    assert not list(data.iterdir())


def test_results_outlive_their_database(study, data):
    participation = go_to(enrol(study, data), "finished")
    first = sent(participation, study)
    participation.close()
    participation.store.folder.database.rename(data / "damaged")
    tidy(data)
    with reopen(study, data) as again:
        assert sent(again, study) == first
        again.next_session()
        second = sent(go_to(again, "finished"), study)
    assert (second.enrolment, second.session_number) == (first.enrolment, 2)


def test_results_without_database_or_receipts_are_pointed_to(study, data):
    participation = go_to(enrol(study, data), "finished")
    file = participation.results_file(participation.session)
    participation.close()
    strip_to_version_1(participation.store.folder)
    participation.store.folder.database.unlink()
    tidy(data)
    assert file.exists() and stranded_results(data) == [file.parent]


def set_progress(text):
    def damage(folder):
        with closing(sqlite3.connect(folder.database)) as sql, sql:
            sql.execute("UPDATE settings SET value = ? WHERE name = 'progress'", (text,))

    return damage


@pytest.mark.parametrize("step", ["rating", "finished"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: folder.database.write_bytes(b"garbage" * 999),
        lambda folder: folder.database.write_bytes(folder.database.read_bytes()[:9000]),
        lambda folder: folder.database.write_bytes(folder.database.read_bytes()[:8192].ljust(99_999, b"\xff")),
        lambda folder: folder.database.write_bytes(b""),
        lambda folder: (folder.database.unlink(), folder.database.mkdir()),
        lambda folder: shutil.rmtree(folder.path / "study"),
        lambda folder: (folder.path / "receipts.json").write_bytes(b"\xff{"),
        *map(set_progress, ["{", "[]", "null", '{"version": 1}', '{"version": 99}', "[" * 9999, b"\xff"]),
    ],
)
def test_damage_stops_nobody_else_and_loses_no_results(study, data, damage, step):
    enrol(study, data, "sound").close()
    damaged = go_to(enrol(study, data), step)
    damaged.close()
    files = list(data.rglob("*.ifusion"))
    damage(damaged.store.folder)
    tidy(data)
    assert load_study(studies_here(data)[0].path()).hash == study.hash
    with reopen(study, data, "sound") as sound:
        assert sound.progress.place == "before"
    assert list(data.rglob("*.ifusion")) == files
    assert not files or find_enrolment(data, study.settings.id, "P1")


@pytest.mark.parametrize("how", ["left", "killed", "version 1", "version 1, file moved"])
def test_a_shared_computer_keeps_only_results_and_receipts(study, data, how):
    participation = complete(enrol(study, data))
    folder, last = participation.store.folder, sent(participation, study)
    folder.profile.mkdir()
    tidy(data)
    assert folder.profile.exists() and b"Mortifying" in stored_bytes(data)  # the last screen is still open
    if how == "left":
        participation.close()
    else:
        participation.store.close()
        if how.startswith("version 1"):
            strip_to_version_1(folder)
        if how.endswith("moved"):
            participation.enrolment.results_path(participation.session).unlink()
        tidy(data)
    left = ["lock", "receipts.json", "results", "spares", "study"]
    assert sorted(path.name for path in folder.path.iterdir()) == left
    assert b"Mortifying" not in stored_bytes(data) and b'"age":' not in stored_bytes(data)
    shutil.rmtree(folder.path / "results")
    shutil.rmtree(folder.path / "study")
    with reopen(study, data) as again:
        assert (sent(again, study).recording, again.session.receipt) == (last.recording, last.receipt)
        assert len(list(data.rglob("*.ifusion"))) == 2
    assert not folder.has_browsing
    with reopen(study, data) as again:
        again.erase()
    assert list(data.rglob("*")) == [data / "studies"]


def test_browsing_stays_on_ones_own_computer_and_between_sessions(study, data):
    own = enrol(study, data / "own")
    own.identify("P1", own_computer=True)
    for participation in (complete(own), go_to(enrol(study, data / "lab"), "finished")):
        participation.close()
        tidy(participation.store.folder.root)
        assert b"Mortifying" in stored_bytes(participation.store.folder.root)


def test_an_enrolment_that_is_never_opened_again_loses_its_old_thumbnails(study, data):
    with closing(enrol(study, data, "P1")) as participation:
        participation.store.pages.put(Page("old", "https://example.org/a"))
        participation.store.pages.put_thumbnail("old", b"picture", time.time() - 15 * 86400)
    tidy(data)
    with reopen(study, data) as again:
        assert again.store.pages.get("old") and again.store.pages.thumbnail("old") is None


@pytest.mark.parametrize("version_1", [False, True])
def test_a_file_with_every_page_unticked_comes_back(study, data, version_1):
    with closing(enrol(study, data)) as participation:
        untick(participation, lambda page: True)
        participation.results_file(participation.session).unlink()
        if version_1:
            strip_to_version_1(participation.store.folder)
            participation.store.sql.execute("DELETE FROM sessions")
    with reopen(study, data) as again:
        bundle = sent(again, study)
    assert (bundle.recording.pages, len(bundle.answers), bundle.receipt) == ([], 2, participation.session.receipt)


def test_unticking_leaves_an_earlier_session_as_it_was(study, data):
    with closing(go_to(enrol(study, data), "finished")) as participation:
        first = sent(participation, study)
        participation.next_session()
        untick(participation, lambda page: page.title == "Mortifying")
        assert len(sent(participation, study).recording.pages) == 2
        assert participation.whole_bundle(participation.sealed[0]).recording == first.recording


def test_an_unticked_page_goes_from_those_that_quote_it(study, data):
    url = "https://example.org/embarrassing"
    with closing(go_to(enrol(study, data), "task")) as participation:
        actor = SimulatedParticipant(participation.run, 0)
        actor.read(url, "Mortifying - Example", 5)
        actor.read(f"https://example.org/share?url={quote(url, safe='')}", "Share: Mortifying", 7)
        actor.recorder.end()
        participation.finish_step()
        untick(participation, lambda page: page.url == url)
        recording = sent(participation, study).recording
        assert [(page.url, page.title) for page in recording.pages] == [("https://example.org/share", "")]
        assert [view.reading_time for view in recording.views()] == [7]
        assert b"embarrassing" not in stored_bytes(data) and b"Mortifying" not in stored_bytes(data)
