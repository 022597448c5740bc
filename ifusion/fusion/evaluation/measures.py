"""How good predictions are, with intervals from resampling users. It knows nothing of models."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import LEVELS, RATINGS, Floats, Integers, one_thread, totals
from ifusion.fusion.model import decide

MEASURES = ("d", "d per rating", "RMSE", "Spearman")
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Truth:
    ratings: Floats
    users: Integers  # numbered without gaps
    shares: Floats  # of its rating that each view carries: a page read twice in a session was rated once


def user_sums(truth: Truth, probabilities: Floats, decision: str) -> Floats:
    """All that the measures need, summed for each user, so that resampling users is one product."""
    error = np.abs(decide(probabilities, decision) - truth.ratings)
    expected = probabilities @ RATINGS
    guessed, given = _centred_ranks(expected.round(6)), _centred_ranks(truth.ratings)
    parts = (
        *(np.ones(len(error)), error, truth.shares, truth.shares * error, (expected - truth.ratings) ** 2),
        *(guessed, given, guessed**2, given**2, guessed * given),
    )
    return np.column_stack([totals(truth.users, part) for part in parts])


@one_thread()
def resampled(sums: Sequence[Floats], resamples: int, random: np.random.Generator) -> Floats:
    """Competitor, measure, draw. The first draw is the data as they are; all competitors share the others."""
    stacked, users = np.hstack(sums), len(sums[0])
    draws = [stacked.sum(axis=0)]
    if users > 1:
        draws += [np.bincount(random.integers(users, size=users), minlength=users) @ stacked for _ in range(resamples)]
    views, errors, ratings, rating_errors, squares, x, y, xx, yy, xy = (
        np.array(draws).reshape(len(draws), len(sums), -1).T
    )
    spread = np.maximum(xx - x**2 / views, 0) * np.maximum(yy - y**2 / views, 0)
    spearman = (xy - x * y / views) / np.sqrt(np.where(spread > 1e-6, spread, np.nan))
    return np.stack([errors / views, rating_errors / ratings, np.sqrt(squares / views), spearman], axis=1)


def estimate(draws: Floats) -> dict[str, float]:
    """The value and its 95% percentile interval, which is missing if there is one user."""
    others = draws[1:][~np.isnan(draws[1:])]
    low, high = np.quantile(others, [0.025, 0.975]) if len(others) else (np.nan, np.nan)
    return {"Value": float(draws[0]), "Low": float(low), "High": float(high)}


def confusion(truth: Truth, probabilities: Floats, decision: str) -> pd.DataFrame:
    cells = (truth.ratings.astype(np.intp) - 1) * LEVELS + decide(probabilities, decision) - 1
    given, predicted = np.indices((LEVELS, LEVELS)).reshape(2, -1) + 1
    return pd.DataFrame({"ER": given, "PR": predicted, "Views": np.bincount(cells, minlength=LEVELS**2)})


def calibration(truth: Truth, probabilities: Floats) -> pd.DataFrame:
    """For each tenth of the probability scale: how often a rating that was given such a probability came true."""
    came_true = (truth.ratings[:, None] == RATINGS).ravel()
    stated = probabilities.ravel()
    bins = np.minimum(stated * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(np.intp)
    cases = np.bincount(bins)
    used = cases > 0
    return pd.DataFrame(
        {
            "Predicted": totals(bins, stated)[used] / cases[used],
            "Observed": totals(bins, came_true)[used] / cases[used],
            "Cases": cases[used],
        }
    )


def _centred_ranks(values: Floats) -> Floats:
    return np.asarray(pd.Series(values).rank() - (len(values) + 1) / 2, dtype=np.float64)
