"""Every setting of the schema, edited in the desk's form, saved, and shown again."""

import tomllib
from functools import reduce
from operator import getitem
from typing import Literal, get_args, get_origin

import pytest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit

from ifusion.i18n.translator import Translator
from ifusion.study.definition.errors import table_in
from ifusion.study.definition.format1 import PROTOCOLS, Format1Settings, protocol_table
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.texts import study_texts
from ifusion.study.steps.question import Question
from tests.studies import make_study, task_of

AWKWARD = 'Prix\xa0: "5 €", it\'s S:\\new\\team # {a} = [b]; 日本'
NOT_IN_THE_FORM = {"format", "id", "public_key", "protocol", "before", "after", "texts", "instructions"}


def settings_of(model, under=(), skip=()):
    for name, info in model.model_fields.items():
        if name not in skip:
            inner = table_in(info.annotation)
            if inner and get_origin(info.annotation) is list:
                continue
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


def forms(researcher, path, template):
    """Each in turn, since choosing another step replaces the form."""
    screen = researcher.open(path, "advanced")
    yield screen.settings.form
    yield screen.advanced.form
    researcher.turn("steps")
    screen.steps.outline.choose((template,))
    yield researcher.form
    screen.steps.outline.choose(("after",))
    yield researcher.form.widgets["after",].form


@pytest.mark.parametrize("template", PROTOCOLS)
def test_every_setting_survives_an_edit(researcher, tmp_path, template):
    path = make_study(tmp_path, template, after=[{"id": "q", "text": "Q"}]).path
    settings = {
        **dict(settings_of(Format1Settings, skip=NOT_IN_THE_FORM)),
        **dict(settings_of(protocol_table(template), (template,))),
        **dict(settings_of(Question, ("after", 0))),
        ("instructions",): str,
    }
    expected = {
        key: edit(widget, settings[key])
        for form in forms(researcher, path, template)
        for key, widget in form.widgets.items()
        if key in settings
    }
    assert set(expected) == set(settings)
    researcher.turn("texts")
    text = ("texts", "study", next(iter(study_texts(Translator())["study"])))
    expected[text] = edit(researcher.screen.texts.replacement, str)
    for _ in range(2):
        researcher.click("Close this study")
        content = tomllib.loads(path.read_text("utf-8"))
        assert {key: repr(reduce(getitem, key, content)) for key in expected} == {
            key: repr(value) for key, value in expected.items()
        }
        for form in forms(researcher, path, template):
            touch(form)


@pytest.mark.parametrize("template", PROTOCOLS)
def test_each_field_writes_back_what_it_showed(researcher, tmp_path, template):
    weights = {"pairs__weights": {"author": 3, "price": 0.5}} if template == "pairs" else {}
    after = [{"id": "q", "text": "Q"}]
    study = make_study(tmp_path, template, release__authors=["A, B", "C"], after=after, **weights)
    for form in forms(researcher, study.path, template):
        touch(form)
    researcher.shell.closing.emit()
    again = load_study(study.path)
    assert again.content != study.content
    assert (again.settings, task_of(again).model_dump()) == (study.settings, task_of(study).model_dump())


def test_a_label_added_beside_another_reaches_participants(researcher, tmp_path):
    path = make_study(tmp_path, "basket", basket__labels={"author": "Written by"}).path
    researcher.open(path, "steps").steps.outline.choose(("basket",))
    researcher.form.widgets["basket", "labels"].appendPlainText("price = Price, in euros")
    researcher.checked()
    assert task_of(load_study(path)).labels == {"author": "Written by", "price": "Price, in euros"}
