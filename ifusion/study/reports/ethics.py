"""The data inventory and the draft information sheet for an ethics board, made from a study's settings."""

from pathlib import Path

import pandas as pd

from ifusion.atomic import atomic_folder
from ifusion.reports.page import DOCUMENTS, ReportPage, ReportTable, Section, render
from ifusion.study.definition.study import Study
from ifusion.study.run.consent import consent_form, outline, recorded, timetable
from ifusion.study.steps.browse import Browse
from ifusion.study.steps.question import SCALES, Question
from ifusion.study.steps.questions import Questions
from ifusion.study.steps.rate import Rate, study_judgments
from ifusion.study.steps.registry import STEP_TYPES
from ifusion.tables.export.study_columns import JUDGED_TABLES, judgment_columns
from ifusion.tables.schema import TABLES, TableSpec

INVENTORY = "data-inventory.html"
INFORMATION_SHEET = "information-sheet.html"

_CAMERA_COLUMNS = {"CD", "CDSamples", "Camera", "CalibrationQuality", "CameraCoverage"}
_TO_ADD = (
    "Who is responsible for the data, and the legal basis for processing it",
    "Where the researchers keep the data, who can see it, and when it is deleted",
    "Risks, benefits and any payment",
    "The last date on which data can be withdrawn: a published data set cannot be called back",
    "The ethics approval's reference, and whom to complain to",
)


def write_ethics_documents(study: Study, folder: Path) -> list[Path]:
    pages = {INVENTORY: inventory(study), INFORMATION_SHEET: information_sheet(study)}
    with atomic_folder(folder, DOCUMENTS) as scratch:
        for name, page in pages.items():
            (scratch / name).write_text(render(page), "utf-8")
    return [folder / name for name in pages]


def information_sheet(study: Study) -> ReportPage:
    form = consent_form(study)
    choices = [f"☐ {choice}" for choice in (form.agree, form.camera, form.publish) if choice]
    return ReportPage(
        form.title,
        f"Draft information sheet: the text of the consent screen, whose hash is {form.hash}.",
        [
            Section("About the study", form.introduction.split("\n\n") if form.introduction else ["[To be written]"]),
            *(Section(heading, paragraphs) for heading, paragraphs in form.sections),
            Section("Consent", choices),
            Section("Still to cover, in the introduction or on paper", [f"[{point}]" for point in _TO_ADD]),
        ],
        ["A draft made from the study's settings. Your ethics board decides what it must say."],
    )


def inventory(study: Study) -> ReportPage:
    settings = study.settings
    questions = [
        (when, each.id, each.text, _answers(each), "yes" if each.required else "no", each.ask, _notes(each))
        for when, each in _questions(study)
    ]
    headings = ["Asked", "Id", "Question", "Answer", "Required", "Session", "Note"]
    return ReportPage(
        f"Data inventory: {settings.title}",
        f"Study {settings.id}, as of the settings whose hash is {study.hash}.",
        [
            Section("What participants are told", [*timetable(study), *outline(study), *recorded(study)]),
            Section("Where data is, and who can read it", [ReportTable("From recording to release", _places(study))]),
            Section("What could identify someone", _risks(study)),
            Section(
                "Questions",
                [ReportTable("As asked", pd.DataFrame(questions, columns=headings))] if questions else ["None."],
            ),
            Section("Every column that the researcher receives", [_columns(study, each) for each in _tables(study)]),
        ],
    )


def _questions(study: Study) -> list[tuple[str, Question]]:
    """Each with its step's id, and once for each wording."""
    asked = [
        (step.id, each)
        for step in study.steps
        if isinstance(step, Questions)
        for question in step.questions
        for each in question.items
    ]
    for step in study.steps:
        if isinstance(step, Browse) and step.answer:
            asked.append((step.id, Question(id="answer", text=step.answer)))
        if isinstance(step, Rate) and study_judgments(study):
            asked += [
                (
                    step.id,
                    Question(id=each.id, text=each.text, type="scale", minimum=each.minimum, maximum=each.maximum),
                )
                for each in step.scales(study)
            ]
    return list({repr(each): each for each in asked}.values())


