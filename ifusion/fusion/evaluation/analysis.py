"""The whole evaluation of one table, as tables of numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd

from ifusion.errors import InputError
from ifusion.fusion.arrays import LEVELS, is_rated, numbers
from ifusion.fusion.evaluation import curves
from ifusion.fusion.evaluation.comparison import compare, splits
from ifusion.fusion.evaluation.plan import Plan, competitors_for
from ifusion.fusion.splits import in_time_order

FEWEST_RATINGS = 10


@dataclass(frozen=True)
class Evaluation:
    plan: Plan
    views: pd.DataFrame
    signals: dict[str, tuple[str, ...]]  # of each model that ran
    tables: dict[str, pd.DataFrame]
    crossing: int | None  # own ratings from which nb-dependent beats nb-independent


def analyse(views: pd.DataFrame, plan: Plan, progress: Callable[[int, int], None]) -> Evaluation:
    if (rated := int(is_rated(views).sum())) < FEWEST_RATINGS:
        raise InputError(
            f"an evaluation needs at least {FEWEST_RATINGS} rows with a rating in ER, and there are {rated}"
        )
    views = views.iloc[in_time_order(views)]
    compared, held = competitors_for(views, plan), splits(views, plan)
    signals = {each.model: each.signals for each in compared if not each.alone}
    if plan.model not in signals:
        raise InputError(f"the table has no values for any signal that {plan.model} uses. Name others")
    if not held:
        raise InputError("every rating is one user's, of one page, so none can be held out")
    sample = curves.rated_sample(views, plan)
    lines = {
        "training-size": curves.training_size_curve(sample, compared, plan),
        "own-ratings": curves.own_ratings_curve(sample, compared, plan),
    }
    steps = len(compared) * sum(len(split.folds) for split in held) + sum(line.steps() for line in lines.values())
    done = count(1)

    def step() -> None:
        progress(next(done), steps)

    by_split = [compare(views, split, compared, plan, step) for split in held]
    tables = {name: pd.concat([each[name] for each in by_split], ignore_index=True) for name in by_split[0]}
    tables |= {name: line.run(plan.decision, step) for name, line in lines.items()}
    tables["indicators"] = _distributions(views, signals[plan.model])
    return Evaluation(plan, views, signals, tables, curves.crossing_point(tables["own-ratings"]))


def _distributions(views: pd.DataFrame, signals: tuple[str, ...]) -> pd.DataFrame:
    rows, ratings = [], numbers(views, "ER")
    for signal in signals:
        values = numbers(views, signal)
        for rating in range(1, LEVELS + 1):
            if len(given := values[(ratings == rating) & ~np.isnan(values)]):
                rows.append(
                    (signal, rating, len(given), given.mean(), *np.quantile(given, [0.05, 0.25, 0.5, 0.75, 0.95]))
                )
    return pd.DataFrame(rows, columns=["Signal", "ER", "Views", "Mean", "Q05", "Q25", "Median", "Q75", "Q95"])
