"""Expands a study file of format 1, which names one protocol, into steps.

Their ids are `before`, `camera`, `task`, `rating` and `after`, as in the upgrades of old progress and old bundles.
"""

from collections.abc import Iterator, Mapping
from copy import copy
from functools import cache
from typing import Any

from pydantic import Field, create_model

from ifusion.study.definition.flow import Group, ListedStep
from ifusion.study.settings import ConfigModel, Line, Mistake, Prose, StudySettings
from ifusion.study.steps.base import Step, Task
from ifusion.study.steps.basket import Basket
from ifusion.study.steps.browse import Browse
from ifusion.study.steps.camera import CameraCheck
from ifusion.study.steps.pairs import Pairs
from ifusion.study.steps.question import Question, mistakes_among
from ifusion.study.steps.questions import Questions
from ifusion.study.steps.rate import Rate

PROTOCOLS: dict[str, type[Task[Any]]] = {"surfing": Browse, "basket": Basket, "pairs": Pairs}
_DEFAULTS = {"pairs": {"control_pairs": 0}}  # where format 2 has another


class Format1Settings(StudySettings):
    protocol: Line
    """What participants do. Its settings are in the table of the same name."""
    instructions: Prose = ""
    """Shown just before the task begins."""
    count_removed: bool = False
    """Whether results say how many pages were removed in review. The consent then says so."""
    before: list[Question] = Field(default=[], max_length=200)
    """Questions asked before the task."""
    after: list[Question] = Field(default=[], max_length=200)
    """Questions asked after the task."""


@cache
def protocol_table(protocol: str) -> type[ConfigModel]:
    """The keys under `[surfing]`, `[basket]` or `[pairs]`."""
    fields: dict[str, Any] = {
        name: (field.annotation, field)
        for name, field in PROTOCOLS[protocol].model_fields.items()
        if name not in (*Task.model_fields, "search", "panel", "answer", "until")
    }
    for name, default in _DEFAULTS.get(protocol, {}).items():
        annotation, field = fields[name]
        fields[name] = annotation, copy(field)
        fields[name][1].default = default
    return create_model(protocol, __base__=ConfigModel, **fields)


def question_mistakes(settings: Format1Settings) -> Iterator[Mistake]:
    lists = {"before": settings.before, "after": settings.after}
    return mistakes_among({(when, index): each for when in lists for index, each in enumerate(lists[when])})


def expand(settings: Format1Settings, table: Mapping[str, Any]) -> Group:
    """`table` is the protocol's, and has been checked."""
    table = {**_DEFAULTS.get(settings.protocol, {}), **table}
    task = PROTOCOLS[settings.protocol](id="task", instructions=settings.instructions, **table)
    steps: list[Step[Any]] = [
        *([Questions(id="before", questions=settings.before)] if settings.before else []),
        CameraCheck(id="camera"),
        task,
        *([Rate(id="rating")] if isinstance(task, Browse) else []),
        *([Questions(id="after", questions=settings.after)] if settings.after else []),
    ]
    return Group([ListedStep.plain(step, (settings.protocol if step is task else step.id,)) for step in steps])
