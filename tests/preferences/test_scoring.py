import numpy as np
import pandas as pd
from scipy import stats

from ifusion.preferences.scoring import score_of
from ifusion.preferences.types import FEWEST_TO_SCORE


def test_a_verdict_is_clear_when_scipy_finds_the_lead_significant():
    chance, verdicts = np.random.default_rng(0), set()
    for _ in range(200):
        ratings = chance.integers(1, 6, FEWEST_TO_SCORE + chance.integers(10))
        guesses = ratings + chance.normal(0, chance.uniform(0.3, 3), len(ratings))
        lead = np.abs(np.median(ratings) - ratings) - np.abs(guesses - ratings)
        verdict = score_of(pd.DataFrame({"Prompt": "random", "ER": ratings, "PR": guesses}), "random")["verdict"]
        assert (verdict != "unclear") == (stats.ttest_1samp(lead, 0).pvalue < 0.05)
        verdicts.add(verdict)
    assert verdicts == {"better", "worse", "unclear"}
