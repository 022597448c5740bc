"""The sections on who took part, what is missing, and how conditions and steps differ."""

import pandas as pd

from ifusion.fusion.arrays import is_rated
from ifusion.fusion.evaluation.analysis import Evaluation
from ifusion.fusion.evaluation.groups import MOST_FOR_ALL_PAIRS
from ifusion.fusion.evaluation.statistics import ALPHA, FEWEST_PEOPLE
from ifusion.reports.dataset import DataSet
from ifusion.reports.page import Part, ReportTable, Section
from ifusion.reports.wording import indicator_name, intervals, number, p_value

Flow = list[tuple[str, str, int]]  # the stage, what is counted, and how many

_FACTORS = {"Condition": "conditions", "WithinCondition": "conditions within people", "Step": "steps"}
_PERIODS = {"returned": "Periods returned", "missed": "Periods missed", "not returned": "Periods not returned so far"}
_OUTCOMES = {"ER": "Rating", "RT": "Seconds on a page", "Pages": "Pages read"}


def _left_out(dataset: DataSet) -> Flow:
    rows = dataset.read("left_out", ("Reason", "Condition", "People"))
    if rows.shape[1] < 3:
        return []
    flow: Flow = []
    for reason, condition, people in rows.dropna(subset="People").fillna({"Condition": ""}).itertuples(index=False):
        stage = "People who withdrew after sending" if reason == "withdrew" else "People excluded by the researcher"
        flow.append((f"{stage} from condition “{condition}”" if condition else stage, "people", int(people)))
    return flow


def recruitment(dataset: DataSet) -> Flow:
    """What the merge recorded. A public release and a lone table have none of it."""
    flow = _left_out(dataset)
    receipts = dataset.read("receipts", ("UserId", "CameraConsent", "PublicationConsent"))
    if receipts.shape[1] == 3:
        agreed = receipts.groupby("UserId").all().sum()
        flow += [
            ("People whose results were merged", "people", receipts["UserId"].nunique()),
            ("People who agreed to the camera", "people", agreed["CameraConsent"]),
            ("People who agreed to publication", "people", agreed["PublicationConsent"]),
            ("Sessions merged", "sessions", len(receipts)),
        ]
    statuses = dataset.read("periods", ("Status",)).get("Status", pd.Series(dtype="str")).value_counts()
    flow += [(stage, "periods", int(statuses.get(name, 0))) for name, stage in _PERIODS.items() if len(statuses)]
    removed = dataset.read("sessions", ("RemovedPages",)).get("RemovedPages", pd.Series()).dropna()
    if len(removed):
        flow += [
            ("Sessions from which the participant removed pages", "sessions", int((removed > 0).sum())),
            ("Pages removed by participants before sending", "pages", int(removed.sum())),
        ]
    flags = dataset.read("quality", ("Flags",)).get("Flags", pd.Series(dtype="str")).dropna()
    raised = flags[flags != ""].str.split(";").explode().value_counts().sort_index()
    return flow + [(f"Sessions flagged for “{flag}”, and kept", "sessions", count) for flag, count in raised.items()]


def rating_flow(analysis: Evaluation, dataset: DataSet) -> Flow:
    views, rated = analysis.views, is_rated(analysis.views)
    people, raters = views["UserId"].nunique(), views["UserId"][rated].nunique()
    flow = [
        *recruitment(dataset),
        ("People with page views", "people", people),
        ("People left out, as they gave no rating", "people", people - raters),
        ("People analysed", "people", raters),
    ]
    if "Condition" in views and views.groupby("UserId")["Condition"].nunique().max() == 1:
        sizes = views[rated].groupby("Condition")["UserId"].nunique()
        flow += [(f"People analysed in condition “{name}”", "people", count) for name, count in sizes.items()]
    flow += [
        ("Page views recorded", "page views", len(views)),
        ("Page views left out, as they have no rating", "page views", int((~rated).sum())),
        ("Page views analysed", "page views", int(rated.sum())),
        ("Ratings analysed, with a page counted once a session and step", "ratings", analysis.ratings),
    ]
    if not (answers := dataset.read("ratings", ("DontRemember",))).empty:
        flow.append(("Answers of “don't remember”", "ratings", int(answers["DontRemember"].sum())))
    return flow


