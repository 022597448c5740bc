"""Li's two results: d against the amount of training data, and against the number of a user's own ratings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Flags, coded, is_rated, numbers, totals
from ifusion.fusion.evaluation.comparison import fold_rows, later_rows
from ifusion.fusion.evaluation.plan import CONSTANT, Competitor, Plan, held_out
from ifusion.fusion.hybrid import FEWEST_TESTED, OWN_RATINGS, Hybrid, crossing
from ifusion.fusion.model import decide
from ifusion.fusion.naive_bayes import Dependent, Independent
from ifusion.fusion.ordinal.model import OrdinalModel
from ifusion.fusion.splits import earlier_pages, page_places, user_pages

MOST_VIEWS = 20_000  # a curve takes hundreds of fits, so a larger table lends it a random sample of users
_FIRST_SIZE, _GROWTH = 10, 2.5


@dataclass(frozen=True)
class Point:
    size: int
    trials: list[tuple[Flags, Flags]]  # the rows trained on, and those tested


@dataclass(frozen=True)
class Curve:
    size_column: str
    views: pd.DataFrame
    competitors: list[Competitor]
    points: list[Point]

    def steps(self) -> int:
        return len(self.competitors) * sum(len(point.trials) for point in self.points)

    def run(self, decision: str, step: Callable[[], None]) -> pd.DataFrame:
        ratings, users, rows = numbers(self.views, "ER"), coded(self.views, "UserId")[0], []
        for point in self.points:
            ever_tested = np.logical_or.reduce([tested for _, tested in point.trials])
            sample = (int(ever_tested.sum()), len(np.unique(users[ever_tested])))
            for competitor in self.competitors:
                errors = []
                for training, tested in point.trials:
                    predicted = decide(held_out(competitor, self.views, training, tested), decision)
                    errors.append(np.abs(predicted - ratings[tested]))
                    step()
                rows.append((*competitor.columns.values(), point.size, np.concatenate(errors).mean(), *sample))
        return pd.DataFrame(rows, columns=["Model", "Signals", self.size_column, "d", "Views", "Users"])


def rated_sample(views: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    rated = views[is_rated(views)]
    users, names = coded(rated, "UserId")
    order = plan.random("sample").permutation(len(names))
    sizes = np.bincount(users)[order]
    return rated[np.isin(users, order[sizes.cumsum() - sizes < MOST_VIEWS])]


def training_size_curve(rated: pd.DataFrame, competitors: list[Competitor], plan: Plan) -> Curve:
    """Train on random samples of everybody's earlier views, and test on the later ones."""
    later, pairs, random = later_rows(rated, plan.later_share), user_pages(rated), plan.random("sizes")
    available, views_of_pair = int((~later).sum()), totals(pairs, ~later)
    views_before = []  # for each row: the training views in the user's pages that were drawn before its own
    for _ in range(plan.repeats):
        order = random.permutation(len(views_of_pair))
        views_before.append((views_of_pair[order].cumsum() - views_of_pair[order])[order.argsort()][pairs])
    points, size = [], float(_FIRST_SIZE)
    while size * 1.3 < available:
        rounded = int(float(f"{size:.2g}"))
        points.append(Point(rounded, [(~later & (before < rounded), later) for before in views_before]))
        size *= _GROWTH
    points.append(Point(available, [(~later, later)]))
    shown = [each for each in competitors if each.model in (plan.model, Independent.name, CONSTANT)]
    return Curve("TrainingViews", rated, shown, points if later.any() else [])


def own_ratings_curve(rated: pd.DataFrame, competitors: list[Competitor], plan: Plan) -> Curve:
    """Train on other users and on each held-out user's first pages, and test on that user's later ones."""
    place, earlier = page_places(rated), earlier_pages(rated, plan.later_share)
    folds, points = fold_rows(rated, plan), []
    for size in OWN_RATINGS:
        tested = (place >= earlier) & (earlier >= size)
        if tested.sum() >= FEWEST_TESTED:
            points.append(
                Point(size, [(~fold | (place < size), fold & tested) for fold in folds if tested[fold].any()])
            )
    with_others = (Independent.name, Hybrid.name) if len(folds) > 1 else ()
    shown = [
        each
        for each in competitors
        if not each.alone and each.model in (OrdinalModel.name, Dependent.name, *with_others)
    ]
    return Curve("OwnRatings", rated, shown, points)


def crossing_point(own_ratings: pd.DataFrame) -> int | None:
    d = own_ratings.pivot(index="OwnRatings", columns="Model", values="d")
    if Independent.name not in d:
        return None
    return crossing(d.index.tolist(), d[Dependent.name].tolist(), d[Independent.name].tolist())