def _answers(question: Question) -> str:
    if question.type in SCALES:
        return f"{question.points[0]} to {question.points[-1]}"
    return "; ".join(question.options) or ("free text" if question.type == "text" else "a number")


def _notes(question: Question) -> str:
    shown = (
        f"Shown if {question.show_if} is {' or '.join(question.show_for) or 'answered'}." if question.show_if else ""
    )
    return f"{shown} {'An attention check.' if question.expect else ''}".strip()


def _places(study: Study) -> pd.DataFrame:
    camera = ("Camera pictures", "Memory, for a moment", "Nobody", "Never stored or sent")
    release = ("Public release", "Where the researcher publishes it", "Anyone", "For good")
    send = study.settings.send
    sent_to = f"Uploaded to {send.host} ({send.to})" if send.is_on else "Wherever the participant sends it"
    rows = [
        *([camera] if study.settings.camera != "off" else []),
        (
            "The recording, answers, page thumbnails, bookmarks, and the sites' cookies and storage",
            "A folder of the participant's own on the computer used, not encrypted",
            "Whoever can use that computer account",
            "Until the participant withdraws or erases it",
        ),
        (
            "One results file a session: the tables below, less any page removed in review",
            f"{sent_to}, encrypted with age (X25519)",
            "The holder of researcher.key",
            "Until the researcher deletes it",
        ),
        (
            "The merged data set",
            "The researcher's computer, not encrypted",
            "The researcher",
            "A receipt has it removed",
        ),
        *([release] if study.settings.ask_to_publish else []),
    ]
    return pd.DataFrame(rows, columns=["Data", "Where", "Who can read it", "How long"])


def _risks(study: Study) -> list[str]:
    settings = study.settings
    risks = {
        "Ids are pseudonyms. Clock times, the screen's size and software versions are kept with them.": True,
        "Ids are typed, so someone may type a name.": settings.participant_ids == "typed",
        "An address or title can name a person, as on a signed-in page, or show a sensitive interest. Secrets are "
        "removed by rule, and typed text wherever it is recognised, which can miss what a site rewords; participants "
        "review every page before sending.": (study.has(Browse) and settings.privacy.address != "site"),
        "Days of everyday browsing show a person's routine: when they are online and, from the periods' local times, "
        "their time zone. They stay signed in to their sites between periods.": bool(study.periods)
        and study.has(Browse),
        "Search terms are kept, and can be personal.": settings.privacy.keep_searches,
        "Free-text answers can hold anything.": any(each.type == "text" for _, each in _questions(study)),
        "Sites that are visited see the participant's network address and can set cookies, as with any browser. "
        "iFusion itself contacts no server unasked.": study.has(Browse),
        f"When results are sent, {settings.send.host} sees the participant's network address, the time, and the file's "
        "size and name, which holds the study's title and the receipt.": settings.send.is_on,
        "The public release holds only those who agreed to it, only the columns marked below, and new shuffled ids.": (
            settings.ask_to_publish
        ),
    }
    return [risk for risk, applies in risks.items() if applies]


def _tables(study: Study) -> list[TableSpec]:
    used = {name: False for kind in STEP_TYPES.values() for name in kind.table_names}
    used |= {name: True for step in study.steps for name in step.table_names}
    used["periods"] = bool(study.periods)
    used["areas"] = any(isinstance(step, Browse) and step.areas for step in study.steps)
    used["gaze_samples"] = study.settings.camera != "off"
    return [table for name, table in TABLES.items() if used.get(name, True)]


def _columns(study: Study, table: TableSpec) -> ReportTable:
    scales = study_judgments(study)
    own = judgment_columns(("ER" if scale.id == scales[0].id else scale.id, scale) for scale in scales)
    columns = {column.name: own.get(column.name, column) for column in table.columns}
    columns |= own if table.name in JUDGED_TABLES else {}
    published = table.public and study.settings.ask_to_publish
    rows = [
        (column.name, column.meaning, "yes" if published and column.public else "no")
        for column in columns.values()
        if study.settings.camera != "off" or column.name not in _CAMERA_COLUMNS
    ]
    return ReportTable(f"{table.name}: {table.meaning}", pd.DataFrame(rows, columns=["Column", "Meaning", "Public"]))
