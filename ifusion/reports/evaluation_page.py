"""The words and tables of the evaluation report."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ifusion import __version__
from ifusion.fusion import bayes_net
from ifusion.fusion.arrays import is_rated
from ifusion.fusion.evaluation.analysis import Evaluation
from ifusion.fusion.evaluation.comparison import LATER_VIEWS, NEW_USERS
from ifusion.fusion.evaluation.curves import MOST_VIEWS
from ifusion.fusion.evaluation.measures import MEASURES
from ifusion.fusion.evaluation.plan import CONSTANT, PER_USER, WITHOUT_PAGES
from ifusion.fusion.naive_bayes import Independent
from ifusion.reports import evaluation_charts as charts
from ifusion.reports.charts import Chart
from ifusion.reports.page import ReportPage, ReportTable, Section

_FEW_USERS = 8
_SPLITS = {
    LATER_VIEWS: "Later views: each user's last pages, predicted from everybody's earlier ratings",
    NEW_USERS: "Held-out users: people who have rated nothing, predicted from the others' ratings",
}


def evaluation_page(analysis: Evaluation, source: str, warnings: Sequence[str], notes: Sequence[str]) -> ReportPage:
    rated = analysis.views[is_rated(analysis.views)]
    users = rated["UserId"].nunique()
    if users < _FEW_USERS:
        reach = (
            "one user, there are no intervals" if users == 1 else f"{users} users, intervals are too narrow to trust"
        )
        warnings = [*warnings, f"With {reach}, and the results may not hold for others."]
    subtitle = f"{source}. Rated views: {len(rated):,}. Pages: {rated['PageID'].nunique():,}. Users: {users:,}."
    sections = [
        _summary(analysis),
        _models(analysis),
        _fusion(analysis),
        _own_ratings(analysis),
        _errors(analysis),
        Section("Indicators by rating", _indicators(analysis)),
        _methods(analysis, notes),
    ]
    return ReportPage("How well does behaviour predict interest?", subtitle, sections, warnings)


def _interval(row: Any) -> str:
    if pd.isna(row.Value):
        return "–"
    text = f"{row.Value:.3f}" if pd.isna(row.Low) else f"{row.Value:.3f} ({row.Low:.3f} to {row.High:.3f})"
    return text.replace("-", "−")


def _whole_models(analysis: Evaluation) -> pd.DataFrame:
    """The results, less those of single indicators."""
    results = analysis.tables["results"]
    return results[results["Signals"] == results["Model"].map(lambda name: "+".join(analysis.signals[name]))]


def _verdict(row: Any) -> str:
    if pd.isna(row.Low):
        finding = "lower than" if row.Value < 0 else "higher than" if row.Value > 0 else "the same as"
    else:
        finding = (
            "clearly lower than"
            if row.High < 0
            else "clearly higher than"
            if row.Low > 0
            else "not clearly different from"
        )
    return f"{finding} that of {_described(row.Against)}, with a difference of {_interval(row)}"


def _described(name: str) -> str:
    return {CONSTANT: "the constant baseline", PER_USER: "the per-user baseline", Independent.name: "Li's model"}.get(
        name, name
    )


def _summary(analysis: Evaluation) -> Section:
    model, results, differences = analysis.plan.model, _whole_models(analysis), analysis.tables["differences"]
    parts = ["d is the mean distance between the predicted and the given rating. Ranges in brackets are 95% intervals."]
    for row in results[(results["Model"] == model) & (results["Measure"] == "d")].itertuples():
        against = differences[(differences["Split"] == row.Split) & (differences["Model"] == model)]
        baseline = PER_USER if row.Split == LATER_VIEWS else CONSTANT
        singles = against[against["Against"].str.endswith(" alone")]
        text = f"On {row.Split}, {model} has d = {_interval(row)}."
        for other in against[against["Against"].isin([baseline, Independent.name])].itertuples():
            text += f" That is {_verdict(other)}."
        for best in singles.nlargest(1, "Value").itertuples():
            text += f" Against the best single indicator, the fusion's d is {_verdict(best)}."
        parts.append(text)
    return Section("Summary", parts)


def _models(analysis: Evaluation) -> Section:
    results = _whole_models(analysis)
    parts: list[str | ReportTable | Chart] = [
        charts.models_chart(results[results["Measure"] == "d"], analysis.plan.model)
    ]
    for split, rows in results.groupby("Split", sort=False):
        cells = rows.assign(Text=[_interval(row) for row in rows.itertuples()])
        table = cells.pivot(index="Model", columns="Measure", values="Text")
        table = table.reindex(index=rows["Model"].unique(), columns=list(MEASURES)).rename(columns={"d": "d per view"})
        sample = f"views: {rows['Views'].iloc[0]:,}; users: {rows['Users'].iloc[0]:,}"
        parts.append(ReportTable(f"{_SPLITS[str(split)]} ({sample}).", table.reset_index()))
    parts.append(
        "The constant baseline gives everybody one rating, and the per-user baseline gives each user their own usual "
        "one. Of a held-out user, nb-dependent knows nothing."
    )
    if WITHOUT_PAGES in analysis.signals:
        parts.append(
            "The personal model also learns from other people's ratings of the same page. One person's computer has "
            f'none of those, so "{WITHOUT_PAGES}" is the figure to expect there.'
        )
    if bayes_net.BayesNet.name not in analysis.signals and not bayes_net.is_installed():
        parts.append(f"bayes-net was left out, because pomegranate is not installed. {bayes_net.how_to_install()}")
    return Section("Models", parts)


def _fusion(analysis: Evaluation) -> Section:
    differences, curve = analysis.tables["differences"], analysis.tables["training-size"]
    singles = differences[differences["Against"].str.endswith(" alone")]
    parts: list[str | ReportTable | Chart] = (
        [] if curve.empty else [charts.training_size_chart(curve, analysis.signals)]
    )
    if singles.empty:
        parts.append("There is only one indicator, so there is no fusion to compare with it.")
    else:
        cells = singles.assign(Text=[_interval(row) for row in singles.itertuples()])
        table = cells.set_index(["Model", "Against", "Split"])["Text"].unstack(sort=False)
        parts += [
            charts.differences_chart(singles),
            ReportTable(
                "d of the fusion less d of the same model with one indicator. Below 0, fusion is better.",
                table.rename(columns=str.capitalize).reset_index(),
            ),
        ]
    return Section("Fusion against single indicators", parts)


def _own_ratings(analysis: Evaluation) -> Section:
    title, curve = "User-dependent, user-independent and hybrid", analysis.tables["own-ratings"]
    if curve.empty:
        return Section(title, ["Users have rated too few pages each for this comparison."])
    if Independent.name not in curve["Model"].tolist():
        finding = "There is no user-independent model to compare with, so there is no crossing point."
    elif analysis.crossing is None:
        finding = (
            f"There is no crossing point: at {curve['OwnRatings'].max()} own ratings, the most that could be tested, "
            "the user-dependent model is no better than the user-independent one."
        )
    else:
        finding = (
            f"The crossing point is {analysis.crossing} own ratings: there the user-dependent model has the lower d, "
            f"and up to the most that could be tested ({curve['OwnRatings'].max()}) it is never worse again."
        )
    return Section(title, [finding, charts.own_ratings_chart(curve, analysis.crossing)])


def _errors(analysis: Evaluation) -> Section:
    split = analysis.tables["results"]["Split"].iloc[0]
    confusion, calibration = (
        table[(table["Split"] == split) & table["Model"].isin([analysis.plan.model, Independent.name])]
        for table in (analysis.tables["confusion"], analysis.tables["calibration"])
    )
    errors = confusion.assign(Errors=(confusion["PR"] - confusion["ER"]).abs() * confusion["Views"])
    sums = errors.groupby(["Model", "ER"], sort=False)[["Errors", "Views"]].sum()
    by_rating = (sums["Errors"] / sums["Views"]).unstack(sort=False).add_prefix("Rated ").reset_index()
    return Section(
        "Confusion and calibration",
        [
            f"These are for {split}. The CSV files have every model and split.",
            charts.confusion_chart(confusion),
            ReportTable("d among the views that were given each rating.", by_rating),
            charts.calibration_chart(calibration),
        ],
    )


def _indicators(analysis: Evaluation) -> list[str | ReportTable | Chart]:
    distributions = analysis.tables["indicators"]
    if distributions.empty:
        return ["No rated view has an indicator."]
    rated = analysis.views[analysis.views["ER"].notna()]
    flat = [name for name in distributions["Signal"].unique() if rated[name].nunique() < 2]
    varied = distributions[~distributions["Signal"].isin(flat)]
    parts: list[str | ReportTable | Chart] = [] if varied.empty else [charts.indicators_chart(varied)]
    return [*parts, f"The same in every rated view, so not drawn: {', '.join(flat)}."] if flat else parts


def _methods(analysis: Evaluation, notes: Sequence[str]) -> Section:
    plan = analysis.plan
    rule = "median" if plan.decision == "median" else "mode"
    used = "; ".join(
        f"{model} used {', '.join(analysis.signals[model])}"
        for model in dict.fromkeys([plan.model, Independent.name])
        if model in analysis.signals
    )
    switch = "found within each training set" if plan.threshold is None else f"fixed at {plan.threshold} ratings"
    methods = (
        f"Ratings from 1 to 5 were predicted with iFusion {__version__} (seed {plan.seed}): {used}. Each model gives "
        f"five probabilities, and the predicted rating PR is their {rule}. The naive Bayes models follow Li (2006), "
        "with five quantile bins, add-one smoothing, and RT and SC per 1,000 words where the length is known; the "
        f"hybrid's threshold was {switch}. The personal model is a cumulative-logit regression with shrunken user, "
        "page and session effects. A missing indicator was left out. For later views, the last "
        f"{plan.later_share:.0%} of each user's rated pages were held out; for held-out users, users were dealt at "
        f"random into at most {plan.folds} folds. A user's views of one page stayed together, and bins, scales and "
        "thresholds came from training rows alone. What is usual for a held-out user came from their own views, "
        "without ratings. d is the mean of |PR − ER| over views, as in Li; d per rating counts a page once a session, "
        "however often it was viewed. RMSE and Spearman's rank correlation compare ER with the expected rating. "
        f"Intervals are percentiles of {plan.resamples:,} resamples of users, with the fitted models and the ranks "
        "fixed; they are paired for differences and not corrected for multiple comparisons. Each training size is the "
        f"mean of {plan.repeats} random samples of the earlier views. The two curves use whole users up to about "
        f"{MOST_VIEWS:,} rated views."
    )
    files = "Beside this report are its figures, in figures/, and its numbers: " + ", ".join(
        f"{name}.csv" for name in sorted(analysis.tables)
    )
    return Section("Methods", [methods, *(f"On reading the table: {note}" for note in notes), files + "."])
