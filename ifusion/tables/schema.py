"""The registry of a data set's tables. `columns.py` has the columns of the page views."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from ifusion.signals.columns import PAGE_VIEWS, Column
from ifusion.signals.declarations import SIGNALS
from ifusion.signals.events import IMPORTED_FROM
from ifusion.signals.rules import CAPTURED_BY
from ifusion.tables.experiment_columns import CHOICES, RANKINGS, TRIALS
from ifusion.tables.search_columns import AREAS, QUERIES


@dataclass(frozen=True)
class TableSpec:
    name: str  # the file's name, without its ending
    meaning: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    public: bool = False  # its public columns appear in a public release
    always: bool = True  # written even with no rows
    refers_to: tuple[str, ...] = ()  # the tables whose keys its rows always have


_VIEW_COLUMNS = {column.name: column for column in PAGE_VIEWS}
USER, PAGE = _VIEW_COLUMNS["UserId"], _VIEW_COLUMNS["PageID"]
SESSION = Column("SessionId", "text", "The session.")
STEP = Column("Step", "text", "The id of the study's step.", public=True)
CONDITION = Column("Condition", "text", "The person's condition, of those between people.", public=True)
WITHIN = Column("WithinCondition", "text", "The step's condition, of those within people.", public=True)
DESIGN = (STEP, CONDITION, WITHIN)  # in a table of steps' rows, each is left out if no row has a value
IMPORTED = Column(
    IMPORTED_FROM,
    "text",
    "The browser that it was imported from, where no signal but RT can be known. Left out if nothing was imported.",
    public=True,
)

PAGES = (
    PAGE,
    Column("URL", "text", "The cleaned address: no credentials, anchor, tracking or secret-bearing parameters."),
    Column("Title", "text", "The page's title, where one was kept."),
)
PROVENANCE = (
    Column("AppVersion", "text", "The version of iFusion that recorded the session."),
    Column("EngineVersion", "text", "The version of the browser engine."),
    Column("System", "text", "The operating system."),
    Column("Screen", "text", "The screen's size and scale."),
    Column("Camera", "text", "The camera that was used, if any."),
    Column("CalibrationQuality", "text", "How well the camera check went."),
    Column("Settings", "text", "The recording settings."),
)


def _rule(attribute: str, meaning: str, unit: str = "seconds") -> Column:
    return Column(attribute.title().replace("_", ""), "number", meaning, unit, attribute=attribute)


RULES = (
    _rule("idle_limit", "The most that a stretch with no sign of the person adds to RT."),
    _rule("active_limit", "A longer stretch with no sign of the person adds nothing to ActiveTime."),
    _rule("looking_from", "A camera sample at or above this is a sign of the person.", ""),
    _rule("redirect_within", "An untouched document that leaves this soon is no view."),
    _rule("scroll_gap", "Wheel and touchpad input closer than this is one gesture."),
    _rule("sample_every", "The time between camera samples."),
    _rule("session_idle", "Personal browsing ends its session after this long untouched."),
)
REMOVED_PAGES = Column(
    "RemovedPages", "integer", "Pages that the participant took out in review. Empty if not counted.", minimum=0
)
INCOMPLETE = Column("Incomplete", "flag", "T if the participant stopped the study early, and sent what there was.")
SESSIONS = (
    SESSION,
    USER,
    Column("Start", "time", "When the session began, in UTC."),
    Column("Duration", "number", "How long the session's clock ran.", "seconds", 0),
    Column("Ended", "flag", "F if the session was still open, or was cut off."),
    Column("Scripted", "flag", "T if a script played the session. Such data says nothing about people."),
    Column("Views", "integer", "Page views in the session.", minimum=0),
    Column("StudyId", "text", "The study. Empty for personal browsing, as are the next two."),
    Column("StudyHash", "text", "The hash of the study as the participant ran it."),
    Column("SessionNumber", "integer", "From 1 for each participant. In a field study, the period's.", minimum=1),
    REMOVED_PAGES,
    INCOMPLETE,
    *PROVENANCE,
    IMPORTED,
    Column(
        CAPTURED_BY,
        "text",
        "The version of the rules by which the browser measured Words and ScrollDepth. Two, parted by a semicolon, "
        "if iFusion was updated during the session. Empty if the session was imported.",
    ),
    Column("RulesVersion", "integer", "The version of the rules that turned events into views.", minimum=1),
    *RULES,
    Column("RecordedIdleLimit", "number", "The idle limit at recording, before any --idle-limit.", "seconds"),
)
_POOLED = {
    "sum": "The sum of the views' {}.",
    "max": "The highest of the views' {}.",
    "min": "The lowest of the views' {}.",
    "mean": "The mean of the views' {}.",
    "mean_over_time": "The mean of the views' {}, weighted by reading time.",
}
RATINGS = (
    USER,
    SESSION,
    PAGE,
    _VIEW_COLUMNS["ER"],
    Column("DontRemember", "flag", "T if the answer was “don't remember”. ER is then empty."),
    Column("Order", "integer", "1 for the session's first answer.", minimum=1),
    Column("Latency", "number", "From showing the page's card to its last answer.", "seconds", 0),
    Column(
        "Prompt",
        "text",
        "What asked for the rating: session, page (on leaving it), day (a later one), uncertain, random or correction.",
    ),
    replace(STEP, meaning="The step in which the page was read. The first, if one answer was for several."),
)
RATED_PAGES = (
    USER,
    _VIEW_COLUMNS["SessionId"],
    *DESIGN,
    PAGE,
    _VIEW_COLUMNS["ER"],
    Column("Views", "integer", "How many views were pooled.", minimum=1, public=True),
    *(
        replace(
            _VIEW_COLUMNS[signal.column],
            type="number" if signal.pool == "mean" else signal.type,
            meaning=_POOLED[signal.pool].format(signal.column),
        )
        for signal in SIGNALS
    ),
)
PARTICIPANTS = (
    USER,
    CONDITION,
    Column("Order", "text", "The steps of the person's first session as taken, separated by semicolons."),
    Column("ConditionOrder", "text", "Likewise the conditions within people."),
    Column("Sessions", "integer", "How many of the person's sessions were merged.", minimum=1),
    REMOVED_PAGES,
    INCOMPLETE,
    Column("FailedChecks", "integer", "Attention checks failed. Empty if the person met none.", minimum=0),
    Column("Flags", "text", "The quality flags of any of those sessions, separated by semicolons."),
)
_TIME = Column("Time", "number", "The time on the session's clock, which never jumps.", "seconds")
EVENTS = (
    USER,
    SESSION,
    _TIME,
    Column("Event", "text", "What happened, such as open, show, hide, input, scroll, words or bookmark."),
    Column("Document", "integer", "The document, numbered within the session. Empty for the session's own events."),
    PAGE,
    Column("Details", "text", "The event's counts, durations and causes, as JSON. Never text or keys."),
)
GAZE_SAMPLES = (
    USER,
    SESSION,
    _TIME,
    Column("Document", "integer", "The document that was being read, numbered as in the events."),
    PAGE,
    Column("CD", "number", "Concentration degree. Empty where it could not be measured.", "", 0, 1),
    Column("Reason", "text", "Why CD is empty or 0."),
    Column("Yaw", "number", "How far the gaze was turned sideways.", "degrees"),
    Column("Pitch", "number", "How far the gaze was turned up or down.", "degrees"),
    Column("Openness", "number", "How open the eyes were."),
)
ANSWERS = (
    USER,
    SESSION,
    Column("Questionnaire", "text", "The id of the step that asked the question."),
    Column("Question", "text", "The question's id in the study file. That of a browse step's panel is `answer`."),
    Column("Answer", "text", "The answer. Several choices are separated by semicolons."),
    Column(
        "Type", "text", "text, number, choice, several, scale, grid or slider. Empty from version 0.1, as is Wording."
    ),
    Column("Wording", "text", "The question as this person read it. In a grid, with its row."),
    Column("Passed", "flag", "Whether an attention check was passed. Empty for other questions."),
)
RECEIPTS = (
    Column("Receipt", "text", "The receipt that the participant was shown, which also serves to withdraw."),
    USER,
    SESSION,
    Column("Participant", "text", "The id as typed, given or drawn. UserId differs where two people had the same."),
    Column("SessionNumber", "integer", "From 1 for each participant. In a field study, the period's.", minimum=1),
    Column("Consented", "time", "When consent was given, in UTC."),
    Column("ConsentHash", "text", "The hash of the text that was agreed to."),
    Column("CameraConsent", "flag", "Whether the participant agreed to the camera."),
    Column("PublicationConsent", "flag", "Whether the participant agreed to publication."),
    Column("Pilot", "flag", "T for pilot data."),
    Column("File", "text", "The name of the bundle."),
)
QUALITY = (
    USER,
    SESSION,
    Column("Minutes", "number", "The session's reading time in all.", "minutes", 0),
    Column("Views", "integer", "Page views.", minimum=0),
    Column("Ratings", "integer", "Pages that were rated, in all steps.", minimum=0),
    Column("CommonestShare", "number", "The share of ratings that have the commonest value.", "", 0, 1),
    Column("LongestRun", "integer", "The most equal ratings in a row.", minimum=0),
    Column("MedianLatency", "number", "The median time taken over a rating.", "seconds", 0),
    Column("MedianItemTime", "number", "The lowest median RT of an experiment's items or pairs.", "seconds", 0),
    Column("CameraCoverage", "number", "The share of reading time with camera samples. Empty if declined.", "", 0, 1),
    Column("Flags", "text", "What deserves a look, separated by semicolons. A flag removes nothing."),
)
PERIODS = (
    USER,
    Column("SessionNumber", "integer", "The period's number, which its session has too.", minimum=1),
    Column("Opens", "text", "When it opened, on the participant's clock."),
    Column("Closes", "text", "When it closed, likewise."),
    Column("Status", "text", "returned; missed, as a later file says; or not returned, if its file may still come."),
    Column("Days", "integer", "The days on which pages were read, where browsing lasts the period.", minimum=0),
    Column("Views", "integer", "Page views. Empty unless it was returned, as are the next two.", minimum=0),
    Column("Ratings", "integer", "Pages that were rated.", minimum=0),
    Column("DaysLate", "number", "How long after it closed its steps were finished.", "days", 0),
)
LEFT_OUT = (
    Column("Reason", "text", "withdrew or excluded."),
    Column("Condition", "text", "The condition of those excluded. Of those who withdrew, nothing is kept."),
    Column("People", "integer", "How many.", minimum=1),
)

# The tables that a bundle may carry as rows. A merge fills in whose they are, and the conditions.
EXPERIMENT_TABLES = (
    TableSpec(
        "trials",
        "One row per item page of an experiment.",
        (USER, SESSION, *TRIALS, *DESIGN),
        public=True,
        always=False,
    ),
    TableSpec(
        "choices", "One row per choice in an experiment.", (USER, SESSION, *CHOICES, *DESIGN), public=True, always=False
    ),
    TableSpec(
        "rankings",
        "Each participant's frozen ranking of unseen items.",
        (USER, SESSION, *RANKINGS, *DESIGN),
        always=False,
    ),
)
MOST_ANSWER_COLUMNS = 1900  # so that the table stays within what the reader takes
_SPSS_WORDS = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
_LINKS = ("pages", "sessions")
TABLES = {
    table.name: table
    for table in (
        TableSpec(
            "page_views",
            "One row per page view, in time order per person.",
            (*PAGE_VIEWS, *DESIGN, IMPORTED),
            public=True,
            refers_to=_LINKS,
        ),
        TableSpec("pages", "One row per page.", PAGES, ("PageID",)),
        TableSpec("sessions", "One row per session, with its provenance and rules.", SESSIONS, ("SessionId",)),
        TableSpec("ratings", "One row each time that a page was judged.", RATINGS, refers_to=_LINKS),
        TableSpec("events", "What was recorded, from which the views are computed; camera samples apart.", EVENTS),
        TableSpec("gaze_samples", "One row per camera sample. No picture is ever stored.", GAZE_SAMPLES),
        TableSpec(
            "rated_pages",
            "One row per person, session, step and rated page of a study, with its views pooled. "
            "If one answer was for several steps, the row of each has it. `ER` is the study's first judgment, and "
            "each further one adds a column, here and in `ratings.csv`.",
            RATED_PAGES,
            public=True,
            always=False,
            refers_to=_LINKS,
        ),
        TableSpec(
            "participants",
            "One row per person in a study. Each question that is answered with a number adds a column "
            f"`STEP_QUESTION`, with `_2` for the second session and so on, up to {MOST_ANSWER_COLUMNS:,} columns.",
            PARTICIPANTS,
            ("UserId",),
            public=True,
            always=False,
        ),
        TableSpec("answers", "One row per answer to a study's questionnaires.", ANSWERS, always=False),
        TableSpec("receipts", "One row per bundle merged, with its consent record.", RECEIPTS, always=False),
        TableSpec("quality", "One row per session of a study, with signs of careless work.", QUALITY, always=False),
        TableSpec("periods", "One row per person and period of a field study.", PERIODS, always=False),
        TableSpec("left_out", "How many people a merge left out, and why.", LEFT_OUT, always=False),
        TableSpec(
            "queries",
            "One row per search in a study.",
            (USER, SESSION, *QUERIES, *DESIGN),
            always=False,
            refers_to=_LINKS,
        ),
        TableSpec(
            "areas",
            "One row per page view and element in an area that the study names.",
            (USER, _VIEW_COLUMNS["SessionId"], *AREAS, *DESIGN),
            public=True,
            always=False,
            refers_to=_LINKS,
        ),
        *EXPERIMENT_TABLES,
    )
}


OwnColumns = Mapping[str, Mapping[str, Column]]  # those that a study words itself, by table and name


def columns_of(table: str, names: Iterable[str], own: OwnColumns | None = None) -> list[Column]:
    """The columns of a table as it is written."""
    known = {column.name: column for column in TABLES[table].columns} | {**(own or {}).get(table, {})}
    answer = "An answer, named by its step, its question and any session after the first."
    return [known.get(name) or Column(name, "number", answer) for name in names]


def column_name(value: str) -> str:
    """Raises ValueError unless R and SPSS take it as it is."""
    if not (len(value) <= 40 and value.isascii() and value.isidentifier() and value[0].isalpha()):
        raise ValueError("must be a letter followed by letters, digits and _, 40 at most, since it names a column")
    return value


def judgment_name(value: str) -> str:
    taken = {column.name.lower() for column in (*RATED_PAGES, *RATINGS)} | _SPSS_WORDS
    if column_name(value).lower() in taken:
        raise ValueError(f'"{value}" cannot name a further column of the data set; choose another id')
    return value
