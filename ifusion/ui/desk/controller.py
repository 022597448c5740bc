"""Connects the researcher's desk to the study file, and to the child process that does its work."""

import tempfile
import tomllib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from ifusion.errors import IFusionError
from ifusion.i18n import tr
from ifusion.store.settings import State
from ifusion.study.definition.editing import new_table, write_source
from ifusion.study.definition.format1 import PROTOCOLS
from ifusion.study.definition.packing import BACKUP_REMINDER
from ifusion.study.definition.templates import new_study
from ifusion.study.preview import Start
from ifusion.study.settings import STUDY_FORMAT, Key
from ifusion.ui.desk import worker
from ifusion.ui.desk.choosing import EMPTY, ChooseStudyScreen
from ifusion.ui.desk.conditions import condition_names
from ifusion.ui.desk.document import Document
from ifusion.ui.desk.previewing import PreviewFlow
from ifusion.ui.desk.runner import Runner
from ifusion.ui.desk.screen import DeskScreen, show_file
from ifusion.ui.desk.worker import Job, Outcome, Progress
from ifusion.ui.shell import Shell
from ifusion.ui.widgets import MessageScreen

_MOST_RECENT = 6


def _empty_study(folder: Path) -> Path:
    made = tomllib.loads((path := new_study(folder)).read_text("utf-8"))
    top = {"format": STUDY_FORMAT, "id": made["id"], "public_key": made["public_key"], "title": tr("desk.new_title")}
    write_source(path, new_table(top).body)
    return path


def open_desk(shell: Shell, on_back: Callable[[], None], state: State | None = None) -> None:
    """`state` keeps the recent studies."""

    def work_on(path: Path, template: str | None = None) -> None:
        try:
            if template is not None:
                path = _empty_study(path) if template == EMPTY else new_study(path, template)
            desk = Desk(shell, path.absolute(), lambda: open_desk(shell, on_back, state), state)
        except IFusionError as error:
            screen.alert.say(str(error))
            return
        if template is not None:
            desk.screen.show_outcome(Outcome(tr("desk.made", reminder=BACKUP_REMINDER)))

    screen = ChooseStudyScreen([each for each in state.recent_studies if Path(each["path"]).exists()] if state else ())
    screen.new.connect(work_on)
    screen.opened.connect(work_on)
    screen.left.connect(on_back)
    shell.present(screen)


