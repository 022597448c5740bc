"""The words and tables of the evaluation report."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ifusion.fusion import bayes_net
from ifusion.fusion.arrays import is_rated
from ifusion.fusion.evaluation.analysis import Evaluation
from ifusion.fusion.evaluation.coefficients import MISSING, VISITS, is_flag
from ifusion.fusion.evaluation.comparison import LATER_VIEWS, NEW_USERS
from ifusion.fusion.evaluation.measures import MEASURES, WITHIN
from ifusion.fusion.evaluation.plan import NO_INDICATORS, RT_ALONE, WITHOUT_PAGES
from ifusion.fusion.evaluation.statistics import ALPHA, FEWEST_PEOPLE
from ifusion.fusion.naive_bayes import Independent
from ifusion.reports import evaluation_charts as charts
from ifusion.reports.methods import methods_section
from ifusion.reports.page import Part, ReportPage, ReportTable, Section
from ifusion.reports.participants import comparison_sections, flow_section
from ifusion.reports.wording import indicator_name, intervals, measure_name, model_name, number, p_value
from ifusion.tables.read.rating_scale import span

_SPLITS = {
    LATER_VIEWS: "Later views: each person's last pages, predicted from everybody's earlier ratings",
    NEW_USERS: "Held-out users: people who have rated nothing, predicted from the others' ratings",
}


def evaluation_page(
    analysis: Evaluation,
    source: str,
    question: str,
    warnings: Sequence[str],
    notes: Sequence[str],
    further: Sequence[Section],
) -> ReportPage:
    """`analysis.tables` must have the participant flow. `further` sections go before the methods."""
    rated, tables = analysis.views[is_rated(analysis.views)], analysis.tables
    users = rated["UserId"].nunique()
    if users < FEWEST_PEOPLE:
        few = f"With fewer than {FEWEST_PEOPLE} people there are no intervals, and the figures may not hold for others."
        warnings = [*warnings, few]
    subtitle = f"{source}. People: {users:,}. Rated views: {len(rated):,}. Pages: {rated['PageID'].nunique():,}."
    subtitle += f" What was rated: {question}" if question else ""
    subtitle += f" The scale is {span(analysis.plan.points)}."
    sections = [
        _behaviour(analysis),
        flow_section(tables["flow"], tables["missing"]),
        _coefficients(analysis),
        *comparison_sections(tables),
        _models(analysis),
        _fusion(analysis),
        _own_ratings(analysis),
        _errors(analysis),
        Section("Indicators by rating", [charts.indicators_chart(tables["indicators"], analysis.plan.points)]),
        *further,
        methods_section(analysis, [f"{name}.csv" for name in tables], notes),
    ]
    return ReportPage("How well does behaviour predict the ratings?", subtitle, sections, warnings)


def _behaviour(analysis: Evaluation) -> Section:
    tests, model = analysis.tables["behaviour"], analysis.plan.model
    without, alone = (tests[tests["Against"] == name] for name in (NO_INDICATORS, RT_ALONE))
    parts: list[Part] = [
        _verdict(without, "Behaviour helps to predict the ratings", "behaviour helps to predict the ratings"),
        f"This compares “{model_name(model)}” with the same model given no indicators. Whatever the model learns about "
        "people, pages and tasks is on both sides, so the difference is what behaviour adds. The error d is the mean "
        "distance between the predicted and the given rating, so lower is better. The rank correlation says how well "
        "each person's pages are put in order, so higher is better.",
        _gain_table(without, "No indicators"),
    ]
    if alone.empty:
        has_only_time = analysis.signals[model] == ("RT",)
        parts.append("Reading time is the only indicator." if has_only_time else "There is no reading time to compare.")
    else:
        claim = "indicators together do better than reading time alone"
        parts += [_verdict(alone, f"The {claim}", f"the {claim}"), _gain_table(alone, "Reading time alone")]
        if not without["Better"].any() and (alone["HolmP"] < ALPHA).any():
            parts.append("A lead over reading time does not count while there is none over no indicators.")
    return Section("What behaviour adds", parts)


def _verdict(tests: pd.DataFrame, opening: str, clause: str) -> str:
    if tests["P"].isna().all():
        return f"There are too few people to say whether {clause}: a test needs {FEWEST_PEOPLE}."
    if not tests["Better"].any():
        return f"There is no evidence that {clause}."
    if tests["Better"].all():
        return f"{opening}, by every test below."
    found = [
        f"by {measure_name(str(measure)).lower()} on {' and on '.join(rows['Split'])}"
        for measure, rows in tests[tests["Better"]].groupby("Measure", sort=False)
    ]
    return f"{opening}: {'; '.join(found)}. The other tests do not show it."


def _gain_table(tests: pd.DataFrame, other: str) -> ReportTable:
    columns = {
        "Measure": tests["Measure"].map(measure_name),
        "Tested on": tests["Split"],
        "All indicators": tests["With"].map(number),
        other: tests["Without"].map(number),
        "Difference": intervals(tests),
        "p (Holm)": tests["HolmP"].map(p_value),
    }
    return ReportTable(f"Against {other.lower()}, with 95% intervals.", pd.DataFrame(columns))


def _coefficients(analysis: Evaluation) -> Section:
    title, fitted = "Each indicator's coefficient", analysis.coefficients
    if fitted is None:
        needs = f"It needs {FEWEST_PEOPLE} people, and ratings that differ and are enough to determine it."
        return Section(title, [f"No mixed model could be fitted. {needs}"])
    slopes, cuts, deviations = (rows for _, rows in fitted.table.groupby("Type", sort=False))
    odds = slopes.assign(**{name: np.exp(slopes[name]) for name in ("Estimate", "Low", "High")})
    columns = {
        "Predictor": slopes["Term"].map(_predictor),
        "Log-odds": intervals(slopes, "Estimate", 2),
        "SE": slopes["SE"],
        "Odds ratio": intervals(odds, "Estimate", 2),
        "p": slopes["P"].map(p_value),
        "p (Holm)": slopes["HolmP"].map(p_value),
    }
    groups = deviations["Term"].map({"UserId": "people", "PageID": "pages"})
    spreads = " and ".join(f"{sd:.2f} between {name}" for sd, name in zip(deviations["Estimate"], groups, strict=True))
    parts: list[Part] = [
        "Each row shows how the odds of a higher rating change with one indicator while the others stay the same. "
        "These are associations in all of the data, not tests of prediction.",
        ReportTable("An ordinal mixed model, with 95% intervals. SD is one standard deviation.", pd.DataFrame(columns)),
        f"Ratings: {len(fitted.data):,}. Log-likelihood: {number(fitted.log_likelihood, 1)}. Thresholds: "
        f"{', '.join(number(cut, 2) for cut in cuts['Estimate'])}. The random intercepts have a standard deviation of "
        f"{spreads}.",
    ]
    if fitted.left_out:
        names = ", ".join(fitted.left_out)
        parts.append(f"Left out here, because they seldom vary or mostly repeat the indicators above: {names}.")
    return Section(title, parts)


def _predictor(term: str) -> str:
    if term == VISITS:
        return "Views of the page, per doubling"
    if term.endswith(MISSING):
        return f"{indicator_name(term.removesuffix(MISSING))}, not measured"
    return f"{indicator_name(term)}, {'yes against no' if is_flag(term) else 'per SD'}"


def _models(analysis: Evaluation) -> Section:
    results = analysis.tables["results"]
    results = results[results["Signals"] == results["Model"].map(lambda name: "+".join(analysis.signals[name]))]
    parts: list[Part] = [
        "Models differ in what they learn about people, pages and tasks, and not only in how they use the indicators. "
        "So a gap between two of them is no evidence that behaviour matters: the first section tests that.",
        charts.models_chart(results[results["Measure"] == "d"], analysis.plan.model),
    ]
    for split, rows in results.groupby("Split", sort=False):
        table = rows.assign(Text=intervals(rows)).pivot(index="Model", columns="Measure", values="Text")
        table = table.reindex(index=rows["Model"].unique(), columns=list(MEASURES))
        if table["d"].equals(table["d per rating"]):
            table = table.drop(columns="d per rating")
        table = table.rename(index=model_name, columns={WITHIN: "Spearman within people"}).reset_index()
        sample = f"Views: {rows['Views'].iloc[0]:,}. People: {rows['Users'].iloc[0]:,}."
        parts.append(ReportTable(f"{_SPLITS[str(split)]}. {sample}", table))
    if WITHOUT_PAGES in analysis.signals:
        parts.append(
            "The personal model also learns from other people's ratings of the same page. One person's computer has "
            f"none of those, so “{model_name(WITHOUT_PAGES)}” is nearer to what to expect there."
        )
    names = "; ".join(f"{name} is “{model_name(name)}”" for name in analysis.signals)
    parts.append(f"In commands and in the CSV files, {names}.")
    if bayes_net.BayesNet.name not in analysis.signals and not bayes_net.is_installed():
        parts.append(f"bayes-net was left out, because pomegranate is not installed. {bayes_net.how_to_install()}")
    return Section("Models", parts)


def _fusion(analysis: Evaluation) -> Section:
    differences, curve = analysis.tables["differences"], analysis.tables["training-size"]
    singles = differences[differences["Against"].str.endswith(" alone")]
    parts: list[Part] = (
        [] if curve.empty else [charts.training_size_chart(curve, analysis.signals, analysis.plan.model)]
    )
    if singles.empty:
        parts.append("There is only one indicator, so there is no fusion to compare with it.")
    else:
        alone = singles["Against"].str.removesuffix(" alone").map(indicator_name)
        singles = singles.assign(Indicator=alone, Text=intervals(singles))
        featured = singles[singles["Model"] == analysis.plan.model]
        parts += [] if featured.empty else [charts.differences_chart(featured)]
        for model, rows in singles.groupby("Model", sort=False):
            table = rows.set_index(["Indicator", "Split"])["Text"].unstack(sort=False).rename(columns=str.capitalize)
            caption = f"{model_name(str(model))}: d with all indicators, less d with one. Below 0, fusion is better."
            parts.append(ReportTable(caption, table.reset_index()))
    return Section("Fusion against single indicators", parts)


def _own_ratings(analysis: Evaluation) -> Section:
    title, curve = "Own ratings or everybody's", analysis.tables["own-ratings"]
    if curve.empty:
        return Section(title, ["People have rated too few pages each for this comparison."])
    enough = curve[curve["Users"] >= FEWEST_PEOPLE]
    if Independent.name not in enough["Model"].tolist():
        finding = f"No crossing point is given: that needs Li's models, and {FEWEST_PEOPLE} people to test them on."
    elif analysis.crossing is None:
        finding = (
            f"There is no crossing point. Up to {enough['OwnRatings'].max()} own ratings, the most that enough people "
            "gave, Li's model gains no lasting lead by learning from a person's own ratings in place of everybody's."
        )
    else:
        finding = (
            f"The crossing point is {analysis.crossing} own ratings. There Li's model has the lower d when it learns "
            "from a person's own ratings in place of everybody's, and it keeps the lead up to "
            f"{enough['OwnRatings'].max()}, the most that enough people gave. Habits of rating alone can cause this."
        )
    return Section(title, [finding, charts.own_ratings_chart(curve if enough.empty else enough, analysis.crossing)])


def _errors(analysis: Evaluation) -> Section:
    split = analysis.tables["results"]["Split"].iloc[0]
    confusion, calibration = (
        table[(table["Split"] == split) & table["Model"].isin([analysis.plan.model, Independent.name])]
        for table in (analysis.tables["confusion"], analysis.tables["calibration"])
    )
    errors = confusion.assign(Errors=(confusion["PR"] - confusion["ER"]).abs() * confusion["Views"])
    sums = errors.groupby(["Model", "ER"], sort=False)[["Errors", "Views"]].sum()
    by_rating = (sums["Errors"] / sums["Views"]).unstack(sort=False).dropna(axis=1, how="all").add_prefix("Rated ")
    return Section(
        "Confusion and calibration",
        [
            f"These are for {split}. The CSV files have every model and split.",
            charts.confusion_chart(confusion),
            ReportTable("d among the views that were given each rating.", by_rating.rename(model_name).reset_index()),
            charts.calibration_chart(calibration),
        ],
    )
