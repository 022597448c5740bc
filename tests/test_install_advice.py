"""iFusion is on no package index, so whoever registers its name there would get to run code on users' computers."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from ifusion.fusion.bayes_net import how_to_install

ROOT = Path(__file__).parents[1]
BY_NAME = re.compile(
    r"""(?:\b(?:pip[x3]?|uv|tool|conda|mamba|poetry|pdm)\s+(?:install|add|run)|\buvx)
    (?:\s+-[\w-]+)*[\s"'\\]+ifusion(?![\w/-]|\.\w|\s*@)
    |\bifusion\[[a-z,]+\](?!\s*@)""",
    re.X | re.I,
)


@pytest.mark.parametrize("advice", ["pip install -U ifusion", "pipx install iFusion.", '"ifusion[app]"', "uvx ifusion"])
def test_unsafe_advice_is_recognised(advice):
    assert BY_NAME.search(advice)


def test_nothing_advises_installing_ifusion_by_name():
    names = subprocess.check_output(["git", "ls-files", "-z", ":!tests"], cwd=ROOT, text=True).split("\0")
    files = [name for name in names if (ROOT / name).is_file()]
    assert "README.md" in files
    assert [name for name in files if BY_NAME.search((ROOT / name).read_text("utf-8", "replace"))] == []


def test_the_advice_names_the_extras_own_requirement():
    (requirement,) = re.findall(r"^pomegranate = \[(.*)\]", (ROOT / "pyproject.toml").read_text("utf-8"), re.M)
    assert how_to_install("C:\\My Python\\python").endswith(f'"C:\\My Python\\python" -m pip install {requirement}')


def test_the_app_is_not_told_to_run_a_pip_that_it_lacks(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert "pip" not in how_to_install()
