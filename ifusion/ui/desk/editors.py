"""The desk's pages that edit the study file. Each has `changes`, by key."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QListWidget,
    QVBoxLayout,
    QWidget,
)

from ifusion.i18n import tr
from ifusion.i18n.translator import Translator
from ifusion.study.definition.format1 import PROTOCOLS, Format1Settings, protocol_table
from ifusion.study.definition.texts import study_texts
from ifusion.study.settings import Key
from ifusion.study.steps.question import Question
from ifusion.ui.desk.form import Choices, Form, text_in
from ifusion.ui.widgets import ScrollArea, button, field, label, row, text_box

_FIXED = ("format", "id", "public_key", "protocol")
_TABLES = ("privacy", "measures", "release")


def _table(content: object, name: str) -> Mapping[str, Any]:
    table = content.get(name) if isinstance(content, Mapping) else None
    return table if isinstance(table, Mapping) else {}


class SettingsPage(QWidget):
    def __init__(self, content: Mapping[str, Any]) -> None:
        super().__init__()
        self.form = Form()
        self.form.add_table(Format1Settings, content, skip=(*_FIXED, *_TABLES, "before", "after", "texts"))
        if (protocol := str(content.get("protocol"))) in PROTOCOLS:
            self.form.add_table(protocol_table(protocol), content.get(protocol), (protocol,))
        self.form.add_table(Format1Settings, content, skip=set(Format1Settings.model_fields) - set(_TABLES))
        self.changes = self.form.changes
        area = ScrollArea()
        area.setWidget(self.form)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(area)


class _ListPage(QWidget):
    """A list on the left, and what is chosen in it on the right."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.changes: dict[Key, Any] = {}
        self.setAutoFillBackground(True)
        self.list = QListWidget()
        self.list.setAccessibleName(name)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setProperty("role", "list")
        self.left, self.right = QVBoxLayout(), QVBoxLayout()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 14)
        layout.setSpacing(14)
        layout.addLayout(self.left, 2)
        layout.addLayout(self.right, 3)


class QuestionsPage(_ListPage):
    def __init__(self, content: Mapping[str, Any]) -> None:
        super().__init__(tr("desk.questions"))
        self._questions: dict[str, list[dict[str, Any]]] = {}
        for when in ("before", "after"):
            given = content.get(when)
            self._questions[when] = (
                [dict(each) for each in given if isinstance(each, dict)] if isinstance(given, list) else []
            )
        self.when: QComboBox = Choices(tr("desk.questionnaire"), (tr("desk.before"), tr("desk.after")))
        self.add = button(tr("desk.add"), self._add)
        self._for_chosen = [
            button(tr("desk.remove"), self._remove),
            button(tr("desk.up"), lambda: self._move(-1)),
            button(tr("desk.down"), lambda: self._move(1)),
        ]
        self.area = ScrollArea()
        self.left.addWidget(self.when)
        self.left.addWidget(self.list)
        self.left.addLayout(row(self.add, *self._for_chosen))
        self.right.addWidget(self.area)
        self.when.currentIndexChanged.connect(lambda: self._list(0))
        self.list.currentRowChanged.connect(self._show)
        self._list(0)

    @property
    def _name(self) -> str:
        return list(self._questions)[self.when.currentIndex()]

    @property
    def _shown(self) -> list[dict[str, Any]]:
        return self._questions[self._name]

    def _list(self, chosen: int) -> None:
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems([str(question.get("text", "")) for question in self._shown])
        self.list.setCurrentRow(min(chosen, len(self._shown) - 1))
        self.list.blockSignals(False)
        self._show(self.list.currentRow())

    def _show(self, index: int) -> None:
        for widget in self._for_chosen:
            widget.setEnabled(index >= 0)
        if index < 0:
            self.area.setWidget(label(tr("desk.no_questions"), "quiet"))
            return
        question, form = self._shown[index], Form()
        form.add_table(Question, question)

        def follow() -> None:
            for (name,), value in form.changes.items():
                question[str(name)] = value
                if value is None:
                    del question[str(name)]
            self.list.item(index).setText(str(question.get("text", "")))
            self._note()

        form.changed.connect(follow)
        self.area.setWidget(form)

    def _note(self) -> None:
        self.changes[(self._name,)] = self._shown

    def _add(self) -> None:
        taken = {str(question.get("id")) for questions in self._questions.values() for question in questions}
        name = next(f"q{number}" for number in range(1, len(taken) + 2) if f"q{number}" not in taken)
        self._shown.append({"id": name, "text": tr("desk.new_question")})
        self._note()
        self._list(len(self._shown) - 1)

    def _remove(self) -> None:
        del self._shown[self.list.currentRow()]
        self._note()
        self._list(self.list.currentRow())

    def _move(self, step: int) -> None:
        target = max(0, self.list.currentRow() + step)
        self._shown.insert(target, self._shown.pop(self.list.currentRow()))
        self._note()
        self._list(target)


class TextsPage(_ListPage):
    def __init__(self, content: Mapping[str, Any]) -> None:
        super().__init__(tr("desk.texts"))
        self._defaults = {
            ("texts", table, name): text
            for table, texts in study_texts(Translator()).items()
            for name, text in texts.items()
        }
        self._keys = list(self._defaults)
        self._given = {key: _table(_table(content, "texts"), key[1]).get(key[2]) for key in self._keys}
        self.search = field(tr("desk.find_text"))
        self.search.setPlaceholderText(tr("desk.find_text"))
        self.search.textChanged.connect(self._filter)
        self.list.addItems([text.replace("\n", " / ") for text in self._defaults.values()])
        self._name, self._original = label(role="quiet"), label()
        self.replacement = text_box(tr("desk.replacement"))
        self.replacement.setPlaceholderText(tr("desk.replacement_hint", example="{braces}"))
        self.replacement.textChanged.connect(self._note)
        self.left.addWidget(self.search)
        self.left.addWidget(self.list)
        for widget in (self._name, self._original, self.replacement):
            self.right.addWidget(widget)
        self.list.currentRowChanged.connect(self._show)
        self.list.setCurrentRow(0)

    def _filter(self, words: str) -> None:
        for index, key in enumerate(self._keys):
            self.list.setRowHidden(index, words.lower() not in f"{key[2]} {self._defaults[key]}".lower())

    def _show(self, index: int) -> None:
        key = self._keys[index]
        self._name.setText(".".join(key))
        self._original.setText(self._defaults[key])
        self.replacement.blockSignals(True)
        self.replacement.setPlainText(str(self._given[key] or ""))
        self.replacement.blockSignals(False)

    def _note(self) -> None:
        key, text = self._keys[self.list.currentRow()], text_in(self.replacement).strip("\n")
        self.changes[key] = self._given[key] = text if text.strip() else None
