"""A questionnaire."""

import math
from collections.abc import Iterator, Mapping
from random import Random

from pydantic import Field

from ifusion.study.settings import Line, Mistake
from ifusion.study.steps.answers import AnswerValue, Entry, passed_checks, read_answers
from ifusion.study.steps.base import Answer, Step, StepResults
from ifusion.study.steps.question import SCALES, Question, mistakes_among
from ifusion.study.steps.run import StepRun, StepState, StudyContext
from ifusion.study.steps.simulation import SCRIPTED_ANSWER, SimulatedParticipant

_PILOT_ATTENDS = 0.8  # so that a pilot shows what a failed check looks like


class QuestionsState(StepState):
    entries: dict[str, Entry] = Field(default={})  # as filled in so far
    answers: dict[str, AnswerValue] = Field(default={})
    passed: dict[str, bool] = Field(default={})  # for each attention check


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
        return mistakes_among({("questions", index): each for index, each in enumerate(self.questions)})

    def recorded(self, study: StudyContext) -> Iterator[str]:
        yield study.tr("study.records_answers")

    def due(self, run: StepRun[QuestionsState]) -> list[Question]:
        """Those that are asked in this session."""
        return [each for each in self.questions if run.is_among(self.session if each.ask == "every" else each.ask)]

    def is_in_session(self, run: StepRun[QuestionsState]) -> bool:
        return self.session == "every" or super().is_in_session(run)  # its questions then say it, one by one

    def applies(self, run: StepRun[QuestionsState]) -> bool:
        return bool(self.due(run))

    def answer(self, run: StepRun[QuestionsState], entries: Mapping[str, Entry]) -> None:
        """Raises AnswerError, with a cause for each question that needs another look."""
        due = self.due(run)
        answers = read_answers(due, entries, run.study.tr)
        run.save(QuestionsState(entries=dict(entries), answers=answers, passed=passed_checks(due, entries)))

    def end(self, run: StepRun[QuestionsState]) -> QuestionsState:
        return QuestionsState(answers=run.state.answers, passed=run.state.passed)

    def results(self, run: StepRun[QuestionsState]) -> StepResults:
        state, answers = run.state, []
        for item in (item for question in self.questions for item in question.items):
            if item.id in state.answers or item.id in state.passed:
                value, passed = str(state.answers.get(item.id, "")), state.passed.get(item.id)
                ends = (item.points[0], item.points[-1]) if item.type in SCALES else None
                labels = tuple(item.options) if ends else ()
                answers.append(Answer(item.id, value, item.text, item.type, ends, labels, passed))
        return StepResults(answers=answers)

    def simulate(self, run: StepRun[QuestionsState], participant: SimulatedParticipant) -> None:
        items = (item for question in self.due(run) for item in question.items)
        self.answer(run, {item.id: _simulated_entry(item, participant.random) for item in items})


def _simulated_entry(question: Question, random: Random) -> Entry:
    if question.expect and random.random() < _PILOT_ATTENDS:
        return question.expect if question.type == "several" else question.expect[0]
    if question.type in SCALES:
        return str(random.choice(question.points))
    match question.type:
        case "choice":
            return random.choice(question.options)
        case "several":
            return random.sample(question.options, random.randint(1, 2))
        case "number":
            low = question.minimum if question.minimum is not None else min(0, question.maximum or 0)
            high = question.maximum if question.maximum is not None else low + 100
            whole = range(math.ceil(low), math.floor(min(high, low + 50)) + 1)
            return str(random.choice(whole)) if whole else f"{(low + high) / 2:.12f}"
    return SCRIPTED_ANSWER
