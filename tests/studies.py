"""Studies for tests, made as a researcher makes them."""

import textwrap
import tomllib
from collections import defaultdict
from contextlib import closing

import tomlkit

from ifusion.study.definition.editing import edit_study
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.templates import new_study
from ifusion.study.run.progress import Phase
from ifusion.study.steps.simulation import SimulatedParticipant

PACKABLE = {"contact": "The study team", "how_to_return": "Hand it to the study team."}


def make_study(folder, template="surfing", **changes):
    """`surfing__minutes=1` sets `minutes` under `[surfing]`."""
    path = new_study(folder, template)
    changes = PACKABLE | changes
    edit_study(path, {tuple(name.split("__")): value for name, value in changes.items()})
    return load_study(path)


def task_of(study):
    return next(step for step in study.steps if step.id == "task")


def study_with(folder, steps, **changes):
    """A study of format 2. `steps` is TOML, which may begin with `[conditions]`."""
    path = new_study(folder, "basket")
    made = tomllib.loads(path.read_text("utf-8"))
    top = {"format": 2, "id": made["id"], "public_key": made["public_key"], "title": "Steps", **changes}
    path.write_text(tomlkit.dumps(top) + textwrap.dedent(steps), "utf-8")
    return load_study(path)


def take_steps(participation, limit=None):
    """As a pilot, up to the review or for `limit` steps. Gives the bundle if the steps are done."""
    interest = defaultdict(float)
    while participation.phase is Phase.STEPS and limit != 0:
        with closing(SimulatedParticipant(participation.run, 0, interest=interest)) as pilot:
            participation.step.simulate(participation.run, pilot)
        participation.finish_step()
        limit = limit and limit - 1
    return None if participation.phase is Phase.STEPS else participation.whole_bundle(participation.session)
