"""A screen of text."""

from ifusion.i18n import tr
from ifusion.study.steps.instructions import Instructions
from ifusion.study.steps.run import StepRun, StepState
from ifusion.ui.study.frame import StepScreen
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.widgets import Card, Screen, selectable


def screen(host: StepHost, step: Instructions, run: StepRun[StepState]) -> Screen:
    """The screen itself has the keyboard at first, so that the arrow keys scroll a long text."""
    shown = StepScreen(step.title or tr("study.instructions_title"))
    shown.column.addWidget(Card(selectable(step.text)))
    shown.add_footer(tr("study.go_on"), host.finish)
    shown.column.addStretch(1)
    return shown
