"""A questionnaire: its questions, and the reading of what a participant enters."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ifusion.errors import IFusionError
from ifusion.i18n.translator import Translator
from ifusion.study.settings import ConfigModel, FilledLine, Key, Line, Mistake
from ifusion.study.steps.base import Step, StepResults
from ifusion.study.steps.run import StepRun, StepState, StudyContext
from ifusion.study.steps.simulation import SimulatedParticipant

MAX_SCALE_POINTS = 11
MAX_ANSWER = 5000
SEPARATOR = ";"  # between the choices of a `several` question, whose options cannot hold it

Entry = str | list[str]  # as typed or chosen; a scale's point is its number, as text
AnswerValue = str | int | float

# A decimal comma is read, but "1,200" could mean either, and is asked for again.
_NUMBER = re.compile(r"[-+]?\d{1,12}(\.\d{1,12}|,(?!\d{3}$)\d{1,12})?")


def _question_id(value: str) -> str:
    if not (len(value) <= 40 and value.isascii() and value.isidentifier() and value[0].isalpha()):
        raise ValueError("must be a letter followed by letters, digits and _, 40 at most, since it names a column")
    return value


class Question(ConfigModel):
    id: Annotated[str, AfterValidator(_question_id)]
    """Names the answer in the data set."""
    text: FilledLine
    """The question."""
    type: Literal["text", "number", "choice", "several", "scale"] = "text"
    """`choice` takes one of `options` and `several` any number. `scale` runs from `minimum` to `maximum`."""
    options: list[FilledLine] = Field(default=[], max_length=100)
    """What can be chosen. For a scale, the labels of its two ends or of every point."""
    minimum: float | None = None
    """The lowest number allowed. A scale starts at 1 unless this is given."""
    maximum: float | None = None
    """The highest number allowed. A scale ends at 5 unless this is given."""
    required: bool = False
    """Whether it must be answered."""
    ask: Literal["every", "first", "last"] = "every"
    """In which sessions it is asked."""

    @property
    def points(self) -> range:
        """Those of a scale."""
        return range(
            int(1 if self.minimum is None else self.minimum), int(5 if self.maximum is None else self.maximum) + 1
        )

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        bounds = [bound for bound in (self.minimum, self.maximum) if bound is not None]
        if self.type in ("choice", "several") and len(self.options) < 2:
            raise ValueError(f'a "{self.type}" question needs two or more options')
        if self.type in ("text", "number") and self.options:
            raise ValueError(f'a "{self.type}" question has no options; add type = "choice" to offer them')
        if self.type != "scale" and len(set(self.options)) < len(self.options):
            raise ValueError("has the same option twice")
        if self.type == "several" and any(";" in option for option in self.options):
            raise ValueError("its options cannot hold a semicolon, which separates them in the data set")
        if bounds and self.type not in ("number", "scale"):
            raise ValueError('only a "number" or "scale" question has a minimum or maximum')
        if bounds != sorted(bounds):
            raise ValueError("its minimum is above its maximum")
        if self.type == "scale":
            if any(bound % 1 for bound in bounds) or not 2 <= self.points.stop - self.points.start <= MAX_SCALE_POINTS:
                raise ValueError(f"a scale has 2 to {MAX_SCALE_POINTS} whole points")
            if len(self.options) not in (0, 2, len(self.points)):
                raise ValueError(f"a scale has labels for its two ends or for all {len(self.points)} points")
        return self


def repeated_ids(questions: Mapping[Key, Question]) -> Iterator[Mistake]:
    seen = set()
    for key, question in questions.items():
        if question.id.lower() in seen:
            yield Mistake((*key, "id"), f'"{question.id}" is already the id of another question')
        seen.add(question.id.lower())


class QuestionsState(StepState):
    entries: dict[str, Entry] = Field(default={})  # as filled in so far
    answers: dict[str, AnswerValue] = Field(default={})


class Questions(Step[QuestionsState]):
    """Asks some questions on one screen."""

    type_name = "questions"
    state_type = QuestionsState
    table_names = ("answers",)

    title: Line = ""
    """The screen's heading. Empty gives one that suits its place in the study."""
    questions: list[Question] = Field(min_length=1, max_length=200)
    """One table for each question, in the order asked."""

    def mistakes(self, study: StudyContext) -> Iterator[Mistake]:
        return repeated_ids({("questions", index): each for index, each in enumerate(self.questions)})

    def recorded(self, study: StudyContext) -> Iterator[str]:
        yield study.tr("study.records_answers")

    def due(self, run: StepRun[QuestionsState]) -> list[Question]:
        """Those that are asked in this session."""
        number = run.session_number
        asked = {"every": True, "first": number == 1, "last": number == run.study.settings.sessions}
        return [question for question in self.questions if asked[question.ask]]

    def applies(self, run: StepRun[QuestionsState]) -> bool:
        return bool(self.due(run))

    def answer(self, run: StepRun[QuestionsState], entries: Mapping[str, Entry]) -> None:
        """Raises AnswerError, with a cause for each question that needs another look."""
        run.save(QuestionsState(entries=dict(entries), answers=read_answers(self.due(run), entries, run.study.tr)))

    def end(self, run: StepRun[QuestionsState]) -> QuestionsState:
        return QuestionsState(answers=run.state.answers)

    def results(self, run: StepRun[QuestionsState]) -> StepResults:
        return StepResults(answers={question: str(value) for question, value in run.state.answers.items()})

    def title_of(self, study: StudyContext, name: str) -> str | None:
        return next((question.text for question in self.questions if question.id == name), None)

    def simulate(self, run: StepRun[QuestionsState], participant: SimulatedParticipant) -> None:
        self.answer(run, {each.id: _simulated_entry(each, participant.random) for each in self.due(run)})


