"""One person's way through a study, from consent to each session's results file. Windows and pilots both drive it.

Every change is committed before its method returns, so that a crash at any step resumes at that step.
"""

import json
import logging
import re
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from random import Random, SystemRandom
from typing import Any

from ifusion.atomic import atomic_folder
from ifusion.errors import IFusionError, InputError
from ifusion.recording.event_buffer import timestamp
from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.rating_queue import RatingQueue, rating_requests
from ifusion.recording.recorder import Recorder, software
from ifusion.signals.recording import Session
from ifusion.store.erasing import Eraser
from ifusion.store.folders import STUDY_COPY, Folder
from ifusion.store.store import Store
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.packing import copy_study
from ifusion.study.definition.schema import Question
from ifusion.study.definition.study import Study
from ifusion.study.results.bundle import Bundle, Consent, QuestionAnswer, StudyInfo, write_bundle
from ifusion.study.run.answers import Entry, read_answers
from ifusion.study.run.consent import consent_form
from ifusion.study.run.enrolments import (
    DAMAGE,
    Enrolment,
    Progress,
    SessionProgress,
    Step,
    clear_browsing,
    find_enrolment,
    stored_progress,
)
from ifusion.study.run.review import erase_unticked

# Nothing that looks like something else, and no vowels to spell words with.
_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
_SYMBOLS = _LETTERS + "346789"
_ID = re.compile(r"[^\W_][\w.-]{0,39}")


def _code(random: Random, length: int) -> str:
    return random.choice(_LETTERS) + "".join(random.choices(_SYMBOLS, k=length - 1))


def _new_sitting(random: Random) -> SessionProgress:
    return SessionProgress(
        session=f"s{random.getrandbits(64):016x}", receipt="-".join(_code(random, 4) for _ in range(3))
    )


def checked_id(study: Study, typed: str) -> str:
    if not _ID.fullmatch(typed.strip()):
        raise InputError(study.tr("study.id_invalid"))
    return typed.strip()


