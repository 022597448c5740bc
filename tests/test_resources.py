import sys

import pytest

from ifusion.resources import PACKED_SUFFIX, bundled_study


@pytest.mark.parametrize("program", ["ifusion", "iFusion.app/Contents/MacOS/ifusion"])
def test_only_a_single_study_beside_a_frozen_app_is_opened(tmp_path, monkeypatch, program):
    study = tmp_path / f"reading{PACKED_SUFFIX}"
    study.touch()
    (tmp_path / f"._reading{PACKED_SUFFIX}").touch()
    monkeypatch.setattr(sys, "executable", str(tmp_path / program))
    assert bundled_study() is None

    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert bundled_study() == study

    (tmp_path / f"other{PACKED_SUFFIX}").touch()
    assert bundled_study() is None
