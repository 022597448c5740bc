"""The desk's jobs, and its table of results."""

import csv
import shutil

from ifusion.study.definition.templates import new_study
from ifusion.study.run.participation import Participation
from tests.drop_servers import webdav_server
from tests.studies import make_study, take_steps


def returned(study, folder, *names):
    folder.mkdir(exist_ok=True)
    for name in names:
        person = Participation.enrol(study, folder.parent / "data", camera=False, publication=True, participant=name)
        if not take_steps(person, 2 if name == "P3" else None):
            person.stop_early()
        person.seal().rename(folder / f"{name}.ifusion")
        person.close()


def merged(folder):
    with (folder / "participants.csv").open(encoding="utf-8-sig") as file:
        return {row["UserId"]: (row["Condition"], row.get("Flags")) for row in csv.DictReader(file)}


def test_a_study_with_a_mistake_or_no_contact_is_not_packed(researcher, tmp_path):
    screen = researcher.open(new_study(tmp_path, "search"))
    researcher.enter(screen.settings.form.widgets["sessions",], "soon")
    researcher.turn("prepare")
    assert "has mistakes" in researcher.work("Pack the study")
    screen.settings.form.widgets["sessions",].clear()
    assert "contact is empty" in researcher.work("Pack the study")
    assert not list(tmp_path.glob("*.ifstudy"))


def test_a_pilot_is_sent_reported_and_listed(researcher, tmp_path):
    with webdav_server(tmp_path / "dav") as address:
        screen = researcher.open(make_study(tmp_path / "study", "search").path, "prepare")
        screen.prepare.participants.setValue(2)
        researcher.click(screen.prepare.send)
        assert "nowhere to send" in researcher.work("Run a pilot")
        researcher.turn("settings")
        researcher.enter(screen.settings.form.widgets["send", "to"], "webdav")
        researcher.enter(screen.settings.form.widgets["send", "address"], address)
        researcher.turn("prepare")
        assert ": 2 of 2.\nAll of this is scripted data" in researcher.work("Run a pilot")
    assert len(list((tmp_path / "dav").iterdir())) == 2
    researcher.turn("results")
    researcher.finished()
    assert not screen.results.table.shown, "a pilot is no participant"
    researcher.enter(screen.results.source, "The pilot")
    researcher.finished()
    assert screen.results.summary.text().startswith("2 people included: snippets 1, titles 1")
    assert screen.results.buttons["open_report"].isEnabled()


def test_people_are_listed_excluded_included_and_withdrawn(researcher, tmp_path):
    study = make_study(tmp_path / "study", "search")
    results, dataset = study.folder / "results", study.folder / "dataset"
    page = researcher.open(study.path, "results").results
    assert researcher.finished() == "" and not page.table.isVisible()
    assert "no such folder. Choose the one" in researcher.work("Merge")

    returned(study, results, "P1", "P2", "P3")
    (results / "broken.ifusion").write_bytes(b"nonsense")
    shutil.copy(results / "P1.ifusion", results / "again.ifusion")
    assert "Not merged" in researcher.work("Refresh")
    assert "3 people included: snippets 2, titles 1" in page.summary.text() and "1 file cannot" in page.summary.text()
    assert not dataset.exists()
    assert "incomplete" in page.table.shown[2].flags
    researcher.work("Merge")
    assert "merge again" not in researcher.work("Refresh")
    assert merged(dataset) == {each.user: (each.condition, ";".join(each.flags)) for each in page.table.shown}

    researcher.enter(page.search, "TITLES")
    page.table.selectRow(0)
    assert "until you merge again" in researcher.work("Exclude")
    assert "until you merge again" in researcher.work("Refresh")
    assert [(each.user, each.excluded) for each in page.table.shown] == [("P2", True)]
    researcher.work("Merge")
    assert set(merged(dataset)) == {"P1", "P3"}
    researcher.work("Include again")

    page.search.clear()
    page.table.selectRow(2)
    researcher.click("Withdraw…")
    researcher.work("Remove for good")
    assert set(merged(dataset)) == {each.user for each in page.table.shown} == {"P1", "P2"}
    researcher.work("Export a public release")
    assert len(merged(study.folder / "release").keys() - {"P1", "P2"}) == 2


def test_work_can_be_stopped_and_outlives_no_desk(researcher, tmp_path, qtbot):
    screen = researcher.open(make_study(tmp_path).path, "prepare")
    screen.prepare.participants.setValue(1000)
    researcher.click("Run a pilot")
    child = researcher.desk.runner.child
    qtbot.waitUntil(lambda: "of 1,000" in screen.outcome.toPlainText(), timeout=120_000)
    researcher.click("Stop")
    assert researcher.finished() == "Stopped." and not list(tmp_path.rglob("*.ifusion"))
    researcher.click("Close this study")
    qtbot.waitUntil(lambda: not child.alive, timeout=60_000)
