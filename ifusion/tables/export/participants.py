"""Adds the numeric answers to the table of participants, a column for each question."""

import re

import pandas as pd

from ifusion.tables.schema import MOST_ANSWER_COLUMNS

_NUMBER = r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e-[0-9]{1,2})?"  # as a questionnaire stores one; `007` is text
_LONGEST_NAME = 54  # SPSS takes 64 bytes, and an ending may follow


def with_numeric_answers(people: pd.DataFrame, answers: pd.DataFrame, sessions: pd.DataFrame) -> pd.DataFrame:
    given = answers.dropna(subset="Answer").merge(sessions[["SessionId", "SessionNumber"]], on="SessionId")
    is_number = given["Answer"].str.fullmatch(_NUMBER)
    given = given[is_number.groupby([given["Questionnaire"], given["Question"]]).transform("all").astype(bool)]
    users, columns = people["UserId"].astype("str"), {}
    taken = {name.lower() for name in people.columns}
    for (session, step, question), rows in given.groupby(["SessionNumber", "Questionnaire", "Question"]):
        name = _column_name(f"{step}_{question}", "" if session == 1 else f"_{session}", taken)
        taken.add(name.lower())
        columns[name] = users.map(dict(zip(rows["UserId"], rows["Answer"].astype(float), strict=True))).astype(float)
        if len(columns) == MOST_ANSWER_COLUMNS:
            break
    return pd.concat([people, pd.DataFrame(columns, index=people.index)], axis=1)


def _column_name(text: str, ending: str, taken: set[str]) -> str:
    """One that R and SPSS take as it is. SPSS ignores case."""
    stem = re.sub(r"^(?![A-Za-z])", "Q", re.sub(r"[^A-Za-z0-9]", "_", text))[:_LONGEST_NAME] + ending
    name, number = stem, 1
    while name.lower() in taken:
        number += 1
        name = f"{stem}.{number}"
    return name
