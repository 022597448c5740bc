"""A questionnaire."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractButton,
    QButtonGroup,
    QCheckBox,
    QGridLayout,
    QRadioButton,
    QWidget,
)

from ifusion.i18n import tr
from ifusion.study.steps.questions import AnswerError, Entry, Question, Questions, QuestionsState
from ifusion.study.steps.run import StepRun
from ifusion.ui.study.frame import StepScreen
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.widgets import Alert, Card, Option, Screen, button, field, label, ring_when_focused, row, text_box


class _QuestionCard(Card):
    changed = Signal()

    def __init__(self, question: Question) -> None:
        super().__init__()
        self.alert = Alert()
        self.first: QWidget = self
        self.setAccessibleName(question.text)
        optional = tr("study.optional_question", question=question.text, optional=tr("study.optional"))
        self.column.addWidget(label(question.text if question.required else optional, "heading"))
        self.column.addWidget(self.alert)

    def entry(self) -> Entry:
        raise NotImplementedError


class _NumberCard(_QuestionCard):
    def __init__(self, question: Question, entry: Entry) -> None:
        super().__init__(question)
        self.first = self._field = field(question.text, str(entry), 160)
        self._field.textChanged.connect(self.changed)
        self.column.addWidget(self._field)

    def entry(self) -> Entry:
        return self._field.text()


class _TextCard(_QuestionCard):
    def __init__(self, question: Question, entry: Entry) -> None:
        super().__init__(question)
        self.first = self._field = text_box(question.text, str(entry))
        self._field.setFixedHeight(72)
        self._field.textChanged.connect(self.changed)
        self.column.addWidget(self._field)

    def entry(self) -> Entry:
        return self._field.toPlainText()


class _ChoiceCard(_QuestionCard):
    def __init__(self, question: Question, entry: Entry) -> None:
        super().__init__(question)
        self._several = question.type == "several"
        self._group = QButtonGroup(self, exclusive=not self._several)
        self._boxes = self._add_scale(question) if question.type == "scale" else self._add_options(question)
        for value, box in self._boxes.items():
            self._group.addButton(box)
            box.setAccessibleDescription(question.text)
            box.setChecked(value in entry if self._several else value == entry)
        self._group.buttonToggled.connect(self.changed)
        self.first = next(iter(self._boxes.values()))
        if not (question.required or self._several):
            clear = button(tr("study.clear_answer"), self._clear)
            self.column.addLayout(row(clear, None))
            clear.setVisible(bool(entry))
            self.changed.connect(lambda: clear.setVisible(bool(self.entry())))

    def _add_options(self, question: Question) -> dict[str, QAbstractButton]:
        options = {text: Option(QCheckBox() if self._several else QRadioButton(), text) for text in question.options}
        self.column.setSpacing(4)
        for option in options.values():
            self.column.addWidget(option)
        return {text: option.box for text, option in options.items()}

    def _add_scale(self, question: Question) -> dict[str, QAbstractButton]:
        points, labels = [str(point) for point in question.points], question.options or ["", ""]
        if len(labels) < len(points):
            labels = [labels[0], *[""] * (len(points) - 2), labels[1]]
        grid = QGridLayout()
        self.column.addLayout(grid)
        boxes: dict[str, QAbstractButton] = {}
        for column, (point, text) in enumerate(zip(points, labels, strict=True)):
            boxes[point], caption = QRadioButton(point), label(text, "quiet")
            boxes[point].setAccessibleName(f"{point} {text}")
            ring_when_focused(boxes[point])
            caption.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
            grid.addWidget(boxes[point], 0, column, Qt.AlignmentFlag.AlignHCenter)
            grid.addWidget(caption, 1, column)
            grid.setColumnStretch(column, 1)
        return boxes

    def _clear(self) -> None:
        self._group.setExclusive(False)
        for box in self._boxes.values():
            box.setChecked(False)
        self._group.setExclusive(True)
        self.first.setFocus()

    def entry(self) -> Entry:
        chosen = [value for value, box in self._boxes.items() if box.isChecked()]
        return chosen if self._several else "".join(chosen)


_CARDS: dict[str, type[_NumberCard | _TextCard | _ChoiceCard]] = {"number": _NumberCard, "text": _TextCard}


class QuestionnaireScreen(StepScreen):
    changed = Signal()
    submitted = Signal()

    def __init__(self, title: str, questions: Sequence[Question], entries: Mapping[str, Entry]) -> None:
        super().__init__(title)
        self.cards = {
            question.id: _CARDS.get(question.type, _ChoiceCard)(question, entries.get(question.id, ""))
            for question in questions
        }
        for card in self.cards.values():
            card.changed.connect(self.changed)
            self.column.addWidget(card)
        self.add_footer(tr("study.go_on"), self.submitted.emit)
        self.column.addStretch(1)
        self.first = self.cards[questions[0].id].first

    def entries(self) -> dict[str, Entry]:
        return {question: card.entry() for question, card in self.cards.items()}

    def complain(self, causes: Mapping[str, str]) -> None:
        for question, card in self.cards.items():
            card.alert.say(causes.get(question, ""))
        first = self.cards[next(iter(causes))]
        first.first.setFocus()
        self.ensureWidgetVisible(first)


def screen(host: StepHost, step: Questions, run: StepRun[QuestionsState]) -> Screen:
    def submit() -> None:
        try:
            step.answer(run, shown.entries())
        except AnswerError as error:
            shown.complain(error.causes)
        else:
            host.finish()

    # Format 1 has one questionnaire at each end, and titles to match.
    title = {"before": "study.before_title", "after": "study.after_title"}.get(run.id, "study.questions_title")
    shown = QuestionnaireScreen(step.title or tr(title), step.due(run), run.state.entries)
    shown.changed.connect(lambda: host.attempt(lambda: run.save(QuestionsState(entries=shown.entries()))))
    shown.submitted.connect(lambda: host.attempt(submit))
    return shown
