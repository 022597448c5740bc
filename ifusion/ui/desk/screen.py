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

from ifusion.study.definition.study import STUDY_FILE
from ifusion.study.steps.base import Key
from ifusion.study.steps.registry import PROTOCOLS
from ifusion.ui.desk.editors import QuestionsPage, SettingsPage, TextsPage
from ifusion.ui.desk.jobs import PreparePage, ResultsPage
from ifusion.ui.theme import colours
from ifusion.ui.widgets import Alert, Card, Option, Screen, button, label, row, text_box

TITLE = "Researcher's desk"


class ChooseStudyScreen(Screen):
    new = Signal(Path, str)  # the folder and the template
    opened = Signal(Path)
    left = Signal()

    def __init__(self) -> None:
        super().__init__(TITLE)
        self._templates = QButtonGroup(self)
        starting = Card(label("Start a study", "heading"))
        for index, protocol in enumerate(PROTOCOLS.values()):
            option = Option(QRadioButton(), protocol.summary)
            option.box.setChecked(index == 0)
            self._templates.addButton(option.box, index)
            starting.column.addWidget(option)
        self.first = button("Choose a folder for it…", self._ask_new, primary=True)
        starting.column.addLayout(row(self.first, None))
        opening = Card(label("Carry on with one", "heading"), label("Edit it, pack it, or merge its results."))
        opening.column.addLayout(row(button(f"Open its {STUDY_FILE}…", self._ask_open), None))
        self.alert = Alert()
        for widget in (starting, opening, self.alert):
            self.column.addWidget(widget)
        self.column.addLayout(row(button("Back", self.left.emit), None))
        self.column.addStretch()

    def _ask_new(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "A folder for the new study"):
            self.new.emit(Path(folder), list(PROTOCOLS)[self._templates.checkedId()])

    def _ask_open(self) -> None:
        if file := QFileDialog.getOpenFileName(self, "Open a study", filter="Study files (*.toml)")[0]:
            self.opened.emit(Path(file))


class DeskScreen(Screen):
    asked = Signal(str)  # the name of a job
    stopped = Signal()
    left = Signal()

    def __init__(self, path: Path, content: Mapping[str, Any], behaviours: Collection[str]) -> None:
        super().__init__(TITLE, 1100)
        self.settings, self.questions, self.texts = SettingsPage(content), QuestionsPage(content), TextsPage(content)
        self.prepare, self.results = PreparePage(behaviours), ResultsPage(path.parent)
        self.first = self.tabs = QTabWidget()
        pages = (self.settings, self.questions, self.texts, self.prepare, self.results)
        for page, name in zip(pages, ("&Settings", "&Questions", "&Texts", "&Prepare", "&Results"), strict=True):
            self.tabs.addTab(page, name)
        self.tabs.setMinimumHeight(240)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.tabs.currentChanged.connect(self._share_room)
        self.prepare.asked.connect(self.asked)
        self.results.asked.connect(self.asked)
        QShortcut(QKeySequence.StandardKey.Save, self, lambda: self.asked.emit("check"))

        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.outcome = text_box("Outcome", read_only=True)
        self._share_room()
        self._made = path.parent
        self.check = button("Save and check", lambda: self.asked.emit("check"), primary=True)
        self._open = button("", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self._made)))
        self._stop = button("Stop", self.stopped.emit)
        self.column.setSpacing(8)
        for widget in (label(str(path), "quiet"), self.tabs, self.progress, self.outcome):
            self.column.addWidget(widget, widget is self.tabs)
        self.column.addLayout(row(self.check, self._open, self._stop, None, button("Close this study", self.left.emit)))
        self.show_outcome("", path.parent)

    def _share_room(self) -> None:
        self.outcome.setFixedHeight(190 if self.tabs.currentWidget() in (self.prepare, self.results) else 76)

    @property
    def changes(self) -> dict[Key, Any]:
        return {**self.settings.changes, **self.questions.changes, **self.texts.changes}

    def mark_saved(self) -> None:
        for page in (self.settings, self.questions, self.texts):
            page.changes.clear()

    def show_progress(self, doing: str, done: int = 0, total: int = 0) -> None:
        self.progress.setRange(0, total)
        self.progress.setValue(done)
        self._say(f"{doing}… {done} of {total}" if total else f"{doing}…", failed=False, busy=True)

    def show_outcome(self, text: str, made: Path | None = None, failed: bool = False) -> None:
        self._made = made or self._made
        self._open.setText("Open the folder" if self._made.is_dir() else "Open the report")
        self._say(text, failed, busy=False)

    def _say(self, text: str, failed: bool, busy: bool) -> None:
        self.outcome.setPlainText(text)
        self.outcome.setStyleSheet(f"QPlainTextEdit {{ color: {colours().warning}; }}" if failed else "")
        self.progress.setVisible(busy)
        self._stop.setVisible(busy)
