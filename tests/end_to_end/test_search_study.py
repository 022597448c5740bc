"""Studies of several steps at the real program, by keyboard, killed and resumed inside each type of step."""

import time
from itertools import count

import pytest

from ifusion.study.steps.pairs import Pair
from tests.drop_servers import webdav_server
from tests.end_to_end.desktop import wait_for
from tests.end_to_end.test_study import Lab, ifusion, rows
from tests.studies import make_study, study_with

TASKS = {"longitude": ("clock at sea", "carpenter"), "voyager": ("voyager power", "Voyagers")}
TO_FIRST_RESULT = ["Tab"] * 8
ANSWER = "An answer"
DRAWING_SECONDS = 1  # nothing stored shows that the basket is drawn, and a Tab before then can leave the page


class Participant(Lab):
    """At a computer of their own."""

    def __init__(self, desktop, launch, folder, study, name):
        super().__init__(desktop, launch, folder / name, study, "--participant", name, "--data-dir", folder / name)

    def open(self, to):
        self.process = self._launch()
        self.desktop.wait_for_title(to)

    def crash(self, to, once=lambda: True):
        wait_for(once, "it to be stored")
        self.end(crash=True)
        self.open(to)

    @property
    def state(self):
        progress = self.progress
        return progress.sessions[0].steps[progress.place].state or {}

    def wait_for_views(self, least, condition):
        self.wait_until_stored(f"{least} views", lambda recording: sum(map(condition, recording.views())) >= least)


def do_task(person, number, crashes):
    query, title = TASKS[person.progress.place.partition(".")[2]]
    step = person.progress.sessions[0].steps[person.progress.place]

    def is_counted(view):
        return step.holds(view.document) and view.words is not None

    person.press("Return", then="Search Small Wonders")
    person.wait_for_views(1, is_counted)
    person.desktop.type(query)
    person.press("Return", then=query)
    person.wait_for_views(2, is_counted)
    person.press(*TO_FIRST_RESULT, "Return", then=title)
    person.wait_for_views(number, lambda view: view.query_match is not None)
    person.desktop.key("F6")
    person.desktop.type(ANSWER)
    if crashes:
        person.crash(to="Ready to carry on", once=lambda: person.state.get("answer") == ANSWER)
        person.press("Return", then=title)
        person.read("aurora")
    person.press("ctrl+e", then="Rate")
    if crashes:
        person.desktop.key("3")
        person.crash(to="Rate", once=lambda: person.state["ratings"])
    person.press("0" if crashes else "3", then="question")
    person.desktop.key("End", "Tab")
    if crashes:
        person.crash(to="question", once=lambda: person.state.get("entries", {}).get("mental"))
        person.desktop.key("Tab")
    person.press(*["Right", "Tab"] * 5, "Return", then="Ready" if number == 1 else "Review")


def take_the_search_study(person, crashes):
    person.open("Searching for answers")
    person.press("Tab", "space", "Tab", "space", "Tab", "Return", then="Before you start")
    person.press("Tab", "Return", then="Ready")
    do_task(person, 1, crashes)
    do_task(person, 2, crashes=False)
    if crashes:
        person.desktop.key("Home", "Down", "Down", "Down", "space")
        person.crash(to="Review", once=lambda: person.progress.sessions[0].removed)
    person.press("Tab", "Return", then="send your results")
    person.press("Return", then="have been sent")
    person.end(crash=False)


