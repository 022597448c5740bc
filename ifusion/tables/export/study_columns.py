"""The columns that a study words itself: its judgments of pages, and its questions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ifusion.signals.columns import Column
from ifusion.signals.scale import Scale, labelled_points

JUDGED_TABLES = ("rated_pages", "ratings")  # those with a column for every judgment
_MOST_WORDINGS = 20  # a question that holds the participant's id has one for each person


def worded_column(question: str, ends: tuple[int, int] | None, labels: Sequence[str]) -> Column:
    """As one person was asked. `named_column` gives it a name and a meaning."""
    if ends is None:
        return Column("", "number", "", question=question)
    labelled = labelled_points(range(ends[0], ends[1] + 1), labels)
    return Column("", "integer", "", "", *ends, question=question, labels=tuple(labelled.items()))


def named_column(name: str, asked: Iterable[Column], where: str = "") -> Column:
    """A question may differ by condition, or between versions of a study. Only what holds for all is said."""
    columns = list(dict.fromkeys(asked))
    column, questions = columns[0], list(dict.fromkeys(each.question for each in columns))[:_MOST_WORDINGS]
    if len({(each.minimum, each.maximum) for each in columns}) > 1:
        column = worded_column("", None, ())
    labels = column.labels if all(each.labels == column.labels for each in columns) else ()
    quoted = " or ".join(f"“{question}”" for question in questions)
    explained = "; ".join(f"{point} = {label}" for point, label in labels)
    meaning = f"The answer to {quoted}{where}" + (f" ({explained})." if labels else ".")
    return replace(column, name=name, meaning=meaning, question=" / ".join(questions), labels=labels)


def judgment_columns(judgments: Iterable[tuple[str, Scale]]) -> dict[str, Column]:
    """From each wording of each judgment, with the name of its column."""
    asked: dict[str, list[Column]] = {}
    for name, scale in dict.fromkeys(judgments):
        asked.setdefault(name, []).append(worded_column(scale.text, (scale.minimum, scale.maximum), scale.labels))
    return {name: replace(named_column(name, columns), public=True) for name, columns in asked.items()}
