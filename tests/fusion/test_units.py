from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ifusion
from ifusion.errors import InputError
from ifusion.fusion.bayes_net import is_installed

RANDOM = np.random.default_rng(0)
SECONDS = pd.DataFrame(
    {"UserId": np.arange(60) % 3, "PageID": range(60), "RT": RANDOM.integers(5, 90, 60), "ER": np.arange(60) % 5 + 1}
)
MILLISECONDS = SECONDS.assign(RT=SECONDS["RT"] * 1000)
RELEASED = sorted((Path(__file__).parents[1] / "formats").glob("model-1-*.json"))


@pytest.mark.parametrize("file", RELEASED, ids=lambda file: file.stem)
def test_a_released_model_refuses_milliseconds_unless_they_are_named(file):
    with pytest.raises(InputError, match="call the column RT_ms"):
        ifusion.predict(MILLISECONDS, file)
    if "bayes-net" not in file.name or is_installed():
        named = MILLISECONDS.rename(columns={"RT": "RT_ms"})
        pd.testing.assert_frame_equal(ifusion.predict(named, file), ifusion.predict(SECONDS, file))


@pytest.mark.parametrize("kind", ["personal", "nb-independent", "nb-dependent", "nb-hybrid"])
def test_only_another_unit_is_refused(kind):
    with pytest.raises(InputError, match="times shorter"):
        ifusion.predict(SECONDS, ifusion.train(MILLISECONDS, kind))
    model = ifusion.train(SECONDS, kind)
    for views in (SECONDS.assign(RT=SECONDS["RT"] * 10), SECONDS[:1].assign(RT=3600), SECONDS[:1].assign(RT=0.1)):
        assert len(ifusion.predict(views, model)) == len(views)


def test_the_starting_model_refuses_milliseconds():
    with pytest.raises(InputError, match="call the column RT_ms"):
        ifusion.predict(MILLISECONDS.drop(columns="ER"))
