"""The card of each type of question."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QCheckBox, QGridLayout, QLabel, QRadioButton, QWidget

from ifusion.i18n import tr
from ifusion.signals.scale import labelled_points
from ifusion.study.steps.answers import Entry
from ifusion.study.steps.question import Question
from ifusion.ui.study.steps.slider import Slider
from ifusion.ui.theme import change_role
from ifusion.ui.widgets import Alert, Card, Option, button, field, label, narrow, ring_when_focused, row, text_box

Entries = Mapping[str, Entry]
_CENTRE = Qt.AlignmentFlag.AlignHCenter
_ROWS_PER_HEADING = 8  # so that the labels stay in sight


class QuestionCard(Card):
    changed = Signal()

    def __init__(self, question: Question) -> None:
        super().__init__()
        self.question, self.alert = question, Alert()
        self.first: QWidget = self
        self.setAccessibleName(question.text)
        optional = tr("study.optional_question", question=question.text, optional=tr("study.optional"))
        self.column.addWidget(label(question.text if question.required else optional, "heading"))
        self.column.addWidget(self.alert)

    def entries(self) -> dict[str, Entry]:
        raise NotImplementedError

    def complain(self, causes: Mapping[str, str]) -> QWidget | None:
        """Gives what needs another look, if anything here does."""
        self.alert.say(causes.get(self.question.id, ""))
        return self.first if self.question.id in causes else None

    def _offer_clearing(self) -> None:
        """For an answer that cannot be taken back by the means that gave it."""
        if not self.question.required:
            clear = button(tr("study.clear_answer"), self._clear)
            clear.clicked.connect(lambda: self.first.setFocus())
            self.column.addLayout(row(clear, None))
            clear.setVisible(any(self.entries().values()))
            self.changed.connect(lambda: clear.setVisible(any(self.entries().values())))

    def _clear(self) -> None:
        raise NotImplementedError


class _NumberCard(QuestionCard):
    def __init__(self, question: Question, entries: Entries) -> None:
        super().__init__(question)
        self.first = self._field = field(question.text, str(entries.get(question.id, "")), 160)
        self._field.textChanged.connect(self.changed)
        self.column.addWidget(self._field)

    def entries(self) -> dict[str, Entry]:
        return {self.question.id: self._field.text()}


class _TextCard(QuestionCard):
    def __init__(self, question: Question, entries: Entries) -> None:
        super().__init__(question)
        self.first = self._field = text_box(question.text, str(entries.get(question.id, "")))
        self._field.setFixedHeight(72)
        self._field.textChanged.connect(self.changed)
        self.column.addWidget(self._field)

    def entries(self) -> dict[str, Entry]:
        return {self.question.id: self._field.toPlainText()}


class _SliderCard(QuestionCard):
    def __init__(self, question: Question, entries: Entries) -> None:
        super().__init__(question)
        entry, points = entries.get(question.id), question.points
        self.first = self._slider = Slider(question.text, points, int(str(entry)) if entry else None)
        low, high = (narrow(text, "quiet") for text in question.options or (str(points[0]), str(points[-1])))
        high.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._value = narrow(role="quiet")
        self._value.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.column.addWidget(self._slider)
        self.column.addLayout(row(low, self._value, high))
        self._slider.answered.connect(self._follow)
        self._follow()
        self._offer_clearing()

    def _follow(self) -> None:
        answer, ends = self._slider.answer, " – ".join(self.question.options)
        self._value.setText(tr("study.slider_unanswered") if answer is None else str(answer))
        self._slider.setAccessibleDescription(f"{self._value.text()} {ends}")
        self.changed.emit()

    def _clear(self) -> None:
        self._slider.clear()

    def entries(self) -> dict[str, Entry]:
        return {self.question.id: "" if self._slider.answer is None else str(self._slider.answer)}


class _ChoiceCard(QuestionCard):
    """Options, a scale, or a grid with a scale in each row."""

    def __init__(self, question: Question, entries: Entries) -> None:
        super().__init__(question)
        self._several = question.type == "several"
        self._statements: dict[str, QLabel] = {}
        self._labels = labelled_points(question.points, question.options)
        add = {"scale": self._add_scale, "grid": self._add_grid}.get(question.type, self._add_options)
        self._boxes = add()  # by item, then value
        for item in question.items:
            group, entry = QButtonGroup(self, exclusive=not self._several), entries.get(item.id, "")
            for value, box in self._boxes[item.id].items():
                group.addButton(box)
                box.setAccessibleDescription(item.text)
                box.setChecked(value in entry if self._several else value == entry)
            group.buttonToggled.connect(self.changed)
        self.first = self._first_of(question.items[0].id)
        if not self._several:
            self._offer_clearing()

    def _first_of(self, item: str) -> QWidget:
        return next(iter(self._boxes[item].values()))

    def _add_options(self) -> dict[str, dict[str, QAbstractButton]]:
        options = {
            text: Option(QCheckBox() if self._several else QRadioButton(), text) for text in self.question.options
        }
        self.column.setSpacing(4)
        for option in options.values():
            self.column.addWidget(option)
        return {self.question.id: {text: option.box for text, option in options.items()}}

    def _add_scale(self) -> dict[str, dict[str, QAbstractButton]]:
        grid = QGridLayout()
        self.column.addLayout(grid)
        _add_captions(
            grid, 1, [self._labels.get(point, "") for point in self.question.points], Qt.AlignmentFlag.AlignTop
        )
        return {self.question.id: self._add_points(grid, 0, numbered=True)}

    def _add_grid(self) -> dict[str, dict[str, QAbstractButton]]:
        question, grid, boxes = self.question, QGridLayout(), {}
        self.column.addLayout(grid)
        grid.setColumnStretch(0, max(2, len(question.points) // 2))
        headings = [f"{self._labels.get(point, '')}\n{point}".strip() for point in question.points]
        for number, (item, statement) in enumerate(zip(question.items, question.rows, strict=True)):
            if number % _ROWS_PER_HEADING == 0:
                _add_captions(grid, grid.rowCount(), headings, Qt.AlignmentFlag.AlignBottom)
            line, self._statements[item.id] = grid.rowCount(), narrow(statement)
            grid.addWidget(self._statements[item.id], line, 0)
            boxes[item.id] = self._add_points(grid, line, numbered=False)
        return boxes

    def _add_points(self, grid: QGridLayout, line: int, numbered: bool) -> dict[str, QAbstractButton]:
        boxes: dict[str, QAbstractButton] = {}
        for column, point in enumerate(self.question.points, 1):
            boxes[str(point)] = box = QRadioButton(str(point) if numbered else "")
            box.setAccessibleName(f"{point} {self._labels.get(point, '')}")
            ring_when_focused(box)
            grid.addWidget(box, line, column, _CENTRE)
            grid.setColumnStretch(column, 1)
        return boxes

    def _clear(self) -> None:
        for group in self.findChildren(QButtonGroup):
            if checked := group.checkedButton():
                group.setExclusive(False)
                checked.setChecked(False)
                group.setExclusive(True)

    def entries(self) -> dict[str, Entry]:
        chosen = {
            item: [value for value, box in boxes.items() if box.isChecked()] for item, boxes in self._boxes.items()
        }
        return {item: values if self._several else "".join(values) for item, values in chosen.items()}

    def complain(self, causes: Mapping[str, str]) -> QWidget | None:
        if not self._statements:
            return super().complain(causes)
        for item, statement in self._statements.items():
            change_role(statement, "warning" if item in causes else "body")
        missing = next((item for item in self._statements if item in causes), None)
        self.alert.say(tr("study.rows_needed") if missing else "")
        return self._first_of(missing) if missing else None


def _add_captions(grid: QGridLayout, line: int, texts: Sequence[str], side: Qt.AlignmentFlag) -> None:
    for column, text in enumerate(texts, 1):
        caption = label(text, "quiet")
        caption.setAlignment(_CENTRE | side)
        grid.addWidget(caption, line, column)


def question_card(question: Question, entries: Entries) -> QuestionCard:
    kinds: dict[str, type[_NumberCard | _TextCard | _SliderCard | _ChoiceCard]] = {
        "number": _NumberCard,
        "text": _TextCard,
        "slider": _SliderCard,
    }
    return kinds.get(question.type, _ChoiceCard)(question, entries)
