"""`ifusion evaluate`: the paper's whole analysis of a table, written as a report."""

from base64 import b64encode
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

import pandas as pd

from ifusion.atomic import Output, atomic_folder, check_folder
from ifusion.errors import InputError
from ifusion.fusion.api import Views, errors_naming_file
from ifusion.fusion.evaluation.analysis import analyse
from ifusion.fusion.evaluation.plan import Plan
from ifusion.fusion.indicators import Signals, signal_names
from ifusion.fusion.model import checked_decision
from ifusion.fusion.registry import DEFAULT, model_class_named
from ifusion.reports.evaluation_page import evaluation_page
from ifusion.reports.page import is_our_page, write_page
from ifusion.reports.scripted import scripted_warnings
from ifusion.tables.export.writer import write_table
from ifusion.tables.read.views import numbered_views

_DECIMALS = 6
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
) -> pd.DataFrame:
    """Compare every model on held-out ratings, and return the rows of `results.csv`.

    With `out`, also write `report.html`, the figures and all the numbers to that folder. `model` is the one that the
    report features. The same table and seed give the same files.
    """
    if seed < 0:
        raise InputError("the seed cannot be negative")
    inputs = [] if isinstance(views, pd.DataFrame) else [Path(views)]
    if out is not None:
        check_folder(Path(out), REPORT, ["report.html", "results.csv"], inputs)
    if not isinstance(views, pd.DataFrame) and (Path(views) / "trials.csv").is_file():
        from ifusion.study.reports.experiments import write_report

        with nullcontext() if out is None else atomic_folder(Path(out), REPORT) as scratch:
            return write_report(Path(views), scratch, seed)
    plan = Plan(
        model_class_named(model or DEFAULT).name, signal_names(signals), checked_decision(decision), threshold, seed
    )
    table = numbered_views(views, encoding, plan.signals)
    source = None if isinstance(views, pd.DataFrame) else Path(views).resolve()
    warnings = scripted_warnings(source)
    with errors_naming_file(views):
        analysis = analyse(table, plan, progress)
    if out is not None:
        with atomic_folder(Path(out), REPORT, inputs) as folder:
            name = source.name if source else "a data frame"
            # A report is passed on, so it names the table but not where it was kept.
            notes = [note.replace(str(Path(str(views))), name) if source else note for note in table.attrs["notes"]]
            write_page(evaluation_page(analysis, name, warnings, notes), folder)
            for stem, numbers in analysis.tables.items():
                write_table(numbers.round(_DECIMALS), folder / f"{stem}.csv")
    results = analysis.tables["results"].round(_DECIMALS)
    results.attrs["notes"] = [*warnings, *table.attrs["notes"]]
    return results
