import tomllib

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from ifusion.study.definition.editing import edit_study
from ifusion.study.definition.flow import listed_steps
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.templates import TEMPLATES, new_study
from ifusion.study.steps.base import Step
from ifusion.study.steps.registry import STEP_TYPES
from ifusion.ui.desk.choosing import EMPTY
from ifusion.ui.desk.controller import open_desk
from ifusion.ui.desk.form import Rows
from ifusion.ui.study.joining import ConsentScreen
from tests.studies import make_study

TASK = ("steps", 1, "steps", 0)


def alerts(widget):
    return [e.text() for e in widget.findChildren(QLabel) if e.isVisible() and e.property("role") == "warning"]


def fill_in(researcher, form, key, table):
    for name, value in table.items():
        if isinstance(value, dict):
            fill_in(researcher, form, (*key, name), value)
        elif isinstance(rows := form.widgets[*key, name], Rows):
            for index, inner in enumerate(value):
                researcher.click(rows.buttons["add"])
                fill_in(researcher, rows.form, (*rows.key, index), inner)
        else:
            researcher.enter(form.widgets[*key, name], value)


def add_step(researcher, name):
    outline = researcher.screen.steps.outline
    researcher.click(outline.add)
    researcher.keys(
        *["Down"] * ([each.text() for each in outline.menu.actions()].index(name.capitalize()) + 1), "Return"
    )
    researcher.shell.activateWindow()
    researcher.qtbot.waitUntil(researcher.shell.isActiveWindow)
    return outline.key


def add_steps(researcher, tables):
    for table in map(dict, tables):
        key, when, members = add_step(researcher, table.pop("type")), table.pop("when", {}), table.pop("steps", [])
        fill_in(researcher, researcher.form, key, table)
        for condition, differences in when.items():
            researcher.enter(researcher.screen.steps.condition, condition)
            fill_in(researcher, researcher.form, key, differences)
        add_steps(researcher, members)


def test_the_search_study_is_made_from_nothing(researcher, tmp_path, monkeypatch, store):
    wanted = make_study(tmp_path / "template", "search")
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getExistingDirectory", lambda *_: str(tmp_path / "new"))
    open_desk(researcher.shell, lambda: None, store.state)
    choices = researcher.shell.currentWidget().templates
    assert set(TEMPLATES) < set(choices)
    researcher.click(choices[EMPTY])
    researcher.click("Choose a folder for it…")
    screen = researcher.screen
    assert "Back up researcher.key" in screen.outcome.toPlainText()
    elsewhere = ("format", "id", "public_key", "release", "conditions", "steps")
    fill_in(researcher, screen.settings.form, (), {k: v for k, v in wanted.content.items() if k not in elsewhere})
    researcher.turn("steps")
    for kind, names in wanted.content["conditions"].items():
        for name in names:
            researcher.click(researcher.form.add[kind])
            researcher.enter(QApplication.focusWidget(), name)
            researcher.keys("Return")
    add_steps(researcher, wanted.content["steps"])
    assert researcher.checked() == "Saved. No mistakes found."
    researcher.turn("prepare")
    assert "Give participants" in researcher.work("Pack the study")

    def design(study):
        steps = [{case: e.step.model_dump() for case, e in step.variants.items()} for step in listed_steps(study.flow)]
        group = study.flow.members[-1]
        return steps, group.order, group.within, study.settings.model_dump(exclude={"id", "public_key", "steps"})

    assert design(load_study(next((tmp_path / "new").glob("*.ifstudy")))) == design(wanted)
    researcher.click("Close this study")
    assert [each.text() for each in researcher.shell.currentWidget().recent] == [wanted.settings.title]
    researcher.keys("Return")
    assert researcher.shell.currentWidget().title.text() == wanted.settings.title


def test_steps_are_ordered_grouped_and_restored_by_keyboard(researcher, tmp_path):
    before = (path := new_study(tmp_path, "search")).read_bytes()
    researcher.open(path, "steps")
    researcher.keys("Tab")

    def after(*keys):
        def names(steps):
            return [names(each.get("steps", [])) if each["type"] == "group" else each["id"] for each in steps]

        researcher.keys(*keys)
        return names(tomllib.loads(path.read_text("utf-8"))["steps"])

    assert after("Ctrl+D") == ["before", "before2", ["task", "judging", "workload"]]
    assert after("Alt+Down", "Alt+Right") == ["before", ["task", "judging", "workload", "before2"]]
    assert after("Shift+Up", "Ctrl+G") == ["before", ["task", "judging", ["workload", "before2"]]]
    assert after("Down", "Alt+Left") == ["before", ["task", "judging", ["before2"], "workload"]]
    assert after("Alt+Up", "Delete") == ["before", ["task", "judging", ["before2"]]]
    after(*["Ctrl+Z"] * 7)
    assert path.read_bytes() == before


