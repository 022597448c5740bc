"""One session's results as the one encrypted file that a participant returns: age, around gzip, around JSON lines.

The first line names the format and its version, so that any later iFusion can refuse or upgrade the second.
"""

import gzip
import io
import json
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import pyrage
from pydantic import AfterValidator, BaseModel, ConfigDict, FailFast, Field, ValidationError
from pyrage.x25519 import Identity

from ifusion.atomic import atomic_file
from ifusion.errors import InputError
from ifusion.signals.declarations import EVENTS_VERSION
from ifusion.signals.recording import Page, QueryText, Rating, Recording, Session, stored_event
from ifusion.signals.scale import RATING, Scale
from ifusion.study.definition.keys import recipient
from ifusion.study.results.quotations import unquoting, without_quotations
from ifusion.study.results.taken_period import TakenPeriod
from ifusion.study.results.text_form import from_text
from ifusion.study.results.validation import check_ratings, check_recording, check_rows, check_time, judgment_points
from ifusion.tables.export.options import DEFAULT_LICENCE
from ifusion.tables.schema import EXPERIMENT_TABLES, TABLES

BUNDLE_VERSION = 2
SUFFIX = ".ifusion"
MAX_BUNDLE_BYTES = 32 * 2**20  # packed or unpacked. Half an hour of busy browsing unpacks to about 0.3 MB
STEP = "Step"  # the key, in each row of `tables`, of the id of the step that made it
_FORMAT = "ifusion-bundle"


