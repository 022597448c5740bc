"""Reads the tables of an experiment from a merged data set."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from ifusion.errors import InputError
from ifusion.fusion.evaluation.groups import FACTORS
from ifusion.reports.dataset import DataSet

_TRIALS = ("UserId", "Position", "PageID", "RT")
_TRIALS_OF = {"basket": ("InBasket", "Chosen"), "pairs": ("Details", "DetailWords")}
_CHOICES = ("UserId", "Position", "RT", "Control", "Correct", "Undecided", "HighSide", "ShuffledLead")


@dataclass(frozen=True)
class ExperimentData:
    trials: pd.DataFrame
    choices: pd.DataFrame | None  # None for the basket experiment, whose trials say it all
    answers: pd.DataFrame  # a row per participant, a column per question
    types: Mapping[str, str]  # of those questions, where the data set says
    step: str = ""  # empty if it is the only one of its protocol

    def labelled(self, text: str) -> str:
        return f"{text} ({self.step})" if self.step else text


def read_experiments(dataset: DataSet) -> list[ExperimentData]:
    """One for each basket or pairs step that the study ran."""
    if dataset.folder is None or not dataset.has("trials"):
        return []
    protocols = dataset.read("trials", ("Protocol",), complete=True)["Protocol"]
    if protocols.empty or not protocols.isin(["basket", "pairs"]).all():
        raise InputError("Protocol must be basket or pairs in every row.", dataset.folder / "trials.csv")
    (answers, types), found = _answers(dataset), []
    for protocol in sorted(protocols.unique()):
        trials = _rows(dataset, "trials", protocol, (*_TRIALS, *_TRIALS_OF[protocol]))
        choices = _rows(dataset, "choices", protocol, _CHOICES) if protocol == "pairs" else None
        if "Step" not in trials or trials["Step"].nunique() < 2:
            found.append(ExperimentData(trials, choices, answers, types))
            continue
        if choices is not None and "Step" not in choices:
            raise InputError("the header lacks Step, which trials.csv has.", dataset.folder / "choices.csv")
        for step, rows in trials.groupby("Step"):
            own = None if choices is None else choices[choices["Step"] == step]
            found.append(ExperimentData(rows, own, answers, types, str(step)))
    return found


def _answers(dataset: DataSet) -> tuple[pd.DataFrame, dict[str, str]]:
    """A question that several steps ask has a column for each."""
    if not dataset.has("answers"):
        return pd.DataFrame(), {}
    given = dataset.read("answers", ("UserId", "Question", "Answer"), complete=True).dropna()
    if (steps := dataset.read("answers", ("Questionnaire",)).get("Questionnaire")) is not None:
        steps, questions = steps[given.index], given["Question"]
        is_repeated = steps.groupby(questions).transform("nunique") > 1
        given["Question"] = questions.mask(is_repeated, questions + " (" + steps + ")")
    typed = given.join(dataset.read("answers", ("Type",)).reindex(columns=["Type"])).dropna()
    types = {question: kind for question, kind in zip(typed["Question"], typed["Type"], strict=True) if kind}
    wide = given.drop_duplicates(["UserId", "Question"]).pivot(index="UserId", columns="Question", values="Answer")
    return wide, types


def _rows(dataset: DataSet, table: str, protocol: str, columns: tuple[str, ...]) -> pd.DataFrame:
    about = dataset.read(table, ("Protocol", *FACTORS))
    wanted = about["Protocol"] == protocol if "Protocol" in about else None
    return dataset.read(table, columns, complete=True, rows=wanted).join(about.filter(FACTORS))
