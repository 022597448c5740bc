"""Studies of format 2: their steps, conditions and orders, and what ties the results to each step."""

import json
from collections import Counter
from contextlib import closing
from itertools import pairwise
from random import Random

import pytest

from ifusion.errors import InputError
from ifusion.study.definition.keys import read_key
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.packing import pack
from ifusion.study.pilot import run_pilot
from ifusion.study.reports.ethics import write_ethics_documents
from ifusion.study.results.bundle_file import read_bundle
from ifusion.study.results.merge import merge
from ifusion.study.run.consent import consent_form
from ifusion.study.run.participation import Participation
from ifusion.study.run.plan import draw_plan, latin_square, participant_number, planned_steps
from ifusion.study.run.review import reviewed_details
from ifusion.study.steps.registry import STEP_TYPES
from ifusion.study.steps.simulation import SimulatedParticipant
from tests.studies import PACKABLE, study_with, take_steps

BROWSE = '[[steps]]\ntype = "browse"\nstart_page = "https://example.org/"\nminutes = 1\n'
RATE = '[[steps]]\ntype = "rate"\n'
EVERY_TYPE = f"""
[[steps]]
type = "instructions"
text = "Hello {{participant}}"
[[steps]]
type = "camera"
{BROWSE}{RATE}
[[steps]]
type = "basket"
catalog = "generated-books.csv"
items = 2
[[steps]]
type = "questions"
questions = [{{ id = "ease", text = "Was it easy?", type = "scale" }}]
[[steps]]
type = "pairs"
catalog = "generated-books.csv"
items = 2
pairs = 1
control_pairs = 0
"""
CROSSED = """
[conditions]
between = ["short", "long"]
within = ["a", "b"]
[[steps]]
type = "instructions"
only = ["long"]
text = "Take your time"
[[steps]]
type = "group"
order = "latin-square"
within = "assign"
[[steps.steps]]
type = "browse"
id = "birds"
start_page = "https://example.org/{condition}?who={participant}"
when.short.minutes = 1
[[steps.steps]]
type = "browse"
id = "bees"
start_page = "https://example.org/"
"""


def enrol(study, data):
    return closing(Participation.enrol(study, data, camera=True, publication=True, participant="P1"))


def test_every_type_of_step_is_piloted_packed_and_merged(tmp_path):
    study = study_with(tmp_path / "s", EVERY_TYPE, **PACKABLE)
    assert load_study(pack(study)).hash == study.hash
    (file,) = run_pilot(study, 1, tmp_path / "pilot")
    bundle = read_bundle(file, read_key(study.folder / "researcher.key"))
    assert {step.type for step in bundle.steps} == set(STEP_TYPES) and bundle.recording.session.ended
    views = Counter(bundle.step_of(view.document).id for view in bundle.recording.views())
    assert views.pop("browse") > 3 and views == {"basket": 2, "pairs": 3}
    assert Counter(row["Step"] for row in bundle.tables["trials"]) == {"basket": 2, "pairs": 2}
    assert all(one.ended == other.started for one, other in pairwise(bundle.steps))
    # Both experiments show the same two items, and each has only its own times.
    times = [view.reading_time for view in bundle.recording.views()][-5:-1]
    assert [row["RT"] for row in bundle.tables["trials"]] == pytest.approx(times, abs=0.002)
    assert "Was it easy?" in dict(reviewed_details(study, bundle))
    assert not merge([file], study.folder / "researcher.key", tmp_path / "out", include_pilot=True).problems
    assert "Was it easy?" in write_ethics_documents(study, tmp_path / "ethics")[0].read_text("utf-8")


def test_a_page_is_rated_for_each_task_and_its_removal_takes_every_rating(tmp_path):
    study = study_with(tmp_path / "s", BROWSE + RATE + BROWSE + BROWSE + RATE, camera="off")
    with enrol(study, tmp_path / "data") as person:
        for tasks, value in ((["xy"], 1), (["z", "x"], 5)):
            for pages in tasks:
                with closing(SimulatedParticipant(person.run, 0)) as pilot:
                    for page in pages:
                        pilot.read(f"https://example.org/{page}", page, 5)
                person.finish_step()
            queue = person.step.queue(person.run)
            assert queue.remaining == 2
            while queue.remaining:
                queue.answer(value)
            person.finish_step()
        bundle = person.whole_bundle(person.session)
        titles = {page.id: page.title for page in bundle.recording.pages}
        rated = {step.rated_steps: {titles[each.page]: each.value for each in step.ratings} for step in bundle.steps}
        assert rated == {(): {}, ("browse-1",): {"x": 1, "y": 1}, ("browse-2", "browse-3"): {"z": 5, "x": 5}}
        removed = bundle.recording.pages[0].id
        person.set_removed([removed])
        assert removed not in repr(read_bundle(person.seal(), read_key(study.folder / "researcher.key")))
        assert removed not in repr(person.session.steps)


