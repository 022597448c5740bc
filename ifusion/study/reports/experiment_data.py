"""Reads the tables of an experiment from a merged data set."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ifusion.errors import InputError
from ifusion.tables.read.reader import read_table
from ifusion.tables.read.views import read_column
from ifusion.tables.schema import TABLES

_TRIALS = ("UserId", "Position", "PageID", "RT")
_CHOICES = ("UserId", "Position", "RT", "Control", "Correct", "Undecided", "HighSide", "ShuffledLead")


@dataclass(frozen=True)
class ExperimentData:
    trials: pd.DataFrame
    choices: pd.DataFrame | None  # None for the basket experiment, whose trials say it all
    answers: pd.DataFrame  # a row per participant, a column per question


def _read(folder: Path, name: str, wanted: tuple[str, ...]) -> pd.DataFrame:
    columns = {column.name: column for column in TABLES[name].columns}
    table = read_table(folder / f"{name}.csv", expected=columns)
    if lacking := [each for each in wanted if each not in table.cells]:
        raise InputError(f"the header lacks {', '.join(lacking)}.", table.file, table.header_line)
    frame = pd.DataFrame({each: read_column(table, each, columns[each]) for each in wanted}, index=table.cells.index)
    for flag in [each for each in wanted if columns[each].type == "flag"]:
        if (empty := frame[flag].isna().to_numpy()).any():
            raise table.error(f"{flag} is empty, but must be T or F.", int(empty.argmax()))
        frame[flag] = frame[flag].astype(bool)
    return frame


def read_experiment(folder: Path) -> ExperimentData:
    protocols = set(_read(folder, "trials", ("Protocol",))["Protocol"])
    if protocols not in ({"basket"}, {"pairs"}):
        raise InputError("Protocol must be basket in every row, or pairs in every row.", folder / "trials.csv")
    answers = pd.DataFrame()
    if (folder / "answers.csv").is_file():
        given = _read(folder, "answers", ("UserId", "Question", "Answer")).dropna()
        answers = given.drop_duplicates(["UserId", "Question"]).pivot(
            index="UserId", columns="Question", values="Answer"
        )
    if protocols == {"basket"}:
        return ExperimentData(_read(folder, "trials", (*_TRIALS, "InBasket", "Chosen")), None, answers)
    trials = _read(folder, "trials", (*_TRIALS, "Details", "DetailWords"))
    return ExperimentData(trials, _read(folder, "choices", _CHOICES), answers)
