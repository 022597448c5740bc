"""The types of step, in the order in which consent says what each records."""

from typing import Any

from ifusion.study.steps.base import Step
from ifusion.study.steps.basket import Basket
from ifusion.study.steps.browse import Browse
from ifusion.study.steps.camera import CameraCheck
from ifusion.study.steps.instructions import Instructions
from ifusion.study.steps.pairs import Pairs
from ifusion.study.steps.questions import Questions
from ifusion.study.steps.rate import Rate

_TYPES: tuple[type[Step[Any]], ...] = (Instructions, Browse, Rate, Basket, Pairs, Questions, CameraCheck)
STEP_TYPES = {each.type_name: each for each in _TYPES}
