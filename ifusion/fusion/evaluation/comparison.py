"""Every competitor on the same held-out ratings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Flags, coded, is_rated, levels, numbers, paired
from ifusion.fusion.evaluation import measures
from ifusion.fusion.evaluation.measures import WITHIN, Score
from ifusion.fusion.evaluation.plan import CONSTANT, NO_INDICATORS, PER_USER, RT_ALONE, Competitor, Plan, held_out
from ifusion.fusion.evaluation.statistics import ALPHA, holm
from ifusion.fusion.model import prediction_columns
from ifusion.fusion.naive_bayes import Dependent, Independent
from ifusion.fusion.ordinal.pooling import pool
from ifusion.fusion.splits import later_views, user_folds, user_pages

NEW_USERS, LATER_VIEWS = "held-out users", "later views"


@dataclass(frozen=True)
class Split:
    name: str
    folds: list[Flags]  # the rows that each keeps out of training, rated or not


@dataclass(frozen=True)
class Gain:
    """The featured model against itself with no indicators, or with reading time alone."""

    against: str
    split: str
    measure: str
    ours: Score
    theirs: Score

    @property
    def difference(self) -> Score:
        return self.ours - self.theirs

    @property
    def sign(self) -> int:
        """Of a difference that favours the featured model."""
        return -1 if self.measure == "d" else 1


@dataclass(frozen=True)
class Comparison:
    tables: dict[str, pd.DataFrame]
    gains: list[Gain]


def later_rows(views: pd.DataFrame, share: float) -> Flags:
    """Every view of the last pages that each user rated."""
    rated, pairs = is_rated(views), user_pages(views)
    return np.isin(pairs, pairs[rated][later_views(views[rated], share)])


def fold_rows(views: pd.DataFrame, plan: Plan) -> list[Flags]:
    """Every view of each fold's users. Only users who rated something are dealt."""
    rated, users = is_rated(views), coded(views, "UserId")[0]
    return [np.isin(users, users[rated][fold]) for fold in user_folds(views[rated], plan.folds, plan.random("folds"))]


def splits(views: pd.DataFrame, plan: Plan) -> list[Split]:
    """Those that the table allows: one user cannot be held out, nor a user's only page."""
    later, folds = later_rows(views, plan.later_share), fold_rows(views, plan)
    return [Split(LATER_VIEWS, [later])] * bool(later.any()) + [Split(NEW_USERS, folds)] * (len(folds) > 1)


def compare(
    views: pd.DataFrame, split: Split, competitors: list[Competitor], plan: Plan, step: Callable[[], None]
) -> Comparison:
    tested = np.logical_or.reduce(split.folds) & is_rated(views)
    rows = views[tested]
    ratings = numbers(rows, "ER")
    given_once = paired(pool(rows, ()).of_view, levels(rows, plan.points))
    truth = measures.Truth(ratings, coded(rows, "UserId")[0], 1 / np.bincount(given_once)[given_once], plan.points)

    scores, confusions, calibrations, tables = {}, [], [], {}
    for competitor in competitors:
        probabilities = np.empty((len(rows), len(plan.points)))
        for fold in split.folds:
            probabilities[fold[tested]] = held_out(competitor, views, ~fold, fold & tested)
            step()
        scores[competitor] = measures.scores(truth, probabilities, plan.decision)
        if competitor.alone:
            continue
        confusions.append(_labelled(measures.confusion(truth, probabilities, plan.decision), competitor))
        calibrations.append(_labelled(measures.calibration(truth, probabilities), competitor))
        if competitor.model == plan.model:
            predicted = prediction_columns(probabilities, plan.decision, plan.points)
            tables["predictions"] = rows[["UserId", "PageID", "ER"]].assign(**predicted).sort_index()

    sample = {"Views": len(rows), "Users": truth.users.max() + 1}
    tables["results"] = pd.DataFrame(
        competitor.columns | {"Measure": measure} | score.interval() | sample
        for competitor in competitors
        for measure, score in scores[competitor].items()
        if _is_meaningful(measure, competitor, split)
    )
    pairs = [(fusion, other) for fusion in competitors for other in competitors if _is_compared(fusion, other, plan)]
    tables["differences"] = pd.DataFrame(
        fusion.columns
        | {"Against": other.name}
        | (scores[fusion]["d"] - scores[other]["d"]).interval()
        | {f"Rho{name}": value for name, value in (scores[fusion][WITHIN] - scores[other][WITHIN]).interval().items()}
        for fusion, other in pairs
    )
    tables |= {"confusion": pd.concat(confusions), "calibration": pd.concat(calibrations)}
    gains = [
        Gain(other.name, split.name, measure, scores[fusion][measure], scores[other][measure])
        for fusion, other in pairs
        if fusion.model == plan.model and other.name in (NO_INDICATORS, RT_ALONE)
        for measure in ("d", WITHIN)
    ]
    tables = {name: table.assign(Split=split.name)[["Split", *table.columns]] for name, table in tables.items()}
    return Comparison(tables, gains)


def claims(gains: list[Gain]) -> pd.DataFrame:
    """The tests behind the report's verdicts. Beating reading time counts only if behaviour adds anything at all."""
    rows, may_claim = [], True
    for against in (NO_INDICATORS, RT_ALONE):
        family = [gain for gain in gains if gain.against == against]
        corrected = holm([gain.difference.p() for gain in family])
        better = [
            bool(may_claim and p < ALPHA and gain.sign * gain.difference.value > 0)
            for gain, p in zip(family, corrected, strict=True)
        ]
        rows += [
            {"Against": against, "Split": gain.split, "Measure": gain.measure, "Users": len(gain.difference.sample())}
            | {"With": gain.ours.value, "Without": gain.theirs.value}
            | gain.difference.interval()
            | {"P": gain.difference.p(), "HolmP": p, "Better": is_better}
            for gain, p, is_better in zip(family, corrected, better, strict=True)
        ]
        may_claim = any(better)
    return pd.DataFrame(rows)


def _labelled(table: pd.DataFrame, competitor: Competitor) -> pd.DataFrame:
    return table.assign(Model=competitor.model)[["Model", *table.columns]]


def _is_meaningful(measure: str, competitor: Competitor, split: Split) -> bool:
    """A baseline's predictions differ only between folds or users, and to correlate those would mislead."""
    knows_nothing = competitor.model in (PER_USER, Dependent.name) and split.name == NEW_USERS
    if competitor.model == CONSTANT or knows_nothing:
        return measure not in ("Spearman", WITHIN)
    return (competitor.model, measure) != (PER_USER, WITHIN)


def _is_compared(fusion: Competitor, other: Competitor, plan: Plan) -> bool:
    """The featured model and Li's meet every other model, and their own reduced forms."""
    if fusion.alone or fusion is other or fusion.model not in (plan.model, Independent.name):
        return False
    if other.model == NO_INDICATORS:
        return fusion.model == plan.model
    return other.model == fusion.model or not other.alone
