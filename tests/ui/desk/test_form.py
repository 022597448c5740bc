"""Every setting of the schema, edited in the desk's form, saved, and shown again."""

import tomllib
from functools import reduce
from operator import getitem
from typing import Literal, get_args, get_origin

import pytest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit

from ifusion.i18n.translator import Translator
from ifusion.study.definition.editing import edit_study
from ifusion.study.definition.errors import table_in
from ifusion.study.definition.format1 import PROTOCOLS, Format1Settings, protocol_table
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.templates import new_study
from ifusion.study.definition.texts import study_texts
from ifusion.study.steps.question import Question
from ifusion.ui.desk.screen import DeskScreen
from tests.studies import task_of

AWKWARD = 'Prix\xa0: "5 €", it\'s S:\\new\\team # {a} = [b]; 日本'
NOT_IN_THE_FORM = {"format", "id", "public_key", "protocol", "before", "after", "texts"}


def settings_of(model, under=(), skip=()):
    for name, info in model.model_fields.items():
        if name not in skip:
            inner = table_in(info.annotation)
            yield from settings_of(inner, (*under, name)) if inner else [((*under, name), info.annotation)]


def edit(widget, annotation):
    """Gives the widget a new value, and returns what the file should then hold."""
    kind = get_origin(annotation) or annotation
    if kind is Literal:
        widget.setCurrentIndex((widget.currentIndex() + 1) % widget.count())
        return widget.currentText()
    if kind is bool:
        widget.box.toggle()
        return widget.box.isChecked()
    if kind is dict and get_args(get_args(annotation)[1])[0] is float:
        typed, value = 'price=2\n"a.b c" = 0.25\na=b = 0', {"price": 2, "a.b c": 0.25, "a=b": 0}
    elif kind is dict:
        typed, value = f'a.b = {AWKWARD}\nyear = 2020\n"c" = "true"', {"a.b": AWKWARD, "year": "2020", "c": "true"}
    elif kind is list:
        typed, value = f'{AWKWARD}\n007\n"true"', [AWKWARD, "007", '"true"']
    elif kind is str:
        typed = value = AWKWARD if isinstance(widget, QLineEdit) else f'{AWKWARD}\n\nS:\nnew\ttab """ \\'
    else:
        value = 7 if kind is int else 0.1234567890123456
        typed = str(value)
    widget.setText(typed) if isinstance(widget, QLineEdit) else widget.setPlainText(typed)
    return value


def touch(form):
    """As when a letter is typed and deleted again."""
    for widget in form.findChildren(QLineEdit):
        widget.textChanged.emit(widget.text())
    for widget in form.findChildren(QPlainTextEdit):
        widget.textChanged.emit()
    for widget in form.findChildren(QCheckBox):
        widget.toggled.emit(widget.isChecked())
    for widget in form.findChildren(QComboBox):
        widget.currentIndexChanged.emit(widget.currentIndex())


def opened(qtbot, path):
    qtbot.addWidget(screen := DeskScreen(path, tomllib.loads(path.read_text("utf-8")), []))
    return screen


@pytest.mark.parametrize("template", PROTOCOLS)
def test_every_setting_survives_an_edit(qtbot, tmp_path, template):
    screen = opened(qtbot, path := new_study(tmp_path, template))
    settings = [
        *settings_of(Format1Settings, skip=NOT_IN_THE_FORM),
        *settings_of(protocol_table(template), (template,)),
    ]
    expected = {key: edit(screen.settings.form.widgets[key], annotation) for key, annotation in settings}
    screen.questions.add.click()
    question = screen.questions.area.widget().widgets
    expected |= {("before", -1, *key): edit(question[key], annotation) for key, annotation in settings_of(Question)}
    expected["texts", "study", next(iter(study_texts(Translator())["study"]))] = edit(screen.texts.replacement, str)
    for _ in range(2):
        edit_study(path, screen.changes)
        content = tomllib.loads(path.read_text("utf-8"))
        assert {key: repr(reduce(getitem, key, content)) for key in expected} == {
            key: repr(value) for key, value in expected.items()
        }
        screen = opened(qtbot, path)
        screen.questions.list.setCurrentRow(screen.questions.list.count() - 1)
        touch(screen.settings.form)
        touch(screen.questions.area.widget())


def test_a_label_added_beside_another_reaches_participants(qtbot, tmp_path):
    edit_study(path := new_study(tmp_path, "basket"), {("basket", "labels"): {"author": "Written by"}})
    screen = opened(qtbot, path)
    screen.settings.form.widgets["basket", "labels"].appendPlainText("price = Price, in euros")
    edit_study(path, screen.changes)
    assert task_of(load_study(path)).labels == {"author": "Written by", "price": "Price, in euros"}
