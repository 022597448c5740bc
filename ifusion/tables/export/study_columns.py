"""The columns that a study words itself: its judgments of pages, and its questions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ifusion.signals.columns import Column
from ifusion.signals.scale import Scale

JUDGED_TABLES = ("rated_pages", "ratings")  # those with a column for every judgment


def one_wording(columns: Sequence[Column]) -> Column:
    """A question may be worded in several ways, by condition or in versions of a study."""
    first, questions = columns[0], list(dict.fromkeys(column.question for column in columns))
    limits = {(column.minimum, column.maximum) for column in columns}
    labels = first.labels if all(column.labels == first.labels for column in columns) else ()
    quoted = " or ".join(f"“{question}”" for question in questions)
    explained = "; ".join(f"{point} = {label}" for point, label in labels)
    return replace(
        first if len(limits) == 1 else replace(first, minimum=None, maximum=None),
        meaning=f"The answer to {quoted}{first.meaning}" + (f" ({explained})." if labels else "."),
        question=" / ".join(questions),
        labels=labels,
    )


def judgment_columns(judgments: Iterable[tuple[str, Scale]]) -> dict[str, Column]:
    """From each wording of each judgment, with the name of its column."""
    worded: dict[str, list[Column]] = {}
    for name, scale in dict.fromkeys(judgments):
        column = Column(name, "integer", "", "", scale.minimum, scale.maximum, public=True, question=scale.text)
        worded.setdefault(name, []).append(replace(column, labels=tuple(scale.labelled.items())))
    return {name: one_wording(columns) for name, columns in worded.items()}
