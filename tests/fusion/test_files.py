import copy
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ifusion
from ifusion.errors import InputError
from ifusion.fusion.registry import MODELS
from tests.fusion.simulated import simulated_views

FORMATS = Path(__file__).parents[1] / "formats"
VIEWS = simulated_views(users=3, each=60, pages=70)
RUNNABLE = [name for name in MODELS if name != "bayes-net"]


def kept(name):
    return FORMATS / f"model-1-{name}.json"


@pytest.mark.parametrize("name", MODELS)
def test_files_of_format_1_still_open(name):
    model = ifusion.load_model(kept(name))
    assert (model.name, model.signals) == (name, ("RT", "PS"))
    if name in RUNNABLE:
        assert ifusion.predict(VIEWS, model)["PR"].corr(VIEWS["ER"]) > 0.4


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (kept("personal").read_bytes()[:300], "line 1: is damaged"),
        (b"\x80\x04pickled", "cannot be read as JSON"),
        (b"[" * 100_000, "cannot be read as JSON"),
        (b"[1]", "not a model file"),
        (b'{"format": "ifusion-model", "version": 3}', "newer iFusion"),
        (b'{"format": "ifusion-model", "version": 1}', "'parameters' is missing"),
    ],
    ids=["empty", "cut short", "binary", "deep", "other JSON", "newer", "hollow"],
)
def test_a_bad_file_is_refused_by_name(tmp_path, content, cause):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(InputError, match=rf"model\.json.*{cause}"):
        ifusion.load_model(tmp_path / "model.json")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.json: cannot be read"):
        ifusion.predict(VIEWS, str(tmp_path / "gone.json"))


@pytest.mark.parametrize("name", RUNNABLE)
@given(data=st.data())
def test_damage_anywhere_is_refused_or_harmless(name, tmp_path_factory, data):
    whole = json.loads(kept(name).read_text())
    holder, key = whole, "parameters"
    while isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 5)):
        holder = holder[key]
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
    holder[key] = copy.copy(data.draw(st.sampled_from([None, "x", -1, 0, 1e25, 1e300, float("nan"), [], {}, [[1]]])))
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(whole))
    try:
        predicted = ifusion.predict(VIEWS, ifusion.load_model(path))
    except InputError as error:
        assert "is damaged" in str(error) or "the model was trained on" in str(error)
    else:
        np.testing.assert_allclose(predicted.loc[:, "P1":].sum(axis=1), 1)
