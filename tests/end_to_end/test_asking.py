"""A task's answer, judgments on leaving and a slider, given with real input and killed in between."""

import time

from ifusion.study.run.enrolments import enrolments
from ifusion.ui.input_guards import EARLY_SECONDS
from tests.end_to_end.desktop import wait_for
from tests.end_to_end.test_study import Lab, ifusion, rows
from tests.studies import study_with
from tests.study.steps.test_judgments import TRUST, USEFUL

STEPS = f"""
[[steps]]
type = "browse"
start_page = "ifusion://demo/aurora.html"
search = "ifusion://demo/search.html?q={{query}}"
instructions = "Find out about octopuses."
answer = "What did you find?"
[[steps]]
type = "rate"
ask = "after-each-page"
results_pages = false
{USEFUL}{TRUST}
[[steps]]
type = "questions"
id = "end"
questions = [{{ id = "effort", text = "Hard?", type = "slider", increment = 5, required = true }}]
"""


def test_what_is_asked_outlasts_a_kill_and_reaches_the_data_set(desktop, launch, tmp_path):
    study, data = study_with(tmp_path / "study", STEPS, camera="off", title="Reading on the web"), tmp_path / "data"
    lab = Lab(desktop, launch, data, study.folder, "--data-dir", data, "--participant", "P1")

    def state(step):
        return lab.progress.sessions[0].steps[step].state

    def kill_and_return(title):
        lab.end(crash=True)
        lab.process = launch("run", study.folder, "--data-dir", data, "--participant", "P1")
        desktop.wait_for_title(title)

    lab.open()
    lab.press("Tab", "space", "Tab", "Tab", "Return", then="Ready to begin")
    lab.press("Return", then="aurora")
    lab.wait_for_page("aurora")
    desktop.key("F6")
    desktop.type("Eight arms")
    wait_for(lambda: state("browse")["answer"] == "Eight arms", "the answer to be saved")
    desktop.key("ctrl+l")
    desktop.type("cephalopods")
    lab.press("Return", then="Rate your pages")
    time.sleep(EARLY_SECONDS)  # the card takes no key until then
    lab.press("0", "6", then="Search")
    lab.wait_until_stored("a results page", lambda recording: any(view.results_page for view in recording.views()))
    lab.read("octopus")
    kill_and_return("Ready to carry on")
    lab.press("Return", then="thinks with its arms")
    lab.press("ctrl+e", then="Rate your pages")
    lab.press("3", "7", then="A few questions")
    desktop.key("Right", "Left")
    wait_for(lambda: state("end")["entries"] == {"effort": "45"}, "the slider to be saved")
    kill_and_return("A few questions")
    lab.press("Tab", "Return", then="Review")
    lab.press("Tab", "Return", then="send your results")
    lab.end(crash=False)

    (file,) = enrolments(data)[0].folder.path.rglob("*.ifusion")
    ifusion("merge", file, "--key", study.folder / "researcher.key", "-o", out := tmp_path / "out")
    judged = [(row["ER"], row["trust"], row["Prompt"]) for row in rows(out / "ratings.csv")]
    assert judged == [("0", "6", "page"), ("3", "7", "session")]
    assert [row["Answer"] for row in rows(out / "answers.csv")] == ["Eight arms", "45"]
    assert {row["ER"] for row in rows(out / "page_views.csv") if row["ResultsPage"] == "T"} == {""}
