import pytest

from ifusion.errors import InputError
from ifusion.study.preview import Start, prepare_preview
from ifusion.study.run.enrolments import enrolments
from tests.studies import make_study


def started(study, folder, start):
    folder.mkdir()
    (enrolment,) = enrolments(prepare_preview(study, folder, start).data_dir)
    return enrolment.progress


@pytest.mark.parametrize(
    ("template", "changes", "place", "expected"),
    [
        ("surfing", {"sessions": 2, "after": [{"id": "q", "text": "Q", "ask": "last"}]}, ("after",), "after"),
        ("basket", {}, ("task",), "task"),
        ("diary", {"periods": [{"date": "2001-01-01", "repeat": 3}]}, ("steps", 1), "task"),
        ("diary", {}, ("steps", 4), "exit"),
    ],
)
def test_any_step_can_be_seen_today_whatever_its_session(tmp_path, template, changes, place, expected):
    study = make_study(tmp_path / "study", template, **changes)
    assert started(study, tmp_path / "preview", Start(place=place)).place == expected


def test_every_combination_of_conditions_is_found_unless_nobody_gets_it(tmp_path):
    study = make_study(tmp_path / "study", "search")
    for between in study.conditions.between:
        for within in study.conditions.within:
            plan = started(study, tmp_path / f"{between}{within}", Start(between, within)).plan
            assert (plan.condition, next(each.condition for each in plan.steps if each.condition)) == (between, within)
    with pytest.raises(InputError, match="Nobody takes"):
        started(study, tmp_path / "none", Start("titles", "", ("steps", 9)))
