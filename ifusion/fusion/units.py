"""Refuses times that are plainly in another unit than those that a model was trained on."""

import numpy as np
import pandas as pd

from ifusion.errors import InputError
from ifusion.fusion.arrays import Floats, numbers
from ifusion.fusion.bayes_net import BayesNet
from ifusion.fusion.bins import inputs
from ifusion.fusion.hybrid import Hybrid
from ifusion.fusion.indicators import LARGEST_VALUE
from ifusion.fusion.model import Model
from ifusion.fusion.naive_bayes import Dependent, Independent
from ifusion.fusion.ordinal.model import OrdinalModel
from ifusion.fusion.ordinal.scaling import from_scale, to_scale

_TIMES = ("RT", "ActiveTime")  # the other times are mostly 0, so they have no usual size
# Ratios of typical times. Milliseconds give 1,000, and one task is seldom ten times as slow as another.
_LONGER, _SHORTER = 60, 100
_FEW_VIEWS, _LONGER_IF_FEW = 5, 300  # a single view may well be a glance, or last an hour


def check_units(model: Model, views: pd.DataFrame, too_short: bool = True) -> None:
    for signal in (name for name in _TIMES if name in model.signals):
        trained, given = (each[each > 0] for each in _comparable(model, views, signal))
        if not len(trained) or not len(given) or _is_scattered(numbers(views, signal)):
            continue
        ratio, few = float(np.median(given) / np.median(trained)), len(given) < _FEW_VIEWS
        if ratio > (_LONGER_IF_FEW if few else _LONGER):
            raise InputError(
                f"{signal} is typically {ratio:,.0f} times as long as the model was trained on, so it is hardly in "
                f"seconds. If it is in milliseconds, call the column {signal}_ms. Otherwise train on times like these"
            )
        if too_short and not few and ratio < 1 / _SHORTER:
            raise InputError(
                f"{signal} is typically {1 / ratio:,.0f} times shorter than the model was trained on, so the units "
                f"differ. If that was milliseconds, call the column {signal}_ms there and train again. If this is "
                f"minutes, call it {signal}_min"
            )


def _is_scattered(times: Floats) -> bool:
    """Whether the times are so far apart that no typical one stands for them."""
    low, high = np.quantile(np.log10(times[times > 0]), [0.05, 0.95])
    return bool(high - low > 5)


def _comparable(model: Model, views: pd.DataFrame, signal: str) -> tuple[Floats, Floats]:
    """Typical values in training, which every model file holds in some form, and the table's on the same scale."""
    index = model.signals.index(signal)
    match model:
        case OrdinalModel():
            means = model.usual[index, 0] if len(model.user_names) else np.array([model.moments[signal].mean])
            times = to_scale(signal, numbers(views, signal))
            times = times[~np.isnan(times)]
            times[:] = times.sum() / max(len(times), 1)  # a mean of logarithms, as the model's are
            return from_scale(signal, np.minimum(means, 100)), from_scale(signal, times)
        case Hybrid():
            bins = model.independent.counts.bins
        case Independent() | Dependent():
            bins = model.counts.bins
        case BayesNet():
            bins = model.bins
        case _:
            return np.empty(0), np.empty(0)
    edges = bins.edges[index]
    return edges[edges < LARGEST_VALUE], inputs(views, (signal,), bins.usual_words)[0]