@pytest.mark.timeout(900)  # it starts the program six times
def test_the_search_template_from_consent_to_report(desktop, launch, tmp_path):
    drop, merged, release, report = (tmp_path / name for name in ("drop", "merged", "release", "report"))
    with webdav_server(drop) as address:
        study = make_study(tmp_path / "study", "search", send__to="webdav", send__address=address)
        packed = ifusion("study", "pack", study.folder).strip()
        for name in ("P01", "P02"):
            take_the_search_study(Participant(desktop, launch, tmp_path, packed, name), crashes=name == "P01")
    key = ("--key", study.folder / "researcher.key")
    ifusion("merge", drop, *key, "-o", merged)

    def table(name, *columns):
        return [tuple(row[column] for column in columns) for row in rows(merged / f"{name}.csv")]

    assert table("participants", "UserId", "Condition", "ConditionOrder", "RemovedPages") == [
        ("P01", "snippets", "longitude;voyager", "1"),
        ("P02", "titles", "voyager;longitude", "0"),
    ]
    assert table("participants", "workload_longitude_mental", "workload_voyager_mental") == [("100", "100")] * 2
    assert [row for row in table("answers", "Question", "Answer") if row[0] == "answer"] == [("answer", ANSWER)] * 4
    done = [("P01", "longitude"), ("P01", "voyager"), ("P02", "voyager"), ("P02", "longitude")]
    queries = table("queries", "UserId", "WithinCondition", "Query", "QueryClicks")
    assert queries == [(name, task, TASKS[task][0], "1") for name, task in done]
    judged = [row for row in table("rated_pages", "UserId", "WithinCondition", "QueryNo", "Rank", "ER") if row[-1]]
    assert judged == [(name, task, number, "1", "3") for (name, task), number in zip(done, "1212", strict=True)]
    clicked = [row for row in rows(merged / "areas.csv") if row["Area"] == "result" and row["Clicks"] != "0"]
    assert [(row["Item"], float(row["TimeInView"]) > 0) for row in clicked] == [("1", True)] * 4
    assert not [file.name for file in merged.iterdir() if b"aurora" in file.read_bytes()]

    ifusion("merge", drop, *key, "--public", "-o", release)
    published = "".join(file.read_text("utf-8") for file in release.iterdir())
    assert "snippets" in published
    assert not [text for text in (ANSWER, "P01", "ifusion://", *sum(TASKS.values(), ())) if text in published]
    ifusion("evaluate", merged, "-o", report)
    assert all(text in (report / "report.html").read_text("utf-8") for text in ("How useful", "snippets", "titles"))


OTHER_STEPS = """
[[steps]]
type = "instructions"
text = "Look at some books."

[[steps]]
type = "basket"
catalog = "generated-books.csv"
items = 2

[[steps]]
type = "pairs"
catalog = "generated-books.csv"
items = 2
pairs = 1
control_pairs = 1
"""


def press_until_changed(person, keys, part, patience=10):
    """Chromium drops keys until a page has been drawn, so they are pressed again if nothing comes of them."""
    before, presses = person.state.get(part), count()

    def has_changed():
        if next(presses) % patience == 0 and person.state.get(part) == before:
            person.desktop.key(*keys)
        return person.state.get(part) != before

    wait_for(has_changed, f"{keys} to change {part}")


def turn_pages(person, *keys):
    for key in keys:
        press_until_changed(person, [key], "at")


@pytest.mark.timeout(600)
def test_instructions_basket_and_pairs_carry_on_after_a_kill(desktop, launch, tmp_path):
    study = study_with(tmp_path / "study", OTHER_STEPS, camera="off")
    person = Participant(desktop, launch, tmp_path, study.path, "P01")
    person.open("Steps")
    person.press("Tab", "space", "Tab", "Tab", "Return", then="Instructions")
    person.crash(to="Instructions")
    person.press("Tab", "Return", then="Ready to begin")
    desktop.key("Return")
    turn_pages(person, "Return")
    press_until_changed(person, ["d"], "details")
    desktop.key("b")
    person.crash(to="Ready to carry on", once=lambda: person.state["basket"])
    (chosen,) = person.state["basket"]
    desktop.key("Return")
    turn_pages(person, "n", "n")
    desktop.wait_for_title("Your basket")
    time.sleep(DRAWING_SECONDS)
    press_until_changed(person, ["Tab", "space"], "seed", patience=80)
    desktop.wait_for_title("Ready to")
    desktop.key("Return")
    turn_pages(person, "Return", "n", "n", "Return", "1")
    pairs = person.state["pairs"]
    person.crash(to="Ready to carry on")
    desktop.key("Return")
    wait_for(lambda: desktop.key("2") or "Review" in desktop.title(), "the last choice")
    person.press("Tab", "Return", then="send your results")
    person.end(crash=False)

    merged = tmp_path / "merged"
    ifusion("merge", *person.data.rglob("*.ifusion"), "--key", study.folder / "researcher.key", "-o", merged)
    sides = [Pair(**pair).sides[side] for side, pair in enumerate(pairs)]
    assert [row["ChosenItem"] for row in rows(merged / "choices.csv")] == [chosen, *sides]
    trials = [(row["Step"], row["InBasket"]) for row in rows(merged / "trials.csv")]
    assert trials == [("basket", "T"), ("basket", "F"), ("pairs", ""), ("pairs", "")]
