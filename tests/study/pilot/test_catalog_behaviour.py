"""Pilots with a known truth, from the template through bundles and the merge to the report."""

import pandas as pd
import pytest

from ifusion.evaluation import evaluate
from ifusion.study.pilot import run_pilot
from ifusion.study.results.merge import merge
from ifusion.tables.export.options import ExportOptions
from tests.experiments import experiment


def piloted(folder, template, behaviour, participants, **settings):
    study = experiment(folder / "study", template, **settings)
    run_pilot(study, participants, folder / "bundles", behaviour=behaviour)
    merged = merge([folder / "bundles"], folder / "study" / "researcher.key", folder / "data", include_pilot=True)
    assert not merged.problems
    results = evaluate(folder / "data", folder / "report").set_index("analysis")
    page = (folder / "report" / "report.html").read_text("utf-8")
    assert "Scripted data" in page
    return results, page


def test_a_planted_preference_is_recovered_from_pairs(tmp_path):
    results, page = piloted(tmp_path, "pairs", "interested", 20, control_pairs=10)
    assert results.low["accuracy"] > 50 and results.low["own_vs_control"] > 0 and results.low["own_vs_shuffled"] > 0
    assert results.low["details_time"] > 0 and results.low["undecided_time"] > 0
    assert "so the times mattered" in page

    views = pd.read_csv(tmp_path / "data" / "page_views.csv").set_index(["UserId", "PageID"]).RT
    for name in ("trials", "choices"):
        times = pd.read_csv(tmp_path / "data" / f"{name}.csv").set_index(["UserId", "PageID"]).RT
        assert list(times) == list(views[times.index])


def test_with_no_preference_pairs_find_nothing(tmp_path):
    results, page = piloted(tmp_path, "pairs", "random", 20, control_pairs=0)
    assert results.p["accuracy"] > 0.05 and results.p["own_vs_shuffled"] > 0.05
    assert "not clearly different from chance" in page and "This study had none" in page


def test_the_control_exposes_a_shared_taste(tmp_path):
    results, page = piloted(tmp_path, "pairs", "shared-taste", 25, control_pairs=10)
    assert results.low["accuracy"] > 50 and results.low["control_accuracy"] > 50
    assert results.low["own_vs_control"] < 0 and results.low["own_vs_shuffled"] < 0
    assert "no evidence that the times mattered" in page and "A taste that everyone shares" in page


@pytest.mark.parametrize(("behaviour", "is_found"), [("interested", True), ("random", False)])
def test_the_basket_finds_longer_looks_only_where_they_were_planted(tmp_path, behaviour, is_found):
    results, _ = piloted(tmp_path, "basket", behaviour, 12)
    assert list(results.low[["choice_vs_nonbasket", "basket_vs_nonbasket"]] > 0) == [is_found] * 2


def test_a_public_release_gives_the_same_results_and_the_same_warning(tmp_path):
    results, _ = piloted(tmp_path, "pairs", "interested", 3)
    key, public = tmp_path / "study" / "researcher.key", ExportOptions(public=True)
    merge([tmp_path / "bundles"], key, tmp_path / "public", public, include_pilot=True)
    released = evaluate(tmp_path / "public")
    assert list(released.estimate) == pytest.approx(list(results.estimate[released.analysis]), abs=1e-5, nan_ok=True)
    assert "Scripted data" in released.attrs["notes"][0]
