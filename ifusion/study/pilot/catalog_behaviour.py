"""Scripted participants for the two experiments, with a known truth for the analysis to find or not to find."""

import math
from collections.abc import Callable, Mapping
from random import Random
from statistics import fmean, pstdev

from ifusion.errors import InputError
from ifusion.study.pilot.participant import SimulatedParticipant
from ifusion.study.run.experiment import ExperimentRun
from ifusion.study.steps.catalog.pages import Action, CatalogPage

Taste = Callable[[SimulatedParticipant, ExperimentRun], list[float]]  # how much each item of the catalog is liked

_USUAL_SECONDS = 8.0
_SECONDS_A_WORD = 0.1


def own_taste(actor: SimulatedParticipant, run: ExperimentRun) -> list[float]:
    """For the values of the text attributes that a few items can reveal, such as genres; and a little for each item."""
    catalog, draw = run.experiment.stock(run.study).catalog, actor.own_random("taste")
    liking = [draw.gauss(0, 0.3) for _ in range(len(catalog))]
    for text in [text for text in catalog.texts if len(text.values) <= run.experiment.items] or catalog.texts:
        by_cell = text.sums([text.weight * draw.gauss(0, 1) for _ in text.values])
        liking = [so_far + by_cell[cell] for so_far, cell in zip(liking, text.cells, strict=True)]
    return liking


def no_taste(actor: SimulatedParticipant, run: ExperimentRun) -> list[float]:
    return [actor.random.gauss(0, 1) for _ in run.experiment.stock(run.study).rows]


def shared_taste(actor: SimulatedParticipant, run: ExperimentRun) -> list[float]:
    """Everyone likes the items whose numbers are typical. Where nothing is ranked, any common taste will do."""
    catalog = run.experiment.stock(run.study).catalog
    if catalog.numbers:
        distances = zip(*(abs(number.z) for number in catalog.numbers), strict=True)
        return [-sum(distance for distance in item if not math.isnan(distance)) for item in distances]
    if catalog.texts:
        raise InputError("a shared taste is one for typical numbers, and this catalog has no column of numbers")
    draw = Random(actor.seed)
    return [draw.gauss(0, 1) for _ in range(len(catalog))]


def shop(actor: SimulatedParticipant, taste: Taste, signal: float) -> None:
    """Choices follow the taste. Viewing times follow it with the strength `signal`, and are otherwise random."""
    run = ExperimentRun(actor.participation, actor.recorder)
    raw = taste(actor, run)
    mean, spread = fmean(raw), pstdev(raw) or 1.0
    liking = {item: float(raw[row] - mean) / spread for item, row in run.experiment.stock(run.study).rows.items()}
    pace = _USUAL_SECONDS * actor.own_random("pace").lognormvariate(0, 0.25)
    while step := run.step:
        felt = {item: liking[item] + actor.random.gauss(0, 0.7) for item in step.items}
        if step.kind == "item":
            _look(actor, run, step, pace, signal, liking[step.items[0]], felt[step.items[0]])
        elif step.kind == "pair":
            _compare(actor, run, step, pace, signal, felt)
        else:
            actor.wait(pace)
            run.act(Action("choose", max(felt, key=felt.__getitem__)) if felt else Action("next"))


def _look(
    actor: SimulatedParticipant,
    run: ExperimentRun,
    step: CatalogPage,
    pace: float,
    signal: float,
    liking: float,
    felt: float,
) -> None:
    random, stock, engagement = actor.random, run.experiment.stock(run.study), signal * liking
    item = stock.item(step.items[0])
    seconds = pace * random.lognormvariate(0.6 * engagement, 0.3)
    if stock.has_details and random.gauss(engagement, 1) > 0.5:
        run.act(Action("details", item.id))
        seconds += signal * _SECONDS_A_WORD * item.detail_words
    if felt > 0.7:
        run.act(Action("add", item.id))
    actor.read(step.url, item.title, seconds, engagement)
    run.act(Action("next"))


def _compare(
    actor: SimulatedParticipant,
    run: ExperimentRun,
    step: CatalogPage,
    pace: float,
    signal: float,
    felt: Mapping[str, float],
) -> None:
    undecided = max(felt.values()) - min(felt.values()) < 0.4
    title = " | ".join(run.experiment.title_of(run.study, item) for item in step.items)
    actor.read(step.url, title, pace * actor.random.lognormvariate(0.8 + 0.4 * signal * undecided, 0.3))
    run.act(Action("choose", max(felt, key=felt.__getitem__), undecided))


SHOPPERS: dict[str, Callable[[SimulatedParticipant], None]] = {
    "interested": lambda actor: shop(actor, own_taste, signal=1.0),
    "random": lambda actor: shop(actor, no_taste, signal=0.0),
    "shared-taste": lambda actor: shop(actor, shared_taste, signal=0.0),
}
