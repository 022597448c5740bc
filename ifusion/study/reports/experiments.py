"""The report on a basket or pairs experiment."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from math import isnan

import pandas as pd

from ifusion.fusion.evaluation import groups
from ifusion.fusion.evaluation.statistics import FEWEST_PEOPLE, TestResult
from ifusion.reports.charts import Chart
from ifusion.reports.dataset import DataSet
from ifusion.reports.page import ReportTable, Section
from ifusion.reports.participants import comparison_sections
from ifusion.reports.wording import interval, number, p_value
from ifusion.study.reports import analysis
from ifusion.study.reports import experiment_charts as charts
from ifusion.study.reports.analysis import Result
from ifusion.study.reports.experiment_data import ExperimentData
from ifusion.study.steps.answers import count_choices
from ifusion.study.steps.question import SEPARATOR

_MOST_LISTED = 100
_METHOD = (
    "Means are taken within each participant first, and the t-tests are over participants (n), paired where two means "
    "are compared. A participant who lacks one of the two is left out of that test. Correlations are Pearson's, over "
    "positions, items or participants. Intervals are 95%, and those of percentages are cut off at 0 and 100. All "
    "p-values are two-sided and not corrected for the number of tests,"
    " so one in twenty will pass 0.05 by chance. A dash means too few cases, or none that differ. “Paper” is "
    "what Parsons, Ralph and Gallagher report in “Using Viewing Time to Infer User Preference in Recommender Systems”, "
    "where n.s. is not significant."
    f" No verdict is given on fewer than {FEWEST_PEOPLE} participants."
)


@dataclass(frozen=True)
class _Report:
    title: str
    sections: list[Section]
    results: dict[str, Result]
    people: pd.DataFrame


@dataclass(frozen=True)
class ExperimentReport:
    title: str
    sections: list[Section]
    tables: dict[str, pd.DataFrame]  # by the name of their file


def experiment_report(experiments: list[ExperimentData], dataset: DataSet, seed: int) -> ExperimentReport:
    """The seed only scatters a chart's dots: no result depends on it."""
    reports = [_of_step(data, number, seed) for number, data in enumerate(experiments, 1)]
    people = pd.concat([report.people for report in reports], axis=1)
    tables = groups.group_tables(analysis.outcome_means(experiments, dataset))
    sections = [
        *(section for report in reports for section in report.sections),
        *comparison_sections(tables),
        _participants(people, experiments[0]),
        Section("Method", [_METHOD]),
    ]
    tables["results"] = _numbers({key: result for report in reports for key, result in report.results.items()})
    tables["participants"] = people.reset_index()
    title = (
        reports[0].title
        if len({report.title for report in reports}) == 1
        else "Viewing time: the basket and pairs experiments"
    )
    return ExperimentReport(title, sections, tables)


def _of_step(data: ExperimentData, number: int, seed: int) -> _Report:
    """Where a protocol has several steps, each section, result and column names its own."""
    report = _basket(data) if data.choices is None else _pairs(data, data.choices, seed)
    if not data.step:
        return report
    sections = [
        Section(
            data.labelled(section.title),
            [
                replace(part, name=f"{part.name}-{number}") if isinstance(part, Chart) else part
                for part in section.parts
            ],
        )
        for section in report.sections
    ]
    results = {data.labelled(key): result for key, result in report.results.items()}
    return _Report(report.title, sections, results, report.people.rename(columns=data.labelled))


def _numbers(results: Mapping[str, Result]) -> pd.DataFrame:
    rows = [{"analysis": key, "label": r.label, "unit": r.unit, **asdict(r.test)} for key, r in results.items()]
    return pd.DataFrame(rows)


def _estimate(result: Result) -> str:
    found = result.test
    return interval(found.estimate, found.low, found.high, 1 if result.unit else 2, result.unit)


def _row(result: Result) -> dict[str, object]:
    found = result.test
    effect = interval(found.effect, found.effect_low, found.effect_high, 2)
    return {
        "Analysis": result.label,
        "n": found.n,
        "Estimate": _estimate(result),
        "t (df)": None if isnan(found.t) else f"{number(found.t, 2)}\u00a0({found.df:.0f})",
        "p": p_value(found.p),
        "Effect size": None if isnan(found.effect) else f"{found.effect_name}\u00a0=\u00a0{effect}",
        "Paper": result.paper or None,
    }


def _table(results: Mapping[str, Result]) -> ReportTable:
    return ReportTable("With 95% intervals.", pd.DataFrame(map(_row, results.values())))


def _verdict(test: TestResult, above: str, unclear: str, below: str) -> str:
    if isnan(test.p) or test.n < FEWEST_PEOPLE:
        return "There are too few participants, or too little difference between them, for a verdict."
    return {1: above, 0: unclear, -1: below}[test.direction]


