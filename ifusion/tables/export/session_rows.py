"""Turns recorded sessions into the rows of a data set's tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic_core import to_json

from ifusion.signals.columns import PAGE_VIEWS, Column
from ifusion.signals.declarations import EVENT_TYPES
from ifusion.signals.events import Kind
from ifusion.signals.fold import PageView
from ifusion.signals.recording import Rating, Recording, Session
from ifusion.signals.rules import CAPTURED_BY, RULES_VERSION, Rules
from ifusion.signals.scale import Scale
from ifusion.tables.export.participants import with_answer_columns
from ifusion.tables.export.study_columns import JUDGED_TABLES, judgment_columns
from ifusion.tables.schema import DESIGN, IMPORTED, PROVENANCE, RULES, TABLES, OwnColumns

_OWNERS = ("UserId", "SessionId")  # filled in last, when a merge knows who is who
_ARROW_TYPES = {
    "text": pa.large_string(),
    "time": pa.large_string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "flag": pa.bool_(),
}
_PANDAS_TYPES = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
_VIEW_COLUMNS = [column for column in PAGE_VIEWS if column.name not in _OWNERS]
_RATING_AT = [column.name for column in _VIEW_COLUMNS].index("ER")
_view_values = attrgetter(*(column.attribute for column in _VIEW_COLUMNS if column.name != "ER"))

_PageRow = tuple[str, str | None, str | None]  # id, address and title
Judged = Mapping[str, int]  # the judgments of a page, by column


@dataclass(frozen=True)
class StepRows:
    """What a study's steps say about a session's views and ratings."""

    design: Sequence[tuple[str | None, ...]]  # for each view, the values of DESIGN
    view_ratings: Sequence[Judged]
    ratings: Sequence[tuple[Rating, str | None, Judged]]  # each answer, with the step in which its page was read


def _without_steps(recording: Recording, views: Sequence[PageView]) -> StepRows:
    rated = {each.page: {} if each.value is None else {"ER": each.value} for each in recording.ratings}
    return StepRows(
        [(None,) * len(DESIGN)] * len(views),
        [rated.get(view.page, {}) for view in views],
        [(rating, None, rated[rating.page]) for rating in recording.ratings],
    )


@dataclass(frozen=True)
class SessionRows:
    """One session's share of every table. Arrow holds it in a fraction of the memory that its events took."""

    session: Session  # with the rules that the views were computed by
    pages: Sequence[_PageRow]
    rows: Mapping[str, pa.StructArray]
    judgments: Sequence[tuple[str, Scale]] = ()  # a study's own, each wording with the name of its column
    judged: Mapping[str, Sequence[Judged]] = field(default_factory=dict)  # for each row of the JUDGED_TABLES
    questions: Mapping[tuple[str, str], Column] = field(default_factory=dict)  # by step and id

    def adding(self, tables: Mapping[str, Sequence[Mapping[str, Any]]]) -> "SessionRows":
        """With further tables, whose rows are given by column name."""
        return replace(self, rows={**self.rows, **{name: _array(name, rows) for name, rows in tables.items()}})

    def adding_columns(self, table: str, columns: Mapping[str, Any]) -> "SessionRows":
        fields = list(_row_type(table))
        arrays = [pa.array(columns[each.name], each.type) for each in fields]
        return replace(self, rows={**self.rows, table: pa.StructArray.from_arrays(arrays, fields=fields)})


@cache
def _row_type(table: str) -> pa.StructType:
    columns = [column for column in TABLES[table].columns if column.name not in _OWNERS]
    return pa.struct([(column.name, _ARROW_TYPES[column.type]) for column in columns])


@cache
def _no_rows(table: str) -> pa.StructArray:
    return pa.array([], _row_type(table))


def _array(table: str, rows: Sequence[Any]) -> pa.StructArray:
    return pa.array(rows, _row_type(table)) if rows else _no_rows(table)


def rules_for(session: Session, idle_limit: float | None) -> Rules:
    return session.rules if idle_limit is None else replace(session.rules, idle_limit=idle_limit)


