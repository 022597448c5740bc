"""Tests that need pomegranate. `test_pomegranate.py` runs them in the environment that has it."""

import numpy as np
import pandas as pd
import torch
from pomegranate.bayes_classifier import BayesClassifier
from pomegranate.distributions import Categorical, IndependentComponents

import ifusion
from tests.fusion.simulated import simulated_views

P = ["P1", "P2", "P3", "P4", "P5"]


def test_our_naive_bayes_agrees_with_pomegranates():
    views = simulated_views(users=5, each=40)
    bins = [pd.qcut(views[signal], 5, labels=False) for signal in ("RT", "CD")]
    codes, levels = torch.tensor(np.column_stack([*bins, views["PS"].astype(int)])), views["ER"].to_numpy(int) - 1
    by_rating = [
        IndependentComponents([Categorical([[1 / size] * size], pseudocount=1.0) for size in (5, 5, 2)])
        for _ in range(5)
    ]
    BayesClassifier(by_rating).fit(codes, torch.tensor(levels))
    priors = (np.bincount(levels) + 1) / (len(levels) + 5)  # its pseudocount does not reach the prior
    theirs = BayesClassifier(by_rating, priors=priors.tolist()).predict_proba(codes).numpy()
    np.testing.assert_allclose(ifusion.predict(views, "nb-independent", signals="RT,CD,PS")[P], theirs, atol=1e-4)


def test_with_no_links_the_network_is_naive_bayes():
    views = simulated_views(effects={"RT": 0.5, "CD": 0.5})
    views.loc[::4, "CD"] = np.nan
    network = ifusion.train(views, "bayes-net")
    assert network.parents == (None,) * 4
    np.testing.assert_allclose(
        ifusion.predict(views, network)[P], ifusion.predict(views, "nb-independent")[P], atol=1e-4
    )


def test_the_network_links_an_indicator_that_repeats_another_and_counts_it_once():
    views = simulated_views(users=20, each=200, effects={"RT": 1.5})
    views["SC"] = views["RT"].round()
    network = ifusion.train(views, "bayes-net", "RT,SC")
    assert network.parents == (None, 0)
    once = ifusion.predict(views, "nb-independent", signals="RT")[P]
    twice = ifusion.predict(views, "nb-independent", signals="RT,SC")[P]
    assert (ifusion.predict(views, network)[P] - once).abs().mean(axis=None) < (twice - once).abs().mean(axis=None) / 3


def test_the_network_learns_a_scale_that_is_longer_than_its_bins(tmp_path):
    views = simulated_views()
    views["ER"] = (views["RT"].rank(pct=True) * 10).round()
    ifusion.save_model(ifusion.train(views, "bayes-net", scale=(0, 10)), tmp_path / "model.json")
    predicted = ifusion.predict(views, tmp_path / "model.json")
    assert predicted["PR"].corr(views["ER"]) > 0.9
    assert predicted.loc[:, "P0":"P10"].mean().min() > 0.03
