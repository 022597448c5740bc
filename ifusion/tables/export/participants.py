"""Adds to the table of participants their failed checks, and a column for each question with a numeric answer."""

import re
from collections.abc import Iterable, Mapping

import pandas as pd

from ifusion.signals.columns import Column
from ifusion.tables.export.study_columns import named_column
from ifusion.tables.schema import MOST_ANSWER_COLUMNS

_NUMBER = r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e-[0-9]{1,2})?"  # as a questionnaire stores one; `007` is text
_LONGEST_NAME = 54  # SPSS takes 64 bytes, and an ending may follow


def with_answer_columns(
    frames: Mapping[str, pd.DataFrame], questions: Iterable[tuple[tuple[str, str], Column]]
) -> tuple[pd.DataFrame, dict[str, Column]]:
    """The table, and what its new columns mean. `questions` has each as each person was asked it, by step and id."""
    people, answers = frames["participants"], frames["answers"]
    asked: dict[object, list[Column]] = {}
    for key, column in questions:
        asked.setdefault(key, []).append(column)
    users, columns, described = people["UserId"].astype("str"), {}, {}
    checks = answers.dropna(subset="Passed")
    failed = (~checks["Passed"].astype(bool)).groupby(checks["UserId"].astype("str")).sum()
    people = people.assign(FailedChecks=users.map(failed).astype("Int64"))

    given = answers.dropna(subset="Answer").merge(frames["sessions"][["SessionId", "SessionNumber"]], on="SessionId")
    is_number = given["Answer"].str.fullmatch(_NUMBER) & ~given["Type"].isin(["text", "several"])
    given = given[is_number.groupby([given["Questionnaire"], given["Question"]]).transform("all").astype(bool)]
    taken = {name.lower() for name in people.columns}
    for (session, step, question), rows in given.groupby(["SessionNumber", "Questionnaire", "Question"]):
        name = _column_name(f"{step}_{question}", "" if session == 1 else f"_{session}", taken)
        taken.add(name.lower())
        columns[name] = users.map(dict(zip(rows["UserId"], rows["Answer"].astype(float), strict=True))).astype(float)
        if wordings := asked.get((step, question)):
            described[name] = named_column(name, wordings, f" in {step}" + f", session {session}" * (session != 1))
        if len(columns) == MOST_ANSWER_COLUMNS:
            break
    return pd.concat([people, pd.DataFrame(columns, index=people.index)], axis=1), described


def _column_name(text: str, ending: str, taken: set[str]) -> str:
    """One that R and SPSS take as it is. SPSS ignores case."""
    stem = re.sub(r"^(?![A-Za-z])", "Q", re.sub(r"[^A-Za-z0-9]", "_", text))[:_LONGEST_NAME] + ending
    name, number = stem, 1
    while name.lower() in taken:
        number += 1
        name = f"{stem}.{number}"
    return name
