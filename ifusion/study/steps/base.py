"""What each type of step brings to a study. Identity, consent, review and finish are shared, and stand around them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic

from ifusion.signals.recording import Rating
from ifusion.study.settings import ConfigModel, Mistake, Name, Prose
from ifusion.study.steps.run import Sessions, State, StepRun, StepState, StudyContext
from ifusion.study.steps.simulation import SimulatedParticipant

Tables = Mapping[str, list[dict[str, Any]]]  # rows by table name


@dataclass(frozen=True)
class Answer:
    question: str  # its id
    value: str  # empty only for an attention check that was left blank
    wording: str
    type: str
    ends: tuple[int, int] | None = None  # of a scale
    labels: tuple[str, ...] = ()  # of its ends, or of every point
    passed: bool | None = None  # None unless it is an attention check


@dataclass(frozen=True)
class StepResults:
    """What a step adds to its session's results file, beside the recording."""

    tables: Tables | None = None  # of EXPERIMENT_TABLES. Removing an item in review drops each row that names it
    answers: Sequence[Answer] = ()
    rated_steps: Sequence[str] = ()  # the ids of the steps to whose pages `ratings` apply
    ratings: Sequence[Rating] = ()
    judgments: Sequence[str] = ()  # the ids of the questions that each rating answers
    asked: Sequence[str] | None = None  # the pages that were asked about, if not all


class Step(ConfigModel, Generic[State]):
    """A subclass's fields are the keys of its `[[steps]]` table, and its docstring introduces them in the reference.

    A new type is listed in `steps.registry.STEP_TYPES`, and its widget in `ui.study.steps.STEP_WIDGETS`.
    """

    type_name: ClassVar[str]  # its `type` in the study file
    state_type: ClassVar[type[StepState]] = StepState
    needs_window: ClassVar[bool] = False  # whether it ends, or is skipped, when a field study's period has ended
    follows: ClassVar[str] = ""  # a type of step that must come before it
    table_names: ClassVar[tuple[str, ...]] = ()  # the tables of the data set that only such steps fill
    behaviours: ClassVar[tuple[str, ...]] = ()  # the ways in which a pilot can take it

    id: Name = ""
    """Names the step in the results. By default its type, with a number if there are several of that type."""
    session: Sessions = "every"
    """The sessions in which it is taken. `first` and `last` suit entry and exit questionnaires."""

    # Checking and packing

    def mistakes(self, study: StudyContext) -> Iterable[Mistake]:
        """What the schema cannot see, such as a missing file. Keys are those within the step's table."""
        return ()

    def files(self, study: StudyContext) -> Iterable[str]:
        """What is packed beside the study file. Reach each with `study.file(name)`."""
        return ()

    # Consent

    def outline(self, study: StudyContext) -> str:
        """What the participant will do."""
        return ""

    def recorded(self, study: StudyContext) -> Iterable[str]:
        """Sentences on what the step records, beyond how each page was read."""
        return ()

    # Taking part

    def is_in_session(self, run: StepRun[State]) -> bool:
        return run.is_among(self.session)

    def applies(self, run: StepRun[State]) -> bool:
        """Whether there is anything to do. If not, the step is skipped."""
        return True

    def begin(self, run: StepRun[State]) -> State:
        """The first state. It is committed together with whatever this does to the store."""
        return run.state

    def end(self, run: StepRun[State]) -> State:
        """The last state."""
        return run.state

    def simulate(self, run: StepRun[State], participant: SimulatedParticipant) -> None:
        """Take the step as a pilot."""

    # Results

    def results(self, run: StepRun[State]) -> StepResults:
        return StepResults()

    def without(self, state: State, pages: Collection[str]) -> State:
        """The state that stays on this computer when these pages are removed in review."""
        return state

    def title_of(self, study: StudyContext, name: str) -> str | None:
        """What review calls an item in the step's tables that had no page of its own."""
        return None

    def closing(self, study: StudyContext, state: State) -> str:
        """For the session's last screen."""
        return ""


class Task(Step[State], Generic[State]):
    """A step that is taken in the recorded browser."""

    needs_window = True

    instructions: Prose = ""
    """Shown just before the step begins."""

    def planned_minutes(self) -> float:
        """The length against which the quality report judges a short session; 0 if none is set."""
        return 0

    def records(self, url: str) -> bool:
        raise NotImplementedError

    def item_of(self, url: str) -> str | None:
        """The catalog id that serves as this address's PageID."""
        return None
