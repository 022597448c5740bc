"""A questionnaire."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QTimer, Signal

from ifusion.i18n import tr
from ifusion.study.steps.answers import AnswerError, Entry, shown
from ifusion.study.steps.question import Question
from ifusion.study.steps.questions import Questions, QuestionsState
from ifusion.study.steps.run import StepRun
from ifusion.ui.study.frame import StepScreen
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.study.steps.question_cards import question_card
from ifusion.ui.widgets import Screen


class QuestionnaireScreen(StepScreen):
    changed = Signal()
    submitted = Signal()

    def __init__(self, title: str, questions: Sequence[Question], entries: Mapping[str, Entry]) -> None:
        super().__init__(title, 900 if any(question.rows for question in questions) else 760)
        self._questions = questions
        self.cards = {question.id: question_card(question, entries) for question in questions}
        for card in self.cards.values():
            card.changed.connect(self._show_what_applies)
            card.changed.connect(self.changed)
            self.column.addWidget(card)
        self._show_what_applies()
        self.add_footer(tr("study.go_on"), self.submitted.emit)
        self.column.addStretch(1)
        self.first = self.cards[questions[0].id].first

    def entries(self) -> dict[str, Entry]:
        return {item: entry for card in self.cards.values() for item, entry in card.entries().items()}

    def _show_what_applies(self) -> None:
        applying = {question.id for question in shown(self._questions, self.entries())}
        for name, card in self.cards.items():
            if card.question.show_if:
                card.setHidden(name not in applying)

    def complain(self, causes: Mapping[str, str]) -> None:
        faulty = [(card, widget) for card in self.cards.values() if (widget := card.complain(causes))]
        card, widget = faulty[0]
        widget.setFocus()
        self.ensureWidgetVisible(card)
        QTimer.singleShot(0, self, lambda: self.ensureWidgetVisible(widget))  # once the alerts have taken their room


def screen(host: StepHost, step: Questions, run: StepRun[QuestionsState]) -> Screen:
    def submit() -> None:
        try:
            step.answer(run, form.entries())
        except AnswerError as error:
            form.complain(error.causes)
        else:
            host.finish()

    # Format 1 has one questionnaire at each end, and titles to match.
    title = {"before": "study.before_title", "after": "study.after_title"}.get(run.id, "study.questions_title")
    form = QuestionnaireScreen(step.title or tr(title), step.due(run), run.state.entries)
    form.changed.connect(lambda: host.attempt(lambda: run.save(QuestionsState(entries=form.entries()))))
    form.submitted.connect(lambda: host.attempt(submit))
    return form