def test_each_step_is_resumed(tmp_path):
    study = study_with(tmp_path / "s", EVERY_TYPE)
    with enrol(study, tmp_path / "data") as person:
        folder = person.store.folder
    for name in ("instructions", "camera", "browse", "rate", "basket", "questions", "pairs", "review"):
        with closing(Participation.resume(folder)) as person:
            assert (person.progress.place, person.steps["instructions"].text) == (name, "Hello P1")
            take_steps(person, 1)


@pytest.mark.parametrize("size", range(2, 8))
def test_the_square_balances_places_and_neighbours(size):
    rows = latin_square(size)
    places = Counter(each for row in rows for each in enumerate(row))
    neighbours = Counter(each for row in rows for each in pairwise(row))
    assert (len(places), len(neighbours)) == (size**2, size * (size - 1))
    assert len(set(places.values())) == len(set(neighbours.values())) == 1


def test_numbered_participants_are_balanced_exactly_and_others_drawn(tmp_path):
    study = study_with(tmp_path, CROSSED)

    def cells(numbers):
        plans = [draw_plan(study, number, Random(seed)) for seed, number in enumerate(numbers)]
        return Counter((plan.condition, plan.steps[-1].id, plan.steps[-1].condition) for plan in plans)

    assert list(cells(range(1, 17)).values()) == [2] * 8 and len(cells([None] * 80)) == 8
    ids = ["7", "P07", "pilot-007", "Ann", "5f3a9c1e77b04d2a8c6e0b17"]
    assert list(map(participant_number, ids)) == [7, 7, 7, None, None]


def test_settings_follow_the_condition_and_consent_holds_for_all(tmp_path):
    study = study_with(tmp_path, CROSSED)
    for number, minutes in ((1, 1), (2, 30)):
        plan = draw_plan(study, number, Random(0))
        steps, within = planned_steps(study, plan, "P9"), {each.id: each.condition for each in plan.steps}
        assert (steps["birds"].minutes, "instructions" in steps) == (minutes, plan.condition == "long")
        assert steps["birds"].start_page == f"https://example.org/{within['birds']}?who=P9"
    text = json.dumps(consent_form(study).sections)
    assert all(part in text for part in ("put into groups", "1 minute.", "30 minutes.", "given your participant ID"))
    assert "30 minutes. Other sites can be visited, and are not recorded. This happens up to 2 times." in text


@pytest.mark.parametrize("keep_searches", ["true", "false"])
def test_consent_says_which_typed_text_can_be_missed(tmp_path, keep_searches):
    study = study_with(tmp_path / "s", f"[privacy]\nkeep_searches = {keep_searches}\n{BROWSE}")
    text = json.dumps(consent_form(study).sections)
    assert all(limit in text for limit in ("a site rewords", "part of an address", "before iFusion last started"))


def test_a_group_repeats_for_each_condition(tmp_path):
    group = '[conditions]\nwithin = ["a", "b"]\n[[steps]]\ntype = "group"\nwithin = "repeat"\norder = "latin-square"\n'
    study = study_with(tmp_path / "s", group + (BROWSE + RATE).replace("[[steps", "[[steps.steps"), camera="off")
    key = read_key(study.folder / "researcher.key")
    orders = [[step.id for step in read_bundle(file, key).steps] for file in run_pilot(study, 2, tmp_path / "p")]
    assert orders == [["browse.a", "rate.a", "browse.b", "rate.b"], ["browse.b", "rate.b", "browse.a", "rate.a"]]


def test_a_study_without_a_task_asks_for_no_camera_and_still_gives_a_file(tmp_path):
    study = study_with(tmp_path / "s", '[[steps]]\ntype = "instructions"\ntext = "Hello"')
    assert not consent_form(study).camera and len(run_pilot(study, 1, tmp_path / "p")) == 1


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ('[[steps]]\ntype = "brows"', r'line 6: steps\[1\].type: must be one of .*did you mean "browse"'),
        (BROWSE + "minuts = 2", r'line 9: steps\[1\].minuts: is not a setting; did you mean "minutes"'),
        (RATE + BROWSE, 'needs a "browse" step before it'),
        (BROWSE + 'id = "a"\n' + BROWSE + 'id = "A"', r'steps\[2\].id: "A" is taken'),
        (BROWSE + 'search = "https://example.org/"', "must hold {query}"),
        (BROWSE + 'only = ["x"]', r"not listed under \[conditions\]"),
        ('[conditions]\nbetween = ["x"]\n' + BROWSE + "when.x.minutes = 0", r"line 11: steps\[1\].when.x.minutes"),
        ('[conditions]\nbetween = ["x"]\n' + BROWSE + 'when.x.domains = ["a.test"]', "outside the study's domains"),
        ('[conditions]\nwithin = ["x"]\n' + BROWSE, "needs a group"),
        ('language = "german"\n' + BROWSE, "line 5: language: must be one of de, en"),
        ("steps = []", "steps: must not be empty"),
    ],
)
def test_the_check_names_each_mistake(tmp_path, steps, message):
    with pytest.raises(InputError, match=message):
        study_with(tmp_path, steps)
