"""What each indicator added to a prediction of the personal model."""

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import one_thread
from ifusion.fusion.ordinal.features import CONTEXT, features_for
from ifusion.fusion.ordinal.model import OrdinalModel
from ifusion.fusion.ordinal.scaling import from_scale

PAGE = "Page"


@one_thread()
def contributions(model: OrdinalModel, views: pd.DataFrame) -> pd.DataFrame:
    scored = model.scored(views)
    pooled = scored.pooled
    parts = {name: np.zeros(len(pooled)) for name in (*model.signals, PAGE, CONTEXT)}
    for feature, values in zip(features_for(model.signals), scored.features, strict=True):
        for signal in feature.signals:
            parts[signal] += model.weights[feature.name] * values / len(feature.signals)
    for signal, slopes, values in zip(model.signals, scored.slopes, scored.features, strict=False):
        parts[signal] += slopes * values
    for name, effects in scored.groups.items():
        parts[PAGE if name == "pages" else CONTEXT] += effects

    # The parts add up in log-odds. One positive factor a pooled view turns them into rating points that add up too.
    ratings = np.array(model.points)
    expected = ratings @ scored.probabilities(scored.score)
    baseline = ratings @ scored.probabilities(np.zeros_like(scored.score))
    step = np.where(np.abs(scored.score) < 0.01, np.float32(0.01), scored.score)
    points = (ratings @ scored.probabilities(step) - baseline) / step

    columns = {"Expected": expected, "Baseline": baseline}
    columns |= {f"{name}_added": part * points for name, part in parts.items()}
    for signal, (means, _) in zip(model.signals, scored.usual, strict=True):
        columns[f"{signal}_value"] = pooled.values[signal]
        columns[f"{signal}_usual"] = (means if signal in model.own else from_scale(signal, means))[pooled.users.codes]
    return pd.DataFrame({name: values[pooled.of_view] for name, values in columns.items()}, index=views.index)
