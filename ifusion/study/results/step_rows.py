"""Ties a bundle's views, ratings and rows to the steps and conditions that they belong to."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import first_rows
from ifusion.fusion.ordinal.pooling import pool
from ifusion.signals.declarations import SIGNALS
from ifusion.signals.events import Kind
from ifusion.signals.fold import PageView
from ifusion.signals.recording import Rating
from ifusion.study.results.bundle import STEP, Bundle
from ifusion.study.results.validation import judgment_points
from ifusion.tables.export.session_rows import Judged, SessionRows, StepRows
from ifusion.tables.export.study_columns import worded_column
from ifusion.tables.schema import DESIGN, RATED_PAGES

_DESIGN_NAMES = [column.name for column in DESIGN]
_TYPES = {column.name: column.type for column in RATED_PAGES}


def _designs(bundle: Bundle) -> dict[str | None, tuple[str | None, ...]]:
    """The values of DESIGN for each step's id, and for what lies outside every step."""
    between = bundle.plan.condition or None
    return {None: (None, between, None)} | {
        step.id: (step.id, between, step.condition or None) for step in bundle.plan.steps
    }


def _judgment_columns(bundle: Bundle) -> dict[str, str]:
    first, *others = judgment_points(bundle.judgments)
    return {first: "ER"} | {name: name for name in others}


def with_judgments(rows: SessionRows, bundle: Bundle, rated: Sequence[Mapping[str, Any]]) -> SessionRows:
    """`rated` are the session's rated pages."""
    columns = _judgment_columns(bundle)
    judged = [{name: row[name] for name in columns.values() if name in row} for row in rated]
    judgments = [(columns[scale.id], scale) for scale in bundle.judgments]
    return replace(
        rows.adding({"rated_pages": rated}), judgments=judgments, judged={**rows.judged, "rated_pages": judged}
    )


def with_answers(rows: SessionRows, bundle: Bundle) -> SessionRows:
    answers, questions = [], {}
    for each in bundle.answers:
        answers.append(
            {
                "Questionnaire": each.questionnaire,
                "Question": each.question,
                "Answer": each.value or None,
                "Type": each.type or None,
                "Wording": each.wording or None,
                "Passed": each.passed,
            }
        )
        if each.wording:
            questions[each.questionnaire, each.question] = worded_column(each.wording, each.ends, each.labels)
    return replace(rows.adding({"answers": answers}), questions=questions)


def step_rows(bundle: Bundle, views: Sequence[PageView]) -> StepRows:
    step_ids: dict[int | None, str] = {}
    read_in: dict[str, dict[str, None]] = {}  # for each page its steps, in order
    for event in bundle.recording.events:
        if event.kind is Kind.OPEN and (step := bundle.step_of(event.document or 0)):
            step_ids[event.document] = step.id
            read_in.setdefault(event.details["page"], {})[step.id] = None

    values: dict[tuple[str | None, str], dict[str, int]] = {}
    ratings: list[tuple[Rating, str | None, Judged]] = []
    answered: set[tuple[str, str, tuple[str, ...]]] = set()
    columns = _judgment_columns(bundle)
    position = 0
    for step in bundle.steps:
        for rating in sorted(step.ratings, key=lambda each: each.position):
            tasks = [task for task in read_in.get(rating.page, ()) if task in step.rated_steps]
            # An answer that was given on leaving the page stands for its task, whatever is asked later.
            tasks = [task for task in tasks if (task, rating.page, step.judgments) not in answered]
            answered |= {(task, rating.page, step.judgments) for task in tasks}
            given = zip(step.judgments, (rating.value, *rating.further), strict=False)
            judged = {columns[name]: value for name, value in given if value is not None}
            for task in tasks:
                values.setdefault((task, rating.page), {}).update(judged)
            position = max(position + 1, rating.position)  # the store reuses that of a page that is rated again
            ratings.append((replace(rating, position=position), tasks[0] if tasks else None, judged))
    designs = _designs(bundle)
    return StepRows(
        [designs[step_ids.get(view.document)] for view in views],
        [values.get((step_ids.get(view.document), view.page), {}) for view in views],
        ratings,
    )


def design_by_step(bundle: Bundle) -> dict[str | None, dict[str, str | None]]:
    return {step: dict(zip(_DESIGN_NAMES, design, strict=True)) for step, design in _designs(bundle).items()}


def experiment_rows(bundle: Bundle) -> dict[str, list[dict[str, Any]]]:
    designs = design_by_step(bundle)
    return {name: [row | designs[row.get(STEP)] for row in rows] for name, rows in bundle.tables.items()}


def rated_pages(views: Sequence[PageView], steps: StepRows) -> list[dict[str, Any]]:
    """Pooled by the code that the models use."""
    rated = [at for at, rating in enumerate(steps.view_ratings) if rating]
    if not rated:
        return []
    measures = {each.column: np.array([getattr(views[at], each.attribute) for at in rated], float) for each in SIGNALS}
    ids = {"PageID": [views[at].page for at in rated], STEP: [steps.design[at][0] for at in rated]}
    pooled = pool(pd.DataFrame({"SessionId": "one", **ids, **measures}), tuple(measures))
    columns = {name: values.tolist() for name, values in pooled.values.items()}
    return [
        {
            **dict(zip(_DESIGN_NAMES, steps.design[rated[first]], strict=True)),
            "PageID": views[rated[first]].page,
            **steps.view_ratings[rated[first]],
            "Views": int(pooled.visits[row]),
            **{name: _typed(name, values[row]) for name, values in columns.items()},
        }
        for row, first in enumerate(first_rows(pooled.of_view))
    ]


def _typed(column: str, value: float) -> float | None:
    if np.isnan(value):
        return None
    return bool(value) if _TYPES[column] == "flag" else round(value) if _TYPES[column] == "integer" else round(value, 4)
