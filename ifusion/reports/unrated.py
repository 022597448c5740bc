"""The report on a study with too few ratings for any model: who took part, and how its conditions and steps differ."""

from collections.abc import Sequence

import pandas as pd

from ifusion.fusion.arrays import is_rated
from ifusion.fusion.evaluation.analysis import FEWEST_RATINGS, group_means
from ifusion.fusion.evaluation.groups import group_tables
from ifusion.reports.dataset import DataSet
from ifusion.reports.page import ReportPage, Section
from ifusion.reports.participants import comparison_sections, flow_frame, flow_parts, recruitment


def why_no_models(views: pd.DataFrame) -> str:
    rated = is_rated(views).sum()
    return f"No model was evaluated: that needs at least {FEWEST_RATINGS} rated page views, and there are {rated}."


def unrated_tables(views: pd.DataFrame, dataset: DataSet) -> dict[str, pd.DataFrame]:
    flow = [
        *recruitment(dataset),
        ("People with page views", "people", views["UserId"].nunique()),
        ("Page views recorded", "page views", len(views)),
    ]
    results = pd.DataFrame(columns=["Split", "Model", "Signals", "Measure", "Value", "Low", "High"])
    return {"results": results, "flow": flow_frame(flow), **group_tables(group_means(views))}


def unrated_page(tables: dict[str, pd.DataFrame], name: str, question: str, warnings: Sequence[str]) -> ReportPage:
    sections = [*comparison_sections(tables), Section("Participant flow", flow_parts(tables["flow"]))]
    asked = f" The rating: {question}" if question else ""
    return ReportPage("Participants and conditions", f"{name}.{asked}", sections, warnings)
