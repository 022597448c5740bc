"""Li's two results: d against the amount of training data, and against the number of a user's own ratings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Flags, Integers, coded, is_rated, numbers, totals
from ifusion.fusion.evaluation.comparison import fold_rows, later_rows
from ifusion.fusion.evaluation.measures import Score, mean_score
from ifusion.fusion.evaluation.plan import CONSTANT, NO_INDICATORS, Competitor, Plan, held_out
from ifusion.fusion.evaluation.statistics import FEWEST_PEOPLE
from ifusion.fusion.hybrid import FEWEST_TESTED, OWN_RATINGS, Hybrid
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

    def times_tested(self) -> Integers:
        return np.asarray(np.sum([tested for _, tested in self.trials], axis=0), np.intp)


@dataclass(frozen=True)
class Curve:
    size_column: str
    views: pd.DataFrame
    competitors: list[Competitor]
    points: list[Point]

    def steps(self) -> int:
        return len(self.competitors) * sum(len(point.trials) for point in self.points)

    def scores(self, plan: Plan, step: Callable[[], None]) -> dict[tuple[int, Competitor], Score]:
        """d for each size and competitor. A view that several trials test counts by its mean error."""
        ratings, scores = numbers(self.views, "ER"), {}
        for point in self.points:
            times_tested = point.times_tested()
            rows = times_tested > 0
            users = coded(self.views[rows], "UserId")[0]
            for competitor in self.competitors:
                errors = np.zeros(len(ratings))
                for training, tested in point.trials:
                    predicted = decide(held_out(competitor, self.views, training, tested), plan.decision, plan.points)
                    errors[tested] += np.abs(predicted - ratings[tested])
                    step()
                scores[point.size, competitor] = mean_score(users, errors[rows] / times_tested[rows])
        return scores

    def table(self, scores: dict[tuple[int, Competitor], Score]) -> pd.DataFrame:
        views, rows = {point.size: np.count_nonzero(point.times_tested()) for point in self.points}, []
        for (size, competitor), score in scores.items():
            d, low, high = score.interval().values()
            rows.append((*competitor.columns.values(), size, d, views[size], len(score.per_user), low, high))
        return pd.DataFrame(rows, columns=["Model", "Signals", self.size_column, "d", "Views", "Users", "Low", "High"])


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
    shown = [each for each in competitors if each.model in (plan.model, Independent.name, CONSTANT, NO_INDICATORS)]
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


def crossing_point(scores: dict[tuple[int, Competitor], Score]) -> int | None:
    """Where the dependent model's lead has an interval clear of 0, and is never lost again among enough users."""
    d = {(size, competitor.model): score for (size, competitor), score in scores.items()}
    leads = {
        size: (score - d[size, Dependent.name]).interval()
        for (size, model), score in d.items()
        if model == Independent.name and len(score.per_user) >= FEWEST_PEOPLE
    }
    since = None
    for size, lead in reversed(leads.items()):
        if lead["Value"] < 0:
            break
        if lead["Low"] > 0:
            since = size
    return since
