"""Coming to a study: new or returning, consent, and the participant id."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout

from ifusion.i18n import tr
from ifusion.study.definition.study import Study
from ifusion.study.run.consent import consent_form, contact_line
from ifusion.ui.study.frame import StepScreen, show_folder
from ifusion.ui.widgets import Alert, Card, Option, Screen, button, field, label, row, selectable

_CONSENT_WIDTH = 1180
_BLANK_END = 30  # pixels of margin below the last line
_SIDE, _GAP = 28, 8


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
        self.first = button(tr("study.new_participant"), self.new.emit, primary=True)
        newcomer = Card(label(tr("study.new_heading"), "heading"))
        newcomer.column.addLayout(row(self.first, None))
        self.id, self.alert = field(tr("study.id_label"), width=260), Alert()
        self.id.setPlaceholderText(tr("study.id_label"))
        self.id.returnPressed.connect(self._return)
        returner = Card(label(tr("study.returning_heading"), "heading"), label(tr("study.returning_help")))
        returner.column.addLayout(row(self.id, button(tr("study.go_on"), self._return), None))
        returner.column.addWidget(self.alert)
        for time, resume in unnamed:
            returner.column.addLayout(row(button(tr("study.resume_unnamed", time=time), resume), None))
        if stranded:
            returner.column.addWidget(label(tr("study.stranded")))
        for folder in stranded:
            returner.column.addLayout(row(button(tr("study.show_file"), partial(show_folder, folder)), None))
        for widget in (label(tr("study.returning")), newcomer, returner):
            self.column.addWidget(widget)
        self.column.addLayout(row(button(tr("study.leave"), self.left.emit), None))
        self.column.addWidget(selectable(contact_line(study), "quiet"))
        self.column.addStretch(1)

    def _return(self) -> None:
        self.returned.emit(self.id.text())


class _PinnedCard(Card):
    """Lies below the part of a screen that scrolls."""

    def __init__(self, screen: Screen) -> None:
        super().__init__()
        self.setParent(screen)
        self.column.setSpacing(4)
        self.column.setContentsMargins(14, _GAP, 14, _GAP)
        self._screen = screen
        screen.installEventFilter(self)
        screen.viewport().installEventFilter(self)  # which narrows when the scroll bar appears

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            screen, above = self._screen, self._screen.viewport().geometry()
            width = min(_CONSENT_WIDTH, above.width() - 2 * _SIDE)
            height = self.heightForWidth(width)
            self.setGeometry(above.x() + (above.width() - width) // 2, screen.height() - height - _GAP, width, height)
            if screen.viewportMargins().bottom() != height + 2 * _GAP:
                screen.setViewportMargins(0, 0, 0, height + 2 * _GAP)
        return False


class ConsentScreen(Screen):
    """The screen itself has the keyboard at first, so that the arrow keys scroll its text."""

    agreed = Signal(bool, bool)  # to the camera, to publication
    declined = Signal()

    def __init__(self, study: Study) -> None:
        form = consent_form(study)
        super().__init__(form.title, _CONSENT_WIDTH)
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
        self.column.addStretch(1)
        self._choices = _PinnedCard(self)
        self.take_part, self.camera, self.publish = (
            self._add_choice(text) for text in (form.agree, form.camera, form.publish)
        )
        self._required = [self.take_part, *([self.camera] if study.settings.camera == "required" else [])]
        self.alert = Alert()
        self.agree = button(tr("study.consent_given"), self._agree, primary=True)
        footer = row(self.agree, button(tr("study.consent_refused"), self.declined.emit))
        footer.addWidget(self.alert, 1)  # above the buttons, it would push them off a small screen
        footer.addStretch()
        self.more = label(tr("study.consent_more"), "strong")
        self.more.setWordWrap(False)
        footer.addWidget(self.more)
        self._choices.column.addLayout(footer)
        self.verticalScrollBar().rangeChanged.connect(self._show_whether_more)
        self.verticalScrollBar().valueChanged.connect(self._show_whether_more)
        self._show_whether_more()

    def _show_whether_more(self) -> None:
        bar = self.verticalScrollBar()
        self.more.setVisible(bar.maximum() - bar.value() > _BLANK_END)

    def _add_choice(self, text: str) -> QCheckBox:
        option = Option(QCheckBox(), text)
        self._choices.column.addWidget(option)
        option.setHidden(not text)
        return option.box

    def _agree(self) -> None:
        if missing := next((box for box in self._required if not box.isChecked()), None):
            self.alert.say(tr("study.consent_missing", box=missing.accessibleName()))
            missing.setFocus()
        else:
            self.agreed.emit(self.camera.isChecked(), self.publish.isChecked())


class IdentityScreen(StepScreen):
    chosen = Signal(str, bool)  # the id, and whether the computer is this person's alone

    def __init__(self, offered: str) -> None:
        super().__init__(tr("study.id_title"))
        self.id, self.alert = field(tr("study.id_label"), offered, 360), Alert()
        self.id.setReadOnly(bool(offered))
        self.id.setProperty("role", "participant")
        self.id.returnPressed.connect(self._choose)
        own = Option(QCheckBox(), tr("study.own_computer"))
        self.own_computer = own.box
        self.column.addWidget(
            Card(label(tr("study.id_random") if offered else tr("study.id_typed")), self.id, self.alert)
        )
        self.column.addWidget(own)
        self.add_footer(tr("study.go_on"), self._choose)
        self.column.addStretch(1)
        self.first = self.id

    def _choose(self) -> None:
        self.chosen.emit(self.id.text(), self.own_computer.isChecked())