def flow_frame(flow: Flow) -> pd.DataFrame:
    """With the stages that count the same thing together."""
    units = list(dict.fromkeys(unit for _, unit, _ in flow))
    return pd.DataFrame(sorted(flow, key=lambda row: units.index(row[1])), columns=["Stage", "Unit", "Count"])


def flow_parts(flow: pd.DataFrame) -> list[Part]:
    shown = pd.DataFrame({"Stage": flow["Stage"], "Count": [f"{count:,}" for count in flow["Count"]]})
    return [
        ReportTable("Participant flow and exclusions.", shown),
        "The analysis itself excludes nobody for the quality of their data. People who never returned results leave no "
        "trace in a data set, so add them from your own records.",
    ]


def flow_section(flow: pd.DataFrame, missing: pd.DataFrame) -> Section:
    parts, used = flow_parts(flow), missing[missing["Varies"]]
    gaps = used[used["MissingViews"] > 0]
    if gaps.empty:
        parts.append("Every indicator that was used has a value in every rated view.")
    else:
        columns = {
            "Indicator": gaps["Signal"].map(indicator_name),
            "Rated views without a value": [
                f"{row.MissingViews:,} ({row.MissingShare:.1%})" for row in gaps.itertuples()
            ],
            "People without any": gaps["UsersWithout"],
        }
        parts.append(ReportTable("Missing data. The other indicators are complete.", pd.DataFrame(columns)))
    if flat := missing["Signal"][~missing["Varies"]].tolist():
        parts.append(f"Left out, because they never vary in the rated views: {', '.join(flat)}.")
    return Section("Participants and missing data", parts)


def comparison_sections(tables: dict[str, pd.DataFrame]) -> list[Section]:
    """One for conditions and one for steps, where a study has several."""
    if "comparisons" not in tables:
        return []
    sections = []
    for factor, tests in tables["comparisons"].groupby("Factor", sort=False):
        noun, groups = _FACTORS[str(factor)], tables["groups"][tables["groups"]["Factor"] == factor]
        described = {factor: groups["Group"].unique(), "People": groups.groupby("Group")["Users"].max().to_numpy()}
        for outcome, rows in groups.groupby("Outcome", sort=False):
            cells = [f"{number(mean, 2)} ({number(sd, 2)})" for mean, sd in zip(rows["Mean"], rows["SD"], strict=True)]
            described[outcome_name(str(outcome))] = cells
        compared = {
            "Comparison": tests["Group"] + " less " + tests["Against"],
            "Outcome": tests["Outcome"].map(outcome_name),
            "Test": tests["Test"],
            "People": tests["Users"],
            "Difference": intervals(tests, digits=2),
            "Cohen's d": [number(effect, 2) for effect in tests["CohensD"]],
            "p (Holm)": tests["HolmP"].map(p_value),
        }
        caption = "t-tests of each person's mean, with 95% intervals."
        if groups["Group"].nunique() > MOST_FOR_ALL_PAIRS:
            caption += f" Of so many {noun}, each is compared with the first by name."
        parts: list[Part] = [
            _group_verdict(noun, tests),
            ReportTable("The mean of each person's mean, with the standard deviation.", pd.DataFrame(described)),
            ReportTable(caption, pd.DataFrame(compared)),
        ]
        sections.append(Section(noun.capitalize(), parts))
    return sections


def outcome_name(name: str) -> str:
    return _OUTCOMES.get(name, name)


def _group_verdict(noun: str, tests: pd.DataFrame) -> str:
    if tests["P"].isna().all():
        return f"There are too few people to compare the {noun}: a test needs {FEWEST_PEOPLE}, or half that a group."
    if differing := tests["Outcome"][tests["HolmP"] < ALPHA].map(outcome_name).str.lower().unique().tolist():
        return f"The {noun} differ in these outcomes: {', '.join(differing)}."
    return f"There is no evidence that the {noun} differ."
