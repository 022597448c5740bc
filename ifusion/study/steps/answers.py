"""Reads what a participant enters in a questionnaire."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ifusion.errors import IFusionError
from ifusion.i18n.translator import Translator
from ifusion.study.steps.question import SCALES, SEPARATOR, Question

MAX_ANSWER = 5000

Entry = str | list[str]  # as typed or chosen; a scale's point is its number, as text
AnswerValue = str | int | float

# A decimal comma is read, but "1,200" could mean either, and is asked for again.
_NUMBER = re.compile(r"[-+]?\d{1,12}(\.\d{1,12}|,(?!\d{3}$)\d{1,12})?")


class AnswerError(IFusionError):
    def __init__(self, causes: Mapping[str, str]) -> None:
        super().__init__(" ".join(f"{question}: {cause}" for question, cause in causes.items()))
        self.causes = causes  # by question id, in the participant's language


def shown(questions: Sequence[Question], entries: Mapping[str, Entry]) -> list[Question]:
    """What was entered for a question that is now hidden counts for nothing, and so shows no other."""
    found: list[Question] = []
    items: dict[str, Question] = {}
    for question in questions:
        if question.show_if:
            if (source := items.get(question.show_if)) is None:
                continue
            given = _comparable(source, entries.get(source.id, ""))
            if not (given & _comparable(source, question.show_for) if question.show_for else given):
                continue
        found.append(question)
        items |= {item.id: item for item in question.items}
    return found


def shown_items(questions: Sequence[Question], entries: Mapping[str, Entry]) -> list[Question]:
    return [item for question in shown(questions, entries) for item in question.items]


def passed_checks(questions: Sequence[Question], entries: Mapping[str, Entry]) -> dict[str, bool]:
    """For each attention check that was shown."""
    passed = {}
    for item in shown_items(questions, entries):
        if item.expect:
            given, expected = _comparable(item, entries.get(item.id, "")), _comparable(item, item.expect)
            passed[item.id] = given == expected if item.type == "several" else bool(given & expected)
    return passed


def _comparable(question: Question, entry: Entry) -> set[str | float]:
    texts = {text.strip() for text in ([entry] if isinstance(entry, str) else entry)} - {""}
    if question.type == "number":
        return {float(text.replace(",", ".")) for text in texts if _NUMBER.fullmatch(text)}
    return {" ".join(text.casefold().split()) if question.type == "text" else text for text in texts}


def read_answers(questions: Sequence[Question], entries: Mapping[str, Entry], tr: Translator) -> dict[str, AnswerValue]:
    """A question that is left blank or not shown has no answer."""
    answers, causes = {}, {}
    for question in shown_items(questions, entries):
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
    if question.type in SCALES:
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


def count_choices(answers: Iterable[str], question_type: str = "") -> Counter[str]:
    """How often each option of one question was chosen.

    What version 0.1 recorded has no type, and "Yes; often" may be one option. So its answers are split only when a
    part shows itself to be an option, by standing alone or in another place.
    """
    whole = Counter(answer.strip() for answer in answers)
    parts = {answer: [part.strip() for part in answer.split(SEPARATOR)] for answer in whole}
    first = {each[0] for each in parts.values() if len(each) > 1}
    later = {part for each in parts.values() for part in each[1:]}
    seems_single = first.isdisjoint(later) and (first | later).isdisjoint(whole)
    if question_type != "several" if question_type else seems_single:
        return whole
    return Counter(part for answer in whole.elements() for part in parts[answer] if part)
