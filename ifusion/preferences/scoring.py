"""How well the model does on the person's own ratings, beside a constant guess.

Ratings that the model asked for, and corrections, are about its hardest pages. They train it, and never score it.
"""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from ifusion.fusion.api import predict
from ifusion.preferences.types import FEWEST_TO_SCORE, ModelScore

_FOLDS = 4
_SCORED = ("random", "session")
_MOST_SESSIONS = 200  # the latest with ratings


def held_out(table: pd.DataFrame) -> pd.DataFrame:
    """Each rating that may score the model, with a `PR` from training without its page's ratings."""
    sessions = table["session"][table["ER"].notna()].unique()[-_MOST_SESSIONS:]
    table = table[table["session"].isin(sessions)].reset_index(drop=True)
    rated = table[table["ER"].notna()].drop_duplicates(["session", "PageID"])
    scored = rated[rated["Prompt"].isin(_SCORED)][["PageID", "Prompt", "ER"]].assign(PR=np.nan)
    pages = scored["PageID"].unique()
    if scored.empty or scored["Prompt"].value_counts().max() < FEWEST_TO_SCORE:
        return scored
    for fold in range(min(_FOLDS, len(pages))):
        hidden = table["PageID"].isin(pages[fold::_FOLDS])
        rows = scored.index[hidden[scored.index]]
        scored.loc[rows, "PR"] = predict(table.assign(ER=table["ER"].mask(hidden)))["PR"][rows]
    return scored


def score_of(held: pd.DataFrame, prompt: str) -> ModelScore:
    own = held[held["Prompt"] == prompt]
    if len(own) < FEWEST_TO_SCORE:
        return ModelScore(ratings=len(own), model=None, constant=None, verdict="too few")
    # The constant has the benefit of hindsight, and none is nearer than the median. So beating it means something.
    model, constant = (own["PR"] - own["ER"]).abs(), (own["ER"].median() - own["ER"]).abs()
    lead = constant - model
    clear = _p_value(lead) < 0.05 if lead.nunique() > 1 else lead.any()
    return ModelScore(
        ratings=len(own),
        model=round(float(model.mean()), 3),
        constant=round(float(constant.mean()), 3),
        verdict="unclear" if not clear else "better" if lead.mean() > 0 else "worse",
    )


def _p_value(differences: "pd.Series[float]") -> float:
    """Of the two-sided t-test against 0. Importing scipy.stats for it would take half a second."""
    count = len(differences)
    return float(2 * stdtr(count - 1, -abs(differences.mean()) / differences.std() * count**0.5))