def _basket(data: ExperimentData) -> _Report:
    trials = data.trials
    people, results = analysis.basket_people(trials), analysis.basket_results(trials)
    main, longer = results["choice_vs_nonbasket"], (people["Choice"] - people["Non-basket"]).dropna()
    verdict = _verdict(
        main.test,
        "Participants looked longer at the item that they went on to choose than at those they passed over.",
        "There is no clear sign that participants looked longer at the item that they went on to choose.",
        "Participants looked less long at the item that they went on to choose than at those they passed over.",
    )
    counts = (
        f"The difference was {_estimate(main)}, and {(longer > 0).sum()} of {len(longer)} looked longer at theirs. "
        f"A basket held {people['Basket size'].mean():.1f} items on average. Empty baskets: "
        f"{(people['Basket size'] == 0).sum()}. The time on a basket item includes the moment that it takes to add it."
    )
    positions = trials.groupby("Position")
    order = {key: result for key, result in results.items() if key.startswith("position")}
    times = {key: result for key, result in results.items() if key not in order}
    sections = [
        Section("Time and choice", [verdict, counts, _table(times), charts.ranked_differences(people)]),
        Section(
            "Position",
            [
                "Position could explain a link between time and choice only if it went with both.",
                _table(order),
                charts.by_position("position-time", "Time by position", "Mean (seconds)", {"": positions["RT"].mean()}),
                charts.choices_by_position(positions["Chosen"].sum()),
            ],
        ),
    ]
    return _Report("Viewing time and choice: the basket experiment", sections, results, people)


def _accuracy_paragraphs(results: Mapping[str, Result]) -> list[str]:
    accuracy, has_control = results["accuracy"], "own_vs_control" in results
    against_chance = _verdict(
        accuracy.test, "That is above chance.", "That is not clearly different from chance.", "That is below chance."
    )
    words = [f"Participants chose the higher-ranked item in {_estimate(accuracy)} of their own pairs. {against_chance}"]
    if lead := results.get("own_vs_control") or results.get("own_vs_shuffled"):
        other = "control pairs" if has_control else "shuffled times"
        unclear = f"Their own times did not clearly beat the {other}, so there is no evidence that the times mattered."
        if accuracy.test.direction > 0:
            unclear += " A taste that everyone shares, such as one for typical items, could explain the accuracy."
        verdict = _verdict(lead.test, f"Their own times beat the {other}, so the times mattered.", unclear, unclear)
        words.append(f"{verdict} The lead was {_estimate(lead)}.")
    words.append(
        "Accuracy above 50% does not by itself show that viewing time reveals preference: DESIRE ranks extreme items "
        "low whatever the times. “Shuffled times” is how often the choices were foreseen by the mean of 100 rankings "
        "from each participant's times in random order. That is a hard test to pass, since the two often agree. "
        "“Control pairs” were drawn afresh from such rankings and shown blind, which is the exact comparison."
        + ("" if has_control else " This study had none; the setting control_pairs adds them.")
    )
    return words


def _pairs(data: ExperimentData, choices: pd.DataFrame, seed: int) -> _Report:
    people = analysis.pairs_people(choices)
    accuracy, choosing = analysis.accuracy_results(choices), analysis.choice_results(choices)
    training = analysis.training_results(data.trials)
    background = analysis.background_results(people["Accuracy"], data.answers)
    own = choices[~choices["Control"]]
    outcomes = {"System right": own[own["Correct"]], "System wrong": own[~own["Correct"]]}
    by_order = {label: rows.groupby("Position")["RT"].mean() for label, rows in outcomes.items()}
    undecided = f"Participants ticked “I can't decide” on {own['Undecided'].sum():,} of their {len(own):,} own pairs."
    order_chart = charts.by_position("order-time", "Time on a pair by its order", "Mean (seconds)", by_order)
    sections = [
        Section("Accuracy", [*_accuracy_paragraphs(accuracy), _table(accuracy), charts.accuracies(people, seed)]),
        Section("Choosing", [undecided, _table(choosing), order_chart]),
        Section(
            "Training pages", [_table(training), charts.time_and_words(analysis.details_by(data.trials, "PageID"))]
        ),
    ]
    if background:
        sections.append(Section("Age and gender", [_table(background)]))
    results = accuracy | choosing | training | background
    return _Report("Recommending from viewing time: the pairs experiment", sections, results, people)


def _summary(answers: pd.Series, question_type: str) -> str:
    numbers = pd.to_numeric(answers, errors="coerce").astype(float)
    if numbers.notna().all() and question_type not in ("choice", "several"):
        return f"mean {numbers.mean():.1f}, from {numbers.min():g} to {numbers.max():g}"
    counts = count_choices(answers, question_type)
    if len(counts) > 12 or any(len(answer) > 60 for answer in counts):
        return "see answers.csv"
    named = {f"“{answer}”" if SEPARATOR in answer else answer: count for answer, count in sorted(counts.items())}
    return "; ".join(f"{answer}: {count}" for answer, count in named.items())


def _aligned(column: pd.Series) -> pd.Series:
    digits = int((column.dropna() % 1).any())
    return column.map(lambda value: f"{value:.{digits}f}", na_action="ignore")


def _participants(people: pd.DataFrame, data: ExperimentData) -> Section:
    given = {name: column.dropna() for name, column in data.answers.items()}
    rows = [
        {"Question": name, "Answered": len(column), "Answers": _summary(column, data.types.get(str(name), ""))}
        for name, column in given.items()
    ]
    shown = people.head(_MOST_LISTED).dropna(axis=1, how="all")
    each = shown.apply(_aligned).reset_index()
    caption = "Times are mean seconds" + (
        ", and accuracies are percentages." if people.columns.str.startswith("Accuracy").any() else "."
    )
    if len(people) > _MOST_LISTED:
        caption += f" These are the first {_MOST_LISTED}; participants.csv has all."
    return Section(
        "Participants",
        [*([ReportTable("What they answered.", pd.DataFrame(rows))] if rows else []), ReportTable(caption, each)],
    )
