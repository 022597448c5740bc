"""Prepares a researcher's look at a study, in a folder that is thrown away afterwards."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random

from ifusion.errors import InputError
from ifusion.study.definition.editing import edit_study
from ifusion.study.definition.flow import listed_steps
from ifusion.study.definition.loading import load_study
from ifusion.study.definition.packing import copy_study
from ifusion.study.definition.study import STUDY_FILE, Study
from ifusion.study.results.bundle import Plan
from ifusion.study.run.participation import Participation
from ifusion.study.run.plan import draw_plan
from ifusion.study.run.progress import Phase
from ifusion.study.settings import Key
from ifusion.study.steps.simulation import SimulatedParticipant

_MOST_DRAWS = 2000


@dataclass(frozen=True)
class Start:
    """An empty condition is any that suits."""

    between: str = ""
    within: str = ""
    place: Key = ()  # of a step or a group in the file, or a step's id alone. Empty begins with the consent


@dataclass(frozen=True)
class Preview:
    study: Path
    data_dir: Path
    participant: str
    start: Start  # with the conditions that it got


def _ids_at(study: Study, place: Key) -> set[str]:
    return {
        listed.id
        for listed in listed_steps(study.flow)
        if place == (listed.id,) or any(each.key[: len(place)] == place for each in listed.variants.values())
    }


def _index_in(plan: Plan, start: Start, ids: set[str]) -> int | None:
    """None if the plan does not suit. From the consent, the condition within people is the one that comes first."""
    first = next((each.condition for each in plan.steps if each.condition), "")
    if start.between not in ("", plan.condition) or not (start.place or start.within in ("", first)):
        return None
    steps = (at for at, each in enumerate(plan.steps) if each.listed in ids)
    return next((at for at in steps if not start.within or plan.steps[at].condition in ("", start.within)), None)


def prepare_preview(study: Study, folder: Path, start: Start) -> Preview:
    """Enrols a pilot, so that nothing it sends can pass for a person's, and scripts the steps before `start`."""
    (copy := folder / "study").mkdir()
    copy_study(study, copy)
    # One session is both the first and the last, so it has every step. A field study's has to be open today.
    if periods := study.content.get("periods"):
        edit_study(copy / STUDY_FILE, {("periods",): [{"day": 1, "days": periods[0].get("days", 1)}]})
    elif start.place:
        edit_study(copy / STUDY_FILE, {("sessions",): 1})
    study, data_dir = load_study(copy), folder / "data"
    ids = _ids_at(study, start.place)
    for number in range(1, _MOST_DRAWS):
        if _index_in(draw_plan(study, number, Random(number)), start, ids) is None:
            continue
        name = f"preview-{number}"
        person = Participation.enrol(study, data_dir, camera=True, publication=True, participant=name, pilot=Random())
        with person.store:
            plan = person.progress.plan
            if (index := _index_in(plan, start, ids)) is not None:  # a random order is drawn anew at enrolment
                _play_until(person, index)
                within = plan.steps[index].condition or start.within
                return Preview(study.path, data_dir, name, Start(plan.condition, within, start.place))
    raise InputError("Nobody takes this step in that condition. Choose another to preview.")


def _play_until(person: Participation, index: int) -> None:
    interest: dict[str, float] = {}
    while person.phase is Phase.STEPS and person.progress.index < index:
        with closing(SimulatedParticipant(person.run, 0, interest=interest)) as participant:
            person.step.simulate(person.run, participant)
        person.finish_step()
