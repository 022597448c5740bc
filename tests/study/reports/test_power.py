import re

import numpy as np
import pytest
from click.testing import CliRunner

from ifusion.cli.study import command
from ifusion.errors import InputError
from ifusion.study.reports import power
from tests.fusion.simulated import simulated_views


def run(*arguments):
    return CliRunner().invoke(command, ["power", *map(str, arguments)])


@pytest.mark.parametrize(
    ("d", "within", "wanted", "exact"), [(0.5, False, 0.8, 128), (0.5, True, 0.8, 34), (0.8, False, 0.9, 68)]
)
def test_an_assumed_effect_needs_what_the_noncentral_t_distribution_says(d, within, wanted, exact):
    assert power.participants_needed(power.mean_difference(d, within), wanted, 0) == pytest.approx(exact, rel=0.07)


def test_no_effect_is_found_as_often_as_the_test_allows():
    nothing = power.mean_difference(0, within=False)
    assert power.power_curve(nothing, 0).mean() == pytest.approx(0.025, abs=0.008)
    assert power.participants_needed(nothing, 0.8, 0) is None


def test_a_small_lead_or_correlation_needs_many_people():
    # The lead of ten pairs over ten has a standard deviation of 22.3 points, so 6 points is d = 0.269.
    assert power.participants_needed(power.pairs_lead(6, 10, 10, 0), 0.8, 0) == pytest.approx(110, rel=0.08)
    # A correlation of 20 ratings has a standard deviation of 0.228, and the test is at 0.0125.
    assert power.participants_needed(power.rank_correlation(0.1, 20, 0), 0.8, 0) == pytest.approx(61, rel=0.1)


def test_a_pilot_tells_strong_effects_from_absent_ones(tmp_path):
    views = simulated_views(8, 50, {"RT": 2})
    views.assign(Condition=np.where(views["UserId"] < "004", "a", "b")).to_csv(tmp_path / "pilot.csv", index=False)
    effects = {effect.label: effect for effect in power.pilot_effects(tmp_path / "pilot.csv", 0)}
    strong, absent = (
        effects[f"Against {other}: rank correlation within people, held-out users"]
        for other in ("no indicators", "reading time alone")
    )
    assert power.participants_needed(power.cautious(strong), 0.8, 0) == 8
    assert power.participants_needed(power.cautious(absent), 0.8, 0) is None
    assert effects["Condition b less a: rating"].groups == 2


def test_a_pilot_of_three_is_refused(tmp_path):
    simulated_views(3, 20).to_csv(tmp_path / "pilot.csv", index=False)
    with pytest.raises(InputError, match="a pilot needs 4 people"):
        power.pilot_effects(tmp_path / "pilot.csv", 0)


def test_the_command_prints_the_number_and_refuses_what_is_unclear():
    assert re.search(r"within people.* 0.500 +3\d\n", run("--effect", 0.5, "--design", "within").stdout)
    for arguments in ([], ["data", "--effect", 1], ["--lead", 5, "--ratings", 9], ["--effect", "nan"]):
        assert run(*arguments).exit_code == 2
