"""The widget for one setting, chosen by its type in the schema. It shows whatever the file holds, mistakes included."""

import re
import tomllib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt, Signal, SignalInstance
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QPlainTextEdit, QWidget

from ifusion.i18n import tr
from ifusion.study.settings import MAX_TEXT
from ifusion.ui.widgets import Option, field, text_box


class Choices(QComboBox):
    """Lets the wheel scroll the form, where Qt's own would change a setting on the way past."""

    def __init__(self, name: str, choices: Collection[str] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMinimumHeight(30)
        self.addItems(list(choices))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _Ticks(QWidget):
    changed = Signal()

    def __init__(self, names: Sequence[str], ticked: Collection[str]) -> None:
        super().__init__()
        self.boxes = {name: QCheckBox() for name in names}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 2, 0, 2)
        for place, (name, box) in enumerate(self.boxes.items()):
            box.setChecked(name in ticked)
            box.toggled.connect(self.changed)
            grid.addWidget(Option(box, name), *divmod(place, 4))


@dataclass(frozen=True)
class Editor:
    widget: QWidget
    changed: SignalInstance
    value: Callable[[], Any]  # None leaves the key out
    hint: str = ""


def title_of(name: object) -> str:
    return re.sub("[_-]", " ", str(name)).capitalize()


def help_text(text: str | None) -> str:
    """The schema's help is written for the file."""
    plain = " ".join((text or "").split()).replace("One table for", "One entry for")
    return re.sub(r"`\[*(.*?)\]*`", r"“\1”", plain)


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


def _entries(name: str, given: list[tuple[str, Any]], read: Callable[[str], Any], kind: type, hint: str) -> Editor:
    """`given` has each entry's line and value. A line that is left alone keeps its value, whatever that holds."""
    shown = [(" ".join(line.splitlines()).strip(), entry) for line, entry in given]
    known, box = dict(shown), _lines(name, "\n".join(line for line, _ in shown))

    def value() -> Any:
        lines = filter(None, map(str.strip, text_in(box).split("\n")))
        return kind(known[line] if line in known else read(line) for line in lines)

    return Editor(box, box.textChanged, value, hint)


def _pair(line: str, of_texts: bool) -> tuple[str, Any]:
    key, _, value = line.partition(" = " if " = " in line else "=")
    return _unquoted(key), _unquoted(value) if of_texts or not value else _typed(value)


def _bare(annotation: Any) -> Any:
    """Without its limits, and without None."""
    if get_origin(annotation) in (Annotated, Union, UnionType):
        return _bare(next(each for each in get_args(annotation) if each is not NoneType))
    return annotation


def _or_unset(text: str, info: FieldInfo) -> str | None:
    """A field that is emptied goes back to its default, where the file cannot hold an empty text."""
    if not text and not info.is_required():
        try:
            TypeAdapter(info.rebuild_annotation()).validate_python(text)
        except ValidationError:
            return None
    return text


def some_of(names: Sequence[str], value: Any) -> Editor:
    ticked = [str(each) for each in value] if isinstance(value, list) else []
    ticks = _Ticks(list(dict.fromkeys([*names, *ticked])), ticked)
    return Editor(ticks, ticks.changed, lambda: [name for name, box in ticks.boxes.items() if box.isChecked()] or None)


def editor_for(name: str, info: FieldInfo, value: Any) -> Editor:
    annotation = _bare(info.annotation)
    kind, inner = get_origin(annotation) or annotation, [_bare(each) for each in get_args(annotation)]
    if kind is Literal:
        choices = {_shown(choice): choice for choice in (*inner, value, *([None] if info.default is None else []))}
        box = Choices(name, choices)
        box.setCurrentText(_shown(value))
        return Editor(box, box.currentIndexChanged, lambda: choices[box.currentText()])
    if kind is bool:
        tick = QCheckBox()
        tick.setChecked(value is True)
        return Editor(Option(tick, name), tick.toggled, tick.isChecked)
    if kind is list:
        entries = value if isinstance(value, list) else [] if value is None else [value]
        read = _typed if inner[0] in (int, float) else str
        return _entries(name, [(_shown(e), read(_shown(e))) for e in entries], read, list, tr("desk.one_per_line"))
    if kind is dict:
        of_texts, pairs = inner[1] is str, value.items() if isinstance(value, dict) else ()
        given = [(f"{key} = {_shown(each)}", (key, each)) for key, each in pairs]
        hint = tr("desk.one_text_per_line") if of_texts else tr("desk.one_number_per_line")
        return _entries(name, given, lambda line: _pair(line, of_texts), dict, hint)
    if any(getattr(limit, "max_length", 0) == MAX_TEXT for limit in info.metadata):
        prose = _lines(name, _shown(value).strip())
        return Editor(prose, prose.textChanged, lambda: _or_unset(text_in(prose), info))
    line = field(name, _shown(value))
    line.setCursorPosition(0)
    if kind is str:
        return Editor(line, line.textChanged, lambda: _or_unset(line.text(), info))
    line.setFixedWidth(120)
    line.setPlaceholderText("" if info.is_required() else _shown(info.default))
    return Editor(line, line.textChanged, lambda: _typed(line.text()))
