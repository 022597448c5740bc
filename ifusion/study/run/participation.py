"""One person's way through a study, from consent to each session's results file. Windows and pilots both drive it.

Every change is committed before its method returns, so that a crash at any step resumes at that step.
"""

import logging
from collections.abc import Callable, Collection
from datetime import datetime
from pathlib import Path
from random import Random, SystemRandom

from ifusion.atomic import atomic_folder
from ifusion.errors import IFusionError, InputError
from ifusion.recording.event_buffer import timestamp
from ifusion.signals.declarations import EVENTS_VERSION
from ifusion.store.erasing import Eraser
from ifusion.store.folders import STUDY_COPY, Folder
from ifusion.store.store import Store
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.packing import copy_study
from ifusion.study.definition.study import Study
from ifusion.study.results.bundle import Consent
from ifusion.study.results.bundle_file import write_bundle
from ifusion.study.run.consent import consent_form
from ifusion.study.run.enrolments import DAMAGE, clear_browsing, find_enrolment, stored_progress
from ifusion.study.run.ids import checked_id, new_session, random_code
from ifusion.study.run.periods import next_period
from ifusion.study.run.plan import draw_plan, participant_number, planned_steps
from ifusion.study.run.progress import Phase, Progress
from ifusion.study.run.review import clear_profile, erase_unticked
from ifusion.study.run.sessions import Sessions
from ifusion.study.schedule import DAY, local_now, windows_for
from ifusion.study.steps.base import Task
from ifusion.study.steps.run import StepProgress