class Participation:
    """Holds its enrolment's lock until `close` or `erase`."""

    def __init__(self, store: Store, study: Study, progress: Progress, random: Random) -> None:
        self.store, self.study, self.progress, self.random = store, study, progress, random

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
    ) -> "Participation":
        """Call this once consent is given: it is the first to store anything. A pilot brings its seeded chance."""
        settings, form, random = study.settings, consent_form(study), pilot or SystemRandom()
        if settings.camera == "required" and not camera:
            raise InputError(study.tr("study.consent_missing", box=form.camera))
        progress = Progress(
            title=settings.title,
            sessions=settings.sessions,
            consent=Consent(timestamp(), form.hash, camera and bool(form.camera), publication and bool(form.publish)),
            participant=_code(random, 6) if settings.participant_ids == "random" else "",
            pilot=pilot is not None,
            sittings=[_new_sitting(random)],
        )
        store = Store.open(Folder.enrolment(data_dir, settings.id, f"{random.getrandbits(96):024x}"))
        try:
            with atomic_folder(store.folder.path / STUDY_COPY) as scratch:
                copy_study(study, scratch)
            made = cls(store, study, progress, random)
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
                if made.step is Step.TASK and made.session and made.session.ended:
                    made.finish_task()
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

    @property
    def enrolment(self) -> Enrolment:
        return Enrolment(self.store.folder, self.progress)

    @property
    def step(self) -> Step:
        return self.progress.step

    @property
    def number(self) -> int:
        """Of the present session, from 1."""
        return len(self.progress.sittings)

    @property
    def sitting(self) -> SessionProgress:
        return self.progress.sittings[-1]

    @property
    def session(self) -> Session | None:
        """None until the task has begun."""
        return self.store.sessions.get(self.sitting.session)

    @property
    def sealed(self) -> list[SessionProgress]:
        return self.progress.sealed

    def _save(self) -> None:
        with self.store.transaction():
            self.store.state.progress = self.progress.model_dump(mode="json")

    def _expect(self, *steps: Step) -> None:
        if self.step not in steps:
            raise RuntimeError(f"not possible at the step {self.step}")

    def _applies(self, step: Step) -> bool:
        if step in (Step.BEFORE, Step.AFTER):
            return bool(self.study.questions(step, self.number))
        if step is Step.CAMERA:
            return self.progress.consent.camera
        if step is Step.RATING:
            return self.study.protocol.rates_pages and bool(rating_requests(self.store, self.sitting.session))
        return True

    def _go_on_from(self, step: Step) -> None:
        steps, before = list(Step), self.step
        self.progress.step = next(filter(self._applies, steps[steps.index(step) + 1 :]))
        try:
            self._save()
        except IFusionError:  # a full disk, after which the step can be tried again
            self.progress.step = before
            raise

    def identify(self, participant: str, own_computer: bool = False) -> None:
        """With `own_computer`, opening the study again resumes without asking for the id."""
        self._expect(Step.IDENTITY)
        participant = checked_id(self.study, participant)
        if find_enrolment(self.store.folder.root, self.study.settings.id, participant):
            raise InputError(self.study.tr("study.id_taken"))
        self.progress.participant, self.progress.own_computer = participant, own_computer
        self._go_on_from(Step.IDENTITY)

    @property
    def questions(self) -> list[Question]:
        self._expect(Step.BEFORE, Step.AFTER)
        return self.study.questions(self.step, self.number)

    def save_entries(self, entries: Mapping[str, Entry]) -> None:
        self.sitting.entries = dict(entries)
        self._save()

    def answer(self, entries: Mapping[str, Entry]) -> None:
        """Raises AnswerError, with a cause for each question that needs another look."""
        self.sitting.answers[self.step.value] = read_answers(self.questions, entries, self.study.tr)
        self.sitting.entries = {}
        self._go_on_from(self.step)

    def finish_camera_check(self, camera: Mapping[str, Any] | None) -> None:
        self._expect(Step.CAMERA)
        if camera is None and self.study.settings.camera == "required":
            raise InputError(self.study.tr("study.camera_needed"))
        self.sitting.camera = None if camera is None else dict(camera)
        self._go_on_from(Step.CAMERA)

    def recorder(self, provenance: Mapping[str, str], **options: Any) -> Recorder:
        """Begin the session's recording, or carry it on. `options` go to the Recorder."""
        self._expect(Step.TASK)
        settings, protocol = self.study.settings, self.study.protocol
        recorded_under = {
            "camera": settings.camera,
            **settings.privacy.model_dump(),
            protocol.name: protocol.model_dump(),
        }
        session = Session(
            self.sitting.session,
            self.progress.participant,
            timestamp(),
            scripted=self.progress.pilot,
            rules=settings.measures.rules(),
            provenance={
                **software(),
                "Settings": json.dumps(recorded_under, ensure_ascii=False),
                **provenance,
            },
        )
        privacy = PrivacyFilter(
            salt=settings.id,
            detail=settings.privacy.address,
            keep_searches=settings.privacy.keep_searches,
            records=protocol.records,
            item_of=protocol.item_of,
        )
        return Recorder(self.store, privacy, self.session or session, **options)

    def save_state(self, state: Mapping[str, Any]) -> None:
        """Commit the protocol's own state for this session, as JSON. It comes back as `sitting.state`."""
        self.sitting.state = dict(state)
        self._save()

    def finish_task(self) -> None:
        """Call this after the recorder's `end`."""
        self._expect(Step.TASK)
        self._go_on_from(Step.TASK)

    def rating_queue(self, clock: Callable[[], float] = time.monotonic) -> RatingQueue:
        self._expect(Step.RATING)
        return RatingQueue(self.store, rating_requests(self.store, self.sitting.session), clock)

    def finish_rating(self) -> None:
        self._expect(Step.RATING)
        self._go_on_from(Step.RATING)

    def whole_bundle(self, sitting: SessionProgress) -> Bundle:
        """All that could be sent, before anything is removed."""
        study, progress, release = self.study, self.progress, self.study.settings.release
        # An enrolment of version 1 can lack a session of which every page was unticked.
        session = self.store.sessions.get(sitting.session) or Session(
            sitting.session, progress.participant, progress.consent.given, ended=True, scripted=progress.pilot
        )
        return Bundle(
            StudyInfo(
                study.settings.id,
                study.settings.title,
                study.hash,
                release.licence,
                release.citation,
                tuple(release.authors),
                study.protocol.planned_minutes(),
            ),
            progress.participant,
            self.store.folder.path.name,
            progress.sittings.index(sitting) + 1,
            sitting.receipt,
            progress.pilot,
            progress.consent,
            self.store.sessions.recording(session),
            [
                QuestionAnswer(when, question, str(value))
                for when, answers in sitting.answers.items()
                for question, value in answers.items()
            ],
            study.protocol.tables(study, sitting.state),
        )

    def set_removed(self, pages: Collection[str]) -> None:
        self._expect(Step.REVIEW)
        self.sitting.removed = sorted(pages)
        self._save()

    def seal(self) -> Path:
        """Write the session's results file. Removed pages leave this computer too, since it may be the lab's."""
        self._expect(Step.REVIEW)
        store, sitting, whole = self.store, self.sitting, self.whole_bundle(self.sitting)
        sent = whole.without(set(sitting.removed))
        self.enrolment.spare_path(sitting).unlink(missing_ok=True)  # of a try that a crash cut short
        write_bundle(sent, self.study.settings.public_key, self.enrolment.results_path(sitting))
        if unticked := sent.recording.pages != whole.recording.pages:
            store.folder.remove_profile()  # Chromium cannot remove one page from its storage
        try:
            with store.transaction():
                if unticked:
                    erase_unticked(store, whole.recording, sent.recording)
                self._go_on_from(Step.REVIEW)
        except IFusionError:
            self.progress.step = Step.REVIEW
            raise
        if unticked:
            with store.translate_errors():
                Eraser(store.sql).rewrite()
            store.scrub()
        return self.results_file(sitting)

    def results_file(self, sitting: SessionProgress) -> Path:
        """That of a sealed session. It is put back if it was moved away, unless nothing is left to make it from."""
        self._keep_results()
        return self.enrolment.results_path(sitting)

    def _keep_results(self) -> None:
        for sitting in self.sealed:
            if not self.enrolment.has_results(sitting) and (
                sitting.removed or self.store.sessions.get(sitting.session)
            ):
                bundle = self.whole_bundle(sitting).without(set(sitting.removed))
                # Dated back, so that the file as it was first made counts if the researcher gets both.
                bundle = replace(bundle, made=bundle.recording.session.started)
                write_bundle(bundle, self.study.settings.public_key, self.enrolment.results_path(sitting))
        self.enrolment.keep_results()

    def next_session(self) -> None:
        self._expect(Step.FINISHED)
        if self.progress.complete:
            raise RuntimeError("there is no next session")
        self.progress.sittings.append(_new_sitting(self.random))
        self._go_on_from(Step.IDENTITY)
