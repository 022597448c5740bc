"""One session's results, with all that a merge must know of its study, plan and steps."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from ifusion.signals.recording import Rating, Recording
from ifusion.signals.scale import RATING, Scale
from ifusion.study.results.quotations import unquoting, without_quotations
from ifusion.study.results.taken_period import TakenPeriod
from ifusion.study.results.validation import check_time
from ifusion.tables.export.options import DEFAULT_LICENCE
from ifusion.tables.schema import TABLES

SUFFIX = ".ifusion"
MAX_BUNDLE_BYTES = 32 * 2**20  # packed or unpacked. Half an hour of busy browsing unpacks to about 0.3 MB
STEP = "Step"  # the key, in each row of `tables`, of the id of the step that made it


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
        for step in self.steps:
            if step.first_document <= document <= step.last_document:
                return step
        return None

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
