"""A form made from tables of the study file's schema, with each mistake beside its field."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QListWidget, QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.study.definition.editing import cut, moved, new_table, paste, value_at, with_values
from ifusion.study.definition.errors import key_name, table_in
from ifusion.study.definition.restructuring import NAMING_KEYS, beside, duplicated, tables_at, unused
from ifusion.study.settings import Key, Mistake
from ifusion.ui.desk.controls import MARK, compact, focus_within
from ifusion.ui.desk.document import Document
from ifusion.ui.desk.fields import Choices, Editor, editor_for, help_text, title_of
from ifusion.ui.widgets import Alert, Card, Option, label, row, shorten

WHEN = "when"


def cause_of(mistake: Mistake) -> str:
    """The check speaks of the file, and nobody types quotes here."""
    return help_text(re.sub(", without quotes$", "", mistake.cause))


def condition_in(key: Key, step: Key) -> tuple[str, Key]:
    """The condition in which a key of this step holds, if only in one, and the key as it is for all."""
    rest = key[len(step) :]
    if key[: len(step)] == step and len(rest) > 1 and rest[0] == WHEN:
        return str(rest[1]), (*step, *rest[2:])
    return "", key


@dataclass
class _Row:
    holder: QVBoxLayout  # of its widget
    alert: Alert
    widget: QWidget | None = None


class Form(QWidget):
    """`step` is the table whose settings can differ by condition, and `condition` the one that is shown."""

    def __init__(self, document: Document, step: Key | None = None, condition: str = "", margin: int = 16) -> None:
        super().__init__()
        self._document, self._step, self.condition = document, step, condition
        self._rows: dict[Key, _Row] = {}  # by the key that holds for all conditions
        self._alerts: dict[Key, Alert] = {}  # of tables
        self._notes: dict[Key, QLabel] = {}
        self.differs: dict[Key, QCheckBox] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(margin, margin // 2, margin, margin // 2)
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnMinimumWidth(0, 110)
        self._grid.setColumnStretch(1, 1)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)

    @property
    def widgets(self) -> dict[Key, QWidget]:
        return {key: each.widget for key, each in self._rows.items() if each.widget}

    def add_wide(self, widget: QWidget) -> None:
        self._grid.addWidget(widget, self._grid.rowCount(), 0, 1, 2)

    def add_table(
        self,
        model: type[BaseModel],
        under: Key = (),
        skip: Collection[str] = (),
        special: Mapping[str, Callable[[Any], Editor]] = {},
    ) -> None:
        """Its own settings, then the tables within it."""
        if under not in self._alerts:
            self.add_wide(self._alerts.setdefault(under, Alert()))
        fields = {name: info for name, info in model.model_fields.items() if name not in skip}
        for name, info in sorted(fields.items(), key=lambda each: table_in(each[1].annotation) is not None):
            inner = table_in(info.annotation)
            if inner and get_origin(info.annotation) is not list:
                self.add_wide(label(title_of(name), "heading"))
                self.add_table(inner, (*under, name))
            else:
                self._add_row((*under, name), info, special.get(name, partial(editor_for, title_of(name), info)))

    def _own(self, key: Key) -> Key:
        return (*self._step, WHEN, self.condition, *key[len(self._step) :]) if self._step and self.condition else key

    def _add_row(self, key: Key, info: FieldInfo, make: Callable[[Any], Editor]) -> None:
        self._rows[key] = made = _Row(QVBoxLayout(), Alert())
        name, place, is_list = title_of(key[-1]), self._grid.rowCount(), table_in(info.annotation)
        column, explanation, note = (
            QVBoxLayout(),
            label(role="quiet"),
            self._notes.setdefault(key, label(role="strong")),
        )
        column.setSpacing(3)
        column.setContentsMargins(0, 0, 0, 9)
        about: list[QWidget] = [explanation]
        if self.condition:
            self.differs[key] = box = QCheckBox()
            box.setChecked(self._document.draft.value(self._own(key)) is not None)
            box.clicked.connect(lambda ticked: self._set_differing(key, info, ticked, fill))
            about.append(Option(box, tr("desk.differs", setting=name, condition=self.condition)))
        above, below = ([label(name, "heading"), *about], []) if is_list else ([], about)
        for each in (*above, made.alert, note, *below):
            column.addWidget(each)
        column.insertLayout(len(above) + 2 * bool(is_list), made.holder)
        note.hide()

        def fill() -> None:
            if made.widget:
                made.holder.removeWidget(made.widget)
                made.widget.hide()
                made.widget.deleteLater()
            made.widget, hint = self._made(key, info, make)
            explanation.setText(f"{help_text(info.description)} {hint}".strip())
            made.widget.setAccessibleDescription(explanation.text())
            is_short = isinstance(made.widget, Choices)
            made.holder.addWidget(made.widget, 0, Qt.AlignmentFlag.AlignLeading if is_short else Qt.AlignmentFlag(0))

        fill()
        if not (is_list or isinstance(made.widget, Option)):
            caption = label(name)
            caption.setContentsMargins(0, 4, 0, 0)
            self._grid.addWidget(caption, place, 0, Qt.AlignmentFlag.AlignTop)
        self._grid.addLayout(column, place, *((0, 1, 2) if is_list else (1, 1, 1)))

    def _value(self, key: Key, info: FieldInfo) -> Any:
        default = None if info.is_required() else info.get_default(call_default_factory=True)
        values = (self._document.draft.value(self._own(key)), self._document.draft.value(key))
        return next((each for each in values if each is not None), default)

    def _made(self, key: Key, info: FieldInfo, make: Callable[[Any], Editor]) -> tuple[QWidget, str]:
        differs = self.differs.get(key)
        if model := table_in(info.annotation):
            is_inherited = differs is not None and not differs.isChecked()
            rows = Rows(self._document, key if is_inherited else self._own(key), model)
            rows.setEnabled(not is_inherited)
            return rows, ""
        editor = make(self._value(key, info))

        def note(*_: object) -> None:
            self._document.set(self._own(key), value := editor.value())
            if differs:
                differs.setChecked(value is not None)

        editor.changed.connect(note)
        return editor.widget, editor.hint

    def _set_differing(self, key: Key, info: FieldInfo, differs: bool, fill: Callable[[], None]) -> None:
        own = self._own(key)
        if self._document.save():
            value = self._value(key, info) if differs else None
            is_last = not differs and list(value_at(self._document.content, own[:-1]) or ()) == [own[-1]]
            if self._document.change(lambda source: with_values(source, {own[:-1] if is_last else own: value})):
                fill()
                self._document.rearranged.emit()

    def _place_of(self, key: Key) -> Key | None:
        key = condition_in(key, self._step)[1] if self._step else key
        places = (each for each in (*self._rows, *self._alerts) if key[: len(each)] == each)
        return max(places, key=len, default=None)

    def show_mistakes(self, mistakes: Sequence[Mistake]) -> None:
        lines: dict[Key, list[str]] = {}
        for mistake in mistakes:
            condition, key = condition_in(mistake.key, self._step) if self._step else ("", mistake.key)
            place = self._place_of(key)
            if place is None or (not place and key) or (self.condition and condition not in ("", self.condition)):
                continue
            widget, rest = self.widgets.get(place), key[len(place) :]
            if isinstance(widget, Rows) and rest and mistake.key[: len(widget.key)] == widget.key:
                continue
            subject = (
                tr("desk.line", number=rest[0] + 1)
                if rest and isinstance(rest[0], int) and not isinstance(widget, Rows)
                else ""
            )
            text = f"{subject or key_name(rest) or (title_of(place[-1]) if widget else '')}: {cause_of(mistake)}"
            text = text.removeprefix(": ")
            is_elsewhere = condition != self.condition and condition
            text = tr("desk.in_condition", condition=condition, mistake=text) if is_elsewhere else text
            lines.setdefault(place, []).append(f"{MARK} {text[:1].upper()}{text[1:]}")
        for key, alert in {**self._alerts, **{key: each.alert for key, each in self._rows.items()}}.items():
            alert.say("\n".join(dict.fromkeys(lines.get(key, ()))))
        for widget in self.widgets.values():
            if isinstance(widget, Rows):
                widget.show_mistakes(mistakes)
        self._note_differences()

    def _note_differences(self) -> None:
        when = value_at(self._document.content, (*self._step, WHEN)) if self._step and not self.condition else None
        for key, note in self._notes.items() if isinstance(when, dict) else ():
            names = [name for name in when or () if value_at(when, (name, key[-1])) is not None]
            note.setText(tr("desk.differs_in", conditions=", ".join(names)))
            note.setVisible(bool(names))

    def reveal(self, key: Key) -> bool:
        """Give the keyboard to a setting, or to the first of a table. False if this form has neither."""
        if not (place := self._place_of(key)):
            return False
        widget = next((each for at, each in self.widgets.items() if at[: len(place)] == place), None)
        if widget and not (isinstance(widget, Rows) and widget.reveal(key)):
            focus_within(widget, self._alerts.get(place) or self._rows[place].alert)
        return True


class Rows(QWidget):
    """A list of tables, such as questions, above the form of the chosen one."""

    def __init__(self, document: Document, key: Key, model: type[BaseModel]) -> None:
        super().__init__()
        self._document, self.key, self._model = document, key, model
        self.form: Form | None = None
        self.list = QListWidget()
        self.list.setAccessibleName(title_of(key[-1]))
        self.list.setProperty("role", "list")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.buttons = {
            "add": compact(tr("desk.add"), self._add),
            "duplicate": compact(tr("desk.duplicate"), lambda: self._change(duplicated, 1)),
            "remove": compact(tr("desk.remove"), lambda: self._change(lambda source, key: cut(source, key)[0], 0)),
            "up": compact(tr("desk.up"), lambda: self._move(-1)),
            "down": compact(tr("desk.down"), lambda: self._move(1)),
        }
        self._card = Card()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 2, 0, 2)
        column.addWidget(self.list)
        column.addLayout(row(*self.buttons.values(), None))
        column.addWidget(self._card)
        self.list.currentRowChanged.connect(self._choose)
        self._fill(0)

    @property
    def _tables(self) -> list[dict[str, Any]]:
        return tables_at(self._document.content, self.key)

    def _fill(self, chosen: int) -> None:
        count = len(self._tables)
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems([" "] * count)
        self.list.setCurrentRow(min(chosen, count - 1))
        self.list.blockSignals(False)
        self.list.setFixedHeight(min(count, 6) * (self.fontMetrics().height() + 10) + 6)
        for widget in (self.list, self._card):
            widget.setVisible(count > 0)
        self._choose(self.list.currentRow())

    def _choose(self, index: int) -> None:
        self._document.save()
        for name, widget in self.buttons.items():
            widget.setEnabled(name == "add" or index >= 0)
        if self.form:
            self._card.column.removeWidget(self.form)
            self.form.hide()
            self.form.deleteLater()
        self.form = Form(self._document, margin=0) if index >= 0 else None
        if self.form:
            self.form.add_table(self._model, (*self.key, index))
            self._card.column.addWidget(self.form)
        self.show_mistakes(self._document.mistakes)
        self._document.rearranged.emit()

    def show_mistakes(self, mistakes: Sequence[Mistake]) -> None:
        wrong = {each.key[: len(self.key) + 1] for each in mistakes}
        for index, table in enumerate(self._tables[: self.list.count()]):
            summary = table.get("text") or ", ".join(f"{name}: {value}" for name, value in table.items())
            self.list.item(index).setText(
                f"{MARK * ((*self.key, index) in wrong)} {index + 1}. {shorten(str(summary), 90)}".strip()
            )
        if self.form:
            self.form.show_mistakes(mistakes)

    def reveal(self, key: Key) -> bool:
        if key[: len(self.key)] != self.key or len(key) == len(self.key):
            return False
        self.list.setCurrentRow(int(key[len(self.key)]))
        return self.form is not None and self.form.reveal(key)

    def _add(self) -> None:
        required = [name for name, info in self._model.model_fields.items() if info.is_required()]
        taken = [each.get(name) for each in self._tables for name in NAMING_KEYS]
        values = {name: unused(self._model.__name__.lower(), taken) for name in NAMING_KEYS if name in required}
        if self._change(lambda source, key: paste(source, beside(key, 1), new_table(values)), 1) and self.form:
            first = next((name for name in required if name not in values), None)
            self.form.reveal((*self.key, self.list.currentRow(), *([first] if first else [])))

    def _move(self, distance: int) -> None:
        if 0 <= self.list.currentRow() + distance < self.list.count():
            self._change(lambda source, key: moved(source, key, beside(key, distance)), distance)

    def _change(self, change: Callable[[str, Key], str], distance: int) -> bool:
        """`distance` leads to the row that is chosen afterwards."""
        index = self.list.currentRow()

        def changed(source: str) -> str:
            if self.list.count() == 1 and distance == 0:  # an empty list still differs from that of other conditions
                return with_values(change(source, (*self.key, index)), {self.key: [] if WHEN in self.key else None})
            return change(source, (*self.key, index))

        if is_made := self._document.change(changed):
            self._fill(index + distance)
        return is_made