def session_rows(
    recording: Recording,
    views: Sequence[PageView],
    rules: Rules,
    study: Mapping[str, Any] | None = None,
    steps: StepRows | None = None,
) -> SessionRows:
    """`views` are the recording's under `rules`. `study` holds the columns of sessions.csv that only a study has."""
    session, steps = recording.session, steps or _without_steps(recording, views)
    view_rows, imported_from = [], session.provenance.get(IMPORTED.name)
    for view, rated, design in zip(views, steps.view_ratings, steps.design, strict=True):
        values = _view_values(view)
        view_rows.append((*values[:_RATING_AT], rated.get("ER"), *values[_RATING_AT:], *design, imported_from))
    about = {
        "Start": session.started,
        "Duration": round(session.seconds, 3),
        "Ended": session.ended,
        "Scripted": session.scripted,
        "Views": len(views),
        **(study or {}),
        **{column.name: session.provenance.get(column.name) or None for column in PROVENANCE},
        IMPORTED.name: imported_from,
        CAPTURED_BY: ";".join(session.capture_versions) or None,
        "RulesVersion": RULES_VERSION,
        **{column.name: getattr(rules, column.attribute) for column in RULES},
        "RecordedIdleLimit": session.rules.idle_limit,
    }
    listed = {page.id for page in recording.pages}
    given = [each for each in steps.ratings if each[0].page in listed]
    ratings = [
        (rating.page, judged.get("ER"), rating.value is None, rating.position, rating.latency, rating.prompt, step)
        for rating, step, judged in given
    ]
    events, samples = _event_rows(recording)
    tables: dict[str, Sequence[Any]] = {
        "page_views": view_rows,
        "sessions": [about],
        "ratings": ratings,
        "events": events,
        "gaze_samples": samples,
    }
    arrays = {name: _array(name, rows) for name, rows in tables.items()}
    pages = [(page.id, page.url or None, page.title or None) for page in recording.pages]
    return SessionRows(
        replace(session, rules=rules), pages, arrays, judged={"ratings": [judged for *_, judged in given]}
    )


def _event_rows(recording: Recording) -> tuple[list[tuple[Any, ...]], list[tuple[Any, ...]]]:
    pages: dict[int | None, str] = {}
    events: list[tuple[Any, ...]] = []
    samples: list[tuple[Any, ...]] = []
    opening, gaze, measures = Kind.OPEN, Kind.GAZE, EVENT_TYPES[Kind.GAZE].fields  # too slow to look up each time
    for event in recording.events:
        kind, document, details = event.kind, event.document, event.details
        if kind is opening:
            pages[document] = details["page"]
        if kind is gaze:
            samples.append((event.time, document, pages.get(document), *map(details.get, measures)))
        else:
            events.append((event.time, kind, document, pages.get(document), to_json(details) if details else None))
    return events, samples


def assemble(sessions: Sequence[SessionRows]) -> tuple[dict[str, pd.DataFrame], OwnColumns]:
    """The tables by name, with the sessions in time order per person; and the columns that a study words."""
    sessions = sorted(sessions, key=lambda each: (each.session.user, each.session.started))
    owners = {
        "UserId": pd.Categorical(pd.array([each.session.user for each in sessions], "str")),
        "SessionId": pd.Categorical(pd.array([each.session.id for each in sessions], "str")),
    }
    frames, is_study = {}, any("participants" in each.rows for each in sessions)
    for name, table in TABLES.items():
        if name == "pages":
            frames[name] = _frame(name, [_array(name, _page_rows(sessions))])
            continue
        parts = [each.rows.get(name, _no_rows(name)) for each in sessions]
        owner = np.repeat(np.arange(len(parts)), np.array([len(part) for part in parts], int))
        if table.always or len(owner) or (name == "rated_pages" and is_study):
            frame = _frame(name, parts).assign(**{column: ids[owner] for column, ids in owners.items()})
            design = [column.name for column in DESIGN if "Step" in frame and column.name in frame]
            unused = [column for column in (*design, IMPORTED.name) if column in frame and frame[column].isna().all()]
            frames[name] = frame[[column.name for column in table.columns if column.name not in unused]]
    judgments = judgment_columns(judgment for each in sessions for judgment in each.judgments)
    own = dict.fromkeys(("page_views", *JUDGED_TABLES), judgments)
    for name in set(JUDGED_TABLES) & set(frames):
        judged = [row for each in sessions for row in each.judged.get(name, ())]
        for place, column in enumerate(list(judgments)[1:], list(frames[name]).index("ER") + 1):
            frames[name].insert(place, column, pd.Series([row.get(column) for row in judged], dtype="Int64"))
    if "participants" in frames and "answers" in frames:
        questions = (question for each in sessions for question in each.questions.items())
        frames["participants"], own["participants"] = with_answer_columns(frames, questions)
    return frames, own


def _frame(table: str, parts: Sequence[pa.StructArray]) -> pd.DataFrame:
    filled = [part for part in parts if len(part)] or [_no_rows(table)]
    rows = pa.Table.from_struct_array(pa.chunked_array(filled, _row_type(table)))
    frame: pd.DataFrame = rows.to_pandas(types_mapper=_PANDAS_TYPES.get)
    return frame


def _page_rows(sessions: Sequence[SessionRows]) -> list[_PageRow]:
    """Each page once, with the first title that anybody saw."""
    pages: dict[str, _PageRow] = {}
    for each in sessions:
        for page in each.pages:
            if page[0] not in pages or not pages[page[0]][2]:
                pages[page[0]] = page
    return list(pages.values())
