"""The whole evaluation of one table, as tables of numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd

from ifusion.errors import InputError
from ifusion.fusion.arrays import coded, first_rows, is_rated, numbers, paired
from ifusion.fusion.evaluation import curves, groups
from ifusion.fusion.evaluation.coefficients import VISITS, Coefficients, coefficients
from ifusion.fusion.evaluation.comparison import Gain, claims, compare, splits
from ifusion.fusion.evaluation.plan import NO_INDICATORS, RT_ALONE, Competitor, Plan, competitors_for, varying
from ifusion.fusion.indicators import INDICATORS, choose_signals
from ifusion.fusion.ordinal.pooling import pool
from ifusion.fusion.registry import MODELS
from ifusion.fusion.search_signals import with_search_signals
from ifusion.fusion.splits import in_time_order
from ifusion.signals.columns import LI_INDICATORS
from ifusion.tables.export.public_release import rounded_words

FEWEST_RATINGS = 10


@dataclass(frozen=True)
class Evaluation:
    plan: Plan
    views: pd.DataFrame
    ratings: int  # a page that was viewed twice in a session was rated once
    signals: dict[str, tuple[str, ...]]  # of each model that ran
    tables: dict[str, pd.DataFrame]
    crossing: int | None  # own ratings from which nb-dependent beats nb-independent
    coefficients: Coefficients | None


def analyse(views: pd.DataFrame, plan: Plan, progress: Callable[[int, int], None]) -> Evaluation:
    views, competitors = _prepared(views, plan)
    held, signals = splits(views, plan), {each.model: each.signals for each in competitors if not each.alone}
    sample = curves.rated_sample(views, plan)
    sizes = curves.training_size_curve(sample, competitors, plan)
    own = curves.own_ratings_curve(sample, competitors, plan)
    steps = len(competitors) * sum(len(split.folds) for split in held) + sizes.steps() + own.steps() + 1
    done = count(1)

    def step() -> None:
        progress(next(done), steps)

    compared = [compare(views, split, competitors, plan, step) for split in held]
    tables = {
        name: pd.concat([each.tables[name] for each in compared], ignore_index=True) for name in compared[0].tables
    }
    tables["behaviour"] = claims([gain for each in compared for gain in each.gains])
    tables["training-size"] = sizes.table(sizes.scores(plan, step))
    own_scores = own.scores(plan, step)
    tables["own-ratings"] = own.table(own_scores)
    tables["indicators"] = _distributions(views, signals[plan.model], plan.points)
    tables["missing"] = _missing(views, choose_signals(views, plan.signals, MODELS[plan.model].usual_signals))
    tables |= groups.group_tables(group_means(views))

    ratings = pooled_pages(views[is_rated(views)], signals[plan.model])
    if fitted := coefficients(ratings, signals[plan.model]):
        tables |= {"coefficients": fitted.table, "mixed-model-data": fitted.data}
    step()
    return Evaluation(plan, views, len(ratings), signals, tables, curves.crossing_point(own_scores), fitted)


def behaviour_gains(views: pd.DataFrame, plan: Plan) -> list[Gain]:
    """Only the comparisons that the report opens with."""
    views, competitors = _prepared(views, plan)
    needed = [each for each in competitors if each.name in (plan.model, NO_INDICATORS, RT_ALONE)]
    return [gain for split in splits(views, plan) for gain in compare(views, split, needed, plan, lambda: None).gains]


def group_means(views: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Each person's mean rating and reading time for a page, and number of pages, by condition and by step."""
    return groups.person_means(pooled_pages(views, ("RT",)), ["ER", "RT"])


def pooled_pages(views: pd.DataFrame, signals: tuple[str, ...]) -> pd.DataFrame:
    """A row for each page that a person read in a session and step, and for each rating that they gave it there."""
    factors = [name for name in groups.FACTORS if name in views]
    if factors and "SessionId" in views:
        part = views.groupby(["SessionId", *factors], dropna=False).ngroup().astype("str")
        views = views.assign(SessionId=part.where(views["SessionId"].fillna("") != ""))
    pooled, ratings = pool(views, signals), numbers(views, "ER")
    rows = first_rows(paired(pooled.of_view, pd.factorize(ratings, use_na_sentinel=False)[0]))
    pages = views[["UserId", "PageID", *factors]].iloc[rows].reset_index(drop=True).assign(ER=ratings[rows])
    pages[VISITS] = np.log2(pooled.visits[pooled.of_view[rows]])
    return pages.assign(**{name: pooled.values[name][pooled.of_view[rows]] for name in signals})


def _prepared(views: pd.DataFrame, plan: Plan) -> tuple[pd.DataFrame, list[Competitor]]:
    if (rated := int(is_rated(views).sum())) < FEWEST_RATINGS:
        raise InputError(
            f"an evaluation needs at least {FEWEST_RATINGS} rows with a rating in ER, and there are {rated}"
        )
    views = _as_released(with_search_signals(views, plan.signals or INDICATORS))
    competitors = competitors_for(views, plan)
    if all(each.model != plan.model for each in competitors):
        raise InputError(f"no signal that {plan.model} uses has values that vary in the rated rows. Name others")
    if not splits(views, plan):
        raise InputError("every rating is one user's, of one page, so none can be held out")
    return views, competitors


def _as_released(views: pd.DataFrame) -> pd.DataFrame:
    """The table in a form that it shares with its public release, so that both give the very same numbers.

    A release has other ids, another order of people, no clock times and rounded word counts. So people are put in an
    order that depends only on what they did, and each one's views in the order of time.
    """
    views = views.iloc[in_time_order(views)].drop(columns="Start", errors="ignore")
    users, keys = coded(views, "UserId")[0], []
    for columns in (("ER",), LI_INDICATORS):  # ratings only break ties
        hashes = pd.util.hash_pandas_object(pd.DataFrame({name: numbers(views, name) for name in columns}), index=False)
        keys.append((hashes // 2**32).groupby(users).sum().to_numpy())
    views = views.iloc[np.lexsort(keys).argsort()[users].argsort(kind="stable")]
    return views.assign(Words=rounded_words(views["Words"])) if "Words" in views else views


def _missing(views: pd.DataFrame, signals: tuple[str, ...]) -> pd.DataFrame:
    rated = views[is_rated(views)]
    gaps, used = rated[list(signals)].isna(), varying(views, signals)
    columns = {
        "Signal": signals,
        "MissingViews": gaps.sum().to_numpy(),
        "MissingShare": gaps.mean().to_numpy(),
        "UsersWithout": gaps.groupby(rated["UserId"]).all().sum().to_numpy(),
        "Varies": [name in used for name in signals],
    }
    return pd.DataFrame(columns)


def _distributions(views: pd.DataFrame, signals: tuple[str, ...], points: range) -> pd.DataFrame:
    rows, ratings = [], numbers(views, "ER")
    for signal in signals:
        values = numbers(views, signal)
        for rating in points:
            if len(given := values[(ratings == rating) & ~np.isnan(values)]):
                rows.append(
                    (signal, rating, len(given), given.mean(), *np.quantile(given, [0.05, 0.25, 0.5, 0.75, 0.95]))
                )
    return pd.DataFrame(rows, columns=["Signal", "ER", "Views", "Mean", "Q05", "Q25", "Median", "Q75", "Q95"])
