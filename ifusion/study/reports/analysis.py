"""The analyses of Parsons et al. A participant counts once, however many pages they saw."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ifusion.fusion.evaluation.groups import FACTORS, person_means
from ifusion.fusion.evaluation.statistics import TestResult, correlation_test, groups_test, mean_test
from ifusion.reports.dataset import DataSet
from ifusion.study.reports.experiment_data import ExperimentData

CHANCE = 50.0
_NO_GROUP = "prefer not to say"


@dataclass(frozen=True)
class Result:
    label: str
    unit: str  # of the estimate; a correlation has none
    test: TestResult
    paper: str = ""  # what the paper found, where it says


def _mean_by(rows: pd.DataFrame, group: str, column: str, where: pd.Series | None = None) -> pd.Series:
    """NaN for a group with no such row."""
    values = rows[column].astype(float)
    return (values if where is None else values.where(where)).groupby(rows[group]).mean()


def _against_position(rows: pd.DataFrame, column: str, where: pd.Series | None = None) -> TestResult:
    """As in the paper, each position's mean is one case."""
    means = _mean_by(rows, "Position", column, where)
    return correlation_test(means.index, means)


def basket_people(trials: pd.DataFrame) -> pd.DataFrame:
    """Mean seconds by kind of item. A choice from an empty basket is not also a non-basket item."""
    held, chosen = trials["InBasket"], trials["Chosen"]
    groups = {"Choice": chosen, "Basket": held, "Other basket": held & ~chosen, "Non-basket": ~held & ~chosen}
    times = {name: _mean_by(trials, "UserId", "RT", where) for name, where in groups.items()}
    return pd.DataFrame({"Basket size": held.groupby(trials["UserId"]).sum(), **times})


def basket_results(trials: pd.DataFrame) -> dict[str, Result]:
    people = basket_people(trials)

    def paired(label: str, first: str, second: str, paper: str) -> Result:
        return Result(label, "s", mean_test(people[first] - people[second]), paper)

    return {
        "choice_vs_nonbasket": paired("Time on the choice, less non-basket items", "Choice", "Non-basket", "4.9 s"),
        "basket_vs_nonbasket": paired("Time on basket items, less non-basket items", "Basket", "Non-basket", "7.1 s"),
        "choice_vs_basket": paired(
            "Time on the choice, less other basket items", "Choice", "Other basket", "-2.1 s, n.s."
        ),
        "position_vs_time": Result("Position against mean time", "", _against_position(trials, "RT"), "r = -0.80"),
        "position_vs_choice": Result("Position against being chosen", "", _against_position(trials, "Chosen"), "n.s."),
    }


def pairs_people(choices: pd.DataFrame) -> pd.DataFrame:
    """Accuracies in percent, and mean seconds. All but `Control` are over the participant's own pairs."""
    own, right, undecided = ~choices["Control"], choices["Correct"], choices["Undecided"]
    # The shuffled rankings guess the item that they score higher on average. A tie is half right.
    agrees = (np.sign(choices["ShuffledLead"]) + 1) / 2
    choices = choices.assign(Percent=100.0 * right, Shuffled=100 * np.where(right, agrees, 1 - agrees))
    means = {
        "Accuracy": ("Percent", own),
        "Shuffled": ("Shuffled", own),
        "Control": ("Percent", ~own),
        "Undecided accuracy": ("Percent", own & undecided),
        "Time": ("RT", own),
        "Undecided time": ("RT", own & undecided),
        "Right time": ("RT", own & right),
        "Wrong time": ("RT", own & ~right),
    }
    return pd.DataFrame({name: _mean_by(choices, "UserId", *what) for name, what in means.items()})


def main_outcomes(data: ExperimentData) -> pd.DataFrame:
    """For each participant, the differences that the report's verdicts rest on."""
    if data.choices is None:
        people = basket_people(data.trials)
        return pd.DataFrame({"Extra seconds on the choice": people["Choice"] - people["Non-basket"]})
    people = pairs_people(data.choices)
    outcomes = {
        "Points of accuracy over chance": people["Accuracy"] - CHANCE,
        "Points of lead over control pairs": people["Accuracy"] - people["Control"],
        "Points of lead over shuffled times": people["Accuracy"] - people["Shuffled"],
    }
    return pd.DataFrame(outcomes).dropna(axis=1, how="all")


def outcome_means(experiments: list[ExperimentData], dataset: DataSet) -> dict[str, pd.DataFrame]:
    """Each person's main outcomes by condition and, where a protocol has several, by step."""
    parts = []
    for data in experiments:
        design = data.trials.drop_duplicates("UserId").set_index("UserId").filter(FACTORS)
        parts.append(main_outcomes(data).join(design).assign(Step=data.step).reset_index())
    rows = dataset.with_conditions(pd.concat(parts, ignore_index=True))
    return person_means(rows, [name for name in rows.columns if name not in ("UserId", *FACTORS)])