def test_a_mistake_is_shown_beside_its_field_and_in_its_condition(researcher, tmp_path):
    path = make_study(tmp_path, "search").path
    edit_study(path, {(*TASK, "when", "titles", "minutes"): "soon"})
    screen = researcher.open(path)
    assert "1 mistake. Browse: task › titles › Minutes: must be a number" in researcher.checked()
    researcher.keys("F8")
    minutes = researcher.form.widgets[*TASK, "minutes"]
    assert minutes.hasFocus() and screen.steps.condition.currentText() == "titles"
    assert alerts(screen.steps) == ["⚠ Minutes: must be a number"]
    researcher.click(researcher.form.differs[*TASK, "minutes"])
    assert "No mistakes" in researcher.checked() and not alerts(screen.steps)
    assert researcher.form.widgets[*TASK, "minutes"].text() == "5"

    edit_study(path, {("steps", 1, "steps", 2, "questions", 4, "text"): ""})
    researcher.qtbot.waitUntil(lambda: "1 mistake" in screen.status.text(), timeout=60_000)
    researcher.keys("F8")
    assert QApplication.focusWidget().accessibleName() == "Text"
    assert alerts(screen.steps) == ["⚠ Text: must not be empty"]


def test_a_condition_can_have_questions_of_its_own_or_none(researcher, tmp_path):
    screen = researcher.open(path := new_study(tmp_path, "search"), "steps")
    researcher.enter(screen.steps.condition, "titles")
    researcher.click(researcher.form.differs["steps", 0, "questions"])
    rows = researcher.form.widgets["steps", 0, "questions"]
    researcher.enter(rows.form.widgets[*rows.key, 0, "text"], "Only here?")
    screen.steps.outline.choose(TASK)
    researcher.enter(screen.steps.condition, "titles")
    researcher.click(researcher.form.differs[*TASK, "areas"])
    for _ in range(2):
        researcher.click(researcher.form.widgets[*TASK, "areas"].buttons["remove"])
    before, _, task, *_ = (each.variants for each in listed_steps(load_study(path).flow))
    assert [each.step.questions[0].text[:9] for each in before.values()] == ["How often", "Only here"]
    assert {case[0]: len(each.step.areas) for case, each in task.items()} == {"snippets": 2, "titles": 0}


def test_a_hand_edit_is_never_overwritten(researcher, tmp_path):
    screen = researcher.open(path := new_study(tmp_path, "search"))
    by_hand = path.read_text("utf-8").replace("Searching for answers", "By hand")
    path.write_text(by_hand + "half typed", "utf-8")
    screen.settings.form.widgets["contact",].setText("The lab")
    screen.settings.form.widgets["title",].setText("At the desk")
    researcher.keys("Ctrl+S")
    assert "Nothing can be saved" in screen.status.text() and path.read_text("utf-8").endswith("half typed")
    path.write_text(by_hand, "utf-8")
    assert "title = At the desk" in researcher.checked()
    assert path.read_text("utf-8") == by_hand.replace('contact = ""', 'contact = "The lab"')
    assert screen.settings.form.widgets["title",].text() == "By hand"

    researcher.turn("steps")
    path.write_text(by_hand, "utf-8")
    screen.steps.outline.buttons["remove"].click()
    assert path.read_text("utf-8") == by_hand, "the list was out of date, so another step might have gone"


def test_format_1_is_edited_and_then_turned_into_steps(researcher, tmp_path):
    screen = researcher.open(path := make_study(tmp_path).path, "steps")
    screen.steps.outline.choose(("surfing",))
    researcher.enter(researcher.form.widgets["surfing", "minutes"], 12)
    researcher.checked()
    assert load_study(path).content["surfing"]["minutes"] == 12
    researcher.click("Turn it into steps")
    screen.steps.outline.choose(("steps", 2))
    assert researcher.form.widgets["steps", 2, "minutes"].text() == "12" and load_study(path).settings.format == 2


