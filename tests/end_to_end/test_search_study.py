"""The search template, taken at the real program with the keyboard, and merged."""

from ifusion.study.definition.editing import edit_study
from tests.end_to_end.test_study import Lab, ifusion, rows
from tests.studies import PACKABLE

TASKS = {"longitude": ("clock at sea", "carpenter"), "voyager": ("voyager power", "Voyagers")}
TO_FIRST_RESULT = ["Tab"] * 8


def has_views(count, condition):
    return lambda recording: sum(map(condition, recording.views())) >= count


def test_two_tasks_give_their_queries_ranks_and_areas(desktop, launch, tmp_path):
    study, data, merged = tmp_path / "study", tmp_path / "data", tmp_path / "merged"
    ifusion("study", "new", study, "--template", "search")
    edit_study(study / "study.toml", {(name,): text for name, text in PACKABLE.items()})
    lab = Lab(desktop, launch, data)
    lab.process = launch("run", ifusion("study", "pack", study).strip(), "--participant", "P02")
    desktop.wait_for_title("Searching for answers")
    lab.press("Tab", "space", "Tab", "Tab", "Return", then="Before you start")
    lab.press("Tab", "Return", then="Ready")
    for done in (1, 2):
        query, title = TASKS[lab.progress.place.partition(".")[2]]
        lab.press("Return", then="Search Small Wonders")
        lab.wait_until_stored("the search page", has_views(3 * done - 2, lambda view: view.words is not None))
        desktop.type(query)
        lab.press("Return", then=query)
        lab.wait_until_stored("the results", has_views(3 * done - 1, lambda view: view.words is not None))
        lab.press(*TO_FIRST_RESULT, "Return", then=title)
        lab.wait_until_stored("the match", has_views(done, lambda view: view.query_match is not None))
        desktop.key("F6")
        desktop.type("An answer")
        lab.press("ctrl+e", then="Rate")
        lab.press("0", "3", then="question")
        lab.press(*["Right", "Tab"] * 6, "Return", then="Ready" if done == 1 else "Review")
    lab.press("Tab", "Return", then="send your results")
    lab.end(crash=False)

    ifusion("merge", *data.rglob("*.ifusion"), "--key", study / "researcher.key", "-o", merged)
    asked = {row["WithinCondition"]: (row["Query"], row["QueryClicks"]) for row in rows(merged / "queries.csv")}
    assert asked == {task: (query, "1") for task, (query, _) in TASKS.items()}
    results = [(row["QueryNo"], row["Rank"], row["ER"]) for row in rows(merged / "rated_pages.csv") if row["Rank"]]
    assert results == [("1", "1", "3"), ("2", "1", "3")]
    clicked = [row for row in rows(merged / "areas.csv") if row["Area"] == "result" and row["Clicks"] != "0"]
    assert [(row["Item"], float(row["TimeInView"]) > 0) for row in clicked] == [("1", True)] * 2
