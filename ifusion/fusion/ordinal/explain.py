"""What each indicator added to a prediction of the personal model."""

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import LEVELS
from ifusion.fusion.ordinal.features import CONTEXT, terms_for
from ifusion.fusion.ordinal.model import OrdinalModel
from ifusion.fusion.ordinal.scaling import from_scale
from ifusion.fusion.threads import one_thread

PAGE = "Page"


@one_thread()
def contributions(model: OrdinalModel, views: pd.DataFrame) -> pd.DataFrame:
    scored = model.scored(views)
    readings = scored.readings
    parts = {name: np.zeros(len(readings)) for name in (*model.signals, PAGE, CONTEXT)}
    for term, values in zip(terms_for(model.signals), scored.terms, strict=True):
        for signal in term.signals:
            parts[signal] += model.weights[term.name] * values / len(term.signals)
    for signal, slopes, values in zip(model.signals, scored.slopes, scored.terms, strict=False):
        parts[signal] += slopes * values
    for name, effects in scored.groups.items():
        parts[PAGE if name == "pages" else CONTEXT] += effects

    # The parts add up in log-odds. One positive factor a reading turns them into rating points that add up too.
    ratings = np.arange(1, LEVELS + 1)
    expected = ratings @ scored.probabilities(scored.score)
    baseline = ratings @ scored.probabilities(np.zeros_like(scored.score))
    step = np.where(np.abs(scored.score) < 0.01, np.float32(0.01), scored.score)
    points = (ratings @ scored.probabilities(step) - baseline) / step

    columns = {"Expected": expected, "Baseline": baseline}
    columns |= {f"{name}_added": part * points for name, part in parts.items()}
    for signal, (means, _) in zip(model.signals, scored.usual, strict=True):
        columns[f"{signal}_value"] = readings.values[signal]
        columns[f"{signal}_usual"] = from_scale(signal, means)[readings.users.codes]
    return pd.DataFrame({name: values[readings.of_view] for name, values in columns.items()}, index=views.index)
