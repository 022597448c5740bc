"""The desk's page of steps: their list, and the settings of the chosen one, for all conditions or for one."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.study.definition.editing import value_at
from ifusion.study.definition.flow import GROUP, EntrySettings
from ifusion.study.definition.format1 import PROTOCOLS, Format1Settings, protocol_table
from ifusion.study.settings import Key
from ifusion.ui.desk.conditions import ConditionsForm, condition_names
from ifusion.ui.desk.controls import compact
from ifusion.ui.desk.document import Document
from ifusion.ui.desk.fields import Choices, help_text, some_of
from ifusion.ui.desk.form import WHEN, Form, condition_in
from ifusion.ui.desk.outline import CONDITIONS, Outline, entry_types, has_steps
from ifusion.ui.widgets import ScrollArea, label, narrow, row


class StepsPage(QWidget):
    previewed = Signal(object, str)  # the key of what is chosen, and the condition that is shown

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.setAutoFillBackground(True)
        self.outline, self.area = Outline(document), ScrollArea()
        self.outline.setFixedWidth(340)
        self.condition = Choices(tr("desk.settings_for"))
        self.condition.activated.connect(lambda _: self._show_form())
        self._heading, self._for = narrow(role="heading"), label(tr("desk.settings_for"), wrap=False)
        self.preview = compact(tr("desk.preview_step"), lambda: self.previewed.emit(self.outline.key, self._condition))
        top, right, layout = row(), QVBoxLayout(), QHBoxLayout(self)
        top.setContentsMargins(16, 0, 0, 0)
        for widget in (self._heading, self._for, self.condition, self.preview):
            top.addWidget(widget, widget is self._heading)
        right.addLayout(top)
        right.addWidget(self.area)
        layout.setContentsMargins(12, 10, 12, 10)
        layout.addWidget(self.outline)
        layout.addLayout(right, 1)
        self.outline.chosen.connect(self._choose)

    @property
    def _condition(self) -> str:
        return self.condition.currentText() if self.condition.currentIndex() > 0 else ""

    def fill(self) -> None:
        self.outline.fill(self.outline.key)

    def _choose(self) -> None:
        self._document.save()
        key = self.outline.key
        is_step = key[:1] == ("steps",) and value_at(self._document.content, (*key, "type")) != GROUP
        when = value_at(self._document.content, (*key, WHEN))
        names = list(dict.fromkeys([*condition_names(self._document), *(when if isinstance(when, dict) else ())]))
        self.condition.clear()
        self.condition.addItems([tr("desk.all_conditions"), *(names if is_step else ())])
        for widget in (self._for, self.condition):
            widget.setVisible(self.condition.count() > 1)
        self.preview.setVisible(key != CONDITIONS)
        self._show_form()

    def _show_form(self) -> None:
        self._document.save()
        key = self.outline.key
        if key == CONDITIONS:
            form: QWidget = ConditionsForm(self._document)
        else:
            form = self._step_form(key) if has_steps(self._document.content) else self._format_1_form(str(key[0]))
        self.area.hold(form)
        self.area.verticalScrollBar().setValue(0)
        self.show_mistakes()
        self._document.rearranged.emit()

    def _step_form(self, key: Key) -> Form:
        name, names = str(value_at(self._document.content, (*key, "type"))), condition_names(self._document)
        model = entry_types().get(name)
        form = Form(self._document, key, self._condition)
        if self._condition:
            form.add_wide(label(tr("desk.condition_note", condition=self._condition), "quiet"))
        elif model:
            form.add_wide(label(help_text(model.__doc__), "quiet"))
        if model:
            form.add_table(model, key, {*EntrySettings.model_fields, "steps", *(["id"] if self._condition else [])})
        if not self._condition:
            has_only = names or value_at(self._document.content, (*key, "only"))
            form.add_table(
                EntrySettings, key, ["type"] if has_only else ["type", "only"], {"only": partial(some_of, names)}
            )
        return form

    def _format_1_form(self, name: str) -> Form:
        form, own = Form(self._document), name if name in Format1Settings.model_fields else "instructions"
        form.add_table(Format1Settings, skip=Format1Settings.model_fields.keys() - {own})
        if name in PROTOCOLS:
            form.add_table(protocol_table(name), (name,))
        return form

    def show_mistakes(self) -> None:
        self.outline.retitle()
        if item := self.outline.tree.currentItem():
            self._heading.setText(tr("desk.conditions") if self.outline.key == CONDITIONS else item.text(0))
        if isinstance(form := self.area.widget(), ConditionsForm):
            form.show_mistakes()
        elif isinstance(form, Form):
            key = self.outline.key
            form.show_mistakes([each for each in self._document.mistakes if self.outline.place_of(each.key) == key])

    def reveal(self, key: Key) -> bool:
        if (place := self.outline.place_of(key)) is None:
            self.outline.add.setFocus()
            return key == ("steps",)
        self.outline.choose(place)
        if (condition := condition_in(key, place)[0]) != self._condition:
            self.condition.setCurrentIndex(max(0, self.condition.findText(condition)))
            self._show_form()
        if not (isinstance(form := self.area.widget(), Form) and form.reveal(key)):
            self.outline.tree.setFocus()
        return True
