"""Reports on pilots with a known truth, and on their public releases."""

import re

import pandas as pd
import pytest

import ifusion
from ifusion.fusion.evaluation.analysis import behaviour_gains
from ifusion.fusion.evaluation.comparison import claims
from ifusion.fusion.evaluation.plan import Plan
from ifusion.study.pilot import run_pilot
from ifusion.study.results.merge import merge
from ifusion.tables.export.options import ExportOptions
from tests.studies import make_study

pytestmark = pytest.mark.reference


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "study", surfing__minutes=4)


def merged(tmp_path, name, public=False):
    key = tmp_path / "study" / "researcher.key"
    merge([tmp_path / "bundles"], key, tmp_path / name, ExportOptions(public=public), include_pilot=True)
    return tmp_path / name


def test_pilots_that_behave_at_random_get_a_claim_in_at_most_one_run_of_twenty(tmp_path, study):
    found = 0
    for seed in range(20):
        run_pilot(study, 8, tmp_path / "bundles", seed, "random")
        found += claims(behaviour_gains(ifusion.read_views(merged(tmp_path, "data")), Plan()))["Better"].any()
    assert found <= 1


def test_a_public_release_gives_the_very_same_numbers_under_other_ids(tmp_path, study):
    run_pilot(study, 9, tmp_path / "bundles")
    for name in ("data", "release"):
        ifusion.evaluate(merged(tmp_path, name, name == "release"), tmp_path / f"{name}-report")
    ours, theirs = (
        {file.stem: pd.read_csv(file) for file in (tmp_path / f"{name}-report").glob("*.csv")}
        for name in ("data", "release")
    )
    assert "T" in set(ours["behaviour"]["Better"]) and "coefficients" in ours
    for name in ours.keys() - {"flow", "predictions", "mixed-model-data"}:
        pd.testing.assert_frame_equal(ours[name], theirs[name], check_exact=True)
    assert "People who agreed to the camera" in ours["flow"]["Stage"].tolist()

    full = pd.read_csv(tmp_path / "data" / "page_views.csv", dtype=str)
    released = "".join(file.read_text("utf-8") for file in (tmp_path / "release").glob("*.csv"))
    assert not any(old in released for column in ("UserId", "PageID", "SessionId") for old in set(full[column]))
    assert not re.search(r"\d\d:\d\d", released)
