"""One session's results as the one encrypted file that a participant returns: age, around gzip, around JSON lines.

The first line names the format and its version, so that any later iFusion can refuse or upgrade the second.
"""

import gzip
import io
import json
import zlib
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import pyrage
from pydantic import BaseModel, ConfigDict, FailFast, Field, ValidationError
from pyrage.x25519 import Identity

from ifusion.atomic import atomic_file
from ifusion.errors import InputError
from ifusion.signals.declarations import EVENTS_VERSION
from ifusion.signals.recording import Page, QueryText, Rating, Recording, Session, stored_events
from ifusion.signals.scale import Scale
from ifusion.study.definition.keys import recipient
from ifusion.study.results.bundle import (
    MAX_BUNDLE_BYTES,
    STEP,
    Bundle,
    Consent,
    Count,
    Name,
    Plan,
    QuestionAnswer,
    StudyInfo,
    TakenStep,
    Time,
    as_one_task,
)
from ifusion.study.results.taken_period import TakenPeriod
from ifusion.study.results.text_form import from_text
from ifusion.study.results.validation import check_ratings, check_recording, check_rows, judgment_points
from ifusion.tables.schema import EXPERIMENT_TABLES, TABLES

BUNDLE_VERSION = 2
_FORMAT = "ifusion-bundle"

Cell = Annotated[str | int | float | bool | None, Field(union_mode="left_to_right")]


class _Heading(BaseModel):
    format: Annotated[str, Field(pattern=f"^{_FORMAT}$")]
    version: Annotated[int, Field(ge=1)]
    events_version: Annotated[int, Field(ge=1)]


