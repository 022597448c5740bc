"""Checking, packing and piloting a study, the two screens that handle a whole session, and its results."""

import subprocess
import sys
import tempfile
import tomllib
from functools import partial
from pathlib import Path

from ifusion.evaluation import evaluate
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.packing import pack
from ifusion.study.pilot import run_pilot
from ifusion.study.results.merge import merge
from ifusion.study.run.participation import Participation
from ifusion.ui.application import application
from ifusion.ui.desk.controller import Desk
from ifusion.ui.shell import Shell
from ifusion.ui.study.review import ReviewScreen
from tests.benchmarks.timing import Figure, median_seconds
from tests.studies import PACKABLE, make_study, study_with, take_steps


def command(*arguments):
    subprocess.run([sys.executable, "-m", "ifusion", "study", *map(str, arguments)], check=True, capture_output=True)


def drawn(shell, make):
    make()
    shell.grab()


def file_figures(folder, shell):
    for count in (20, 200):
        questions = [{"id": f"q{number}", "text": "How much?", "type": "scale"} for number in range(count)]
        study, size = make_study(folder / f"questions-{count}", after=questions), f"{count} questions"
        parsing = median_seconds(partial(tomllib.loads, study.path.read_text("utf-8")))
        checking = median_seconds(partial(load_study, study.path))
        yield Figure("Check a study (Python)", size, checking, peer="tomllib, parsing only", theirs=parsing)
        yield Figure("Pack a study (Python)", size, median_seconds(partial(pack, study)))
        for name in ("check", "pack"):
            yield Figure(f"study {name} (command)", size, median_seconds(partial(command, name, study.path)))
        opening = partial(Desk, shell, study.path, lambda: None)
        yield Figure("Open a study at the desk (window)", size, median_seconds(partial(drawn, shell, opening)))
        for desk in shell.findChildren(Desk):  # each would go on watching its file during the later figures
            desk.document.close()


def session_figures(folder, shell):
    for minutes in (30, 300):
        study = make_study(folder / f"minutes-{minutes}", before=[], after=[], surfing__minutes=minutes)
        person = Participation.enrol(study, folder / "data", camera=False, publication=False, participant="P1")
        size = f"{len(take_steps(person).recording.views()):,} views"

        def review(person=person):
            shell.present(ReviewScreen(person.study, person.whole_bundle(person.session), ()))

        yield Figure("Show the review (window)", size, median_seconds(partial(drawn, shell, review)))
        yield Figure("Make the results file (Python)", size, median_seconds(person.seal, 1))
        person.close()


def pilot_figures(folder):
    study = make_study(folder / "piloted")
    yield Figure("Pilot (Python)", "31 participants", median_seconds(partial(run_pilot, study, 31, folder / "p"), 1))
    for count in (31, 310):
        piloting = partial(command, "pilot", study.path, "--participants", count, "-o", folder / "p")
        yield Figure("study pilot (command)", f"{count} participants", median_seconds(piloting, 1))


TEN_STEPS = """
    [conditions]
    between = ["plain", "styled"]
    within = ["first", "second", "third"]
    [[steps]]
    type = "group"
    within = "repeat"
    order = "latin-square"
    [[steps.steps]]
    type = "browse"
    id = "task"
    start_page = "ifusion://demo/search.html"
    search = "ifusion://demo/search.html?q={query}"
    minutes = 3
    [[steps.steps]]
    type = "rate"
    id = "judging"
    [[steps.steps]]
    type = "questions"
    id = "workload"
    questions = [{id = "mental", text = "How demanding?", type = "slider", options = ["Low", "High"]}]
    [[steps]]
    type = "questions"
    id = "after"
    questions = [{id = "liking", text = "How much?", type = "scale"}]
"""


def result_figures(folder):
    study = study_with(folder / "ten-steps", TEN_STEPS, **PACKABLE)
    bundles = run_pilot(study, 500, folder / "returned")
    for count in (50, 500):
        size, merged = f"{count} participants, ten steps", folder / f"merged-{count}"
        merging = partial(merge, bundles[:count], study.file("researcher.key"), merged, include_pilot=True)
        yield Figure("Merge (Python)", size, median_seconds(merging, 1))
        yield Figure("Report (Python)", size, median_seconds(partial(evaluate, merged, folder / "report"), 1))


def figures():
    application()
    shell = Shell()
    with tempfile.TemporaryDirectory() as scratch:
        yield from file_figures(Path(scratch), shell)
        yield from session_figures(Path(scratch), shell)
        yield from pilot_figures(Path(scratch))
        yield from result_figures(Path(scratch))
