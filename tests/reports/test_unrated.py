"""A study that asks for no ratings is reported too."""

import pandas as pd

from ifusion.evaluation import evaluate
from ifusion.study.pilot import run_pilot
from ifusion.study.results.merge import merge
from tests.studies import study_with


def test_conditions_are_compared_without_any_rating(tmp_path):
    steps = '[conditions]\nbetween = ["long", "short"]\n[[steps]]\ntype = "browse"\nstart_page = "ifusion://demo/"\n'
    study = study_with(tmp_path / "study", steps + "minutes = 3\nwhen.short.minutes = 0.2\n", camera="off")
    run_pilot(study, 8, tmp_path / "bundles")
    merge([tmp_path / "bundles"], study.folder / "researcher.key", tmp_path / "data", include_pilot=True)
    assert pd.read_csv(tmp_path / "data" / "rated_pages.csv").empty
    for _ in range(2):  # the second replaces the first
        results = evaluate(tmp_path / "data", tmp_path / "report")
    assert results.empty and "No model was evaluated" in results.attrs["notes"][-1]
    differences = pd.read_csv(tmp_path / "report" / "comparisons.csv").set_index("Outcome")
    assert list(differences.index) == ["RT", "Pages"] and (differences["High"] < 0).all()
    assert "The conditions differ" in (tmp_path / "report" / "report.html").read_text("utf-8")
