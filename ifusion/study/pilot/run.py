"""Scripted participants, who go through the same steps and recorder as people. Their bundles are marked as pilot data.

What they do is made up here, so it tests a study and its analysis, and says nothing about people.
"""

import math
import tempfile
from bisect import bisect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from urllib.parse import urlsplit

from ifusion.atomic import atomic_folder
from ifusion.errors import InputError
from ifusion.study.definition.schema import Question
from ifusion.study.definition.study import Study
from ifusion.study.pilot.catalog_behaviour import SHOPPERS
from ifusion.study.pilot.participant import SimulatedParticipant
from ifusion.study.results.bundle import SUFFIX
from ifusion.study.results.inbox import PILOT_BUNDLES
from ifusion.study.run.answers import Entry
from ifusion.study.run.enrolments import Step
from ifusion.study.run.participation import Participation
from ifusion.study.steps.browse import Surfing

Player = Callable[[SimulatedParticipant], None]  # does one session's task

_PAGES = 600
_USUAL_SECONDS = 6.2  # a page, on average: half an hour then gives the 290 views that each of Li's participants had
_FEWEST_VIEWS = 12
_RATING_CUTS = (-1.2, -0.4, 0.4, 1.2)


def surf(actor: SimulatedParticipant, signal: float) -> None:
    """`signal` is the correlation between interest in a page and the way it is read."""
    surfing, random = actor.study.protocol, actor.random
    assert isinstance(surfing, Surfing)
    start, end = urlsplit(surfing.start_page), surfing.minutes * 60
    usual = min(_USUAL_SECONDS, end / _FEWEST_VIEWS) * math.exp(actor.own_random("pace").gauss(0, 0.2))
    while actor.now < end:
        number = int(_PAGES * random.random() ** 1.5) + 1
        page = Random(f"{actor.seed} {number}")
        words, appeal = round(page.lognormvariate(6.2, 0.6)) + 1, page.gauss(0, 1)
        interest = 0.5 * appeal + 0.85 * actor.own_random(f"page {number}").gauss(0, 1)
        engagement = signal * interest + math.sqrt(1 - signal**2) * random.gauss(0, 1)
        seconds = usual * math.exp(0.6 * engagement + random.gauss(0, 0.3) - 0.21)
        url = f"{start.scheme}://{start.netloc}/pilot/page-{number}"
        if admitted := actor.recorder.privacy.admit(url):
            actor.interest[admitted.page] = interest
        actor.read(url, f"Pilot page {number}", min(seconds, end - actor.now + 0.001), engagement, words)


# By protocol, then behaviour. A protocol's first behaviour is its default.
PLAYERS: dict[str, dict[str, Player]] = {
    "surfing": {"interested": partial(surf, signal=0.7), "random": partial(surf, signal=0.0)},
    "basket": SHOPPERS,
    "pairs": SHOPPERS,
}


def run_pilot(
    study: Study,
    participants: int,
    folder: Path,
    seed: int = 0,
    behaviour: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Path]:
    """Write a bundle for each session of each participant. Nothing touches this computer's own data folder."""
    players = PLAYERS[study.protocol.name]
    behaviour = behaviour or next(iter(players))
    if behaviour not in players:
        raise InputError(f"the behaviours of a {study.protocol.name} pilot are {', '.join(players)}")
    names = []
    with atomic_folder(folder, PILOT_BUNDLES) as scratch:
        for number in range(1, participants + 1):
            random = Random(f"{seed} {behaviour} {number}")
            with tempfile.TemporaryDirectory(prefix="ifusion-pilot-") as data_dir:
                participation = Participation.enrol(
                    study,
                    Path(data_dir),
                    camera=True,
                    publication=True,
                    participant=f"pilot-{number:03}",
                    pilot=random,
                )
                with participation.store:
                    _play(participation, players[behaviour], seed)
                    for session, sitting in enumerate(participation.sealed, 1):
                        names.append(f"pilot-{number:03}-{session}{SUFFIX}")
                        (scratch / names[-1]).write_bytes(participation.results_file(sitting).read_bytes())
            progress(number, participants)
    return [folder / name for name in names]


def _play(participation: Participation, player: Player, seed: int) -> None:
    random = participation.random
    interest: dict[str, float] = {}
    while not participation.progress.complete:
        match participation.step:
            case Step.BEFORE | Step.AFTER:
                participation.answer({each.id: _entry(each, random) for each in participation.questions})
            case Step.CAMERA:
                participation.finish_camera_check({})
            case Step.TASK:
                actor = SimulatedParticipant(participation, seed)
                player(actor)
                actor.recorder.end()
                participation.finish_task()
                interest = actor.interest
            case Step.RATING:
                _rate(participation, interest)
            case Step.REVIEW:
                participation.seal()
            case _:
                participation.next_session()


def _rate(participation: Participation, interest: dict[str, float]) -> None:
    now = 0.0
    random, queue = participation.random, participation.rating_queue(lambda: now)
    with participation.store.transaction():
        while queue.remaining:
            page, _ = queue.present()
            now += random.lognormvariate(0.9, 0.4)
            rating = bisect(_RATING_CUTS, random.gauss(interest[page.id], 0.4)) + 1
            queue.answer(None if random.random() < 0.02 else rating)
    participation.finish_rating()


def _entry(question: Question, random: Random) -> Entry:
    match question.type:
        case "choice":
            return random.choice(question.options)
        case "several":
            return random.sample(question.options, random.randint(1, 2))
        case "scale":
            return str(random.choice(question.points))
        case "number":
            low = question.minimum if question.minimum is not None else min(0, question.maximum or 0)
            high = question.maximum if question.maximum is not None else low + 100
            whole = range(math.ceil(low), math.floor(min(high, low + 50)) + 1)
            return str(random.choice(whole)) if whole else f"{(low + high) / 2:.12f}"
    return "A scripted answer."
