"""Comparisons of a study's conditions and of its steps. A person counts once, however many pages they read."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Floats
from ifusion.fusion.evaluation.statistics import FEWEST_PEOPLE, TestResult, groups_test, holm, mean_test

FACTORS = ("Condition", "WithinCondition", "Step")
MOST_GROUPS = 40
MOST_FOR_ALL_PAIRS = 4  # with more groups, each is compared with the first


@dataclass(frozen=True)
class Contrast:
    factor: str
    outcome: str
    group: str
    against: str
    samples: tuple[Floats, ...]  # each person's difference or, if the people differ, the two groups' values

    @property
    def is_paired(self) -> bool:
        return len(self.samples) == 1

    def test(self) -> TestResult:
        test = mean_test(self.samples[0]) if self.is_paired else groups_test(self.samples[0], self.samples[1])
        is_enough = min(map(len, self.samples)) * len(self.samples) >= FEWEST_PEOPLE
        return test if is_enough else TestResult(test.n, estimate=test.estimate)


def person_means(pages: pd.DataFrame, outcomes: list[str]) -> dict[str, pd.DataFrame]:
    """For each factor that has groups to compare: a row for each group and person, and a column for each outcome."""
    found, splits = {}, set()
    for factor in FACTORS:
        names = pages[factor].astype("str").replace("", None) if factor in pages else pd.Series()
        split = pd.factorize(names)[0].tobytes()  # with one step in each condition, both give the same comparison
        if 1 < names.nunique() <= MOST_GROUPS and split not in splits:
            splits.add(split)
            grouped = pages.groupby([names.rename("Group"), "UserId"])
            means = grouped[outcomes].mean()
            if "PageID" in pages:
                means["Pages"] = grouped.size().astype(float)
            found[factor] = means.loc[:, means.nunique() > 1]
    return {factor: means for factor, means in found.items() if not means.empty}


def contrasts(factor: str, means: pd.DataFrame) -> list[Contrast]:
    found = []
    for outcome in means.columns:
        people = means[outcome].dropna().unstack("Group")
        pairs = list(combinations(people.columns, 2))
        for against, group in pairs if people.shape[1] <= MOST_FOR_ALL_PAIRS else pairs[: people.shape[1] - 1]:
            first, second = people[group].dropna(), people[against].dropna()
            both = first.index.intersection(second.index)
            is_paired = 2 * len(both) >= min(len(first), len(second))
            samples = [(first - second)[both]] if is_paired else [first.drop(both), second.drop(both)]
            # Sorted, so that no sum depends on the people's ids.
            found.append(Contrast(factor, outcome, group, against, tuple(np.sort(each) for each in samples)))
    return found


def group_tables(by_factor: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Each group's mean of its people's means, and the tests. Holm's correction is over one factor's tests."""
    described, compared = [], []
    for factor, means in by_factor.items():
        for group, people in means.groupby("Group"):
            described += [
                (factor, group, outcome, values.count(), values.mean(), values.std())
                for outcome, values in people.items()
            ]
        tests = [(contrast, contrast.test()) for contrast in contrasts(factor, means)]
        for (each, test), p in zip(tests, holm([test.p for _, test in tests]), strict=True):
            names = (factor, each.outcome, each.group, each.against, "paired" if each.is_paired else "Welch")
            compared.append((*names, test.n, test.estimate, test.low, test.high, test.effect, test.p, p))
    if not compared:
        return {}
    numbers = ["Users", "Value", "Low", "High", "CohensD", "P", "HolmP"]
    return {
        "groups": pd.DataFrame(described, columns=["Factor", "Group", "Outcome", "Users", "Mean", "SD"]),
        "comparisons": pd.DataFrame(compared, columns=["Factor", "Outcome", "Group", "Against", "Test", *numbers]),
    }
