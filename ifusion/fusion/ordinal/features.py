"""The features of the personal model's score, and their values for pooled views."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ifusion.fusion.arrays import Floats, Singles, totals
from ifusion.fusion.indicators import REGISTERED, SEARCH_SIGNALS
from ifusion.fusion.ordinal.pooling import PooledViews
from ifusion.fusion.ordinal.scaling import Moments

CONTEXT = "Context"  # owns the features that belong to no signal
_MAIN = ("RT", "SC", "CD", "ScrollDepth")
_KNOTS = (-1.5, -0.5, 0.5, 1.5)  # in standard deviations
_NEIGHBOURS = 5  # on each side
_FURTHEST = 4.0  # standard deviations: a page left open overnight is a long read and no more


@dataclass(frozen=True)
class Feature:
    transform: str
    signals: tuple[str, ...]  # to which its effect is credited
    knot: float = 0.0

    @property
    def name(self) -> str:
        return f"{' x '.join(self.signals)} {self.transform}" + (f" at {self.knot}" if self.transform == "bend" else "")


PACE = Feature("pace", ("RT",))


def is_continuous(signal: str) -> bool:
    """Whether a signal varies on most views, and so is standardised and may bend. The others are mostly 0."""
    return signal in _MAIN or signal in SEARCH_SIGNALS or signal not in REGISTERED


def features_for(signals: tuple[str, ...]) -> list[Feature]:
    """The first features, one a signal, are those in which each user has a slope of their own."""
    continuous = [signal for signal in signals if is_continuous(signal)]
    return [
        *(Feature("relative", (signal,)) for signal in signals),
        *(Feature("level", (signal,)) for signal in continuous),
        *(Feature("session", (signal,)) for signal in continuous),
        *(Feature("bend", (signal,), knot) for signal in continuous for knot in _KNOTS),
        *(Feature("product", pair) for pair in combinations([signal for signal in _MAIN if signal in signals], 2)),
        *(Feature(transform, (CONTEXT,)) for transform in ("words", "visits", "place", "last")),
        *([PACE] if "RT" in signals else []),
    ]


def design_matrix(pooled: PooledViews, signals: tuple[str, ...], moments: dict[str, Moments], usual: Floats) -> Singles:
    """A row for each feature and a column for each pooled view. What was not measured adds nothing: it is 0.

    `usual` holds, for each signal, the mean and standard deviation of each user in `pooled`.
    """
    users, sessions = pooled.users.codes, pooled.sessions.codes + 1
    in_session = sessions > 0
    scaled = {name: pooled.scaled(name) for name in pooled.values}
    known = {name: ~np.isnan(values) for name, values in scaled.items()}
    level = {
        name: _standard(scaled[name], moments[name].mean, moments[name].std)
        for name in scaled
        if is_continuous(name) or name == "Words"
    }
    relative = {
        signal: _standard(scaled[signal], means[users], stds[users] if is_continuous(signal) else 1.0)
        for signal, (means, stds) in zip(signals, usual, strict=True)
    }

    features = features_for(signals)
    rows = np.empty((len(features), len(pooled)), dtype=np.float32)
    for row, feature in zip(rows, features, strict=True):
        signal = feature.signals[0]
        match feature.transform:
            case "relative":
                row[:] = relative[signal]
            case "level":
                row[:] = level[signal]
            case "session":  # how the whole session went: a long read means less among other long reads
                mean = totals(sessions, relative[signal]) / (totals(sessions, known[signal]) + 1)
                np.multiply(mean[sessions], in_session & known[signal], out=row)
            case "pace":  # people speed up and slow down, and a long read means more among quick ones
                np.multiply(_neighbours_mean(relative[signal], pooled), 2 * (in_session & known[signal]), out=row)
            case "bend":  # a smooth step, which is 0 at the mean
                row[:] = (np.tanh(1.5 * (level[signal] - feature.knot)) + np.float32(np.tanh(1.5 * feature.knot))) / 2
                row *= known[signal]
            case "product":
                row[:] = relative[signal] * relative[feature.signals[1]] / 2
            case "words":
                row[:] = level["Words"]
            case "visits":
                row[:] = np.log(pooled.visits, dtype=np.float32)
            case "place":
                row[:] = (np.log1p(pooled.place, dtype=np.float32) - 1) * in_session
            case "last":
                row[:] = 2 * (pooled.is_last & in_session)
    return rows


def _neighbours_mean(values: Singles, pooled: PooledViews) -> Floats:
    """Over the user's readings just before and after each. One that does not exist counts as 0, which is usual."""
    order = pooled.order[np.argsort(pooled.users.codes[pooled.order], kind="stable")]
    spots = np.empty(len(order), dtype=np.intp)  # on one line, with a gap between users
    spots[order] = np.arange(len(order)) + _NEIGHBOURS * (pooled.users.codes[order] + 1)
    line = np.zeros(spots.max(initial=0) + 2 * _NEIGHBOURS + 1)
    line[spots] = values
    return (np.convolve(line, np.ones(2 * _NEIGHBOURS + 1), "same")[spots] - values) / (2 * _NEIGHBOURS)


def _standard(values: Floats, mean: Floats | float, std: Floats | float) -> Singles:
    standard = np.clip((values - mean) / std, -_FURTHEST, _FURTHEST).astype(np.float32)
    standard[np.isnan(standard)] = 0
    return standard
