"""The desk's first screen: a new study, a recent one or another."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFileDialog, QRadioButton

from ifusion.i18n import tr
from ifusion.study.definition.study import STUDY_FILE
from ifusion.study.definition.templates import TEMPLATES
from ifusion.ui.widgets import Alert, Card, Option, Screen, beside, button, label, narrow, row, shorten, stacked

EMPTY = ""  # in place of a template's name


class ChooseStudyScreen(Screen):
    new = Signal(Path, str)  # the folder and the template
    opened = Signal(Path)
    left = Signal()

    def __init__(self, recent: Sequence[Mapping[str, str]] = ()) -> None:
        super().__init__(tr("desk.title"), 1100)
        summaries = {name: template.summary for name, template in TEMPLATES.items()} | {EMPTY: tr("desk.empty_study")}
        self.templates, group = {name: QRadioButton() for name in summaries}, QButtonGroup(self)
        starting = Card(label(tr("desk.start_heading"), "heading"))
        for name, box in self.templates.items():
            group.addButton(box)
            starting.column.addWidget(Option(box, summaries[name]))
        group.buttons()[0].setChecked(True)
        self.start = button(tr("desk.choose_folder"), self._ask_new, primary=True)
        starting.column.addLayout(row(self.start, None))
        opening = Card(label(tr("desk.open_heading"), "heading"))
        self.recent = [
            button(shorten(each["title"], 45), partial(self.opened.emit, Path(each["path"]))) for each in recent
        ]
        for each, widget in zip(recent, self.recent, strict=True):
            folder = str(Path(each["path"]).parent)
            widget.setAccessibleDescription(folder)
            opening.column.addWidget(
                stacked(widget, narrow(folder if len(folder) < 60 else f"…{folder[-58:]}", "quiet"), gap=2)
            )
        if not recent:
            opening.column.addWidget(label(tr("desk.open_note"), "quiet"))
        opening.column.addLayout(row(button(tr("desk.open_file", file=STUDY_FILE), self._ask_open), None))
        self.first, self.alert = (*self.recent, self.start)[0], Alert()
        self.column.addWidget(beside((stacked(starting), 5), (stacked(opening), 4)))
        self.column.addWidget(self.alert)
        self.column.addLayout(row(button(tr("desk.back"), self.left.emit), None))
        self.column.addStretch(1)

    def _ask_new(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("desk.new_folder_dialog")):
            self.new.emit(Path(folder), next(name for name, box in self.templates.items() if box.isChecked()))

    def _ask_open(self) -> None:
        if file := QFileDialog.getOpenFileName(self, tr("desk.open_dialog"), filter=tr("desk.study_files"))[0]:
            self.opened.emit(Path(file))
