"""A session's last screen: the results file, how to return it, and the codes."""

import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from ifusion.atomic import atomic_file
from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.study.definition.study import Study
from ifusion.study.run.consent import contact_line
from ifusion.study.run.progress import Progress
from ifusion.study.sending.outbox import ResultsFile
from ifusion.study.settings import StudySettings
from ifusion.ui.study.frame import show_folder
from ifusion.ui.study.periods import NextPeriodCard
from ifusion.ui.study.sending import SendCard
from ifusion.ui.widgets import Button, Card, Screen, button, field, label, row, selectable, stacked

_LINK = re.compile(r"https?://[^\s<>\"]{0,2000}[^\s<>\".,;:!?)]|\b[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_MOST_LINKS = 3


class FinishScreen(Screen):
    done = Signal()
    erase = Signal()

    def __init__(
        self,
        study: Study,
        settings: StudySettings,
        results: Sequence[ResultsFile],
        closing: str,
        progress: Progress,
        offers: Sequence[tuple[str, Callable[[], object]]],
        next_period: NextPeriodCard | None = None,
    ) -> None:
        """`settings` are filled in for this person. `results` has each session's file, in order."""
        goes_on = progress.windows and not progress.complete
        super().__init__(tr("study.period_finish_title" if goes_on else "study.finish_title"), 860)
        self._results, self._settings, self._next_period = results, settings, next_period
        self._saved = {each for each in results if each.was("saved")}
        finished = progress.complete and not progress.stopped_early
        is_due = finished and bool(settings.completion_code or settings.completion_link)
        self._has_completion = is_due and not progress.missed_every_period
        self.sending = SendCard(settings.send, results) if settings.send.is_on else None
        self.column.addWidget(self.sending or label(tr("study.not_sent"), "warning"))
        self.by_hand = self._by_hand(study)
        self.column.addWidget(self.by_hand)
        if next_period:
            self.column.addWidget(next_period)

        codes, columns = Card(), row(_codes(tr("study.receipt"), [each.receipt for each in reversed(results)]))
        self.completion = _completion(settings)
        columns.addWidget(self.completion)
        codes.column.addLayout(columns)
        if is_due and not self._has_completion:
            codes.column.addWidget(label(tr("study.missed_no_code")))
        codes.column.addWidget(selectable(f"{tr('study.receipt_help')} {contact_line(study)}", "quiet"))
        self.column.addWidget(codes)

        for text in filter(None, (closing, settings.debriefing if progress.complete else "")):
            self.column.addWidget(selectable(text))
        further = [button(*offer) for offer in offers]
        self._done = button(tr("study.done"), self.done.emit)
        self.column.addLayout(row(self._done, *further, None, button(tr("study.erase"), self.erase.emit)))
        notes = [tr("study.only_results_stay")] if progress.keeps_only_results else []
        self.column.addWidget(label(" ".join([*notes, tr("study.reopen_help")]), "quiet"))
        self.column.addStretch(1)

        self._show_completion()
        if self.sending:
            self.first = self.sending.send
            self.by_hand.setVisible(not self._saved.isdisjoint(self.sending.unsent))
            self.sending.failed.connect(self.by_hand.show)
            self.sending.arrived.connect(self._show_arrival)
            if not self.sending.unsent:
                self._show_arrival()

    def _show_arrival(self) -> None:
        self.title.setText(tr("study.sent_title"))
        self.setWindowTitle(tr("study.sent_title"))
        self.setAccessibleName(tr("study.sent_title"))
        self.by_hand.hide()
        self._show_completion()
        self.first = self._done if self.completion.isHidden() else self.completion
        if self._next_period and not self._next_period.begin.isHidden():
            self.first = self._next_period.begin
        self.first.setFocus()

    def _show_completion(self) -> None:
        unsent = self.sending.unsent if self.sending else []
        self.completion.setVisible(self._has_completion and self._saved.issuperset(unsent))

    def _by_hand(self, study: Study) -> Card:
        """Where the study uploads, this is the way on if that fails."""
        how = self._settings.how_to_return
        if self.sending:
            code = tr("study.code_after_saving") if self._has_completion else ""
            card = Card(selectable(f"{tr('study.save_instead')} {code}"), selectable(how or contact_line(study)))
        else:
            card = Card(selectable(how or tr("study.how_to_return")))
        for file in reversed(self.sending.unsent if self.sending else self._results):
            self._add_file(card, file)
        self.saved = selectable("", "quiet")
        self.saved.hide()
        card.column.addWidget(self.saved)
        for address in list(dict.fromkeys(_LINK.findall(how)))[:_MOST_LINKS]:
            card.column.addLayout(row(_link_button(address), None))
        return card

    def _add_file(self, card: Card, results: ResultsFile) -> None:
        file, is_next = results.path, results == self._results[-1] and not self.sending
        card.column.addWidget(selectable(file.name, "heading"))
        if not file.exists():
            card.column.addWidget(label(tr("study.file_gone")))
            return
        save = button(tr("study.save_copy"), lambda: self._save_copy(results), primary=is_next)
        show = button(tr("study.show_file"), lambda: self._show_file(results))
        place = field(file.name, str(file))
        place.setReadOnly(True)
        card.column.addLayout(row(save, show, place))
        if is_next:
            self.first = save

    def _show_file(self, results: ResultsFile) -> None:
        show_folder(results.path.parent)
        self._note_saved(results)

    def _save_copy(self, results: ResultsFile) -> None:
        file = results.path
        desktop = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DesktopLocation))
        offered = (desktop if desktop.is_dir() else Path.home()) / file.name
        if chosen := QFileDialog.getSaveFileName(self, tr("study.save_copy"), str(offered))[0]:
            try:
                with atomic_file(Path(chosen).with_suffix(file.suffix)) as scratch:
                    shutil.copyfile(file, scratch)
                self.saved.setText(tr("study.saved_copy", file=Path(chosen).with_suffix(file.suffix)))
                self._note_saved(results)
            except IFusionError as error:
                self.saved.setText(str(error))
            self.saved.show()

    def _note_saved(self, results: ResultsFile) -> None:
        self._saved.add(results)  # a full disk must not withhold the code
        results.note("saved")
        self._show_completion()


def _link_button(address: str) -> Button:
    url = QUrl(address if "://" in address else f"mailto:{address}")
    text = tr("study.open_link" if url.host() else "study.write_to", address=url.host() or address)
    return button(text, lambda: QDesktopServices.openUrl(url))


def _codes(name: str, values: Sequence[str], *more: QWidget) -> QWidget:
    fields = [field(name, value) for value in values]
    for each in fields:
        each.setReadOnly(True)
        each.setProperty("role", "code")
    column = stacked(label(name, "heading"), *fields, *more, gap=8)
    if fields or more:
        column.setFocusProxy((*more, *fields)[0])
    return column


def _completion(settings: StudySettings) -> QWidget:
    links = [_link_button(settings.completion_link)] if settings.completion_link else []
    if settings.completion_code:
        return _codes(tr("study.completion_code"), [settings.completion_code], *links)
    return _codes(tr("study.completion_link"), [], *links)
