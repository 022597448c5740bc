"""Taking part in a study: shows the screen for wherever the participation stands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject

from ifusion import i18n
from ifusion.errors import IFusionError, InputError
from ifusion.gaze.camera import check_source, parse_camera
from ifusion.i18n import tr
from ifusion.store.database import StorageError
from ifusion.store.folders import RESULTS
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.study import Study
from ifusion.study.run.consent import contact_line
from ifusion.study.run.enrolments import Enrolment
from ifusion.study.run.ids import checked_id
from ifusion.study.run.participation import Participation
from ifusion.study.run.periods import next_period
from ifusion.study.run.progress import Phase
from ifusion.ui.language import use_language
from ifusion.ui.shell import Shell
from ifusion.ui.study.endings import erased_text, erasure_question, finish_screen, review_screen
from ifusion.ui.study.entrance import Entrance
from ifusion.ui.study.finish import FinishScreen
from ifusion.ui.study.frame import StepScreen, goodbye_screen, show_folder
from ifusion.ui.study.joining import IdentityScreen
from ifusion.ui.study.periods import NextPeriodCard, PeriodEnd, WaitingScreen, period_over_screen
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.study.steps import STEP_WIDGETS
from ifusion.ui.study.steps.ready import ReadyScreen
from ifusion.ui.widgets import MessageScreen, Screen, button


def take_part(
    shell: Shell,
    data_dir: Path,
    study_path: Path,
    camera: str | None,
    participant: str | None,
    on_done: Callable[[], None],
) -> None:
    """`camera` is what `--camera` was given. A study that cannot be opened gets a screen that says why."""
    try:
        study = open_study(study_path, camera, participant)
    except IFusionError as error:
        text = f"{error}\n\n{tr('study.cannot_open_help')}"
        shell.present(MessageScreen(tr("study.cannot_open"), text, (tr("study.back"), on_done)))
    else:
        StudyFlow(shell, data_dir, study, camera, on_done).begin(participant)


def open_study(path: Path, camera: str | None, participant: str | None) -> Study:
    """Raises InputError if it cannot be taken with these arguments."""
    study = load_study(path)
    if camera is not None and parse_camera(camera) is None and study.settings.camera == "required":
        raise InputError(study.tr("study.camera_needed"))
    if participant is not None:
        checked_id(study, participant)
    check_source(parse_camera(camera))
    return study


class StudyFlow(QObject):
    def __init__(
        self, shell: Shell, data_dir: Path, study: Study, camera: str | None, on_done: Callable[[], None]
    ) -> None:
        super().__init__(shell)
        self._shell, self._data_dir, self._study, self._on_done = shell, data_dir, study, on_done
        self._camera = camera
        self._participation: Participation | None = None
        self.host: StepHost | None = None
        shell.closing.connect(self._release)
        self._own_language = i18n.active()
        use_language(study.tr)

    @property
    def participation(self) -> Participation:
        assert self._participation is not None
        return self._participation

    def _then(self, action: Callable[..., object]) -> Callable[..., None]:
        """A slot that acts, then shows the screen that this leads to. A full disk gets a screen, and another try."""

        def slot(*arguments: Any) -> None:
            try:
                action(*arguments)
                with self.participation.store.translate_errors():
                    self._show_screen()
            except IFusionError as error:
                self._show_problem(error)

        return slot

    def _show_problem(self, error: IFusionError, *offers: tuple[str, Callable[[], object]]) -> None:
        self._close_host()
        again = [(tr("study.try_again"), self._carry_on)] if self._participation else []
        cause = tr("study.storage_problem") if isinstance(error, StorageError) else ""
        text = "\n\n".join(filter(None, (cause, str(error), tr("study.problem_help"), contact_line(self._study))))
        self._shell.interrupt(
            MessageScreen(tr("study.problem_title"), text, *again, *offers, (tr("study.leave"), self._leave))
        )

    def _carry_on(self) -> None:
        self._then(lambda: None)()

    def begin(self, participant: str | None) -> None:
        Entrance(self._shell, self._data_dir, self._study, self._enrol, self._resume, self._leave).open(participant)

    def _enrol(self, participant: str | None, camera: bool, publication: bool) -> None:
        def enrol() -> None:
            self._participation = Participation.enrol(
                self._study, self._data_dir, camera=camera, publication=publication, participant=participant
            )

        self._then(enrol)()

    def _resume(self, enrolment: Enrolment) -> None:
        try:
            self._participation = Participation.resume(enrolment.folder, self._study)
        except IFusionError as error:
            results = enrolment.folder.path / RESULTS
            offers = [(tr("study.show_file"), partial(show_folder, results))] if results.is_dir() else []
            self._show_problem(error, *offers)
        else:
            self._study = self._participation.study
            use_language(self._study.tr)
            self._carry_on()

    def _show_screen(self) -> None:
        self._close_host()
        screen = {
            Phase.IDENTITY: self._identity,
            Phase.WAITING: self._waiting,
            Phase.STEPS: self._step,
            Phase.REVIEW: self._review,
            Phase.FINISHED: self._finish,
        }[self.participation.phase]()
        if screen is None:
            return
        if isinstance(screen, StepScreen):
            screen.withdraw.connect(self._confirm_erasure)
        elif not isinstance(screen, FinishScreen):  # one that studies share with personal browsing
            screen.footer.addWidget(button(tr("study.withdraw"), self._confirm_erasure))
        self._shell.present(screen)

    def _identity(self) -> Screen:
        def identify(participant: str, own_computer: bool) -> None:
            try:
                self.participation.identify(participant, own_computer)
            except IFusionError as error:
                screen.alert.say(str(error))
            else:
                self._carry_on()

        screen = IdentityScreen(self.participation.progress.participant)
        screen.chosen.connect(identify)
        return screen

    def _waiting(self) -> Screen:
        screen = WaitingScreen(self._study.settings.title, self._next_period())
        screen.left.connect(self._leave)
        return screen

    def _next_period(self) -> NextPeriodCard:
        person = self.participation
        return NextPeriodCard(lambda: next_period(person.progress, person.clock()), self._then(person.next_session))

    def _end_period(self) -> None:
        self._close_host()
        if self.participation.is_cut_short:  # the date may have been put right meanwhile
            self.participation.end_period()

    def _show_unsent(self) -> None:
        """A period lasts days, which is too long to wait for another chance to send the one before."""
        self._close_host()
        try:
            self._shell.present(self._results([(tr("study.go_on"), self._carry_on)], None))
        except IFusionError as error:
            self._show_problem(error)

    def _step(self) -> Screen | None:
        if self.participation.is_cut_short:
            return period_over_screen(self._then(self._end_period), (tr("study.leave"), self._leave))
        step, run = self.participation.step, self.participation.run
        self.host = host = StepHost(self._shell, run, self._camera)
        host.finished.connect(self._end_step)
        host.failed.connect(self._show_problem)
        host.withdraw.connect(self._confirm_erasure)
        host.left.connect(self._leave)
        if run.window and step.needs_window:
            PeriodEnd(self._shell, host, lambda: self.participation.is_cut_short, self._then(self._end_period))
        screen = STEP_WIDGETS[step.type_name](host, step, run)
        if isinstance(screen, ReadyScreen) and run.window and self.participation.enrolment.has_unsent:
            screen.footer.insertWidget(1, button(tr("study.send_earlier"), self._show_unsent))
        return screen

    def _end_step(self, notice: str) -> None:
        def end() -> None:
            self._close_host()
            self.participation.finish_step()

        if not notice:
            self._then(end)()
            return
        # A pause between the page and the next screen, so that keys meant for the one do not answer the other.
        self._shell.interrupt(MessageScreen(notice, tr("study.time_up_help"), (tr("study.go_on"), self._carry_on)))
        try:
            end()
        except IFusionError as error:
            self._show_problem(error)

    def _review(self) -> Screen:
        screen = review_screen(self.participation, self._show_problem)
        screen.confirmed.connect(self._then(self.participation.seal))
        return screen

    def _finish(self) -> Screen:
        participation, offers, card = self.participation, [], None
        if participation.progress.complete:
            if self._study.settings.show_preferences and participation.store.sessions.all():
                offers.append((tr("study.see_preferences"), self._show_preferences))
        elif participation.progress.windows:
            card = self._next_period()
        else:
            text = tr("study.next_session", number=participation.session_number + 1)
            offers.append((text, self._then(participation.next_session)))
        return self._results(offers, card)

    def _results(self, offers: list[tuple[str, Callable[[], Any]]], card: NextPeriodCard | None) -> Screen:
        screen = finish_screen(self.participation, offers, card)
        screen.done.connect(self._leave)
        screen.erase.connect(self._confirm_erasure)
        return screen

    def _show_preferences(self) -> None:
        from ifusion.ui.preferences.controller import show_preferences
        from ifusion.ui.preferences.worker import PreferencesWorker

        worker = PreferencesWorker(self._shell, self.participation.store)

        def come_back() -> None:
            if child := worker.stop():
                child.wait()  # it holds the database, which may be erased next
            self._carry_on()

        show_preferences(self._shell, self.participation.store, worker, come_back, read_only=True)

    def _confirm_erasure(self) -> None:
        participation = self.participation
        browser = self.host.recorded_browser if self.host else None
        keep = browser.present if browser else self._carry_on
        offers = [(tr("study.keep"), keep), (tr("study.erase_now"), self._erase)]
        if participation.phase is Phase.STEPS:
            offers.append((tr("study.stop_early"), self._then(self._stop_early)))
        self._shell.present(MessageScreen(*erasure_question(participation), *offers))

    def _stop_early(self) -> None:
        self._close_host()
        self.participation.stop_early()

    def _erase(self) -> None:
        participation = self.participation
        try:
            self._close_host()
            self._participation = None
            participation.erase()
        except IFusionError as error:
            self._show_problem(error)
            return
        self._shell.present(goodbye_screen(tr("study.erased_title"), erased_text(participation), self._leave))

    def _close_host(self) -> None:
        host, self.host = self.host, None
        if host:
            host.close()

    def _release(self) -> None:
        self._close_host()
        participation, self._participation = self._participation, None
        if participation:
            participation.close()

    def _leave(self) -> None:
        self._shell.closing.disconnect(self._release)
        use_language(self._own_language)
        self._release()
        self.deleteLater()
        self._on_done()
