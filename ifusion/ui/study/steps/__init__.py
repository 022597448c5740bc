"""The widget of each type of step.

Each is a function of the host, the step and its run. It gives the screen to show, or None if it has already finished.
"""

from collections.abc import Callable
from typing import Any

from ifusion.study.steps.run import StepRun
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.study.steps import browse, camera, catalog, instructions, questions, rate
from ifusion.ui.widgets import Screen

STEP_WIDGETS: dict[str, Callable[[StepHost, Any, StepRun[Any]], Screen | None]] = {
    "instructions": instructions.screen,
    "questions": questions.screen,
    "camera": camera.screen,
    "browse": browse.screen,
    "rate": rate.screen,
    "basket": catalog.screen,
    "pairs": catalog.screen,
}