class AnswerError(IFusionError):
    def __init__(self, causes: Mapping[str, str]) -> None:
        super().__init__(" ".join(f"{question}: {cause}" for question, cause in causes.items()))
        self.causes = causes  # by question id, in the participant's language


def read_answers(questions: Sequence[Question], entries: Mapping[str, Entry], tr: Translator) -> dict[str, AnswerValue]:
    """A question left blank has no answer."""
    answers, causes = {}, {}
    for question in questions:
        try:
            if (answer := _read(question, entries.get(question.id, ""), tr)) is not None:
                answers[question.id] = answer
            elif question.required:
                causes[question.id] = tr("study.answer_needed")
        except ValueError as error:
            causes[question.id] = str(error)
    if causes:
        raise AnswerError(causes)
    return answers


def _read(question: Question, entry: Entry, tr: Translator) -> AnswerValue | None:
    if isinstance(entry, list):
        return f"{SEPARATOR} ".join(option for option in question.options if option in entry) or None
    if not (entry := entry.strip()):
        return None
    if question.type == "scale":
        return int(entry)
    if question.type != "number":
        return entry[:MAX_ANSWER]
    if not _NUMBER.fullmatch(entry):
        raise ValueError(tr("study.number_needed"))
    number = float(entry.replace(",", "."))
    if question.minimum is not None and number < question.minimum:
        raise ValueError(tr("study.number_too_low", minimum=_as_typed(question.minimum, tr)))
    if question.maximum is not None and number > question.maximum:
        raise ValueError(tr("study.number_too_high", maximum=_as_typed(question.maximum, tr)))
    return int(number) if number.is_integer() else number


def _as_typed(number: float, tr: Translator) -> str:
    """With no thousands separator, which an answer must not have."""
    return f"{number:.12g}".replace(".", tr("language.decimal"))


def count_choices(answers: Iterable[str]) -> Counter[str]:
    """How often each option of one question was chosen.

    A data set does not give the question's type, and "Yes; often" may be one option. So answers are split only when a
    part shows itself to be an option, by standing alone or in another place. Otherwise they are counted whole.
    """
    whole = Counter(answer.strip() for answer in answers)
    parts = {answer: [part.strip() for part in answer.split(SEPARATOR)] for answer in whole}
    first = {each[0] for each in parts.values() if len(each) > 1}
    later = {part for each in parts.values() for part in each[1:]}
    if first.isdisjoint(later) and (first | later).isdisjoint(whole):
        return whole
    return Counter(part for answer in whole.elements() for part in parts[answer] if part)


def _simulated_entry(question: Question, random: Random) -> Entry:
    match question.type:
        case "choice":
            return random.choice(question.options)
        case "several":
            return random.sample(question.options, random.randint(1, 2))
        case "scale":
            return str(random.choice(question.points))
        case "number":
            low = question.minimum if question.minimum is not None else min(0, question.maximum or 0)
            high = question.maximum if question.maximum is not None else low + 100
            whole = range(math.ceil(low), math.floor(min(high, low + 50)) + 1)
            return str(random.choice(whole)) if whole else f"{(low + high) / 2:.12f}"
    return "A scripted answer."
