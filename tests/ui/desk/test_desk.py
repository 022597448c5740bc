import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QPushButton

from ifusion.study.definition.format1 import PROTOCOLS
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.templates import TEMPLATES, new_study
from ifusion.study.run.participation import Participation
from ifusion.study.steps.simulation import SimulatedParticipant
from ifusion.ui.desk.controller import Desk, open_desk
from ifusion.ui.shell import Shell
from tests.studies import make_study, task_of


@pytest.fixture
def shell(qtbot):
    made = Shell()
    qtbot.addWidget(made)
    return made


def work(qtbot, desk, job):
    desk.start(job)
    assert desk.child, "the work is done by another process"
    qtbot.waitUntil(lambda: desk.child is None, timeout=240_000)
    return desk.screen.outcome.toPlainText()


def press(screen, text):
    next(each for each in screen.findChildren(QPushButton) if each.text() == text).click()


def test_a_study_is_made_and_edited_with_forms(shell, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getExistingDirectory", lambda *_: str(tmp_path / "new"))
    open_desk(shell, lambda: None)
    shell.currentWidget().first.click()
    desk, path = shell.findChild(Desk), tmp_path / "new" / "study.toml"
    screen, fields = desk.screen, desk.screen.settings.form.widgets
    assert "Back up researcher.key" in screen.outcome.toPlainText()

    fields["surfing", "minutes"].setText("soon")
    assert "surfing.minutes: must be a number" in work(qtbot, desk, "pack")
    assert not list(path.parent.glob("*.ifstudy"))
    fields["surfing", "minutes"].setText("12")
    fields["camera",].setCurrentText("off")
    fields["surfing", "domains"].setPlainText("demo\n\nexample.org")
    screen.questions.add.click()
    screen.questions.area.widget().widgets["text",].setText("Where do you live?")
    press(screen.questions, "Up")
    screen.texts.list.setCurrentItem(screen.texts.list.findItems("Continue", Qt.MatchFlag.MatchExactly)[0])
    screen.texts.replacement.setPlainText("Weiter")
    assert "contact is empty" in work(qtbot, desk, "pack")
    fields["contact",].setText("The lab")
    fields["send", "to"].setCurrentText("webdav")
    fields["send", "address"].setText("https://localhost/drop/")
    assert "Give participants" in work(qtbot, desk, "pack")

    study = load_study(next(path.parent.glob("*.ifstudy")))
    assert (task_of(study).minutes, task_of(study).domains) == (12, ["demo", "example.org"])
    assert (study.settings.camera, study.tr("study.go_on")) == ("off", "Weiter")
    assert study.settings.before[1].text == "Where do you live?"
    assert '# "off", "optional" or "required"' in path.read_text("utf-8")

    fields["title",].setText("Saved on quitting")
    shell.closing.emit()
    assert load_study(path).settings.title == "Saved on quitting"


@pytest.mark.parametrize("template", TEMPLATES)
def test_looking_at_a_study_leaves_its_file_alone(shell, tmp_path, template):
    path = new_study(tmp_path, template)
    before, left = path.read_bytes(), []
    press(Desk(shell, path, lambda: left.append(True)).screen, "Close this study")
    assert left and path.read_bytes() == before


@pytest.mark.parametrize("template", PROTOCOLS)
def test_each_field_writes_back_what_it_showed(shell, tmp_path, template):
    weights = {"pairs__weights": {"author": 3, "price": 0.5}} if template == "pairs" else {}
    study = make_study(tmp_path, template, release__authors=["A, B", "C"], **weights)
    screen = Desk(shell, study.path, lambda: None).screen
    for line in screen.settings.findChildren(QLineEdit):
        line.textChanged.emit(line.text())
    for box in screen.settings.findChildren(QPlainTextEdit):
        box.textChanged.emit()
    assert len(screen.changes) > 15
    press(screen, "Close this study")
    again = load_study(study.path)
    assert (again.settings, task_of(again).model_dump()) == (study.settings, task_of(study).model_dump())


def test_a_pilot_ends_in_a_report(shell, qtbot, tmp_path):
    desk = Desk(shell, make_study(tmp_path, surfing__minutes=4).path, lambda: None)
    desk.screen.prepare.participants.setValue(3)
    assert "scripted data" in work(qtbot, desk, "pilot")
    assert (tmp_path / "pilot" / "report" / "report.html").exists()


def test_results_are_merged_released_and_withdrawn(shell, qtbot, tmp_path):
    study = make_study(tmp_path / "study", before=[], after=[])
    (results := study.folder / "results").mkdir()
    (results / "broken.ifusion").write_bytes(b"nonsense")
    for name in ("Ann", "Ben"):
        person = Participation.enrol(study, tmp_path / "data", camera=False, publication=True, participant=name)
        actor = SimulatedParticipant(person.run, 0)
        actor.read("ifusion://demo/", "Demo", 9)
        actor.recorder.end()
        person.finish_step()
        person.finish_step()
        person.seal().rename(results / f"{name}.ifusion")
        person.close()

    desk = Desk(shell, study.path, lambda: None)
    desk.screen.results.withdrawn.setText(person.session.receipt)
    assert "Not merged" in work(qtbot, desk, "remove")
    views = (study.folder / "dataset" / "page_views.csv").read_text("utf-8")
    assert "Ann" in views and "Ben" not in views
    work(qtbot, desk, "release")
    released = (study.folder / "release" / "page_views.csv").read_text("utf-8")
    assert len(released.splitlines()) == 2 and "Ann" not in released


def test_work_can_be_stopped(shell, qtbot, tmp_path):
    desk = Desk(shell, make_study(tmp_path).path, lambda: None)
    desk.screen.prepare.participants.setValue(1000)
    desk.start("pilot")
    child = desk.child
    qtbot.waitUntil(lambda: "of 1,000" in desk.screen.outcome.toPlainText(), timeout=120_000)
    press(desk.screen, "Stop")
    qtbot.waitUntil(lambda: not child.alive, timeout=60_000)
    assert desk.screen.outcome.toPlainText() == "Stopped." and not (tmp_path / "pilot").exists()


def test_merging_before_there_is_a_results_folder_says_what_to_do(shell, qtbot, tmp_path):
    desk = Desk(shell, make_study(tmp_path).path, lambda: None)
    assert "no such folder. Choose the one" in work(qtbot, desk, "merge")
