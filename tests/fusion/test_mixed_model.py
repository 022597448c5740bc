"""The ordinal mixed model against R's `ordinal::clmm`, which Debian has as r-cran-ordinal."""

import io
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import ifusion
from ifusion.fusion.evaluation.analysis import pooled_pages
from ifusion.fusion.evaluation.coefficients import coefficients
from tests.fusion.simulated import simulated_views

SIGNALS = ("RT", "SC", "PS", "CD")
CLMM = """
rows <- read.csv(commandArgs(TRUE)[1], check.names = FALSE, colClasses = c(UserId = "factor", PageID = "factor"))
fit <- ordinal::clmm(as.formula(commandArgs(TRUE)[2]), data = rows)
table <- coef(summary(fit))[, 1:2]
deviations <- sapply(ordinal::VarCorr(fit), function(each) sqrt(each[1]))
write.csv(rbind(table, cbind(deviations, NA), logLik = c(logLik(fit), NA)))
"""


def as_ratings(views):
    return views.astype({"PS": float})


@pytest.mark.reference
@pytest.mark.skipif(sys.platform != "linux" and not shutil.which("Rscript"), reason="R is installed only on Linux")
@pytest.mark.parametrize("design", ["shared pages", "more people than pages", "own pages", "gaps"])
def test_the_report_agrees_with_clmm(tmp_path, design):
    users, each, pages = (40, 15, 20) if design == "more people than pages" else (14, 40, 70)
    views = simulated_views(users, each, page_spread=0.8, pages=pages)
    if design == "own pages":
        views["PageID"] = views.index
    if design == "gaps":  # some declined the camera, and nobody rated 3
        views = views.assign(CD=views["CD"].mask(views["UserId"] < "004"), ER=views["ER"].replace(3, 2))
    ifusion.evaluate(views, tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    formula = re.search(r"ordinal::clmm\((.*)\)\.", page)[1]
    assert ("PageID" in formula, "CD missing" in formula) == (design != "own pages", design == "gaps")

    (tmp_path / "clmm.R").write_text(CLMM)
    command = ["Rscript", tmp_path / "clmm.R", tmp_path / "out" / "mixed-model-data.csv", formula]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    theirs = pd.read_csv(io.StringIO(printed), index_col=0).rename(lambda name: name.strip("`"))
    ours = pd.read_csv(tmp_path / "out" / "coefficients.csv", index_col="Term")
    assert set(theirs.index) == {*ours.index, "logLik"}
    np.testing.assert_allclose(ours["Estimate"], theirs["Estimate"][ours.index], atol=0.002)
    slopes = ours.query("Type == 'coefficient'")
    np.testing.assert_allclose(slopes["SE"], theirs["Std. Error"][slopes.index], rtol=0.01)
    likelihood = float(re.search(r"Log-likelihood: −([\d.]+\d)", page)[1])
    assert -likelihood == pytest.approx(theirs["Estimate"]["logLik"], abs=0.06)


def test_planted_effects_are_recovered_and_noise_is_not():
    views = as_ratings(simulated_views(20, 100, {"PS": 1.5, "CD": 0.8}, page_spread=0.7, pages=200))
    table = coefficients(views, SIGNALS).table.set_index("Term")
    for signal, effect in {"RT": 0, "SC": 0, "PS": 1.5, "CD": 0.8}.items():
        assert table["Low"][signal] < effect < table["High"][signal] < table["Low"][signal] + 0.6
    assert table["Estimate"]["PageID"] == pytest.approx(0.7, abs=0.2)


def test_predictors_that_cannot_be_estimated_are_left_out_or_empty():
    views = as_ratings(simulated_views(10, 40))
    views = views.assign(ActiveTime=views["RT"], Finds=1.0 * (views.index < 3), PS=1.0 * (views["ER"] == 5))
    fitted = coefficients(views, (*SIGNALS, "ActiveTime", "Finds"))
    estimates = fitted.table.set_index("Term")["Estimate"]
    assert fitted.left_out == ["ActiveTime", "Finds"] and np.isnan(estimates["PS"]) and estimates["RT"] > 0


def test_a_time_that_adds_up_over_visits_is_not_credited_with_the_return():
    views = as_ratings(simulated_views(12, 80, {"CD": 1}))
    views = pd.concat([views, *[views[(views["ER"] > 3) ^ (views.index % 4 == 0)]] * 2])
    views["RT"] = np.random.default_rng(0).lognormal(3, 0.5, len(views))
    table = coefficients(pooled_pages(views, ("RT",)), ("RT",)).table.set_index("Term")
    assert table["Low"]["RT"] < 0 < table["High"]["RT"] and table["Low"]["LogVisits"] > 0


def test_too_few_people_get_no_model():
    assert coefficients(as_ratings(simulated_views(7, 40)), SIGNALS) is None