class Participation(Sessions):
    """Holds its enrolment's lock until `close` or `erase`."""

    @classmethod
    def enrol(
        cls,
        study: Study,
        data_dir: Path,
        *,
        camera: bool,
        publication: bool,
        participant: str | None = None,
        pilot: Random | None = None,
        clock: Callable[[], datetime] = local_now,
    ) -> "Participation":
        """Call this once consent is given: it is the first to store anything. A pilot brings its seeded chance."""
        settings, form, random = study.settings, consent_form(study), pilot or SystemRandom()
        if settings.camera == "required" and not camera:
            raise InputError(study.tr("study.consent_missing", box=form.camera))
        progress = Progress(
            title=settings.title,
            session_count=settings.sessions,
            consent=Consent(timestamp(), form.hash, camera and bool(form.camera), publication and bool(form.publish)),
            events_version=EVENTS_VERSION,
            participant=random_code(random, 6) if settings.participant_ids == "random" else "",
            pilot=pilot is not None,
            windows=windows_for(study.periods, clock()),
            sessions=[new_session(random)],
        )
        store = Store.open(Folder.enrolment(data_dir, settings.id, f"{random.getrandbits(96):024x}"))
        try:
            with atomic_folder(store.folder.path / STUDY_COPY) as scratch:
                copy_study(study, scratch)
            made = cls(store, study, progress, random, clock)
            if participant is None:
                made._save()
            else:
                made.identify(participant)
        except IFusionError:
            store.close()
            store.folder.erase()
            raise
        return made

    @classmethod
    def resume(cls, folder: Folder, opened: Study | None = None) -> "Participation":
        """Carries on with the study as it was agreed to, whatever has become of its file since.

        If the database is gone, that is from the last results file. If the enrolment's copy of the study is damaged,
        `opened` still serves for the last screen.
        """
        store = Store.open(folder)
        try:
            with store.translate_errors():
                if (progress := stored_progress(store.sql, folder)) is None:
                    raise IFusionError(f"{folder.path} holds no part in a study.")
                try:
                    study = load_study(folder.path / STUDY_COPY)
                except InputError:
                    if not (opened and progress.complete):
                        raise
                    study = opened
                made = cls(store, study, progress, SystemRandom())
                if made.phase is Phase.STEPS:
                    made._catch_up()
        except BaseException:
            store.close()
            raise
        return made

    def close(self) -> None:
        """After the last session on a shared computer, only the results stay. The browser's profile must be closed."""
        try:
            with self.store:
                if not self.progress.keeps_only_results:
                    return
                self._keep_results()
            clear_browsing(self.enrolment)
        except DAMAGE as error:  # the next start tries again
            logging.getLogger(__name__).warning("An enrolment cannot be cleared: %s", type(error).__name__)

    def erase(self) -> None:
        """Withdraw. The browser's profile must be closed."""
        self.store.close()
        self.store.folder.erase()

    def identify(self, participant: str, own_computer: bool = False) -> None:
        """Draws the plan. With `own_computer`, opening the study again resumes without asking for the id."""
        self._expect(Phase.IDENTITY)
        participant = checked_id(self.study, participant)
        if find_enrolment(self.store.folder.root, self.study.settings.id, participant):
            raise InputError(self.study.tr("study.id_taken"))
        is_drawn = participant == self.progress.participant  # its digits number nobody
        number = None if is_drawn else participant_number(participant)
        plan = draw_plan(self.study, number, Random(self.store.folder.path.name))  # the name is itself a random draw
        self.steps = planned_steps(self.study, plan, participant)
        with self._changing():
            self.progress.participant, self.progress.own_computer, self.progress.plan = participant, own_computer, plan
            self.progress.phase = Phase.WAITING
            self._begin_session()

    def _position(self) -> tuple[float, int]:
        """How far the recording has come: its clock, and its last document."""
        recorded = self.recorded_session
        return recorded.seconds if recorded else 0.0, self.store.sessions.last_document(self.session.session)

    def _go_to(self, index: int) -> None:
        """Begin the first step from here on that applies, or the review."""
        seconds, document = self._position()
        for at, planned in enumerate(self.progress.plan.steps[index:], index):
            if not (step := self.steps.get(planned.id)) or (step.needs_window and self.session.over):
                continue
            if step.is_in_session(run := self._run(self.session, planned.id)) and step.applies(run):
                self.progress.phase, self.progress.index = Phase.STEPS, at
                self.session.steps[planned.id] = StepProgress(started=seconds, first_document=document + 1)
                self.run.save(step.begin(self.run))
                return
        self._begin_review()

    def _begin_review(self) -> None:
        session = self.session
        self.store.sessions.end(session.session)
        if self.progress.windows:
            late = self.clock() - self.progress.windows[self.session_number - 1].closes
            session.unused = session.over and not self._position()[0]
            session.days_late = round(max(0, late / DAY), 2)
            # What was private last week still is, and is easily overlooked among a week's pages.
            earlier = {page for each in self.sealed for page in each.removed}
            session.removed = sorted(earlier & {page.id for page in self.store.sessions.pages(session.session)})
        self.progress.phase = Phase.REVIEW

    def _catch_up(self) -> None:
        """Progress of version 1 can stand before a task's first state, or just after the end of its recording."""
        if self.run.progress.state is None:
            with self._changing():
                self.run.save(self.step.begin(self.run))
        if isinstance(self.step, Task) and self.recorded_session and self.recorded_session.ended:
            self.finish_step()

    def _end_step(self) -> None:
        run = self.run
        run.progress.ended, run.progress.last_document = self._position()
        run.save(self.step.end(run))

    def stop_early(self) -> None:
        """Go to the review with what there is, and take no further step or session. A recorder must be closed."""
        with self._changing():
            self._end_step()
            self.progress.stopped_early = True
            self._begin_review()

    def finish_step(self) -> None:
        """A task's recorder must be closed."""
        with self._changing():
            later = self.progress.plan.steps[self.progress.index + 1 :]
            self._end_step()
            if not any(isinstance(self.steps.get(each.id), Task) for each in later):
                self.store.sessions.end(self.session.session)
            self._go_to(self.progress.index + 1)

    def end_period(self) -> None:
        """Go on from a step that is cut short, with those that need no open window. A recorder must be closed."""
        with self._changing():
            self.session.over = True
            self.finish_step()

    def set_removed(self, pages: Collection[str]) -> None:
        self._expect(Phase.REVIEW)
        self.session.removed = sorted(pages)
        self._save()

    def seal(self) -> Path:
        """Write the session's results file. Removed pages leave this computer too, since it may be the lab's."""
        self._expect(Phase.REVIEW)
        session, whole = self.session, self.whole_bundle(self.session)
        sent = whole.without(set(session.removed))
        self.enrolment.spare_path(session).unlink(missing_ok=True)  # of a try that a crash cut short
        write_bundle(sent, self.study.settings.public_key, self.enrolment.results_path(session))
        if unticked := sent.recording.pages != whole.recording.pages:
            clear_profile(self.study, self.enrolment, whole.recording)
        with self._changing():
            if unticked:
                erase_unticked(self.store, whole.recording, sent.recording)
                for step, run in self.runs(session):
                    run.save(step.without(run.state, session.removed))
            self.progress.phase = Phase.FINISHED
        if unticked:
            with self.store.translate_errors():
                Eraser(self.store.sql).rewrite()
            self.store.scrub()
        return self.results_file(session)

    def next_session(self) -> None:
        """In a field study, that of the period that is open, if one is."""
        if self.phase is not Phase.WAITING:
            self._expect(Phase.FINISHED)
        if self.progress.complete:
            raise RuntimeError("there is no next session")
        with self._changing():
            self._begin_session()

    def _begin_session(self) -> None:
        due = next_period(self.progress, self.clock()) if self.progress.windows else None
        if due and due.state == "early":
            return
        if self.sealed:
            self.progress.sessions.append(new_session(self.random))
        if due:
            self.session.period, self.session.missed = due.number, due.state == "over"
            self.session.over = self.session.missed
        self._go_to(0)
