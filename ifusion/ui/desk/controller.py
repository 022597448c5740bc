"""Connects the researcher's desk to the study file, and to the child process that does its work."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.study.definition.editing import edit_study
from ifusion.study.definition.format1 import PROTOCOLS
from ifusion.study.definition.loading import parse_toml, read_source
from ifusion.study.definition.packing import BACKUP_REMINDER
from ifusion.study.definition.templates import new_study
from ifusion.study.pilot import behaviours
from ifusion.tables.export.options import ExportOptions
from ifusion.ui.desk.screen import ChooseStudyScreen, DeskScreen
from ifusion.ui.desk.worker import Job, Outcome, Progress, Stop, serve
from ifusion.ui.shell import Shell
from ifusion.ui.study.controller import take_part
from ifusion.ui.widgets import MessageScreen
from ifusion.ui.worker_watcher import WorkerWatcher
from ifusion.worker import WorkerProcess


def open_desk(shell: Shell, on_back: Callable[[], None]) -> None:
    def work_on(path: Path, template: str | None = None) -> None:
        try:
            if template:
                path = new_study(path, template)
            desk = Desk(shell, path.absolute(), lambda: open_desk(shell, on_back))
        except IFusionError as error:
            screen.alert.say(str(error))
            return
        if template:
            desk.screen.show_outcome(tr("desk.made", reminder=BACKUP_REMINDER))
        else:
            desk.start("check")

    screen = ChooseStudyScreen()
    screen.new.connect(work_on)
    screen.opened.connect(work_on)
    screen.left.connect(on_back)
    shell.present(screen)


class Desk(QObject):
    """One study. Edits are saved before any job, on leaving and on quitting."""

    def __init__(self, shell: Shell, path: Path, on_back: Callable[[], None]) -> None:
        content = parse_toml(read_source(path), path)
        super().__init__(shell)
        self._shell, self._path, self._on_back = shell, path, on_back
        self.child: WorkerProcess[Stop, Progress | Outcome] | None = None
        task = PROTOCOLS.get(str(content.get("protocol")))
        self.screen = DeskScreen(path, content, behaviours([task] if task else []))
        self.screen.asked.connect(self.start)
        self.screen.stopped.connect(self._stop)
        self.screen.left.connect(self._leave)
        shell.closing.connect(self._save)
        self._present()

    def _present(self) -> None:
        self._shell.present(self.screen, keep=True)

    def _save(self) -> bool:
        try:
            if self.screen.changes:
                edit_study(self._path, self.screen.changes)
        except IFusionError as error:
            self.screen.show_outcome(str(error), failed=True)
            return False
        self.screen.mark_saved()
        return True

    def start(self, name: str) -> None:
        """Nothing starts while another job runs."""
        if self.child or not self._save():
            return
        if name == "take_part":
            self._take_part()
            return
        prepare, results = self.screen.prepare, self.screen.results
        formats = [each for each, box in results.formats.items() if box.isChecked()]
        job = Job(
            name,
            self._path,
            prepare.participants.value(),
            prepare.behaviour.currentText(),
            Path(results.bundles.text()),
            Path(results.key.text()),
            ExportOptions(results.idle_limit.value() or None, formats),
            results.withdrawn.text().strip(),
            results.same_person.text().replace(",", " ").split(),
        )
        self.child = WorkerProcess(serve, job)
        self._watcher = WorkerWatcher(self, self.child, self._show, self._ended)
        self.screen.show_progress(tr("desk.working"))

    def _take_part(self) -> None:
        def come_back() -> None:
            trial.cleanup()
            self._present()

        trial = tempfile.TemporaryDirectory(prefix="ifusion-trial-")
        take_part(self._shell, Path(trial.name), self._path, None, None, come_back)

    def _show(self, reply: Progress | Outcome) -> None:
        if isinstance(reply, Outcome):
            self._watcher.stop()
            self._finish(reply)
        else:
            self.screen.show_progress(*reply)

    def _ended(self, failure: str) -> None:
        self._finish(Outcome(tr("desk.crashed", cause=failure), failed=True))

    def _stop(self) -> None:
        """The child stops by itself at its next step, so that it leaves nothing half-written."""
        if self.child:
            self.child.send("stop")

    def _finish(self, outcome: Outcome) -> None:
        self.child = None
        self.screen.show_outcome(outcome.text, outcome.made, outcome.failed)

    def _leave(self) -> None:
        if self._save():
            self._close()
        else:
            choices = (tr("desk.go_back"), self._present), (tr("desk.close_unsaved"), self._close)
            self._shell.present(MessageScreen(tr("desk.not_saved"), self.screen.outcome.toPlainText(), *choices))

    def _close(self) -> None:
        self._stop()
        self._shell.closing.disconnect(self._save)
        self._on_back()
        self._shell.removeWidget(self.screen)
        self.screen.deleteLater()
        self.deleteLater()