class _Contents(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    study: StudyInfo
    participant: Name
    enrolment: Name
    session_number: Annotated[int, Field(ge=1, le=100_000)]
    receipt: Name
    pilot: bool
    consent: Consent
    made: Time
    session: Session
    pages: Annotated[list[Page], FailFast()]
    ratings: Annotated[list[Rating], FailFast()]
    events: Annotated[list[tuple[float, str, int | None, dict[str, Cell]]], FailFast()]
    queries: Annotated[list[QueryText], FailFast()] = []
    answers: Annotated[list[QuestionAnswer], FailFast()]
    tables: dict[str, Annotated[list[dict[str, Cell]], FailFast()]]
    plan: Plan = Plan()  # version 1 has none from here on
    steps: Annotated[list[TakenStep], FailFast(), Field(max_length=5000)] = []
    judgments: Annotated[list[Scale], FailFast(), Field(max_length=5000)] = []
    removed_pages: Count | None = None
    incomplete: bool = False
    period: TakenPeriod | None = None


def bundle_contents(bundle: Bundle) -> dict[str, Any]:
    """All that the file holds, which review also shows."""
    recording = bundle.recording
    return {
        "study": asdict(bundle.study),
        "participant": bundle.participant,
        "enrolment": bundle.enrolment,
        "session_number": bundle.session_number,
        "receipt": bundle.receipt,
        "pilot": bundle.pilot,
        "consent": asdict(bundle.consent),
        "made": bundle.made,
        "removed_pages": bundle.removed_pages,
        "incomplete": bundle.incomplete,
        "period": bundle.period and asdict(bundle.period),
        "plan": asdict(bundle.plan),
        "steps": [asdict(step) for step in bundle.steps],
        "judgments": [asdict(scale) for scale in bundle.judgments],
        "session": asdict(recording.session),
        "pages": [asdict(page) for page in recording.pages],
        "ratings": [asdict(rating) for rating in recording.ratings],
        "queries": [asdict(query) for query in recording.queries],
        "events": [(event.time, event.kind, event.document, event.details) for event in recording.events],
        "answers": [asdict(answer) for answer in bundle.answers],
        "tables": dict(bundle.tables),
    }


def write_bundle(bundle: Bundle, public_key: str, path: Path) -> None:
    """Refuses what `read_bundle` would refuse, while the data is still on the participant's computer."""
    contents = bundle_contents(bundle)
    heading = {"format": _FORMAT, "version": BUNDLE_VERSION, "events_version": EVENTS_VERSION}
    plain = "\n".join(json.dumps(part, separators=(",", ":")) for part in (heading, contents)).encode()
    _parse(plain, path)
    sealed = pyrage.encrypt(gzip.compress(plain, 6, mtime=0), [recipient(public_key)])
    with atomic_file(path) as scratch:
        scratch.write_bytes(sealed)


def read_bundle(path: Path, key: Identity) -> Bundle:
    """Raises InputError, with the file and the cause, for anything but a sound bundle for this key."""
    try:
        if not path.is_file():
            raise InputError("there is no such file.", path)
        if path.stat().st_size > MAX_BUNDLE_BYTES:
            raise InputError("too large: a bundle is at most 32 MB.", path)
        sealed = from_text(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error
    if not sealed.startswith(b"age-encryption.org/"):
        raise InputError("damaged, or not a bundle of results. Ask for the file again.", path)
    try:
        with gzip.open(io.BytesIO(pyrage.decrypt(sealed, [key]))) as packed:
            plain = packed.read(MAX_BUNDLE_BYTES + 1)
    except (pyrage.DecryptError, OSError, EOFError, zlib.error) as error:
        if str(error) == _wrong_key_message():
            raise InputError("encrypted for another key, so probably from another study.", path) from error
        raise InputError("damaged: it was cut short or changed. Ask for the file again.", path) from error
    return _parse(plain, path)


@cache
def _wrong_key_message() -> str:
    """pyrage has one type of error for every cause, so this asks it how it words that one."""
    try:
        pyrage.decrypt(pyrage.encrypt(b"", [Identity.generate().to_public()]), [Identity.generate()])
    except pyrage.DecryptError as error:
        return str(error)
    raise AssertionError("a stranger's key opened it")


def _parse(plain: bytes, path: Path) -> Bundle:
    first, _, rest = plain.partition(b"\n")
    try:
        heading = _Heading.model_validate_json(first)
        if heading.version > BUNDLE_VERSION or heading.events_version > EVENTS_VERSION:
            raise InputError("made by a newer iFusion. Update this one to read it.", path)
        if len(plain) > MAX_BUNDLE_BYTES:
            raise InputError("too large: a bundle unpacks to at most 32 MB.", path)
        bundle = _checked(_Contents.model_validate_json(rest), heading.events_version)
        return as_one_task(bundle) if heading.version == 1 else bundle
    except InputError:
        raise
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        place = ".".join(map(str, problem["loc"]))[:80]
        raise InputError(f"damaged: {place!r}: {problem['msg']}.", path) from error
    except ValueError as error:
        raise InputError(f"damaged: {str(error)[:200]}.", path) from error


def _checked(contents: _Contents, events_version: int) -> Bundle:
    events = stored_events(events_version, contents.events)
    recording = Recording(contents.session, events, contents.pages, contents.ratings, contents.queries)
    check_recording(recording)
    for name, rows in contents.tables.items():
        if TABLES.get(name) not in EXPERIMENT_TABLES:
            raise ValueError(f"it has an unknown table, {name!r}")
        check_rows(TABLES[name], ({key: cell for key, cell in row.items() if key != STEP} for row in rows))
    _check_steps(contents, recording)
    if contents.period and contents.session_number > len(contents.period.windows):
        raise ValueError("its session has no period")
    return Bundle(
        contents.study,
        contents.participant,
        contents.enrolment,
        contents.session_number,
        contents.receipt,
        contents.pilot,
        contents.consent,
        recording,
        tuple(contents.answers),
        contents.tables,
        contents.made,
        contents.plan,
        tuple(contents.steps),
        tuple(contents.judgments),
        contents.removed_pages,
        contents.incomplete,
        contents.period,
    )


def _check_steps(contents: _Contents, recording: Recording) -> None:
    planned, taken = {step.id for step in contents.plan.steps}, {step.id for step in contents.steps}
    named = {name for step in contents.steps for name in step.rated_steps}
    in_rows = {row[STEP] for rows in contents.tables.values() for row in rows if STEP in row}
    if len(taken) < len(contents.steps) or not taken <= planned or not named <= taken or not in_rows <= taken:
        raise ValueError("a step is repeated, or is not in its plan")
    points, pages = judgment_points(contents.judgments), {page.id for page in recording.pages}
    for step in contents.steps:
        if step.ratings:
            if not step.judgments or not set(step.judgments) <= set(points):
                raise ValueError("a step has answers to a judgment that is not listed")
            check_ratings(step.ratings, pages, [points[name] for name in step.judgments])
