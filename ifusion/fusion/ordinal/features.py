"""The terms of the personal model's score, and their values for a set of readings."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ifusion.fusion.arrays import Floats, Singles, totals
from ifusion.fusion.indicators import REGISTERED
from ifusion.fusion.ordinal.pooling import PooledViews
from ifusion.fusion.ordinal.scaling import Norm, to_scale

CONTEXT = "Context"  # owns the terms that belong to no signal
_MAIN = ("RT", "SC", "CD", "ScrollDepth")
_KNOTS = (-1.5, -0.5, 0.5, 1.5)  # in standard deviations
_FURTHEST = 4.0  # standard deviations: a page left open overnight is a long read and no more


@dataclass(frozen=True)
class Term:
    kind: str
    signals: tuple[str, ...]  # to which its effect is credited
    knot: float = 0.0

    @property
    def name(self) -> str:
        return f"{' x '.join(self.signals)} {self.kind}" + (f" at {self.knot}" if self.kind == "bend" else "")


def is_graded(signal: str) -> bool:
    """Whether a signal varies on most views, and so is standardised and may bend. The others are mostly 0."""
    return signal in _MAIN or signal not in REGISTERED


def terms_for(signals: tuple[str, ...]) -> list[Term]:
    """The first terms, one a signal, are those in which each user has a slope of their own."""
    graded = [signal for signal in signals if is_graded(signal)]
    return [
        *(Term("relative", (signal,)) for signal in signals),
        *(Term("level", (signal,)) for signal in graded),
        *(Term("session", (signal,)) for signal in graded),
        *(Term("bend", (signal,), knot) for signal in graded for knot in _KNOTS),
        *(Term("product", pair) for pair in combinations([signal for signal in _MAIN if signal in signals], 2)),
        *(Term(kind, (CONTEXT,)) for kind in ("words", "visits", "place", "last")),
    ]


def design(readings: PooledViews, signals: tuple[str, ...], norms: dict[str, Norm], usual: Floats) -> Singles:
    """A row for each term and a column for each reading. What was not measured adds nothing: it is 0.

    `usual` holds, for each signal, the mean and standard deviation of each user in `readings`.
    """
    users, sessions = readings.users.codes, readings.sessions.codes + 1
    in_session = sessions > 0
    scaled = {name: to_scale(name, values) for name, values in readings.values.items()}
    known = {name: ~np.isnan(values) for name, values in scaled.items()}
    level = {
        name: _standard(scaled[name], norms[name].mean, norms[name].spread)
        for name in scaled
        if is_graded(name) or name == "Words"
    }
    relative = {
        signal: _standard(scaled[signal], means[users], spreads[users] if is_graded(signal) else 1.0)
        for signal, (means, spreads) in zip(signals, usual, strict=True)
    }

    terms = terms_for(signals)
    rows = np.empty((len(terms), len(readings)), dtype=np.float32)
    for row, term in zip(rows, terms, strict=True):
        signal = term.signals[0]
        match term.kind:
            case "relative":
                row[:] = relative[signal]
            case "level":
                row[:] = level[signal]
            case "session":  # how the whole sitting went: a long read means less among other long reads
                mean = totals(sessions, relative[signal]) / (totals(sessions, known[signal]) + 1)
                np.multiply(mean[sessions], in_session & known[signal], out=row)
            case "bend":  # a smooth step, which is 0 at the mean
                row[:] = (np.tanh(1.5 * (level[signal] - term.knot)) + np.float32(np.tanh(1.5 * term.knot))) / 2
                row *= known[signal]
            case "product":
                row[:] = relative[signal] * relative[term.signals[1]] / 2
            case "words":
                row[:] = level["Words"]
            case "visits":
                row[:] = np.log(readings.visits, dtype=np.float32)
            case "place":
                row[:] = (np.log1p(readings.place, dtype=np.float32) - 1) * in_session
            case "last":
                row[:] = 2 * (readings.is_last & in_session)
    return rows


def _standard(values: Floats, mean: Floats | float, spread: Floats | float) -> Singles:
    standard = np.clip((values - mean) / spread, -_FURTHEST, _FURTHEST).astype(np.float32)
    standard[np.isnan(standard)] = 0
    return standard
