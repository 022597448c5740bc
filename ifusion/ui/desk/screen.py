"""The researcher's desk: choosing a study, and working on it."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QButtonGroup,
    QFileDialog,
    QProgressBar,
    QRadioButton,
    QSizePolicy,
    QTabWidget,
)

from ifusion.i18n import tr
from ifusion.study.definition.study import STUDY_FILE
from ifusion.study.definition.templates import TEMPLATES
from ifusion.study.settings import Key
from ifusion.ui.desk.editors import QuestionsPage, SettingsPage, TextsPage
from ifusion.ui.desk.jobs import PreparePage, ResultsPage
from ifusion.ui.theme import change_role
from ifusion.ui.widgets import Alert, Card, Option, Screen, button, label, row, text_box


class ChooseStudyScreen(Screen):
    new = Signal(Path, str)  # the folder and the template
    opened = Signal(Path)
    left = Signal()

    def __init__(self) -> None:
        super().__init__(tr("desk.title"))
        self._templates = QButtonGroup(self)
        starting = Card(label(tr("desk.start_heading"), "heading"))
        for index, template in enumerate(TEMPLATES.values()):
            option = Option(QRadioButton(), template.summary)
            option.box.setChecked(index == 0)
            self._templates.addButton(option.box, index)
            starting.column.addWidget(option)
        self.first = button(tr("desk.choose_folder"), self._ask_new, primary=True)
        starting.column.addLayout(row(self.first, None))
        opening = Card(label(tr("desk.open_heading"), "heading"), label(tr("desk.open_note")))
        opening.column.addLayout(row(button(tr("desk.open_file", file=STUDY_FILE), self._ask_open), None))
        self.alert = Alert()
        for widget in (starting, opening, self.alert):
            self.column.addWidget(widget)
        self.column.addLayout(row(button(tr("desk.back"), self.left.emit), None))
        self.column.addStretch()

    def _ask_new(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("desk.new_folder_dialog")):
            self.new.emit(Path(folder), list(TEMPLATES)[self._templates.checkedId()])

    def _ask_open(self) -> None:
        if file := QFileDialog.getOpenFileName(self, tr("desk.open_dialog"), filter=tr("desk.study_files"))[0]:
            self.opened.emit(Path(file))


class DeskScreen(Screen):
    asked = Signal(str)  # the name of a job
    stopped = Signal()
    left = Signal()

    def __init__(self, path: Path, content: Mapping[str, Any], behaviours: Collection[str]) -> None:
        super().__init__(tr("desk.title"), 1100)
        self.settings, self.questions, self.texts = SettingsPage(content), QuestionsPage(content), TextsPage(content)
        self.prepare, self.results = PreparePage(behaviours), ResultsPage(path.parent)
        self.first = self.tabs = QTabWidget()
        self.tabs.addTab(self.settings, tr("desk.settings_tab"))
        self.tabs.addTab(self.questions, tr("desk.questions_tab"))
        self.tabs.addTab(self.texts, tr("desk.texts_tab"))
        self.tabs.addTab(self.prepare, tr("desk.prepare_tab"))
        self.tabs.addTab(self.results, tr("desk.results_tab"))
        self.tabs.setMinimumHeight(240)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.tabs.currentChanged.connect(self._share_room)
        self.prepare.asked.connect(self.asked)
        self.results.asked.connect(self.asked)
        QShortcut(QKeySequence.StandardKey.Save, self, lambda: self.asked.emit("check"))

        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("desk.progress"))
        self.outcome = text_box(tr("desk.outcome"), read_only=True)
        self._share_room()
        self._made = path.parent
        self.check = button(tr("desk.check"), lambda: self.asked.emit("check"), primary=True)
        self._open = button("", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self._made)))
        self._stop = button(tr("desk.stop"), self.stopped.emit)
        self.column.setSpacing(8)
        for widget in (label(str(path), "quiet"), self.tabs, self.progress, self.outcome):
            self.column.addWidget(widget, widget is self.tabs)
        self.column.addLayout(row(self.check, self._open, self._stop, None, button(tr("desk.close"), self.left.emit)))
        self.show_outcome("", path.parent)

    def _share_room(self) -> None:
        self.outcome.setFixedHeight(190 if self.tabs.currentWidget() in (self.prepare, self.results) else 76)

    @property
    def changes(self) -> dict[Key, Any]:
        return {**self.settings.changes, **self.questions.changes, **self.texts.changes}

    def mark_saved(self) -> None:
        for page in (self.settings, self.questions, self.texts):
            page.changes.clear()

    def show_progress(self, text: str, done: int = 0, total: int = 0) -> None:
        self.progress.setRange(0, total)
        self.progress.setValue(done)
        self._say(text, failed=False, busy=True)

    def show_outcome(self, text: str, made: Path | None = None, failed: bool = False) -> None:
        self._made = made or self._made
        self._open.setText(tr("desk.open_folder") if self._made.is_dir() else tr("desk.open_report"))
        self._say(text, failed, busy=False)

    def _say(self, text: str, failed: bool, busy: bool) -> None:
        self.outcome.setPlainText(text)
        change_role(self.outcome, "warning" if failed else "")
        self.progress.setVisible(busy)
        self._stop.setVisible(busy)
