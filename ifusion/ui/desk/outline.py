"""The list of a study's steps, with the buttons that add, order and group them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import BaseModel
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QMenu, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.study.definition import restructuring
from ifusion.study.definition.editing import cut, moved, new_table, paste, value_at
from ifusion.study.definition.flow import GROUP, GroupSettings
from ifusion.study.definition.restructuring import beside, entries, tables_at, unused
from ifusion.study.settings import STUDY_FORMAT, Key
from ifusion.study.steps.registry import STEP_TYPES
from ifusion.ui.desk.conditions import condition_names
from ifusion.ui.desk.controls import MARK, compact
from ifusion.ui.desk.document import Document
from ifusion.ui.desk.fields import help_text, title_of
from ifusion.ui.widgets import label, row, shorten, stacked, tooltip, with_keys

CONDITIONS: Key = ("conditions",)


def entry_types() -> dict[str, type[BaseModel]]:
    return {**STEP_TYPES, GROUP: GroupSettings}


def has_steps(content: dict[str, Any]) -> bool:
    return "steps" in content or content.get("format") == STUDY_FORMAT


def entry_title(entry: dict[str, Any]) -> str:
    if entry.get("type") == GROUP:
        details = [value for name in ("within", "order") if (value := entry.get(name)) not in (None, "no", "fixed")]
    else:
        details = [entry["id"]] if entry.get("id") else []
    title = f"{title_of(entry.get('type', ''))}: {', '.join(map(str, details))}".removesuffix(": ")
    if isinstance(only := entry.get("only"), list) and only:
        title = tr("desk.only_in", step=title, conditions=", ".join(map(str, only)))
    return shorten(title, 80)


class Outline(QWidget):
    chosen = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._items: dict[Key, QTreeWidgetItem] = {}
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setItemsExpandable(False)
        self.tree.setRootIsDecorated(False)
        self.tree.setAccessibleName(tr("desk.steps"))
        self.tree.setProperty("role", "list")
        self.tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.tree.currentItemChanged.connect(lambda *_: self._choose())
        self.menu = QMenu(self, toolTipsVisible=True)
        for name, kind in entry_types().items():
            self.menu.addAction(title_of(name), partial(self._add, name)).setToolTip(tooltip(help_text(kind.__doc__)))
        actions: dict[str, tuple[Callable[[], None], str]] = {
            "duplicate": (self._duplicate, "Ctrl+D"),
            "remove": (self._remove, "Delete"),
            "up": (partial(self._move, -1), "Alt+Up"),
            "down": (partial(self._move, 1), "Alt+Down"),
            "group": (self._group, "Ctrl+G"),
            "move_in": (self._move_in, "Alt+Right"),
            "move_out": (self._move_out, "Alt+Left"),
        }
        self.buttons = {name: compact(tr(f"desk.{name}"), action) for name, (action, _) in actions.items()}
        for name, (_, keys) in actions.items():
            self.buttons[name].setToolTip(tooltip(with_keys(tr(f"desk.{name}_about"), keys)))
            shortcut = QShortcut(QKeySequence(keys), self.tree, self.buttons[name].click)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.add = compact(
            tr("desk.add_step"), lambda: self.menu.popup(self.add.mapToGlobal(self.add.rect().bottomLeft()))
        )
        self.convert = compact(tr("desk.convert"), self._convert)
        self._for_format_1 = stacked(label(tr("desk.convert_note"), "quiet"), self.convert, gap=6)
        self._for_steps, widgets = QWidget(), [self.add, *self.buttons.values()]
        lines, column = QVBoxLayout(self._for_steps), QVBoxLayout(self)
        for line in (widgets[:3], widgets[3:6], widgets[6:]):
            lines.addLayout(row(*line))
        column.addWidget(self.tree, 1)
        column.addWidget(self._for_steps)
        column.addWidget(self._for_format_1)
        for layout in (lines, column):
            layout.setContentsMargins(0, 0, 0, 0)

    @property
    def key(self) -> Key:
        """Of what is chosen."""
        return next((key for key, item in self._items.items() if item is self.tree.currentItem()), ())

    def place_of(self, key: Key) -> Key | None:
        key = (str(self._document.content.get("protocol")),) if key == ("instructions",) else key
        return max((each for each in self._items if key[: len(each)] == each), key=len, default=None)

    def choose(self, key: Key) -> None:
        self.tree.setCurrentItem(self._items[key])

    def _titles(self) -> dict[Key, str]:
        content = self._document.content
        if not has_steps(content):
            task = (str(content.get("protocol")),)
            return {("before",): tr("desk.before"), task: tr("desk.task"), ("after",): tr("desk.after")}
        conditions = f"{tr('desk.conditions')}: {', '.join(condition_names(self._document))}".removesuffix(": ")
        return {CONDITIONS: conditions, **{key: entry_title(entry) for key, entry in entries(content)}}

    def fill(self, chosen: Key) -> None:
        self.tree.blockSignals(True)
        self._items = {}
        self.tree.clear()
        for key in self._titles():
            self._items[key] = QTreeWidgetItem(self._items.get(key[:-2], self.tree.invisibleRootItem()))
        self.tree.expandAll()
        nearest = (chosen, *([beside(chosen, -1), chosen[:-2]] if len(chosen) > 1 else []), ("steps", 0), *self._items)
        self.choose(next(key for key in nearest if key in self._items))
        self.tree.blockSignals(False)
        self._for_steps.setVisible(has_steps(self._document.content))
        self._for_format_1.setVisible(not has_steps(self._document.content))
        self._choose()

    def retitle(self) -> None:
        wrong = {self.place_of(each.key) for each in self._document.mistakes}
        for key, title in self._titles().items():
            if item := self._items.get(key):
                item.setText(0, f"{MARK} {title}" if key in wrong else title)
        verdict = self._document.verdict
        self.convert.setEnabled(verdict is not None and not verdict.mistakes and not verdict.failed)

    def _choose(self) -> None:
        key, is_step = self.key, self.key[:1] == ("steps",)
        for widget in self.buttons.values():
            widget.setEnabled(is_step)
        self.buttons["move_in"].setEnabled(is_step and key[-1] != 0 and self._is_group(beside(key, -1)))
        self.buttons["move_out"].setEnabled(len(key) > 2)
        self.retitle()
        self.chosen.emit()

    def _is_group(self, key: Key) -> bool:
        return bool(value_at(self._document.content, (*key, "type")) == GROUP)

    def _members(self, group: Key) -> int:
        return len(tables_at(self._document.content, (*group, "steps")))

    def _change(self, change: Callable[[str], str], chosen: Key) -> None:
        if self._document.change(change):
            self.fill(chosen)
            self.tree.setFocus()

    def _add(self, name: str) -> None:
        """After what is chosen, or into it if that is an empty group."""
        key = self.key
        if key == CONDITIONS:
            place: Key = ("steps", 0)
        else:
            place = (*key, "steps", 0) if self._is_group(key) and not self._members(key) else beside(key, 1)
        # Without an id of its own, a step's name in the results would change when others are added.
        taken = [entry.get("id", entry.get("type")) for _, entry in entries(self._document.content)]
        values = {"type": name} | ({} if name == GROUP else {"id": unused(name, taken) if name in taken else name})
        self._change(lambda source: paste(source, place, new_table(values)), place)

    def _duplicate(self) -> None:
        self._change(partial(restructuring.duplicated, key=self.key), beside(self.key, 1))

    def _selected(self) -> list[Key]:
        """Those in the same list as the chosen one."""
        chosen = self.key
        return [key for key, item in self._items.items() if key[:-1] == chosen[:-1] and item.isSelected()] or [chosen]

    def _remove(self) -> None:
        def remove(source: str) -> str:
            for key in reversed(keys):
                source = cut(source, key)[0]
            return source

        self._change(remove, (keys := self._selected())[0])

    def _move(self, distance: int) -> None:
        if (target := beside(self.key, distance)) in self._items:
            self._change(partial(moved, key=self.key, target=target), target)

    def _group(self) -> None:
        self._change(partial(restructuring.grouped, keys=self._selected()), self._selected()[0])

    def _move_in(self) -> None:
        target = (*(group := beside(self.key, -1)), "steps", self._members(group))
        self._change(partial(moved, key=self.key, target=target), target)

    def _move_out(self) -> None:
        group = self.key[:-2]
        self._change(partial(restructuring.moved_out, key=self.key), beside(group, self._members(group) > 1))

    def _convert(self) -> None:
        if self._document.save() and self._document.verdict and self._document.change(restructuring.as_steps):
            self._document.replaced.emit()
