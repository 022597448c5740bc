import re
import sys

import pytest

import ifusion
from ifusion.errors import IFusionError
from tests.fusion.reference import run_with_pomegranate
from tests.fusion.simulated import simulated_views


@pytest.mark.timeout(1800)  # the first run installs PyTorch
def test_the_agreement_with_pomegranate_and_the_contract_of_bayes_net():
    files = ["tests/fusion/test_contract.py", "tests/fusion/with_pomegranate.py"]
    options = ["-v", "--noconftest", "-p", "no:cacheprovider", "-k", "bayes-net or with_pomegranate"]
    done = run_with_pomegranate("-m", "pytest", *options, *files)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"\[bayes-net\] PASSED", done.stdout)
    assert "agrees_with_pomegranates PASSED" in done.stdout


def test_without_pomegranate_bayes_net_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pomegranate", None)
    with pytest.raises(IFusionError, match=re.escape(sys.executable) + '"? -m pip install "pomegranate'):
        ifusion.train(simulated_views(), "bayes-net")
