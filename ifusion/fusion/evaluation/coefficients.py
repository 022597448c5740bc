"""The table of coefficients: each indicator's link with the rating, from an ordinal mixed model of all the ratings."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ifusion.fusion.arrays import Floats, coded
from ifusion.fusion.evaluation.mixed_model import fit_mixed_model
from ifusion.fusion.evaluation.statistics import FEWEST_PEOPLE, LEVEL, holm
from ifusion.fusion.indicators import REGISTERED
from ifusion.fusion.ordinal.scaling import to_scale

MISSING = " missing"  # ends the name of the predictor that says where an indicator has no value
VISITS = "LogVisits"  # times and counts add up over visits, so without it they would stand in for coming back
MOST_CROSSED = 1000  # the fit inverts a matrix with a row for each user or for each page, whichever are fewer
_RATINGS_A_PREDICTOR = 10
_FEWEST_DIFFERING = 10  # ratings at which a predictor is not at its commonest value
_LEAST_OWN_VARIANCE = 0.1  # a variance inflation factor of 10
_LARGEST_ERROR = 10.0  # in log-odds; beyond it a predictor separates the ratings, and has no finite estimate
_PARTS_OF_PS = ("Printed", "Saved", "Bookmarked")


@dataclass(frozen=True)
class Coefficients:
    table: pd.DataFrame
    data: pd.DataFrame  # as the model saw it, so that another program can fit it too
    left_out: list[str]
    log_likelihood: float


def coefficients(ratings: pd.DataFrame, signals: tuple[str, ...]) -> Coefficients | None:
    """`ratings` has a row for each rating. None if they are too few, or do not determine the model."""
    values, levels = np.unique(ratings["ER"], return_inverse=True)
    users, pages = coded(ratings, "UserId")[0], coded(ratings, "PageID")[0]
    predictors = _predictors(ratings, signals)
    is_enough = users.max() + 1 >= FEWEST_PEOPLE and len(ratings) >= _RATINGS_A_PREDICTOR * len(predictors.columns)
    if not is_enough or len(values) < 2 or not set(signals) & set(predictors):
        return None
    groupings = {"UserId": users}
    if (np.bincount(pages) > 1).sum() >= FEWEST_PEOPLE and min(users.max(), pages.max()) < MOST_CROSSED:
        groupings["PageID"] = pages
    fit = fit_mixed_model(predictors.to_numpy(), levels, list(groupings.values()))
    if not fit.converged:
        return None

    is_finite = fit.standard_errors < _LARGEST_ERROR
    estimates, errors = (np.where(is_finite, each, np.nan) for each in (fit.coefficients, fit.standard_errors))
    reach, p = stats.norm.ppf((1 + LEVEL) / 2) * errors, 2 * stats.norm.sf(np.abs(estimates / errors))
    slopes = {"Estimate": estimates, "SE": errors, "Low": estimates - reach, "High": estimates + reach}
    cuts = [f"{lower:g}|{upper:g}" for lower, upper in pairwise(values)]
    parts: list[dict[str, Any]] = [
        {"Type": "coefficient", "Term": predictors.columns, **slopes, "P": p, "HolmP": holm(p)},
        {"Type": "threshold", "Term": cuts, "Estimate": fit.thresholds},
        {"Type": "random intercept SD", "Term": list(groupings), "Estimate": fit.deviations},
    ]
    table = pd.concat([pd.DataFrame(part) for part in parts], ignore_index=True)
    data = pd.concat([ratings[["UserId", "PageID", "ER"]], predictors], axis=1)
    return Coefficients(table, data, [name for name in signals if name not in predictors], fit.log_likelihood)


def is_flag(signal: str) -> bool:
    return signal in REGISTERED and REGISTERED[signal].type == "flag"


def _predictors(ratings: pd.DataFrame, signals: tuple[str, ...]) -> pd.DataFrame:
    """Indicators in standard deviations, or as 0 and 1. A missing value is the mean, and has a predictor of its own."""
    kept: dict[str, Floats] = {}

    def keep_if_informative(name: str, values: Floats) -> bool:
        if len(values) - np.unique(values, return_counts=True)[1].max() < _FEWEST_DIFFERING:
            return False
        earlier = np.column_stack([np.ones(len(values)), *kept.values()])
        if (values - earlier @ np.linalg.lstsq(earlier, values)[0]).var() < _LEAST_OWN_VARIANCE * values.var():
            return False
        kept[name] = values
        return True

    if VISITS in ratings:
        keep_if_informative(VISITS, ratings[VISITS].to_numpy())
    for signal in signals:
        values = to_scale(signal, ratings[signal].to_numpy())
        missing = np.isnan(values)
        if (signal in _PARTS_OF_PS and "PS" in signals) or missing.all() or not np.nanstd(values):
            continue
        if not is_flag(signal):
            values = (values - np.nanmean(values)) / np.nanstd(values)
        if keep_if_informative(signal, np.where(missing, np.nanmean(values), values)):
            keep_if_informative(signal + MISSING, missing.astype(np.float64))
    return pd.DataFrame(kept, index=ratings.index)
