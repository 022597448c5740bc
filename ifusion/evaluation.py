"""`ifusion evaluate`: the paper's whole analysis of a table, written as a report."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from ifusion.atomic import Output, atomic_folder, check_folder
from ifusion.errors import InputError
from ifusion.fusion.api import Views, errors_naming_file
from ifusion.fusion.arrays import is_rated
from ifusion.fusion.evaluation.analysis import FEWEST_RATINGS, analyse
from ifusion.fusion.evaluation.plan import Plan
from ifusion.fusion.indicators import Signals, signal_names
from ifusion.fusion.model import checked_decision
from ifusion.fusion.registry import DEFAULT, model_class_named
from ifusion.reports.dataset import DataSet
from ifusion.reports.evaluation_page import evaluation_page
from ifusion.reports.page import ReportPage, Section, is_our_page, write_page
from ifusion.reports.participants import flow_frame, flow_parts, rating_flow, recruitment
from ifusion.reports.unrated import unrated_page, unrated_tables, why_no_models
from ifusion.study.reports.experiment_data import read_experiments
from ifusion.study.reports.experiments import experiment_report
from ifusion.tables.export.writer import write_table
from ifusion.tables.read.rating_scale import StatedScale, points_of
from ifusion.tables.read.views import numbered_views

_DECIMALS = 6
_P_VALUES = ("p", "P", "HolmP")
# How the header of each of a report's tables begins.
_TABLES = {
    "results.csv": ("Split,Model,Signals,Measure,", "analysis,label,unit,"),
    "calibration.csv": ("Split,Model,Predicted,",),
    "confusion.csv": ("Split,Model,ER,PR,",),
    "differences.csv": ("Split,Model,Signals,Against,",),
    "indicators.csv": ("Signal,ER,Views,",),
    "own-ratings.csv": ("Model,Signals,OwnRatings,",),
    "predictions.csv": ("Split,UserId,PageID,ER,PR,",),
    "training-size.csv": ("Model,Signals,TrainingViews,",),
    "participants.csv": ("UserId,",),
    "behaviour.csv": ("Against,Split,Measure,",),
    "coefficients.csv": ("Type,Term,Estimate,",),
    "mixed-model-data.csv": ("UserId,PageID,ER,",),
    "flow.csv": ("Stage,Unit,Count",),
    "missing.csv": ("Signal,MissingViews,",),
    "groups.csv": ("Factor,Group,Outcome,",),
    "comparisons.csv": ("Factor,Outcome,Group,",),
    "experiment-results.csv": ("analysis,label,unit,",),
    "experiment-participants.csv": ("UserId,",),
    "experiment-groups.csv": ("Factor,Group,Outcome,",),
    "experiment-comparisons.csv": ("Factor,Outcome,Group,",),
}


def _is_of_report(file: Path) -> bool:
    """The page, the figures that it embeds, and the tables beside it."""
    page = (file.parent.parent if file.suffix == ".svg" else file.parent) / "report.html"
    if file.suffix == ".svg":
        return b64encode(file.read_bytes()) in page.read_bytes() and is_our_page(page)
    if file.name == "participants.csv" and not _begins(file.with_name("results.csv"), ("analysis,",)):
        return False  # only an experiment's report has one
    return (file == page or _begins(file, _TABLES.get(file.name, ()))) and is_our_page(page)


def _begins(file: Path, headers: tuple[str, ...]) -> bool:
    with file.open(encoding="utf-8") as text:
        return text.read(200).startswith(headers)


REPORT = Output("a report", _is_of_report, parts=("report.html", "figures/*.svg", *_TABLES), main="report.html")


def evaluate(
    views: Views,
    out: Path | str | None = None,
    model: str | None = None,
    signals: Signals = None,
    decision: str | None = None,
    threshold: int | None = None,
    seed: int = 0,
    encoding: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    judgment: str | None = None,
    scale: StatedScale = None,
) -> pd.DataFrame:
    """Compare every model on held-out ratings, and return the rows of `results.csv`.

    With `out`, also write `report.html`, the figures and all the numbers to that folder. `model` is the one that the
    report features, and `judgment` and `scale` are as in `read_views`. The same table and seed give the same files.
    """
    if seed < 0:
        raise InputError("the seed cannot be negative")
    inputs = [] if isinstance(views, pd.DataFrame) else [Path(views)]
    if out is not None:
        check_folder(Path(out), REPORT, ["report.html", "results.csv"], inputs)
    featured = model_class_named(model or DEFAULT).name
    plan = Plan(featured, signal_names(signals), checked_decision(decision), threshold, seed)
    source = inputs[0].resolve() if inputs else None
    name, dataset = source.name if source else "a data frame", DataSet.around(source)
    experiments = read_experiments(dataset) if source and source.is_dir() else []
    experiment = experiment_report(experiments, dataset, seed) if experiments else None
    warnings, notes = dataset.scripted_warnings(), []

    if experiment and dataset.rated_views() < FEWEST_RATINGS:
        people = len(experiment.tables["participants"])
        tables = experiment.tables | {
            "flow": flow_frame([*recruitment(dataset), ("People analysed", "people", people)])
        }
        *findings, each_person, method = experiment.sections
        sections = [*findings, Section("Participant flow", flow_parts(tables["flow"])), each_person, method]
        page = partial(ReportPage, experiment.title, f"{name}. Participants: {people:,}.", sections, warnings)
    else:
        table = numbered_views(views, encoding, plan.signals, judgment, scale)
        plan, question = replace(plan, points=points_of(table)), table.attrs.get("question", "")
        notes, table = table.attrs["notes"], dataset.with_conditions(table)
        if source and source.is_dir() and dataset.has("participants") and is_rated(table).sum() < FEWEST_RATINGS:
            tables, notes = unrated_tables(table, dataset), [*notes, why_no_models(table)]
            page = partial(unrated_page, tables, name, question, [*warnings, notes[-1]])
        else:
            with errors_naming_file(views):
                analysis = analyse(table, plan, progress)
            tables = analysis.tables
            tables["flow"] = flow_frame(rating_flow(analysis, dataset))
            further = []
            if experiment:  # a study may have both rated browsing and an experiment
                tables |= {f"experiment-{stem}": rows for stem, rows in experiment.tables.items()}
                further = [replace(section, title=f"Experiment: {section.title}") for section in experiment.sections]
            # A report is passed on, so it names the table but not where it was kept.
            shown = [note.replace(str(inputs[0]), name) for note in notes] if inputs else notes
            page = partial(evaluation_page, analysis, name, question, warnings, shown, further)

    if out is not None:
        with atomic_folder(Path(out), REPORT, inputs) as folder:
            write_page(page(), folder)
            for stem, rows in tables.items():
                write_table(_rounded(rows), folder / f"{stem}.csv")
    results = _rounded(tables["results"])
    results.attrs["notes"] = [*warnings, *notes]
    return results


def _rounded(rows: pd.DataFrame) -> pd.DataFrame:
    """A p-value keeps its leading digits, however small it is."""
    p_values = {name: [float(f"{p:.6g}") for p in rows[name]] for name in _P_VALUES if name in rows}
    return rows.round(_DECIMALS).assign(**p_values)
