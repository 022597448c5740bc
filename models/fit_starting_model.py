"""Refit `starting-model.json`: python models/fit_starting_model.py ../shared/data/ratings/news-after-task.csv"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ifusion.fusion.files import model_text
from ifusion.fusion.indicators import INDICATORS
from ifusion.fusion.model import ModelSettings
from ifusion.fusion.ordinal.features import features_for
from ifusion.fusion.ordinal.model import Effects, OrdinalModel
from ifusion.fusion.ordinal.scaling import Moments
from ifusion.fusion.ordinal.solver import CUTS
from ifusion.tables.read.views import read_views

FITTED = ("RT", "ScrollDepth")

# No public data set has these as iFusion measures them. Weights are log-odds; the card gives the reasons.
ASSUMED_WEIGHTS = {
    "SC relative": 0.15,
    "PS relative": 1.5,
    "CD relative": 0.25,
    "ActiveTime relative": 0.1,
    "Selections relative": 0.15,
    "Copies relative": 0.3,
    "Finds relative": 0.1,
    "Context words": -0.1,
    "Context visits": -0.1,
}
# The mean and standard deviation of CD, and of log(1 + x) for the rest.
ASSUMED_MOMENTS = {
    "SC": Moments(1.5, 1.0),
    "CD": Moments(0.7, 0.2),
    "Words": Moments(6.3, 1.0),
    "ActiveTime": Moments(3.3, 1.0),
    "MouseTime": Moments(1.3, 1.0),
    "Clicks": Moments(0.6, 1.0),
}
ASSUMED_SLOPE_VARIANCES = {"SC": 0.04, "PS": 0.25, "CD": 0.04}


def population(weights, moments, thresholds, slope_variances, shape_variances) -> OrdinalModel:
    """A model of every indicator that knows no user, page or session."""
    nobody = pd.Index([], dtype=str)
    variances = np.r_[[slope_variances.get(signal, 0.01) for signal in INDICATORS], shape_variances].round(3)
    stranger = np.r_[np.zeros(len(variances)), variances[: len(INDICATORS) + 1].sum().round(3)]
    return OrdinalModel(
        INDICATORS,
        {name: moments.get(name, Moments(0.0, 1.0)) for name in (*INDICATORS, "Words")},
        {feature.name: round(weights.get(feature.name, 0.0), 3) for feature in features_for(INDICATORS)},
        np.round(thresholds, 3),
        variances,
        nobody,
        np.zeros((len(INDICATORS), 2, 0)),
        Effects(nobody, stranger[None]),
        {},
    )


def neutral() -> OrdinalModel:
    """Knows nothing of any data set: no weights, and every rating equally likely."""
    fifths = np.arange(1, CUTS + 1) / (CUTS + 1)
    blank = population({}, {}, np.log(fifths / (1 - fifths)), dict.fromkeys(INDICATORS, 0.05), [0.5, 0.1, 0.05, 0.03])
    return replace(blank, moments={})


def fit(views: pd.DataFrame) -> OrdinalModel:
    # On one person's computer nobody else has rated a page, and the study's tasks mean nothing.
    views = views.assign(PageID=np.arange(len(views)).astype(str), SessionId=None)
    fitted = OrdinalModel.fit(views, ModelSettings(FITTED), start=neutral())
    # Only the straight-line part of each effect is kept, so that more of a signal never lowers the rating.
    scored = fitted.scored(views)
    inputs = np.column_stack([*scored.features[: len(FITTED)], np.ones(len(views))])
    score = np.array(list(fitted.weights.values())) @ scored.features
    *slopes, offset = np.linalg.lstsq(inputs, score)[0]
    weights = {f"{signal} relative": float(slope) for signal, slope in zip(FITTED, slopes, strict=True)}
    moments = {
        name: Moments(round(fitted.moments[name].mean, 3), round(fitted.moments[name].std, 3)) for name in FITTED
    }
    return population(
        ASSUMED_WEIGHTS | weights,
        ASSUMED_MOMENTS | moments,
        fitted.thresholds - offset,
        ASSUMED_SLOPE_VARIANCES | dict(zip(FITTED, fitted.user_variances, strict=False)),
        fitted.user_variances[-CUTS:],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    text = model_text(fit(read_views(parser.parse_args().table)), indent=1)
    Path(__file__).with_name("starting-model.json").write_text(text, encoding="utf-8")
