"""What a participant or a researcher waits for in the pairs experiment."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from ifusion.evaluation import evaluate
from ifusion.study.definition.loading import load_study
from ifusion.study.steps.catalog.pages import Action
from ifusion.study.steps.catalog.render import render
from tests.benchmarks.recommender import generated_catalog
from tests.benchmarks.timing import Figure, median_seconds
from tests.experiments import experiment
from tests.studies import task_of


def trained(study, seed):
    """The state on the last training page, and random times."""
    state = task_of(study).first_state(study, seed)
    times = np.random.default_rng(seed).lognormal(2, 0.5, 12).tolist()
    state = state.model_copy(update={"at": 12, "details": state.order[:4]})
    return state, dict(zip(state.order, times, strict=True))


def in_a_session(folder, size):
    study = experiment(folder, "pairs", generated_catalog(size, np.random.default_rng(0)).to_csv(index=False))
    pairs, (state, times) = task_of(study), trained(study, 0)
    actions = {
        "Open and check a pairs study (Python)": lambda: load_study(folder),
        "Make an item page (Python)": lambda: render(study, pairs, state, pairs.page(state)),
        "Rank and draw pairs, with 100 shuffles (Python)": lambda: pairs.act(study, state, Action("next"), times),
    }
    for feature, action in actions.items():
        yield Figure(feature, f"{size:,} items", median_seconds(action) * 1e3, "ms")


def reporting(folder):
    study = experiment(folder, "pairs")
    pairs, tables = task_of(study), []
    for seed in range(10):
        state, times = trained(study, seed)
        while step := pairs.page(state):
            times[step.id] = times.get(step.id, 20.0 + seed + step.number)
            state = pairs.act(
                study, state, Action("choose", step.items[0]) if step.kind == "pair" else Action("next"), times
            )
        tables.append(pairs.tables(study, state))
    for people in (60, 600):
        for name in ("trials", "choices"):
            rows = [{"UserId": user, **row} for user in range(people) for row in tables[user % 10][name]]
            pd.DataFrame(rows).to_csv(folder / f"{name}.csv", index=False)
        seconds = median_seconds(lambda: evaluate(folder, folder / "report"))
        yield Figure("Report on a pairs experiment (Python)", f"{people} participants", seconds)


def figures():
    with tempfile.TemporaryDirectory() as scratch:
        for size in (2_000, 20_000):
            yield from in_a_session(Path(scratch, str(size)), size)
        yield from reporting(Path(scratch, "results"))
