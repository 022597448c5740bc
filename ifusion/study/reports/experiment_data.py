"""Reads the tables of an experiment from a merged data set."""

from dataclasses import dataclass

import pandas as pd

from ifusion.errors import InputError
from ifusion.reports.dataset import DataSet

_TRIALS = ("UserId", "Position", "PageID", "RT")
_CHOICES = ("UserId", "Position", "RT", "Control", "Correct", "Undecided", "HighSide", "ShuffledLead")


@dataclass(frozen=True)
class ExperimentData:
    trials: pd.DataFrame
    choices: pd.DataFrame | None  # None for the basket experiment, whose trials say it all
    answers: pd.DataFrame  # a row per participant, a column per question


def read_experiments(dataset: DataSet) -> list[ExperimentData]:
    """One for each protocol that the study ran."""
    if dataset.folder is None or not dataset.has("trials"):
        return []
    protocols = dataset.read("trials", ("Protocol",), complete=True)["Protocol"]
    if protocols.empty or not protocols.isin(["basket", "pairs"]).all():
        raise InputError("Protocol must be basket or pairs in every row.", dataset.folder / "trials.csv")
    answers = pd.DataFrame()
    if dataset.has("answers"):
        given = dataset.read("answers", ("UserId", "Question", "Answer"), complete=True).dropna()
        answers = given.drop_duplicates(["UserId", "Question"]).pivot(
            index="UserId", columns="Question", values="Answer"
        )
    found = []
    if (protocols == "basket").any():
        found.append(
            ExperimentData(_rows(dataset, "trials", "basket", (*_TRIALS, "InBasket", "Chosen")), None, answers)
        )
    if (protocols == "pairs").any():
        trials = _rows(dataset, "trials", "pairs", (*_TRIALS, "Details", "DetailWords"))
        found.append(ExperimentData(trials, _rows(dataset, "choices", "pairs", _CHOICES), answers))
    return found


def _rows(dataset: DataSet, table: str, protocol: str, columns: tuple[str, ...]) -> pd.DataFrame:
    protocols = dataset.read(table, ("Protocol",)).get("Protocol")
    return dataset.read(table, columns, complete=True, rows=None if protocols is None else protocols == protocol)
