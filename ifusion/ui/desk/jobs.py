"""The desk's pages that start work: getting a study ready, and handling its results."""

from collections.abc import Collection
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QGridLayout, QLineEdit, QSpinBox, QWidget

from ifusion.i18n import tr
from ifusion.study.definition.keys import KEY_FILE
from ifusion.tables.export.options import FORMATS
from ifusion.ui.desk.form import Choices
from ifusion.ui.widgets import Button, ScrollArea, button, field, label, row

_FORMAT_NAMES = {"parquet": "Parquet", "excel": "Excel", "spss": "SPSS"}


def _spinner(name: str, lowest: int, highest: int, value: int) -> QSpinBox:
    widget = QSpinBox(minimum=lowest, maximum=highest, value=value)
    widget.setAccessibleName(name)
    widget.setMinimumHeight(30)
    return widget


class _WorkPage(ScrollArea):
    """Rows of a name, some controls and a line of explanation."""

    asked = Signal(str)  # the name of a job

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, Button] = {}
        page = QWidget()
        self._grid = QGridLayout(page)
        self._grid.setContentsMargins(16, 14, 16, 6)
        self._grid.setVerticalSpacing(3)
        self._grid.setColumnMinimumWidth(0, 150)
        self._grid.setColumnStretch(1, 1)
        self.setWidget(page)

    def _job(self, name: str, text: str, primary: bool = False) -> Button:
        self.buttons[name] = button(text, lambda: self.asked.emit(name), primary)
        return self.buttons[name]

    def _add(self, name: str, explanation: str, *controls: QWidget | None) -> None:
        place = self._grid.rowCount()
        self._grid.addWidget(label(name), place, 0)
        self._grid.addLayout(row(*controls), place, 1)
        note = label(explanation, "quiet")
        note.setContentsMargins(0, 0, 0, 8)
        self._grid.addWidget(note, place + 1, 1)

    def _end(self) -> None:
        self._grid.setRowStretch(self._grid.rowCount(), 1)


class PreparePage(_WorkPage):
    def __init__(self, behaviours: Collection[str]) -> None:
        super().__init__()
        self.participants = _spinner(tr("desk.participants"), 1, 1000, 10)
        self.behaviour = Choices(tr("desk.behaviour"), behaviours)
        self._add(
            tr("desk.ethics"),
            tr("desk.ethics_note"),
            self._job("ethics", tr("desk.write_ethics")),
            None,
        )
        self._add(
            tr("desk.pilot"),
            tr("desk.pilot_note"),
            self.participants,
            self.behaviour,
            self._job("pilot", tr("desk.run_pilot")),
            None,
        )
        self._add(
            tr("desk.try"),
            tr("desk.try_note"),
            self._job("take_part", tr("desk.take_part")),
            None,
        )
        self._add(
            tr("desk.pack"),
            tr("desk.pack_note", key=KEY_FILE),
            self._job("pack", tr("desk.pack_study"), primary=True),
            None,
        )
        self._end()


class ResultsPage(_WorkPage):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.bundles = field(tr("desk.results_folder"), str(folder / "results"))
        self.key = field(tr("desk.private_key"), str(folder / KEY_FILE))
        self.idle_limit = _spinner(tr("desk.idle_limit"), 0, 86_400, 0)
        self.idle_limit.setSuffix(tr("desk.seconds_suffix"))
        self.idle_limit.setSpecialValueText(tr("desk.as_recorded"))
        self.same_person = field(tr("desk.same_person"))
        self.same_person.setPlaceholderText(tr("desk.same_person"))
        self.formats = {name: QCheckBox(_FORMAT_NAMES[name]) for name in FORMATS}
        self.withdrawn = field(tr("desk.withdrawn"), width=220)
        self.withdrawn.setPlaceholderText(tr("desk.withdrawn"))
        self._add(
            tr("desk.results_files"),
            tr("desk.results_note"),
            self.bundles,
            button(
                tr("desk.browse_folder"),
                lambda: self._fill(self.bundles, QFileDialog.getExistingDirectory(self, dir=str(folder))),
            ),
            self.key,
            button(
                tr("desk.browse_key"),
                lambda: self._fill(self.key, QFileDialog.getOpenFileName(self, dir=str(folder))[0]),
            ),
        )
        self._add(
            tr("desk.options"),
            tr("desk.options_note"),
            *self.formats.values(),
            self.idle_limit,
            self.same_person,
        )
        self._add(
            tr("desk.data_set"),
            tr("desk.data_set_note"),
            self._job("merge", tr("desk.merge"), primary=True),
            self._job("report", tr("desk.merge_and_report")),
            self._job("release", tr("desk.release")),
            None,
        )
        self._add(
            tr("desk.withdrawal"),
            tr("desk.withdrawal_note"),
            self.withdrawn,
            self._job("remove", tr("desk.remove_person")),
            None,
        )
        self._end()

    @staticmethod
    def _fill(line: QLineEdit, path: str) -> None:
        if path:
            line.setText(path)
