"""The environment that has pomegranate."""

import os
import subprocess

from tests.environments import ROOT, reference_python

_OURS = ["pandas", "pyarrow", "clevercsv", "python-calamine", "threadpoolctl"]
_TESTING = ["pytest", "pytest-timeout", "hypothesis"]


def run_with_pomegranate(*arguments):
    python = reference_python("pomegranate", ["torch==2.13.0"], ["pomegranate==1.1.2", *_OURS, *_TESTING])
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run([python, *arguments], cwd=ROOT, env=environment, capture_output=True, text=True, check=False)
