"""Coming to a study: new or returning, consent, the participant id, and the word before the task."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout

from ifusion.study.definition.study import Study
from ifusion.study.run.consent import consent_form, contact_line
from ifusion.study.texts import StudyTexts
from ifusion.ui.study.frame import Alert, Option, StepScreen, field, selectable, show_folder
from ifusion.ui.widgets import Card, Screen, button, label, row


class ReturningScreen(Screen):
    """Shows nothing of those who came before: only their own id lets them back in."""

    new = Signal()
    returned = Signal(str)
    left = Signal()

    def __init__(
        self, study: Study, unnamed: Sequence[tuple[str, Callable[[], object]]], stranded: Sequence[Path]
    ) -> None:
        """`unnamed` has the time of consent, and the way back in, of each who stopped before getting an id."""
        super().__init__(study.settings.title)
        texts = study.texts
        self.first = button(texts.new_participant, self.new.emit, primary=True)
        newcomer = Card(label(texts.new_heading, "heading"))
        newcomer.column.addLayout(row(self.first, None))
        self.id, self.alert = field(texts.id_label, width=260), Alert()
        self.id.setPlaceholderText(texts.id_label)
        self.id.returnPressed.connect(self._return)
        returner = Card(label(texts.returning_heading, "heading"), label(texts.returning_help))
        returner.column.addLayout(row(self.id, button(texts.go_on, self._return), None))
        returner.column.addWidget(self.alert)
        for time, resume in unnamed:
            returner.column.addLayout(row(button(texts.resume_unnamed.format(time=time), resume), None))
        if stranded:
            returner.column.addWidget(label(texts.stranded))
        for folder in stranded:
            returner.column.addLayout(row(button(texts.show_file, partial(show_folder, folder)), None))
        for widget in (label(texts.returning), newcomer, returner):
            self.column.addWidget(widget)
        self.column.addLayout(row(button(texts.leave, self.left.emit), None))
        self.column.addWidget(selectable(contact_line(study), "quiet"))
        self.column.addStretch(1)

    def _return(self) -> None:
        self.returned.emit(self.id.text())


class ConsentScreen(Screen):
    """The screen itself has the keyboard at first, so that the arrow keys scroll its text."""

    agreed = Signal(bool, bool)  # to the camera, to publication
    declined = Signal()

    def __init__(self, study: Study) -> None:
        form, self._texts = consent_form(study), study.texts
        super().__init__(form.title, 1180)
        if form.introduction:
            self.column.addWidget(selectable(form.introduction))
        grid = QGridLayout()
        self.column.addLayout(grid)
        places = (0, 0, 1, 2), (1, 0), (1, 1)  # the task across the top; what is recorded beside the person's rights
        for (heading, paragraphs), place in zip(form.sections, places, strict=True):
            section = Card(label(heading, "heading"), *map(selectable, paragraphs))
            section.column.setSpacing(5)
            section.column.addStretch()
            grid.addWidget(section, *place)
        grid.setColumnStretch(0, 7)
        grid.setColumnStretch(1, 3)
        self.column.setSpacing(6)
        self.take_part, self.camera, self.publish = (
            self._add_choice(text) for text in (form.agree, form.camera, form.publish)
        )
        self._required = [self.take_part, *([self.camera] if study.settings.camera == "required" else [])]
        self.alert = Alert()
        self.agree = button(self._texts.consent_given, self._agree, primary=True)
        footer = row(self.agree, button(self._texts.consent_refused, self.declined.emit))
        footer.addWidget(self.alert, 1)  # above the buttons, it would push them off a small screen
        footer.addStretch()
        self.column.addLayout(footer)
        self.column.addStretch(1)

    def _add_choice(self, text: str) -> QCheckBox:
        option = Option(QCheckBox(), text)
        self.column.addWidget(option)
        option.setHidden(not text)
        return option.box

    def _agree(self) -> None:
        if missing := next((box for box in self._required if not box.isChecked()), None):
            self.alert.say(self._texts.consent_missing.format(box=missing.accessibleName()))
            missing.setFocus()
        else:
            self.agreed.emit(self.camera.isChecked(), self.publish.isChecked())


class IdentityScreen(StepScreen):
    chosen = Signal(str, bool)  # the id, and whether the computer is this person's alone

    def __init__(self, texts: StudyTexts, offered: str) -> None:
        super().__init__(texts.id_title)
        self.id, self.alert = field(texts.id_label, offered, 360), Alert()
        self.id.setReadOnly(bool(offered))
        self.id.setStyleSheet("font-size: 20pt; font-weight: 600;")
        self.id.returnPressed.connect(self._choose)
        own = Option(QCheckBox(), texts.own_computer)
        self.own_computer = own.box
        self.column.addWidget(Card(label(texts.id_random if offered else texts.id_typed), self.id, self.alert))
        self.column.addWidget(own)
        self.add_footer(texts, texts.go_on, self._choose)
        self.column.addStretch(1)
        self.first = self.id

    def _choose(self) -> None:
        self.chosen.emit(self.id.text(), self.own_computer.isChecked())


class ReadyScreen(StepScreen):
    """Nothing is timed or recorded until the person says so."""

    begun = Signal()

    def __init__(self, study: Study, number: int, resuming: bool) -> None:
        texts, settings = study.texts, study.settings
        super().__init__(texts.resume_title if resuming else texts.ready_title)
        if settings.sessions > 1:
            self.column.addWidget(label(texts.session.format(number=number, total=settings.sessions), "quiet"))
        paragraphs = (texts.resume_note if resuming else "", study.protocol.outline(study), settings.instructions)
        self.column.addWidget(Card(*(label(text) for text in paragraphs if text)))
        self.first = self.add_footer(texts, texts.go_on if resuming else texts.begin, self.begun.emit)
        self.column.addStretch(1)
