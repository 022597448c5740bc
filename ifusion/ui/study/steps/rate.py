"""Rating pages."""

from ifusion.study.steps.rate import Rate, RateState
from ifusion.study.steps.run import StepRun
from ifusion.ui.rating import RatingScreen
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.widgets import Screen


def screen(host: StepHost, step: Rate, run: StepRun[RateState]) -> Screen:
    shown = RatingScreen(step.queue(run), step.scales(run.study))
    shown.finished.connect(host.finish)
    shown.postponed.connect(host.left)
    return shown
