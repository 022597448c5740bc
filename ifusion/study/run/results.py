"""What a session is recorded under, and the bundle of what its steps produced."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ifusion.recording.event_buffer import timestamp
from ifusion.recording.recorder import software
from ifusion.signals.recording import Session
from ifusion.signals.scale import RATING
from ifusion.store.store import Store
from ifusion.study.definition.study import Study
from ifusion.study.results.bundle import STEP, Bundle, QuestionAnswer, StudyInfo, TakenStep
from ifusion.study.run.periods import taken_period
from ifusion.study.run.progress import Progress
from ifusion.study.steps.base import Step, Task
from ifusion.study.steps.browse import Browse
from ifusion.study.steps.rate import study_judgments
from ifusion.study.steps.run import SessionProgress, StepRun


def session_to_record(
    study: Study, progress: Progress, steps: Mapping[str, Step[Any]], provenance: Mapping[str, str]
) -> Session:
    settings = study.settings
    tasks = {
        study.content.get("protocol", name): step.model_dump(exclude=set(Task.model_fields))
        for name, step in steps.items()
        if isinstance(step, Task)
    }
    recorded_under = {**tasks, "camera": settings.camera, **settings.privacy.model_dump()}
    return Session(
        progress.sessions[-1].session,
        progress.participant,
        timestamp(),
        scripted=progress.pilot,
        rules=settings.measures.rules(),
        provenance={**software(), "Settings": json.dumps(recorded_under, ensure_ascii=False), **provenance},
    )


def session_bundle(
    study: Study,
    store: Store,
    progress: Progress,
    session: SessionProgress,
    runs: Sequence[tuple[Step[Any], StepRun[Any]]],
) -> Bundle:
    # There is no recording if the study has no task, or if version 1 erased it with the last unticked page.
    recorded = store.sessions.get(session.session) or Session(
        session.session, progress.participant, progress.consent.given, ended=True, scripted=progress.pilot
    )
    answers, steps = [], []
    tables: dict[str, list[dict[str, Any]]] = {}
    clock, document = 0.0, 0
    for step, run in runs:
        results = step.results(run)
        answers += [QuestionAnswer(run.id, **vars(answer)) for answer in results.answers]
        for name, rows in (results.tables or {}).items():
            tables.setdefault(name, []).extend({**row, STEP: run.id} for row in rows)
        started, first = clock, document + 1
        if isinstance(step, Task):  # only these move the recording on
            span = run.progress
            clock = recorded.seconds if span.ended is None else span.ended
            document = store.sessions.last_document(recorded.id) if span.last_document is None else span.last_document
        asked = None if results.asked is None else tuple(results.asked)
        rated = tuple(results.rated_steps), tuple(results.ratings), tuple(results.judgments) or (RATING,), asked
        steps.append(TakenStep(run.id, step.type_name, started, clock, first, document, *rated))

    settings, release = study.settings, study.settings.release
    minutes = sum(step.planned_minutes() for step, _ in runs if isinstance(step, Task)) or None
    has_days = any(isinstance(step, Browse) and step.until == "period-end" for step, _ in runs)
    return Bundle(
        StudyInfo(
            settings.id, settings.title, study.hash, release.licence, release.citation, (*release.authors,), minutes
        ),
        progress.participant,
        store.folder.path.name,
        progress.number_of(session),
        session.receipt,
        progress.pilot,
        progress.consent,
        store.sessions.recording(recorded),
        answers,
        tables,
        plan=progress.plan,
        steps=tuple(steps),
        removed_pages=0 if settings.count_removed else None,
        incomplete=progress.stopped_early and session is progress.sessions[-1],
        judgments=study_judgments(study),
        period=taken_period(progress, session, has_days),
    )
