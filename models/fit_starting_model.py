"""Refit the starting model. `starting-model.md` gives the command, and says where each number comes from."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ifusion.fusion.files import model_text
from ifusion.fusion.indicators import INDICATORS, SEARCH_SIGNALS
from ifusion.fusion.model import ModelSettings
from ifusion.fusion.ordinal.features import features_for
from ifusion.fusion.ordinal.model import Effects, OrdinalModel
from ifusion.fusion.ordinal.scaling import Moments
from ifusion.fusion.search_signals import with_search_signals
from ifusion.signals.scale import RATING_POINTS
from ifusion.tables.read.views import read_views

CUTS = len(RATING_POINTS) - 1
READING = ("RT", "ScrollDepth")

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
# In place of the fitted ones, where their table is left out.
ROUGH_MOMENTS = {name: Moments(1.0, 1.0) for name in SEARCH_SIGNALS} | {
    "RT": Moments(3.0, 1.0),
    "ScrollDepth": Moments(0.5, 0.25),
    "QueryMatch": Moments(0.5, 0.25),
}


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


def straight_lines(views: pd.DataFrame, signals: tuple[str, ...]) -> OrdinalModel:
    """A fit of which only the straight-line part of each effect is kept, so that each signal has one direction."""
    # On one person's computer nobody else has rated a page.
    views = with_search_signals(views, signals).assign(PageID=np.arange(len(views)).astype(str))
    fitted = OrdinalModel.fit(views, ModelSettings(signals), start=neutral())
    scored = fitted.scored(views)
    inputs = np.column_stack([*scored.features[: len(signals)], np.ones(len(views))])
    score = np.array(list(fitted.weights.values())) @ scored.features
    *slopes, offset = np.linalg.lstsq(inputs, score)[0]
    weights = {f"{signal} relative": float(slope) for signal, slope in zip(signals, slopes, strict=True)}
    return replace(fitted, weights=weights, thresholds=fitted.thresholds - offset)


def fit(news: pd.DataFrame | None, search: pd.DataFrame | None) -> OrdinalModel:
    """What a missing table would have given is left neutral, so that the model can be scored on that table."""
    weights, moments, variances = dict(ASSUMED_WEIGHTS), dict(ASSUMED_MOMENTS), dict(ASSUMED_SLOPE_VARIANCES)
    reading = searching = neutral()
    if news is not None:  # its sessions are the study's lists of articles, which mean nothing elsewhere
        reading = straight_lines(news.assign(SessionId=None), READING)
    if search is not None:  # its sessions are searches, each of which went well or badly for one person
        searching = straight_lines(
            search.assign(SessionId=search["UserId"] + " " + search["SessionId"]), ("RT", *SEARCH_SIGNALS)
        )
    for fitted, signals in ((reading, READING), (searching, SEARCH_SIGNALS)):
        for name in signals:
            weights[f"{name} relative"] = fitted.weights[f"{name} relative"]
            variances[name] = fitted.user_variances[fitted.signals.index(name)]
            usual = fitted.moments.get(name) or ROUGH_MOMENTS[name]
            moments[name] = Moments(round(usual.mean, 3), round(usual.std, 3))
    return population(weights, moments, reading.thresholds, variances, reading.user_variances[-CUTS:])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--news", type=read_views, help="the table for reading time, scroll depth and the thresholds")
    parser.add_argument("--search", type=read_views, help="the table for the signals of searching")
    parser.add_argument("-o", "--output", type=Path, required=True)
    given = parser.parse_args()
    given.output.write_text(model_text(fit(given.news, given.search), indent=1), encoding="utf-8")
