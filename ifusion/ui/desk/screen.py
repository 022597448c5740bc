"""The researcher's desk, with one study open."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QTabWidget, QWidget

from ifusion.i18n import tr
from ifusion.study.definition.editing import value_at
from ifusion.study.settings import Mistake
from ifusion.ui.desk.controls import MARK, compact, enable, order_tabs
from ifusion.ui.desk.document import Document
from ifusion.ui.desk.fields import help_text, title_of
from ifusion.ui.desk.form import cause_of
from ifusion.ui.desk.outline import entry_title
from ifusion.ui.desk.prepare_page import PreparePage
from ifusion.ui.desk.results_page import ResultsPage
from ifusion.ui.desk.settings_page import SettingsPage
from ifusion.ui.desk.steps_page import StepsPage
from ifusion.ui.desk.texts_page import TextsPage
from ifusion.ui.desk.worker import Outcome, Progress
from ifusion.ui.theme import change_role
from ifusion.ui.widgets import Screen, narrow, shorten, text_box

_Editing = SettingsPage | StepsPage | TextsPage


def show_file(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


class DeskScreen(Screen):
    """A page is filled when it is first shown, and again once it is out of date."""

    stopped = Signal()
    left = Signal()

    def __init__(self, document: Document, remembered: Mapping[str, str]) -> None:
        super().__init__(tr("desk.title"), 1400)
        self._document, self._made, self._revealed = document, document.draft.path.parent, -1
        self.settings, self.steps, self.texts = SettingsPage(document), StepsPage(document), TextsPage(document)
        self.advanced = SettingsPage(document, advanced=True)
        self.prepare, self.results = PreparePage(document), ResultsPage(document, remembered)
        self._editing: list[_Editing] = [self.settings, self.steps, self.texts, self.advanced]
        self._filled: set[QWidget] = set()
        self.first = self.tabs = QTabWidget()
        names = ("settings", "steps", "texts", "advanced", "prepare", "results")
        for name in names:
            self.tabs.addTab(getattr(self, name), tr(f"desk.{name}_tab"))
        self.tabs.setMinimumHeight(240)
        self.tabs.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)

        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("desk.progress"))
        self.outcome = text_box(tr("desk.outcome"), read_only=True)
        self.status = narrow(role="quiet")
        self.next_mistake = compact(tr("desk.show_mistake"), self._reveal_next)
        self.undo, self.redo = compact(tr("desk.undo"), document.undo), compact(tr("desk.redo"), document.redo)
        self._open, self.stop = compact("", lambda: show_file(self._made)), compact(tr("desk.stop"), self.stopped.emit)
        self.close_study = compact(tr("desk.close"), self.left.emit)
        self._lay_out()

        keys = QKeySequence.StandardKey
        for key, action in ((keys.Save, document.save), (keys.Undo, self.undo.click), (keys.Redo, self.redo.click)):
            QShortcut(key, self, action)
        QShortcut(QKeySequence("F8"), self, self._reveal_next)
        self._ordering = QTimer(self, singleShot=True)
        self._ordering.timeout.connect(lambda: order_tabs(self))
        self.tabs.currentChanged.connect(lambda _: self._turn())
        document.rearranged.connect(self._ordering.start)
        document.replaced.connect(self._refill)
        document.checked.connect(self._show_mistakes)
        document.saved.connect(self._show_mistakes)
        document.state_changed.connect(self._show_state)
        self.show_outcome(Outcome())
        self._turn()

    def _lay_out(self) -> None:
        change_role(self.title, "heading")
        if (page := self.widget()) and (margins := page.layout()):
            margins.setContentsMargins(20, 12, 20, 12)
        self.column.setSpacing(8)
        for widget in (self.tabs, self.progress, self.outcome):
            self.column.addWidget(widget, widget is self.tabs)
        self.set_footer(self.next_mistake, self.stop, self._open, self.undo, self.redo, self.close_study)
        self.footer.insertWidget(0, self.status, 1)

    def _turn(self) -> None:
        self._document.save()
        page = self.tabs.currentWidget()
        if isinstance(page, PreparePage | ResultsPage):
            page.fill()
        elif isinstance(page, _Editing):
            self._fill(page)
        if not self.stop.isVisibleTo(self):
            self.outcome.setVisible(bool(self.outcome.toPlainText()) and page not in self._editing)
        self._show_state()
        self._ordering.start()

    def _fill(self, page: _Editing) -> None:
        if page not in self._filled:
            self._filled.add(page)
            page.fill()

    def _refill(self) -> None:
        self._filled.clear()
        self._turn()

    def _show_mistakes(self) -> None:
        for page in self._editing:
            if page in self._filled:
                page.show_mistakes()

    def _reveal_next(self) -> None:
        if not (mistakes := self._document.mistakes):
            return
        self._revealed = (self._revealed + 1) % len(mistakes)
        for page in self._editing:
            self._fill(page)
            if page.reveal(key := mistakes[self._revealed].key):
                self.tabs.setCurrentWidget(page)
                page.reveal(key)  # a hidden page cannot take the keyboard
                break
        self._show_state()

    def _described(self, mistake: Mistake) -> str:
        key, names = mistake.key, list[str]()
        for at, name in enumerate(key):
            if isinstance(name, int) and key[at - 1] == "steps":
                entry = value_at(self._document.content, key[: at + 1])
                names = [entry_title(entry)] if isinstance(entry, dict) else names
            elif isinstance(name, int):
                names[-1] += f" {name + 1}"
            elif name != "when":
                names.append(name if key[at - 1] == "when" else title_of(name))
        return f"{' › '.join(names)}: {cause_of(mistake)}"

    def _show_state(self) -> None:
        document, verdict = self._document, self._document.verdict
        mistakes, is_wrong = document.mistakes, True
        if document.problem:
            text = tr("desk.file_problem", problem=document.problem)
        elif mistakes:
            shown = self._described(mistakes[max(0, self._revealed) % len(mistakes)])
            text = f"{MARK} {tr('desk.mistakes', count=len(mistakes), mistake=shown)}"
        elif verdict and verdict.failed:
            text = verdict.text
        elif verdict and not document.draft.pending:
            is_wrong, note = False, help_text(verdict.text.partition("\n")[0])
            name, _, rest = note.partition(" ")
            text = tr("desk.sound_but", note=f"{title_of(name)} {rest}") if note else tr("desk.sound")
        else:
            is_wrong, text = False, tr("desk.checking")
        self.status.setText(shorten(f"{document.notice} {text}", 330))
        if self.status.property("role") != (role := "warning" if is_wrong else "quiet"):
            change_role(self.status, role)
        self.next_mistake.setVisible(bool(mistakes))
        enable(self.undo, bool(document.draft.earlier or document.draft.pending), self.tabs)
        enable(self.redo, bool(document.draft.later), self.tabs)
        self.title.setText(shorten(str(document.content.get("title") or tr("desk.title")), 100))

    def show_progress(self, progress: Progress) -> None:
        self.progress.setRange(0, progress.total)
        self.progress.setValue(progress.done)
        self._say(progress.text, failed=False, busy=True)

    def show_outcome(self, outcome: Outcome) -> None:
        self._made = outcome.made or self._document.draft.path.parent
        self._open.setText(tr("desk.open_folder") if self._made.is_dir() else tr("desk.start_open_report"))
        self._say(outcome.text, outcome.failed, busy=False)

    def _say(self, text: str, failed: bool, busy: bool) -> None:
        self.outcome.setPlainText(text)
        lines = min(5, sum(1 + len(line) // 170 for line in text.split("\n")))
        self.outcome.setFixedHeight(lines * self.outcome.fontMetrics().lineSpacing() + 16)
        self.outcome.setVisible(bool(text))
        change_role(self.outcome, "warning" if failed else "")
        self.progress.setVisible(busy)
        self.stop.setVisible(busy)
