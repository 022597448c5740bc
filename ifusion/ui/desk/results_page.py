"""The desk's page of results: who has returned what, and what can be done with it."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QLineEdit, QVBoxLayout, QWidget

from ifusion.i18n import tr
from ifusion.study.definition.keys import KEY_FILE
from ifusion.study.results.roster_rows import Roster
from ifusion.tables.export.options import FORMATS, ExportOptions
from ifusion.ui.desk.conditions import condition_names
from ifusion.ui.desk.controls import MARK, LabelledRows, compact, enable, spinner
from ifusion.ui.desk.document import Document
from ifusion.ui.desk.fields import Choices
from ifusion.ui.desk.roster_table import RosterTable
from ifusion.ui.desk.worker import Returns
from ifusion.ui.widgets import button, field, label, narrow, prepare_dialog, row

_FORMAT_NAMES = {"parquet": "Parquet", "excel": "Excel", "spss": "SPSS"}


def _fill(line: QLineEdit, path: str) -> None:
    if path:
        line.setText(path)
        line.editingFinished.emit()


class MergeOptions(QDialog):
    def __init__(self, parent: QWidget, key: str) -> None:
        super().__init__(parent)
        prepare_dialog(self, tr("desk.options"))
        self.key, self.same_person = field(tr("desk.private_key"), key), field(tr("desk.same_person"))
        self.idle_limit = spinner(tr("desk.idle_limit"), 0, 86_400, 0)
        self.idle_limit.setSuffix(tr("desk.seconds_suffix"))
        self.idle_limit.setSpecialValueText(tr("desk.as_recorded"))
        self.formats = {name: QCheckBox(_FORMAT_NAMES[name]) for name in FORMATS}
        browse = compact(tr("desk.browse"), lambda: _fill(self.key, QFileDialog.getOpenFileName(self, dir=key)[0]))
        rows, column = LabelledRows(), QVBoxLayout(self)
        rows.add(tr("desk.private_key"), tr("desk.private_key_note"), self.key, browse)
        rows.add(tr("desk.formats"), tr("desk.formats_note"), *self.formats.values(), None)
        rows.add(tr("desk.idle_limit"), tr("desk.idle_limit_note"), self.idle_limit, None)
        rows.add(tr("desk.same_person"), tr("desk.same_person_note"), self.same_person)
        column.addWidget(rows)
        column.addLayout(row(None, done := button(tr("desk.done"), self.accept, primary=True)))
        done.setDefault(True)
        self.setMinimumWidth(720)


class ResultsPage(QWidget):
    asked = Signal(str)  # the name of a job

    def __init__(self, document: Document, remembered: Mapping[str, str]) -> None:
        super().__init__()
        self._document, self._folder = document, document.draft.path.parent
        self.setAutoFillBackground(True)
        look = partial(self.asked.emit, "look")
        self.options = MergeOptions(self, remembered.get("key", str(self._folder / KEY_FILE)))
        self.options.finished.connect(lambda _: look())
        self.source = Choices(tr("desk.whose_results"), (tr("desk.of_participants"), tr("desk.of_pilot")))
        self.source.activated.connect(lambda _: self._change_source())
        self.bundles = field(tr("desk.results_folder"), remembered.get("results", str(self._folder / "results")))
        self._read_from = self.bundles.text()
        self.bundles.editingFinished.connect(self._change_folder)
        self._browse = compact(
            tr("desk.browse"),
            lambda: _fill(self.bundles, QFileDialog.getExistingDirectory(self, dir=str(self._folder))),
        )
        self.summary, self.search, self.table = narrow(), field(tr("desk.find_person"), width=260), RosterTable()
        self.search.setPlaceholderText(tr("desk.find_person"))
        self.search.textChanged.connect(self.table.look_for)
        self.table.selectionModel().selectionChanged.connect(lambda *_: self._offer())
        self.table.model().modelReset.connect(self._offer)
        self._scripted = label(tr("desk.scripted_data"), "quiet")
        self._scripted.setSizePolicy(self.bundles.sizePolicy())
        self._empty = label(role="quiet")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        names = ("look", "exclude", "include", "withdraw", "merge", "report", "open_report", "release")
        self.buttons = {name: compact(tr(f"desk.start_{name}"), partial(self.asked.emit, name)) for name in names}
        self.buttons["report"].setProperty("role", "primary")
        refresh, *others = self.buttons.values()
        counts, column = row(), QVBoxLayout(self)
        counts.addWidget(self.summary, 1)
        counts.addWidget(self.search)
        column.setContentsMargins(12, 10, 12, 10)
        options = compact(tr("desk.open_options"), self.options.open)
        column.addLayout(row(self.source, self._scripted, self.bundles, self._browse, refresh, options))
        column.addLayout(counts)
        column.addWidget(self.table, 1)
        column.addWidget(self._empty, 1)
        column.addLayout(row(*others[:3], None, *others[3:]))
        self.show_roster(None)

    def returns(self, is_pilot: bool | None = None) -> Returns:
        """Those of the pilot are kept apart, with a data set and a report of their own."""
        is_pilot, given = self.source.currentIndex() == 1 if is_pilot is None else is_pilot, self.options
        home = self._folder / "pilot" if is_pilot else self._folder
        formats = [name for name, box in given.formats.items() if box.isChecked()]
        return Returns(
            home / "results" if is_pilot else self._folder / (self.bundles.text().strip() or "results"),
            self._folder / given.key.text().strip(),
            home,
            ExportOptions(given.idle_limit.value() or None, formats),
            given.same_person.text().replace(",", " ").split(),
            is_pilot,
        )

    def fill(self) -> None:
        self.asked.emit("look")

    def _change_folder(self) -> None:
        if self.bundles.text() != self._read_from:
            self._read_from = self.bundles.text()
            self._change_source()

    def _change_source(self) -> None:
        self.show_roster(None)
        self.fill()

    def show_roster(self, roster: Roster | None) -> None:
        """None while it is not known."""
        people, returns = roster.people if roster else (), self.returns()
        for widget in (self.bundles, self._browse):
            widget.setHidden(returns.is_pilot)
        self._scripted.setVisible(returns.is_pilot)
        self.table.show_people(people)
        self.table.setVisible(bool(people))
        self.search.setVisible(bool(people))
        self._empty.setVisible(not people)
        nobody = tr("desk.no_pilot") if returns.is_pilot else tr("desk.nobody_yet")
        self._empty.setText(nobody if roster else "")
        self.summary.setText(self._summary(roster) if roster else "")

    def _summary(self, roster: Roster) -> str:
        kept = [each for each in roster.people if not each.excluded]
        conditions = Counter(dict.fromkeys(condition_names(self._document, "between"), 0))
        conditions.update(each.condition for each in kept if each.condition)
        by_condition = ", ".join(f"{name} {count:,}" for name, count in conditions.items())
        counts = {
            "desk.flagged_count": sum(bool(each.flags) for each in kept),
            "desk.excluded_count": len(roster.people) - len(kept),
            "desk.withdrawn_count": roster.withdrawn,
            "desk.pilot_count": roster.pilots,
        }
        parts = (
            [f"{tr('desk.people_count', count=len(kept))}: {by_condition}".removesuffix(": ")] if roster.people else []
        )
        parts += [tr(key, count=count) for key, count in counts.items() if count]
        if roster.problems:
            parts.append(f"{MARK} {tr('desk.unread_count', count=len(roster.problems))}")
        return "  ·  ".join(parts)

    def _offer(self) -> None:
        chosen = self.table.chosen
        enable(self.buttons["exclude"], any(not each.excluded for each in chosen), self.table)
        enable(self.buttons["include"], any(each.excluded for each in chosen), self.table)
        enable(self.buttons["withdraw"], len(chosen) == 1, self.table)
        self.buttons["open_report"].setEnabled(self.returns().report.exists())