def _one_line(text: str) -> str:
    if any(character < " " or "\x7f" <= character <= "\x9f" for character in text):
        raise ValueError("holds a control character")
    return text


Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_one_line)]
Label = Annotated[str, Field(max_length=200), AfterValidator(_one_line)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Point = Annotated[int, Field(ge=-(10**9), le=10**9)]
Seconds = Annotated[float, Field(ge=0, le=1e9)]
Text = Annotated[str, Field(max_length=100_000)]
Time = Annotated[str, AfterValidator(check_time)]
Cell = str | bool | int | float | None


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class StudyInfo:
    """What a merge must know of the study, as it is given nothing but bundles and the key."""

    id: Name
    title: Text
    hash: Name
    licence: Text = DEFAULT_LICENCE  # of the public release: an SPDX id, or any text
    citation: Text = ""  # how to cite the release; made from the title and the authors if empty
    authors: tuple[Text, ...] = ()
    minutes: float | None = None  # the planned length of a session, against which a short one is judged


@dataclass(frozen=True)
class Consent:
    given: Time  # ISO 8601, UTC
    text_hash: Name
    camera: bool
    publication: bool


@dataclass(frozen=True)
class QuestionAnswer:
    questionnaire: Name  # the step's id
    question: Name
    value: Text  # several choices are separated by semicolons
    wording: Text = ""  # version 1 has none of these
    type: Label = ""
    ends: tuple[Point, Point] | None = None  # of a scale
    labels: tuple[Text, ...] = ()  # of its ends, or of every point
    passed: bool | None = None  # None unless it is an attention check

    def __post_init__(self) -> None:
        points = self.ends[1] - self.ends[0] + 1 if self.ends else 0
        if (self.ends and points < 2) or (self.labels and not (points and len(self.labels) in (2, points))):
            raise ValueError("a question's scale is impossible")


@dataclass(frozen=True)
class PlannedStep:
    id: Name  # in a group that repeats, `listed` with a dot and the condition
    listed: Name  # the step's id in the study file
    condition: Label = ""  # the one within people


@dataclass(frozen=True)
class Plan:
    condition: Label = ""  # the one between people
    steps: tuple[PlannedStep, ...] = ()  # in this person's order
    seed: Count = 0


FORMAT_1_PLAN = Plan(steps=tuple(PlannedStep(name, name) for name in ("before", "camera", "task", "rating", "after")))


@dataclass(frozen=True)
class TakenStep:
    """A step that was not skipped. A view or event belongs to the step whose range holds its document."""

    id: Name  # as in the plan
    type: Name
    started: Seconds  # on the session's clock, which runs only while a browser is open
    ended: Seconds
    first_document: Count
    last_document: Count  # below the first if there is none
    rated_steps: tuple[Name, ...] = ()  # those to whose pages `ratings` apply
    ratings: tuple[Rating, ...] = ()  # the recording has only each page's latest rating of interest
    judgments: tuple[Name, ...] = (RATING,)  # the ids of the questions that each rating answers
    asked: tuple[str, ...] | None = None  # the pages that were asked about; None is all

    def without(self, pages: Collection[str]) -> "TakenStep":
        ratings = tuple(rating for rating in self.ratings if rating.page not in pages)
        return replace(
            self, ratings=ratings, asked=self.asked and tuple(page for page in self.asked if page not in pages)
        )


@dataclass(frozen=True)
class Bundle:
    study: StudyInfo
    participant: str  # as typed, given or drawn, so two people may have the same
    enrolment: str  # random, and the same in all of one person's sessions
    session_number: int
    receipt: str
    pilot: bool
    consent: Consent
    recording: Recording
    answers: Sequence[QuestionAnswer] = ()
    tables: Mapping[str, list[dict[str, Any]]] = field(default_factory=dict)  # the registry's EXPERIMENT_TABLES
    made: str = field(default_factory=_now)  # of two bundles of one session, the later counts
    plan: Plan = field(default_factory=Plan)
    steps: Sequence[TakenStep] = ()
    judgments: Sequence[Scale] = ()  # each wording of the study's own questions about a page. The first is ER
    removed_pages: int | None = None  # in review. None where the participant was not told that they are counted
    incomplete: bool = False  # the participant stopped early
    period: TakenPeriod | None = None  # in a field study

    def step_of(self, document: int) -> TakenStep | None:
        return next((step for step in self.steps if step.first_document <= document <= step.last_document), None)

    def without(self, pages: Collection[str]) -> "Bundle":
        """The same bundle with these pages gone from every table, and from other pages' addresses and titles."""
        tables = {}
        for name, rows in self.tables.items():
            columns = [column.name for column in TABLES[name].columns if column.holds_page]
            tables[name] = [row for row in rows if not any(row.get(column) in pages for column in columns)]
        recording = self.recording.without(pages)
        gone = [page for page in self.recording.pages if page.id in pages]
        kept, queries = without_quotations(recording.pages, gone), unquoting(recording.queries, recording.pages, gone)
        steps = tuple(step.without(pages) for step in self.steps)
        removed = None if self.removed_pages is None else self.removed_pages + len(pages)
        return replace(
            self,
            recording=replace(recording, pages=kept, queries=queries),
            tables=tables,
            steps=steps,
            removed_pages=removed,
        )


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
    events = [stored_event(events_version, *event) for event in contents.events]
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


def as_one_task(bundle: Bundle) -> Bundle:
    """A bundle that lists no steps, as in version 1, has one task, with the steps of a study of format 1 around it."""
    recording, asked = bundle.recording, {answer.questionnaire for answer in bundle.answers}
    end, last = recording.session.seconds, max((event.document or 0 for event in recording.events), default=0)
    task = "pairs" if "rankings" in bundle.tables else "basket" if bundle.tables else "browse"
    ratings = tuple(recording.ratings)
    taken = (
        ("before" in asked, TakenStep("before", "questions", 0, 0, 1, 0)),
        (bundle.consent.camera, TakenStep("camera", "camera", 0, 0, 1, 0)),
        (True, TakenStep("task", task, 0, end, 1, last)),
        (task == "browse" or ratings, TakenStep("rating", "rate", end, end, last + 1, last, ("task",), ratings)),
        ("after" in asked, TakenStep("after", "questions", end, end, last + 1, last)),
    )
    tables = {name: [{**row, STEP: "task"} for row in rows] for name, rows in bundle.tables.items()}
    return replace(bundle, tables=tables, plan=FORMAT_1_PLAN, steps=tuple(step for applies, step in taken if applies))