class Desk(QObject):
    """One study. One job runs at a time."""

    def __init__(self, shell: Shell, path: Path, on_back: Callable[[], None], state: State | None = None) -> None:
        self.document = Document(path)
        super().__init__(shell)
        self.document.setParent(self)
        self._shell, self._path, self._on_back, self._state = shell, path, on_back, state
        self.runner = Runner(self)
        self.preview: PreviewFlow | None = None
        self._trial: tempfile.TemporaryDirectory[str] | None = None
        self._waiting: Callable[[], None] | None = None
        self._is_look_due = False
        recent = state.recent_studies if state else ()
        self.screen = DeskScreen(self.document, next((each for each in recent if each["path"] == str(path)), {}))
        self.runner.progressed.connect(self._show_progress)
        self.screen.prepare.asked.connect(self.start)
        self.screen.results.asked.connect(self.start)
        self.screen.steps.previewed.connect(self._preview_step)
        self.screen.stopped.connect(self._stop)
        self.screen.left.connect(self._leave)
        shell.closing.connect(self._release)
        shell.closed.connect(self._end_trial)
        self._remember()
        self._present()

    def _present(self) -> None:
        self._shell.present(self.screen, keep=True)

    def _remember(self) -> None:
        if self._state:
            returns = self.screen.results.returns(is_pilot=False)
            own = {
                "path": self._path,
                "title": self.screen.title.text(),
                "results": returns.bundles,
                "key": returns.key,
            }
            others = [each for each in self._state.recent_studies if each["path"] != str(self._path)]
            self._state.recent_studies = [{name: str(each) for name, each in own.items()}, *others][:_MOST_RECENT]

    def start(self, name: str) -> None:
        prepare, results = self.screen.prepare, self.screen.results
        returns, chosen = results.returns(name == "pilot" or None), results.table.chosen
        receipts = [each.receipts[0] for each in chosen]
        if name == "look" and self.runner.is_busy:
            self._is_look_due = True
        elif name == "open_report":
            show_file(returns.report)
        elif name == "preview":
            self._preview(
                Start(prepare.conditions["between"].currentText(), prepare.conditions["within"].currentText())
            )
        elif name == "withdraw":
            self._confirm_withdrawal(chosen[0].user, partial(worker.merge_results, returns, remove=receipts))
        else:
            pilot = prepare.participants.value(), prepare.behaviour.currentText(), prepare.send.isChecked()
            jobs: dict[str, Job] = {
                "pack": partial(worker.pack_study, self._path),
                "ethics": partial(worker.ethics, self._path),
                "pilot": partial(worker.pilot, self._path, *pilot, returns),
                "look": partial(worker.look, returns),
                "exclude": partial(worker.look, returns, exclude=receipts),
                "include": partial(worker.look, returns, include=receipts),
                "merge": partial(worker.merge_results, returns),
                "report": partial(worker.report, returns),
                "release": partial(worker.merge_results, returns, public=True),
            }
            self._run(jobs[name], self._finish)

    def _run(self, job: Job, then: Callable[[Outcome], None]) -> None:
        """The last job that is asked for during another follows it, unless that fails."""

        def finish(outcome: Outcome) -> None:
            then(outcome)
            waiting, self._waiting = self._waiting, None
            if waiting and not outcome.failed and not outcome.preview:
                waiting()
            elif self._is_look_due:
                self._is_look_due, returns = False, self.screen.results.returns()
                self._run(partial(worker.look, returns), partial(self._finish, earlier=outcome))

        if self.runner.is_busy:
            self._waiting = partial(self._run, job, then)
        elif self.document.save():
            self.runner.run(job, finish)
            self.screen.show_progress(Progress(tr("desk.working")))

    def _show_progress(self, progress: Progress) -> None:
        self.screen.show_progress(progress)
        if progress.roster and progress.roster.folder == self.screen.results.returns().bundles:
            self.screen.results.show_roster(progress.roster)

    def _stop(self) -> None:
        self._waiting, self._is_look_due = None, False
        self.runner.stop()

    def _finish(self, outcome: Outcome, earlier: Outcome | None = None) -> None:
        """What an `earlier` job had to say stays in sight."""
        results = self.screen.results
        if outcome.roster and outcome.roster.folder == results.returns().bundles:
            results.show_roster(outcome.roster)
            if not outcome.made:
                lines = [*(tr("desk.not_merged", problem=each) for each in outcome.roster.problems), outcome.text]
                outcome = replace(outcome, text="\n".join(filter(None, lines)))
        self.screen.show_outcome(earlier if earlier and earlier.text else outcome)

    def _confirm_withdrawal(self, user: str, job: Job) -> None:
        def withdraw() -> None:
            self._present()
            self._run(job, self._finish)

        choices = (tr("desk.go_back"), self._present), (tr("desk.remove_person"), withdraw)
        self._shell.present(MessageScreen(tr("desk.withdraw_title", user=user), tr("desk.withdraw_note"), *choices))

    def _preview_step(self, key: Key, condition: str) -> None:
        is_between = condition in condition_names(self.document, "between")
        place = ("task",) if key[0] in PROTOCOLS else key
        self._preview(Start(condition if is_between else "", "" if is_between else condition, place))

    def _preview(self, start: Start) -> None:
        def come_back() -> None:
            self.preview = None
            self._end_trial()
            self._present()

        def show(outcome: Outcome) -> None:
            self.screen.show_outcome(outcome)
            if outcome.preview:
                self.preview = PreviewFlow(self._shell, outcome.preview, come_back)

        self._trial = self._trial or tempfile.TemporaryDirectory(prefix="ifusion-preview-", ignore_cleanup_errors=True)
        self._run(partial(worker.preview, self._path, Path(tempfile.mkdtemp(dir=self._trial.name)), start), show)

    def _end_trial(self) -> None:
        trial, self._trial = self._trial, None
        if trial:
            trial.cleanup()

    def _leave(self) -> None:
        if self.document.save():
            self._close()
        else:
            choices = (tr("desk.go_back"), self._present), (tr("desk.close_unsaved"), self._close)
            self._shell.present(MessageScreen(tr("desk.not_saved"), self.document.problem, *choices))

    def _release(self) -> None:
        if focused := self.screen.focusWidget():
            focused.clearFocus()  # a condition is renamed as its field is left
        self.document.save()
        self.document.close()
        self.runner.close()
        self._remember()

    def _close(self) -> None:
        self._shell.closing.disconnect(self._release)
        self._shell.closed.disconnect(self._end_trial)
        self._release()
        self._end_trial()
        self._on_back()
        self._shell.removeWidget(self.screen)
        self.screen.deleteLater()
        self.deleteLater()
