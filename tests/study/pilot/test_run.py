import statistics

import pytest

from ifusion.errors import InputError
from ifusion.study.definition.keys import read_key
from ifusion.study.pilot import run_pilot
from ifusion.study.results.bundle_file import read_bundle
from tests.studies import make_study


def pilot(study, participants=2, **options):
    files = run_pilot(study, participants, study.folder / "pilot", **options)
    return [read_bundle(file, read_key(study.folder / "researcher.key")) for file in files]


def rated_times(bundles):
    pairs = []
    for bundle in bundles:
        ratings = {rating.page: rating.value for rating in bundle.recording.ratings}
        pairs += [(view.reading_time, ratings[view.page]) for view in bundle.recording.views() if ratings[view.page]]
    return pairs


def test_a_pilot_is_marked_and_follows_the_study(tmp_path):
    questions = [
        {"id": kind, "text": "?", "type": kind, "required": True} | extra
        for kind, extra in {
            "text": {},
            "number": {"minimum": 0.2, "maximum": 0.4},
            "several": {"options": ["a", "b"]},
        }.items()
    ]
    study = make_study(tmp_path / "s", sessions=2, camera="off", surfing__minutes=2, after=questions)
    bundles = pilot(study)
    assert [(each.participant, each.session_number) for each in bundles] == [
        (f"pilot-00{person}", session) for person in (1, 2) for session in (1, 2)
    ]
    for bundle in bundles:
        assert bundle.pilot and bundle.recording.session.scripted
        assert bundle.recording.session.seconds == pytest.approx(120, abs=0.1)
        assert {view.concentration for view in bundle.recording.views()} == {None}
        assert {"text", "number", "several"} <= {answer.question for answer in bundle.answers}
    assert not (tmp_path / "data").exists()


def test_the_seed_decides_what_is_done(tmp_path):
    study = make_study(tmp_path, surfing__minutes=1)
    assert rated_times(pilot(study, seed=1)) == rated_times(pilot(study, seed=1)) != rated_times(pilot(study, seed=2))


def test_interest_is_planted_unless_the_behaviour_is_random(tmp_path):
    study = make_study(tmp_path)
    assert statistics.correlation(*zip(*rated_times(pilot(study)), strict=True)) > 0.3
    assert abs(statistics.correlation(*zip(*rated_times(pilot(study, behaviour="random")), strict=True))) < 0.15
    with pytest.raises(InputError, match="interested, random"):
        pilot(study, behaviour="keen")
