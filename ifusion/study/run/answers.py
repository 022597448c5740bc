"""Reads what a participant entered in a questionnaire."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ifusion.errors import IFusionError
from ifusion.i18n.translator import Translator
from ifusion.study.definition.schema import Question

MAX_ANSWER = 5000
SEPARATOR = ";"  # between the choices of a `several` question, whose options cannot hold it

Entry = str | list[str]  # as typed or chosen; a scale's point is its number, as text
AnswerValue = str | int | float

# A decimal comma is read, but "1,200" could mean either, and is asked for again.
_NUMBER = re.compile(r"[-+]?\d{1,12}(\.\d{1,12}|,(?!\d{3}$)\d{1,12})?")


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
        raise ValueError(tr("study.number_too_low", minimum=f"{question.minimum:.12g}"))
    if question.maximum is not None and number > question.maximum:
        raise ValueError(tr("study.number_too_high", maximum=f"{question.maximum:.12g}"))
    return int(number) if number.is_integer() else number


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
