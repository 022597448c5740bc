"""A session's last screen: the results file, which is not sent yet, and how to return it."""

import re
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QVBoxLayout

from ifusion.atomic import atomic_file
from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.study.definition.study import Study
from ifusion.study.run.consent import contact_line
from ifusion.study.settings import StudySettings
from ifusion.ui.study.frame import show_folder
from ifusion.ui.widgets import Card, Screen, button, field, label, row, selectable

_LINK = re.compile(r"https?://[^\s<>\"]{0,2000}[^\s<>\".,;:!?)]|\b[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")
_MOST_LINKS = 3


class FinishScreen(Screen):
    done = Signal()
    erase = Signal()

    def __init__(
        self,
        study: Study,
        settings: StudySettings,
        results: Sequence[tuple[Path, str]],
        closing: str,
        complete: bool,
        offers: Sequence[tuple[str, Callable[[], object]]],
        keeps_only_results: bool,
    ) -> None:
        """`settings` are filled in for this person. `results` has each session's file and receipt, in order."""
        super().__init__(tr("study.finish_title"), 860)
        self.column.addWidget(label(tr("study.not_sent"), "warning"))
        self.saved = selectable("", "quiet")
        self.saved.hide()
        sending = Card(selectable(settings.how_to_return or tr("study.how_to_return")))
        self.column.addWidget(sending)
        for file, _ in reversed(results):
            self._add_file(sending, file, latest=file == results[-1][0])
        sending.column.addWidget(self.saved)
        for address in list(dict.fromkeys(_LINK.findall(settings.how_to_return)))[:_MOST_LINKS]:
            url = QUrl(address if "://" in address else f"mailto:{address}")
            text = tr("study.open_link" if url.host() else "study.write_to", address=url.host() or address)
            sending.column.addLayout(row(button(text, partial(QDesktopServices.openUrl, url)), None))

        codes, columns = Card(), row()
        codes.column.addLayout(columns)
        codes.column.addWidget(selectable(f"{tr('study.receipt_help')} {contact_line(study)}", "quiet"))
        self.column.addWidget(codes)
        completion = [settings.completion_code] if complete and settings.completion_code else []
        for name, values in (
            (tr("study.receipt"), [each for _, each in reversed(results)]),
            (tr("study.completion_code"), completion),
        ):
            if values:
                column = QVBoxLayout()
                columns.addLayout(column)
                column.addWidget(label(name, "heading"))
                for value in values:
                    code = field(name, value)
                    code.setReadOnly(True)
                    code.setProperty("role", "code")
                    column.addWidget(code)
                column.addStretch()

        for text in filter(None, (closing, settings.debriefing if complete else "")):
            self.column.addWidget(selectable(text))
        further = [button(*offer) for offer in offers]
        self.column.addLayout(
            row(button(tr("study.done"), self.done.emit), *further, None, button(tr("study.erase"), self.erase.emit))
        )
        notes = [tr("study.only_results_stay")] if keeps_only_results else []
        self.column.addWidget(label(" ".join([*notes, tr("study.reopen_help")]), "quiet"))
        self.column.addStretch(1)

    def _add_file(self, card: Card, file: Path, latest: bool) -> None:
        card.column.addWidget(selectable(file.name, "heading"))
        if not file.exists():
            card.column.addWidget(label(tr("study.file_gone")))
            return
        save = button(tr("study.save_copy"), lambda: self._save_copy(file), primary=latest)
        show = button(tr("study.show_file"), lambda: show_folder(file.parent))
        place = field(file.name, str(file))
        place.setReadOnly(True)
        card.column.addLayout(row(save, show, place))
        if latest:
            self.first = save

    def _save_copy(self, file: Path) -> None:
        desktop = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DesktopLocation))
        offered = (desktop if desktop.is_dir() else Path.home()) / file.name
        if chosen := QFileDialog.getSaveFileName(self, tr("study.save_copy"), str(offered))[0]:
            try:
                with atomic_file(Path(chosen).with_suffix(file.suffix)) as scratch:
                    shutil.copyfile(file, scratch)
                self.saved.setText(tr("study.saved_copy", file=Path(chosen).with_suffix(file.suffix)))
            except IFusionError as error:
                self.saved.setText(str(error))
            self.saved.show()
