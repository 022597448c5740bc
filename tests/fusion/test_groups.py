import pandas as pd
import pytest

from ifusion.fusion.evaluation.groups import person_means


@pytest.mark.parametrize(
    ("steps", "compared"),
    [(["one", "two", "one", "two"], ["WithinCondition"]), (["one", "two", "two", "one"], ["WithinCondition", "Step"])],
)
def test_steps_are_compared_unless_they_are_the_conditions_by_another_name(steps, compared):
    pages = pd.DataFrame({"UserId": [*"aabb"], "WithinCondition": [*"xyxy"], "Step": steps, "RT": [1.0, 2, 3, 4]})
    assert list(person_means(pages, ["RT"])) == compared
