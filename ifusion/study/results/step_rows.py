"""Ties a bundle's views, ratings and rows to the steps and conditions that they belong to."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

import numpy as np
import pyarrow as pa

from ifusion.fusion.arrays import Floats, first_rows
from ifusion.fusion.ordinal.pooling import pooled_values
from ifusion.signals.declarations import SIGNALS
from ifusion.signals.fold import PageView
from ifusion.signals.recording import Rating
from ifusion.study.results.bundle import STEP, Bundle
from ifusion.study.results.validation import judgment_points
from ifusion.tables.export.session_rows import Judged, SessionRows, StepRows
from ifusion.tables.export.study_columns import worded_column
from ifusion.tables.schema import DESIGN, RATED_PAGES

_DESIGN_NAMES = [column.name for column in DESIGN]
_measures = attrgetter(*(signal.attribute for signal in SIGNALS))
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


def with_rated_pages(rows: SessionRows, bundle: Bundle, views: Sequence[PageView], steps: StepRows) -> SessionRows:
    columns = _judgment_columns(bundle)
    judgments = [(columns[scale.id], scale) for scale in bundle.judgments]
    table, judged = _rated_pages(views, steps)
    return replace(
        rows.adding_columns("rated_pages", table), judgments=judgments, judged={**rows.judged, "rated_pages": judged}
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
    for view in views:
        if step := bundle.step_of(view.document):
            step_ids[view.document] = step.id
            read_in.setdefault(view.page, {})[step.id] = None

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
            placed = rating if position == rating.position else replace(rating, position=position)
            ratings.append((placed, tasks[0] if tasks else None, judged))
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


def _rated_pages(views: Sequence[PageView], steps: StepRows) -> tuple[dict[str, Any], list[Judged]]:
    """The table's columns, pooled by the code that the models use; and each row's judgments."""
    rated = [at for at, rating in enumerate(steps.view_ratings) if rating]
    readings: dict[tuple[str | None, str], int] = {}
    of_view = np.array([readings.setdefault((steps.design[at][0], views[at].page), len(readings)) for at in rated], int)
    first = [rated[row] for row in first_rows(of_view).tolist()]
    judged = [steps.view_ratings[at] for at in first]
    table: dict[str, Any] = {
        **{name: [steps.design[at][place] for at in first] for place, name in enumerate(_DESIGN_NAMES)},
        "PageID": [views[at].page for at in first],
        "ER": [each.get("ER") for each in judged],
        "Views": np.bincount(of_view),
    }
    values = np.array([_measures(views[at]) for at in rated], float).reshape(-1, len(SIGNALS)).T
    measures = {signal.column: each for signal, each in zip(SIGNALS, values, strict=True)}
    for signal in SIGNALS:
        pooled = pooled_values(measures[signal.column], signal.pool, of_view, len(first), lambda: measures["RT"])
        table[signal.column] = _rounded(pooled, 4 if _TYPES[signal.column] == "number" else 0)
    return table, judged


def _rounded(values: Floats, digits: int) -> pa.Array:
    """By Python, since numpy rounds some halves the other way. Few values have digits to lose."""
    rounded, is_empty = values.round(digits), np.isnan(values)
    for at in np.flatnonzero((rounded != values) & ~is_empty).tolist():
        rounded[at] = round(float(values[at]), digits)
    return pa.array(rounded, mask=is_empty)
