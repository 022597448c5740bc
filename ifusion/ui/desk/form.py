"""A form made from a table of the study file's schema. It shows whatever the file holds, mistakes included."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt, Signal, SignalInstance
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QPlainTextEdit, QWidget

from ifusion.i18n import tr
from ifusion.study.definition.errors import table_in
from ifusion.study.settings import MAX_TEXT, Key
from ifusion.ui.widgets import Option, field, label, text_box


class Choices(QComboBox):
    """Lets the wheel scroll the form, where Qt's own would change a setting on the way past."""

    def __init__(self, name: str, choices: Collection[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(30)
        self.addItems(list(choices))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


@dataclass(frozen=True)
class _Editor:
    widget: QWidget
    changed: SignalInstance
    value: Callable[[], Any]
    hint: str = ""


def text_in(box: QPlainTextEdit) -> str:
    """`toPlainText` would turn no-break spaces into ordinary ones."""
    return re.sub("[\u2028\u2029]", "\n", box.document().toRawText())


def _typed(text: str) -> Any:
    """What is no TOML value stays text, for the check to name."""
    try:
        return tomllib.loads(f"value = {text}")["value"] if text.strip() else None
    except (ValueError, RecursionError):
        return text


def _unquoted(text: str) -> str:
    """Quotes are not needed, but someone who knows the file will type them. A backslash is a backslash."""
    return found[1] if (found := re.fullmatch('"([^"]*)"', text.strip())) else text.strip()


def _shown(value: object) -> str:
    return "" if value is None else str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _lines(name: str, text: str) -> QPlainTextEdit:
    widget = text_box(name, text)
    widget.setFixedHeight(76)
    return widget


def _entries(name: str, given: list[tuple[str, Any]], read: Callable[[str], Any], kind: type, hint: str) -> _Editor:
    """`given` has each entry's line and value. A line that is left alone keeps its value, whatever that holds."""
    shown = [(" ".join(line.splitlines()).strip(), entry) for line, entry in given]
    known, box = dict(shown), _lines(name, "\n".join(line for line, _ in shown))

    def value() -> Any:
        lines = filter(None, map(str.strip, text_in(box).split("\n")))
        return kind(known[line] if line in known else read(line) for line in lines)

    return _Editor(box, box.textChanged, value, hint)


def _pair(line: str, of_texts: bool) -> tuple[str, Any]:
    key, _, value = line.partition(" = " if " = " in line else "=")
    return _unquoted(key), _unquoted(value) if of_texts or not value else _typed(value)


def _editor(name: str, info: FieldInfo, value: Any) -> _Editor:
    annotation: Any = info.annotation
    kind = get_origin(annotation) or annotation
    if kind is Literal:
        choices = {str(choice): choice for choice in (*get_args(annotation), value)}
        box = Choices(name, choices)
        box.setCurrentText(str(value))
        return _Editor(box, box.currentIndexChanged, lambda: choices[box.currentText()])
    if kind is bool:
        tick = QCheckBox()
        tick.setChecked(value is True)
        return _Editor(Option(tick, name), tick.toggled, tick.isChecked)
    if kind is list:
        entries = value if isinstance(value, list) else [value]
        return _entries(name, [(_shown(each), _shown(each)) for each in entries], str, list, tr("desk.one_per_line"))
    if kind is dict:
        of_texts = get_args(get_args(annotation)[1])[:1] == (str,)
        pairs = value.items() if isinstance(value, dict) else ()
        given = [(f"{key} = {_shown(each)}", (key, each)) for key, each in pairs]
        hint = tr("desk.one_text_per_line") if of_texts else tr("desk.one_number_per_line")
        return _entries(name, given, lambda line: _pair(line, of_texts), dict, hint)
    if any(getattr(limit, "max_length", 0) == MAX_TEXT for limit in info.metadata):
        prose = _lines(name, str(value).strip())
        return _Editor(prose, prose.textChanged, lambda: text_in(prose))
    line = field(name, _shown(value))
    line.setCursorPosition(0)
    if {int, float} & {kind, *get_args(annotation)}:
        line.setFixedWidth(120)
        return _Editor(line, line.textChanged, lambda: _typed(line.text()))
    return _Editor(line, line.textChanged, line.text)


class Form(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.changes: dict[Key, Any] = {}  # only what the person touched, so that the rest of the file stays as it is
        self.widgets: dict[Key, QWidget] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(16, 14, 16, 14)
        self._grid.setHorizontalSpacing(18)
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnMinimumWidth(0, 150)
        self._grid.setColumnStretch(1, 1)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)

    def add_table(self, model: type[BaseModel], values: object, under: Key = (), skip: Collection[str] = ()) -> None:
        given = values if isinstance(values, Mapping) else {}
        if under:
            self._grid.addWidget(label(_title(str(under[-1])), "heading"), self._grid.rowCount(), 0, 1, 2)
        for name, info in model.model_fields.items():
            if name in skip:
                continue
            if inner := table_in(info.annotation):
                self.add_table(inner, given.get(name), (*under, name))
            else:
                default = None if info.is_required() else info.get_default(call_default_factory=True)
                self._add_row((*under, name), info, given.get(name, default))

    def _add_row(self, key: Key, info: FieldInfo, value: Any) -> None:
        name = _title(str(key[-1]))
        editor = _editor(name, info, value)
        meaning = re.sub("`(.*?)`", r"“\1”", " ".join(f"{info.description or ''} {editor.hint}".split()))
        editor.widget.setAccessibleDescription(meaning)
        editor.changed.connect(lambda *_: self._note(key, editor.value()))
        self.widgets[key] = editor.widget
        explanation, row = label(meaning, "quiet"), self._grid.rowCount()
        explanation.setContentsMargins(0, 0, 0, 10)
        if not isinstance(editor.widget, Option):
            caption = label(name)
            caption.setContentsMargins(0, 4, 0, 0)
            self._grid.addWidget(caption, row, 0, Qt.AlignmentFlag.AlignTop)
        left = Qt.AlignmentFlag.AlignLeft if isinstance(editor.widget, Choices) else Qt.AlignmentFlag(0)
        self._grid.addWidget(editor.widget, row, 1, left)
        self._grid.addWidget(explanation, row + 1, 1)

    def _note(self, key: Key, value: Any) -> None:
        self.changes[key] = value
        self.changed.emit()


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()
