"""Reduces each bundle that a participant returned to what a merge needs."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from pyrage.x25519 import Identity

from ifusion.errors import InputError
from ifusion.study.results.bundle import Consent, StudyInfo, read_bundle
from ifusion.study.results.inbox import BundleFile
from ifusion.study.results.quality import Quality, measure
from ifusion.tables.export.session_rows import SessionRows, rules_for, session_rows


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


def read_returned(found: BundleFile, key: Identity, idle_limit: float | None) -> ReturnedBundle:
    try:
        bundle = read_bundle(found.file, key)
    except InputError as error:
        raise InputError(error.cause, found.name) from error
    recording = bundle.recording
    if bundle.pilot:
        recording = replace(recording, session=replace(recording.session, scripted=True))
    rules = rules_for(recording.session, idle_limit)
    views = recording.views(rules)
    study = {"StudyId": bundle.study.id, "StudyHash": bundle.study.hash, "SessionNumber": bundle.session_number}
    answers = [
        {"Questionnaire": answer.questionnaire, "Question": answer.question, "Answer": answer.value or None}
        for answer in bundle.answers
    ]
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
        session_rows(recording, views, rules, study).adding({"answers": answers, **bundle.tables}),
        measure(bundle, views),
    )
