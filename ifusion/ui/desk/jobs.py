"""The desk's pages that start work: getting a study ready, and handling its results."""

from collections.abc import Collection
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QGridLayout, QLineEdit, QSpinBox, QWidget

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
        self.participants = _spinner("Participants", 1, 1000, 10)
        self.behaviour = Choices("Behaviour", behaviours)
        self._add(
            "Ethics",
            "A data inventory and a draft information sheet, made from the settings.",
            self._job("ethics", "Write the documents"),
            None,
        )
        self._add(
            "Pilot",
            "Scripted participants, merged and reported, to try the analysis. Their data says nothing about people.",
            self.participants,
            self.behaviour,
            self._job("pilot", "Run a pilot"),
            None,
        )
        self._add(
            "Try it",
            "See what participants will see. What you do is erased when you come back here.",
            self._job("take_part", "Take part yourself"),
            None,
        )
        self._add(
            "Pack",
            f"The one file that participants get. It never holds {KEY_FILE}: back that up, or lose the results.",
            self._job("pack", "Pack the study", primary=True),
            None,
        )
        self._end()


class ResultsPage(_WorkPage):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.bundles = field("Folder of results files", str(folder / "results"))
        self.key = field("Private key", str(folder / KEY_FILE))
        self.idle_limit = _spinner("Idle limit", 0, 86_400, 0)
        self.idle_limit.setSuffix(" s")
        self.idle_limit.setSpecialValueText("As recorded")
        self.same_person = field("IDs of people who used two computers")
        self.same_person.setPlaceholderText("IDs of people who used two computers")
        self.formats = {name: QCheckBox(_FORMAT_NAMES[name]) for name in FORMATS}
        self.withdrawn = field("Receipt or participant ID", width=220)
        self.withdrawn.setPlaceholderText("Receipt or participant ID")
        self._add(
            "Results files",
            "The folder where you collect what participants send, and the key that opens it.",
            self.bundles,
            button(
                "Folder…", lambda: self._fill(self.bundles, QFileDialog.getExistingDirectory(self, dir=str(folder)))
            ),
            self.key,
            button("Key…", lambda: self._fill(self.key, QFileDialog.getOpenFileName(self, dir=str(folder))[0])),
        )
        self._add(
            "Options",
            "Formats beside CSV, the most that an idle stretch adds to reading time, and IDs that are one person.",
            *self.formats.values(),
            self.idle_limit,
            self.same_person,
        )
        self._add(
            "Data set",
            "Each goes to a folder beside the study. The public release holds only those who agreed, and no addresses.",
            self._job("merge", "Merge", primary=True),
            self._job("report", "Merge and report"),
            self._job("release", "Export a public release"),
            None,
        )
        self._add(
            "Withdrawal",
            "Merges again without this person, who also stays out of every later merge.",
            self.withdrawn,
            self._job("remove", "Remove for good"),
            None,
        )
        self._end()

    @staticmethod
    def _fill(line: QLineEdit, path: str) -> None:
        if path:
            line.setText(path)
