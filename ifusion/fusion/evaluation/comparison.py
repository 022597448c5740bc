"""Every competitor on the same held-out ratings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import LEVELS, Flags, coded, is_rated, numbers, paired
from ifusion.fusion.evaluation import measures
from ifusion.fusion.evaluation.plan import CONSTANT, PER_USER, Competitor, Plan, held_out
from ifusion.fusion.model import prediction_columns
from ifusion.fusion.naive_bayes import Independent
from ifusion.fusion.ordinal.pooling import pool
from ifusion.fusion.splits import later_views, user_folds, user_pages

NEW_USERS, LATER_VIEWS = "held-out users", "later views"


@dataclass(frozen=True)
class Split:
    name: str
    folds: list[Flags]  # the rows that each keeps out of training, rated or not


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
) -> dict[str, pd.DataFrame]:
    tested = np.logical_or.reduce(split.folds) & is_rated(views)
    rows = views[tested]
    ratings = numbers(rows, "ER")
    given_once = paired(pool(rows, ()).of_view, ratings.astype(np.intp))
    truth = measures.Truth(ratings, coded(rows, "UserId")[0], 1 / np.bincount(given_once)[given_once])

    sums, confusions, calibrations, tables = [], [], [], {}
    for competitor in competitors:
        probabilities = np.empty((len(rows), LEVELS))
        for fold in split.folds:
            probabilities[fold[tested]] = held_out(competitor, views, ~fold, fold & tested)
            step()
        sums.append(measures.user_sums(truth, probabilities, plan.decision))
        if competitor.alone:
            continue
        confusions.append(_labelled(measures.confusion(truth, probabilities, plan.decision), competitor))
        calibrations.append(_labelled(measures.calibration(truth, probabilities), competitor))
        if competitor.model == plan.model:
            predicted = prediction_columns(probabilities, plan.decision)
            tables["predictions"] = rows[["UserId", "PageID", "ER"]].assign(**predicted)

    draws = measures.resampled(sums, plan.resamples, plan.random(split.name))
    sample = {"Views": len(rows), "Users": len(sums[0])}
    tables["results"] = pd.DataFrame(
        competitor.columns | {"Measure": measure} | measures.estimate(values) | sample
        for competitor, of_competitor in zip(competitors, draws, strict=True)
        for measure, values in zip(measures.MEASURES, of_competitor, strict=True)
        # A baseline's predictions differ between folds only, and to correlate those would mislead.
        if measure != "Spearman" or not _is_flat(competitor, split)
    )
    tables["differences"] = pd.DataFrame(
        fusion.columns | {"Against": _name(other)} | measures.estimate(ours[0] - theirs[0])
        for fusion, ours in zip(competitors, draws, strict=True)
        if fusion.model in (plan.model, Independent.name) and not fusion.alone
        for other, theirs in zip(competitors, draws, strict=True)
        if other is not fusion and (other.model == fusion.model or not other.alone)
    )
    tables |= {"confusion": pd.concat(confusions), "calibration": pd.concat(calibrations)}
    return {name: table.assign(Split=split.name)[["Split", *table.columns]] for name, table in tables.items()}


def _labelled(table: pd.DataFrame, competitor: Competitor) -> pd.DataFrame:
    return table.assign(Model=competitor.model)[["Model", *table.columns]]


def _is_flat(competitor: Competitor, split: Split) -> bool:
    return competitor.model == CONSTANT or (competitor.model == PER_USER and split.name == NEW_USERS)


def _name(competitor: Competitor) -> str:
    return f"{competitor.signals[0]} alone" if competitor.alone else competitor.model
