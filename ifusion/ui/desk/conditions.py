"""The form of a study's conditions. Renaming one renames it in every step."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.study.definition.editing import value_at, with_values
from ifusion.study.definition.restructuring import unused, with_condition
from ifusion.study.settings import Conditions
from ifusion.ui.desk.controls import MARK, compact
from ifusion.ui.desk.document import Document
from ifusion.ui.desk.fields import help_text, title_of
from ifusion.ui.desk.form import cause_of
from ifusion.ui.widgets import Alert, field, label, row


def condition_names(document: Document, *kinds: str) -> list[str]:
    lists = (value_at(document.content, ("conditions", kind)) for kind in kinds or Conditions.model_fields)
    return [name for each in lists if isinstance(each, list) for name in each if isinstance(name, str)]


class ConditionsForm(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.fields: dict[str, list[QLineEdit]] = {kind: [] for kind in Conditions.model_fields}
        self.add = {kind: compact(tr("desk.add_condition"), partial(self._add, kind)) for kind in self.fields}
        self._lists = {kind: QVBoxLayout() for kind in self.fields}
        self._alerts = {kind: Alert() for kind in self.fields}
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 8, 16, 8)
        column.addWidget(label(tr("desk.conditions_note")))
        for kind, info in Conditions.model_fields.items():
            column.addSpacing(8)
            column.addWidget(label(title_of(kind), "heading"))
            column.addWidget(label(help_text(info.description), "quiet"))
            column.addLayout(self._lists[kind])
            column.addWidget(self._alerts[kind])
            column.addLayout(row(self.add[kind], None))
            for name in condition_names(document, kind):
                self._add_line(kind, name)
        column.addStretch()

    def _add_line(self, kind: str, name: str) -> QLineEdit:
        line, holder = field(tr("desk.condition_name"), name, 260), QWidget()

        def rename() -> None:
            nonlocal name
            old, new = name, line.text().strip()
            if new in ("", old) or new in condition_names(self._document):  # it would take over the other's settings
                line.setText(old)
            elif self._document.change(lambda source: with_condition(source, kind, old, new)):
                name = new

        def remove() -> None:
            if self._document.change(lambda source: with_condition(source, kind, name, None)):
                self.fields[kind].remove(line)
                self.add[kind].setFocus()
                holder.deleteLater()

        line.editingFinished.connect(rename)
        holder.setLayout(layout := row(line, compact(tr("desk.remove"), remove), None))
        layout.setContentsMargins(0, 0, 0, 0)
        self._lists[kind].addWidget(holder)
        self.fields[kind].append(line)
        return line

    def _add(self, kind: str) -> None:
        name = unused("condition", condition_names(self._document))
        names = [*condition_names(self._document, kind), name]
        if self._document.change(lambda source: with_values(source, {("conditions", kind): names})):
            line = self._add_line(kind, name)
            self._document.rearranged.emit()
            line.setFocus(Qt.FocusReason.TabFocusReason)
            line.selectAll()

    def show_mistakes(self) -> None:
        for kind, alert in self._alerts.items():
            own = [each for each in self._document.mistakes if each.key[:2] in (("conditions",), ("conditions", kind))]
            names = (
                value_at(self._document.content, each.key) if len(each.key) > 2 else title_of(kind) for each in own
            )
            alert.say("\n".join(f"{MARK} {name}: {cause_of(each)}" for name, each in zip(names, own, strict=True)))
