"""Reduces each bundle that a participant returned to what a merge needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta
from functools import partial
from pathlib import Path

from pyrage.x25519 import Identity

from ifusion.batches import results_of
from ifusion.errors import InputError
from ifusion.recording.event_buffer import timestamp
from ifusion.signals.events import Event, Kind
from ifusion.signals.recording import Recording
from ifusion.study.results.bundle import Bundle, Consent, PlannedStep, StudyInfo, as_one_task
from ifusion.study.results.bundle_file import read_bundle
from ifusion.study.results.inbox import BundleFile
from ifusion.study.results.quality import Quality, measure
from ifusion.study.results.search_rows import search_rows
from ifusion.study.results.step_rows import experiment_rows, step_rows, with_answers, with_rated_pages
from ifusion.study.results.taken_period import TakenPeriod
from ifusion.tables.export.dataset import ProgressCallback
from ifusion.tables.export.session_rows import SessionRows, rules_for, session_rows

BUNDLES_PER_PROCESS = 75  # starting one takes about as long as reading 50


@dataclass(frozen=True)
class ReturnedBundle:
    path: Path
    study: StudyInfo
    participant: str
    enrolment: str
    session_number: int
    receipt: str
    pilot: bool
    consent: Consent
    made: datetime
    rows: SessionRows
    quality: Quality
    removed_pages: int | None
    condition: str
    steps: tuple[PlannedStep, ...]  # those that were taken, in order
    period: TakenPeriod | None


def read_all(
    files: Sequence[BundleFile], key: Identity, idle_limit: float | None, progress: ProgressCallback | None
) -> tuple[list[ReturnedBundle], list[str]]:
    """Those that can be read, and what is wrong with each of the others."""
    read = results_of(partial(_read_or_explain, str(key), idle_limit), files, BUNDLES_PER_PROCESS, progress)
    return [each for each in read if not isinstance(each, str)], [each for each in read if isinstance(each, str)]


def _read_or_explain(key: str, idle_limit: float | None, found: BundleFile) -> ReturnedBundle | str:
    try:
        return read_returned(found, Identity.from_str(key), idle_limit)
    except InputError as error:
        return str(error)


def read_returned(found: BundleFile, key: Identity, idle_limit: float | None) -> ReturnedBundle:
    try:
        bundle = read_bundle(found.file, key)
    except InputError as error:
        raise InputError(error.cause, found.name) from error
    bundle = bundle if bundle.steps else as_one_task(bundle)
    recording = _scripted(bundle) if bundle.pilot else bundle.recording
    rules = rules_for(recording.session, idle_limit)
    views = recording.views(rules)
    study = {
        "StudyId": bundle.study.id,
        "StudyHash": bundle.study.hash,
        "SessionNumber": bundle.session_number,
        "RemovedPages": bundle.removed_pages,
        "Incomplete": bundle.incomplete,
    }
    steps, taken = step_rows(bundle, views), {step.id for step in bundle.steps}
    rows = session_rows(recording, views, rules, study, steps).adding(
        experiment_rows(bundle) | search_rows(bundle, rules)
    )
    return ReturnedBundle(
        found.name,
        bundle.study,
        bundle.participant.strip() or bundle.enrolment,
        bundle.enrolment,
        bundle.session_number,
        bundle.receipt,
        bundle.pilot,
        bundle.consent,
        datetime.fromisoformat(bundle.made),
        with_answers(with_rated_pages(rows, bundle, views, steps), bundle),
        measure(bundle, views),
        bundle.removed_pages,
        bundle.plan.condition,
        tuple(step for step in bundle.plan.steps if step.id in taken),
        bundle.period,
    )


def _scripted(bundle: Bundle) -> Recording:
    """A pilot plays hours in a moment, so its dates overlap. They are set by its clock, with a day for each session.

    In a field study they are on the days that it played, as if its clock showed UTC.
    """
    recording, period = bundle.recording, bundle.period
    began = datetime.fromisoformat(recording.session.started) + timedelta(days=bundle.session_number - 1)
    if period:
        began = datetime.fromisoformat(period.windows[bundle.session_number - 1][0]).replace(tzinfo=UTC)

    def utc(event: Event) -> str:
        day = period.date_of(event.document or 0) if period else None
        start = max(began, datetime.combine(day, time(), UTC)) if day else began
        return timestamp(start + timedelta(seconds=event.time))

    events = [
        replace(event, details={**event.details, "utc": utc(event)}) if event.kind is Kind.OPEN else event
        for event in recording.events
    ]
    session = replace(recording.session, started=timestamp(began), scripted=True)
    return replace(recording, session=session, events=events)