def test_a_new_type_of_step_needs_no_code_at_the_desk(researcher, tmp_path, monkeypatch):
    class Pause(Step):
        """Waits."""

        type_name = "pause"
        seconds: list[int] = []  # noqa: RUF012
        skippable: bool | None = None

    monkeypatch.setitem(STEP_TYPES, "pause", Pause)
    researcher.open(path := new_study(tmp_path, "search"), "steps")
    key = add_step(researcher, "pause")
    fill_in(researcher, researcher.form, key, {"seconds": ["3", "4"], "skippable": True})
    researcher.keys("Ctrl+S")
    assert load_study(path).steps[1] == Pause(id="pause", seconds=[3, 4], skippable=True)


@pytest.mark.parametrize("template", TEMPLATES)
def test_looking_at_every_step_leaves_the_file_alone_and_names_every_control(researcher, tmp_path, template):
    before = (path := new_study(tmp_path, template)).read_bytes()
    screen = researcher.open(path, "advanced")
    researcher.turn("steps")
    researcher.keys("Tab", "Home")
    while screen.steps.outline.tree.itemBelow(screen.steps.outline.tree.currentItem()):
        researcher.keys("Down")
    reached = []
    while not screen.close_study.hasFocus():
        researcher.keys("Tab")
        reached.append(QApplication.focusWidget())
    assert all(each.accessibleName() or each.text() for each in reached)
    assert all(any(e is w or w.isAncestorOf(e) for e in reached) for w in researcher.form.widgets.values())
    researcher.keys("Return")
    assert path.read_bytes() == before


def test_a_preview_starts_at_any_step_in_any_condition_and_keeps_nothing(researcher, tmp_path, qtbot):
    screen = researcher.open(path := new_study(tmp_path / "study", "search"), "steps")
    edit_study(path, {("steps", 1, "steps", 1, "judgments", 0, "text"): "Useful in {condition}?"})
    researcher.keys("Ctrl+S")
    files = set(tmp_path.rglob("*"))
    screen.steps.outline.choose(("steps", 1, "steps", 1))
    researcher.enter(screen.steps.condition, "voyager")
    researcher.work("Preview from here")
    person = researcher.desk.preview.participation
    assert person.progress.place == "judging.voyager" and person.progress.pilot
    assert person.step.judgments[0].text == "Useful in voyager?"
    researcher.keys("Shift+Esc")
    assert screen.isVisible() and not person.store.folder.root.exists()

    researcher.turn("prepare")
    researcher.enter(screen.prepare.conditions["between"], "titles")
    researcher.work("Preview the study")
    consent = researcher.shell.currentWidget()
    assert isinstance(consent, ConsentScreen)
    consent.agreed.emit(False, False)
    progress = researcher.desk.preview.participation.progress
    assert (progress.plan.condition, progress.place) == ("titles", "before")
    researcher.click(researcher.desk.preview.bar.end)
    assert screen.isVisible() and set(tmp_path.rglob("*")) == files


@pytest.mark.parametrize(
    "damage",
    [
        "conditions = 5\nsteps = 'x'\nsend = []\ntexts = 1\nperiods = [1]",
        "conditions.between = [1, 'a']\nsteps = [{ type = 3, when = 1, only = 'a' }, { type = 'group', steps = [2] }]",
        "[[steps]]\ntype = 'questions'\nminuts = 1\nquestions = { id = 1 }\nwhen.gone.questions = [{ options = 3 }]",
    ],
)
def test_each_mistake_of_a_file_written_by_hand_can_be_shown(researcher, tmp_path, damage):
    (path := tmp_path / "study.toml").write_text(source := f"format = 2\n{damage}\n", "utf-8")
    screen = researcher.open(path)
    assert "mistakes." in researcher.checked()
    for _ in researcher.desk.document.mistakes:
        researcher.click(screen.next_mistake)
    assert path.read_text("utf-8") == source
    researcher.turn("prepare")
    researcher.turn("steps")
    screen.steps.outline.choose(("conditions",))
    researcher.click(researcher.form.add["within"])
    add_step(researcher, "camera")
    content = tomllib.loads(path.read_text("utf-8"))
    assert (content["conditions"]["within"], content["steps"][0]["type"]) == (["condition1"], "camera")