def against_chance(percentages: pd.Series) -> TestResult:
    """The t-interval is cut off at 0 and 100, beyond which a percentage cannot lie."""
    found = mean_test(percentages, CHANCE)
    return replace(found, low=max(found.low, 0.0), high=min(found.high, 100.0))


def accuracy_results(choices: pd.DataFrame) -> dict[str, Result]:
    people = pairs_people(choices)
    accuracy = people["Accuracy"]
    results = {"accuracy": Result("Accuracy, against 50%", "%", against_chance(accuracy), "60%")}
    controls = {"shuffled": "Shuffled times on the same pairs", "control": "Control pairs"}
    for key, label in controls.items():
        if (other := people[key.title()]).notna().any():
            results[f"{key}_accuracy"] = Result(f"{label}, against 50%", "%", against_chance(other))
            results[f"own_vs_{key}"] = Result(f"Own times, less {label.lower()}", "points", mean_test(accuracy - other))
    return results


def choice_results(choices: pd.DataFrame) -> dict[str, Result]:
    people, own, right = pairs_people(choices), ~choices["Control"], choices["Correct"]
    left = choices.assign(Left=100.0 * (right == (choices["HighSide"] == "left")))
    return {
        "undecided_accuracy": Result(
            "Accuracy when undecided, against 50%", "%", against_chance(people["Undecided accuracy"]), "72%"
        ),
        "undecided_time": Result(
            "Time when undecided, less all pairs",
            "s",
            mean_test(people["Undecided time"] - people["Time"]),
            "37 s, 25 s",
        ),
        "success_vs_time": Result(
            "Time when the system was right, less wrong",
            "s",
            mean_test(people["Right time"] - people["Wrong time"]),
            "n.s.",
        ),
        "order_vs_time_right": Result(
            "Order against mean time, system right", "", _against_position(choices, "RT", own & right), "r = -0.71"
        ),
        "order_vs_time_wrong": Result(
            "Order against mean time, system wrong", "", _against_position(choices, "RT", own & ~right), "r = -0.71"
        ),
        "order_vs_accuracy": Result("Order against accuracy", "", _against_position(choices, "Correct", own)),
        "left_side": Result("Left item chosen, against 50%", "%", against_chance(_mean_by(left, "UserId", "Left"))),
    }


def details_by(trials: pd.DataFrame, group: str) -> pd.DataFrame:
    """Mean seconds on training pages with and without their details opened, per participant or per item."""
    opened = trials["Details"]
    return pd.DataFrame(
        {
            "With": _mean_by(trials, group, "RT", opened),
            "Without": _mean_by(trials, group, "RT", ~opened),
            "Words": _mean_by(trials, group, "DetailWords"),
        }
    )


def training_results(trials: pd.DataFrame) -> dict[str, Result]:
    people, items = details_by(trials, "UserId"), details_by(trials, "PageID")
    return {
        "details_time": Result("Time with details, less without", "s", mean_test(people["With"] - people["Without"])),
        "details_time_vs_words": Result(
            "An item's time with details, against their words",
            "",
            correlation_test(items["Words"], items["With"]),
            "n.s.",
        ),
        "details_difference_vs_words": Result(
            "An item's extra time with details, against their words",
            "",
            correlation_test(items["Words"], items["With"] - items["Without"]),
            "r² = 0.70",
        ),
        "training_position_vs_time": Result("Position against mean time", "", _against_position(trials, "RT")),
    }


def background_results(accuracy: pd.Series, answers: pd.DataFrame) -> dict[str, Result]:
    """`answers` has a row per participant and a column per question. Gender compares the two largest groups."""
    answers = answers.reindex(accuracy.index).rename(columns=str.lower)
    results = {}
    if "age" in answers:
        ages = pd.to_numeric(answers["age"], errors="coerce").astype(float)
        results["age"] = Result("Age against accuracy", "", correlation_test(ages, accuracy), "n.s.")
    if "gender" in answers:
        genders = answers["gender"].astype("str")
        sizes = genders[genders.str.lower() != _NO_GROUP].value_counts().sort_index().nlargest(2)
        if len(sizes) == 2:
            first, second = sorted(sizes.index)
            test = groups_test(accuracy[genders == first], accuracy[genders == second])
            results["gender"] = Result(f"Accuracy for “{first}”, less “{second}”", "points", test, "n.s.")
    return results
