"""Scripted participants, who go through the same steps and recorder as people. Their bundles are marked as pilot data.

What they do is made up here, so it tests a study and its analysis, and says nothing about people.
"""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from random import Random
from typing import Any

from ifusion.atomic import atomic_folder
from ifusion.errors import InputError
from ifusion.i18n.translator import Translator
from ifusion.study.definition.study import Study
from ifusion.study.results.bundle import SUFFIX
from ifusion.study.results.inbox import PILOT_BUNDLES
from ifusion.study.run.participation import Participation
from ifusion.study.run.periods import next_period
from ifusion.study.run.progress import Phase
from ifusion.study.schedule import local_now, windows_from
from ifusion.study.sending.delivery import Delivery, explanation
from ifusion.study.sending.faults import SendError
from ifusion.study.steps.base import Step
from ifusion.study.steps.simulation import INTERESTED, SimulatedParticipant

_MISSED = 0.15  # the chance that a pilot misses a period after its first


@dataclass
class _Clock:
    now: datetime

    def __call__(self) -> datetime:
        return self.now


def behaviours(types: Iterable[type[Step[Any]]]) -> list[str]:
    """The ways in which a pilot can take steps of these types. The first is the default."""
    return list(dict.fromkeys([INTERESTED, *(name for each in types for name in each.behaviours)]))


def run_pilot(
    study: Study,
    participants: int,
    folder: Path,
    seed: int = 0,
    behaviour: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Path]:
    """Write a bundle for each session of each participant. Nothing touches this computer's own data folder."""
    known = behaviours(map(type, study.steps))
    behaviour = behaviour or known[0]
    if behaviour not in known:
        raise InputError(f"the behaviours of this study's pilot are {', '.join(known)}")
    names = []
    with atomic_folder(folder, PILOT_BUNDLES) as scratch:
        for number in range(1, participants + 1):
            random = Random(f"{seed} {behaviour} {number}")
            clock = _Clock(_first_moment(study, local_now().date()))
            with tempfile.TemporaryDirectory(prefix="ifusion-pilot-") as data_dir:
                participation = Participation.enrol(
                    study,
                    Path(data_dir),
                    camera=True,
                    publication=True,
                    participant=f"pilot-{number:03}",
                    pilot=random,
                    clock=clock,
                )
                with participation.store:
                    _play(participation, behaviour, seed, clock)
                    for session in participation.sealed:
                        names.append(f"pilot-{number:03}-{participation.progress.number_of(session)}{SUFFIX}")
                        (scratch / names[-1]).write_bytes(participation.results_file(session).read_bytes())
            progress(number, participants)
    return [folder / name for name in names]


def send_pilot(
    study: Study, files: Sequence[Path], progress: Callable[[int, int], None] = lambda done, total: None
) -> list[str]:
    """Send each as a participant would. Returns, for each that did not arrive, its name and why."""
    delivery, failures = Delivery(study.settings.send), []
    for done, file in enumerate(files, 1):
        try:
            delivery.send(file)
        except SendError as error:
            failures.append(f"{file.name}: {explanation(error, delivery.to, Translator())}")
            delivery.waits = ()  # a server that is down has been waited for once
        progress(done, len(files))
    return failures


def _first_moment(study: Study, today: date) -> datetime:
    is_dated = study.periods and study.periods[0].date
    return windows_from(study.periods)[0].opens if is_dated else datetime.combine(today, time())


def _play(participation: Participation, behaviour: str, seed: int, clock: _Clock) -> None:
    interest: dict[str, float] = {}
    while not participation.progress.complete:
        if participation.phase is Phase.STEPS:
            run = participation.run
            with closing(SimulatedParticipant(run, seed, behaviour, interest)) as participant:
                participation.step.simulate(run, participant)
            participation.finish_step()
        elif participation.phase is Phase.REVIEW:
            participation.seal()
        else:
            if participation.progress.windows:
                window = next_period(participation.progress, clock.now).window
                misses = participation.sealed and participation.random.random() < _MISSED
                clock.now = window.closes if misses else window.opens
            participation.next_session()
