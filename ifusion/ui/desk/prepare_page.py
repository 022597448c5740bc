"""The desk's page for getting a study ready: preview, pilot, ethics and packing."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from ifusion.i18n import tr
from ifusion.study.definition.format1 import PROTOCOLS
from ifusion.study.definition.keys import KEY_FILE
from ifusion.study.definition.restructuring import entries
from ifusion.study.pilot import behaviours
from ifusion.study.settings import Conditions
from ifusion.study.steps.registry import STEP_TYPES
from ifusion.ui.desk.conditions import condition_names
from ifusion.ui.desk.controls import LabelledRows, spinner
from ifusion.ui.desk.document import Document
from ifusion.ui.desk.fields import Choices
from ifusion.ui.widgets import Button, ScrollArea, button, label


class PreparePage(ScrollArea):
    asked = Signal(str)  # the name of a job

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.buttons: dict[str, Button] = {}
        self.conditions = {kind: Choices(tr(f"desk.preview_{kind}")) for kind in Conditions.model_fields}
        self.participants = spinner(tr("desk.participants"), 1, 1000, 10)
        self.behaviour, self.send = Choices(tr("desk.behaviour")), QCheckBox(tr("desk.send_pilot"))
        people = label(tr("desk.participants"), "plain", wrap=False)
        rows = LabelledRows()
        rows.add(tr("desk.preview"), tr("desk.preview_note"), self._job("preview"), *self.conditions.values(), None)
        pilot: tuple[QWidget, ...] = (self._job("pilot"), people, self.participants, self.behaviour, self.send)
        rows.add(tr("desk.pilot"), tr("desk.pilot_note"), *pilot, None)
        rows.add(tr("desk.ethics"), tr("desk.ethics_note"), self._job("ethics"), None)
        rows.add(tr("desk.pack"), tr("desk.pack_note", key=KEY_FILE), self._job("pack", primary=True), None)
        self.setWidget(rows)

    def _job(self, name: str, primary: bool = False) -> Button:
        self.buttons[name] = button(tr(f"desk.start_{name}"), lambda: self.asked.emit(name), primary)
        return self.buttons[name]

    def fill(self) -> None:
        content = self._document.content
        named = (STEP_TYPES.get(str(entry.get("type"))) for _, entry in entries(content))
        offers = {box: condition_names(self._document, kind) for kind, box in self.conditions.items()}
        offers[self.behaviour] = behaviours(filter(None, (*named, PROTOCOLS.get(str(content.get("protocol"))))))
        for box, names in offers.items():
            chosen = box.currentText()
            box.clear()
            box.addItems(names)
            box.setCurrentText(chosen)
            box.setVisible(bool(names))
