"""A screen of text."""

from pydantic import Field

from ifusion.study.settings import Line, Prose
from ifusion.study.steps.base import Step
from ifusion.study.steps.run import StepState


class Instructions(Step[StepState]):
    """Shows a text, and waits for the participant to continue."""

    type_name = "instructions"

    title: Line = ""
    """The screen's heading. Empty gives "Instructions"."""
    text: Prose = Field(min_length=1)
    """What is shown."""
