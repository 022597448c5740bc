"""The sessions that one person has begun: where they stand, the run of each step, and the results files."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from random import Random
from typing import Any

from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.recorder import Recorder
from ifusion.signals.recording import Session
from ifusion.store.store import Store
from ifusion.study.definition.study import Study
from ifusion.study.results.bundle import Bundle
from ifusion.study.results.bundle_file import write_bundle
from ifusion.study.run.enrolments import Enrolment
from ifusion.study.run.periods import present_period
from ifusion.study.run.plan import planned_steps
from ifusion.study.run.progress import Phase, Progress
from ifusion.study.run.results import session_bundle, session_to_record
from ifusion.study.schedule import local_now
from ifusion.study.sending.outbox import ResultsFile
from ifusion.study.steps.base import Step, Task
from ifusion.study.steps.run import SessionProgress, StepRun


class Sessions:
    """`Participation` adds the moves from one place to the next."""

    def __init__(
        self, store: Store, study: Study, progress: Progress, random: Random, clock: Callable[[], datetime] = local_now
    ) -> None:
        self.store, self.study, self.progress, self.random = store, study, progress, random
        self.clock = clock
        self.steps = planned_steps(study, progress.plan, progress.participant)
        privacy = study.settings.privacy
        # Each task's filter shares this one's memory, since a site may repeat what was typed in an earlier task.
        self._privacy = PrivacyFilter(
            study.settings.id,
            privacy.address,
            privacy.keep_searches,
            keeps_queries=privacy.keep_searches,
            events_version=progress.events_version,
        )

    @property
    def enrolment(self) -> Enrolment:
        return Enrolment(self.store.folder, self.progress)

    @property
    def phase(self) -> Phase:
        return self.progress.phase

    @property
    def session(self) -> SessionProgress:
        return self.progress.sessions[-1]

    @property
    def session_number(self) -> int:
        return self.progress.number_of(self.session)

    @property
    def is_cut_short(self) -> bool:
        """Whether the present step cannot be taken, because its period has ended."""
        windows = self.progress.windows
        return bool(windows) and self.step.needs_window and present_period(self.progress, self.clock()).state == "over"

    @property
    def recorded_session(self) -> Session | None:
        """None until the session's first task has begun."""
        return self.store.sessions.get(self.session.session)

    @property
    def sealed(self) -> list[SessionProgress]:
        return self.progress.sealed

    @property
    def step(self) -> Step[Any]:
        """The present one."""
        self._expect(Phase.STEPS)
        return self.steps[self.progress.place]

    @property
    def run(self) -> StepRun[Any]:
        """That of the present step."""
        self._expect(Phase.STEPS)
        return self._run(self.session, self.progress.place)

    def runs(self, session: SessionProgress) -> list[tuple[Step[Any], StepRun[Any]]]:
        """The steps that a session has reached, in order."""
        return [(step, self._run(session, name)) for name, step in self.steps.items() if name in session.steps]

    def _run(self, session: SessionProgress, name: str) -> StepRun[Any]:
        step, number = self.steps[name], self.progress.number_of(session)
        return StepRun(
            id=name,
            type_name=step.type_name,
            state_type=step.state_type,
            study=self.study,
            store=self.store,
            session=session,
            session_number=number,
            is_first=session is self.progress.sessions[0],
            window=self.progress.windows[number - 1] if self.progress.windows else None,
            now=self.clock,
            camera_allowed=self.progress.consent.camera,
            random=self.random,
            earlier=lambda: list(takewhile(lambda run: run.id != name, (run for _, run in self.runs(session)))),
            later=lambda: list(self.steps.values())[list(self.steps).index(name) + 1 :],
            commit=self._save,
            recorder=self.recorder,
        )

    def _save(self) -> None:
        with self.store.transaction():
            self.store.state.progress = self.progress.model_dump(mode="json")

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """One transaction. If a full disk refuses it, the progress stays as it was, and it can be tried again."""
        before = self.progress.model_copy(deep=True)
        try:
            with self.store.transaction():
                yield
                self._save()
        except BaseException:
            self.progress = before
            raise

    def _expect(self, phase: Phase) -> None:
        if self.phase is not phase:
            raise RuntimeError(f"not possible at {self.progress.place}")

    def recorder(self, provenance: Mapping[str, str], **options: Any) -> Recorder:
        """Record the present task, on the clock of the session's earlier ones. `options` go to the Recorder."""
        task = self.step
        assert isinstance(task, Task)
        session = session_to_record(self.study, self.progress, self.steps, provenance)
        privacy = replace(self._privacy, records=task.records, item_of=task.item_of)
        return Recorder(self.store, privacy, self.recorded_session or session, **options)

    def whole_bundle(self, session: SessionProgress) -> Bundle:
        """All that could be sent, before anything is removed."""
        return session_bundle(self.study, self.store, self.progress, session, self.runs(session))

    def results_file(self, session: SessionProgress) -> Path:
        """That of a sealed session. It is put back if it was moved away, unless nothing is left to make it from."""
        self._keep_results()
        return self.enrolment.results_path(session)

    def outbox(self) -> list[ResultsFile]:
        self._keep_results()
        return list(map(self.enrolment.results_file, self.sealed))

    def _keep_results(self) -> None:
        for session in self.sealed:
            if not self.enrolment.has_results(session) and (
                session.removed or self.store.sessions.get(session.session)
            ):
                bundle = self.whole_bundle(session).without(set(session.removed))
                # Dated back, so that the file as it was first made counts if the researcher gets both.
                bundle = replace(bundle, made=bundle.recording.session.started)
                write_bundle(bundle, self.study.settings.public_key, self.enrolment.results_path(session))
        self.enrolment.keep_results()
