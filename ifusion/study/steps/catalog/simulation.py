"""Scripted participants for the two experiments, with a known truth for the analysis to find or not to find."""

import math
from collections.abc import Callable, Mapping
from random import Random
from statistics import fmean, pstdev
from typing import TYPE_CHECKING

from ifusion.errors import InputError
from ifusion.study.steps.catalog.pages import Action, CatalogPage
from ifusion.study.steps.simulation import INTERESTED, RANDOM, SimulatedParticipant

if TYPE_CHECKING:
    from ifusion.recommender.catalog import Catalog
    from ifusion.study.steps.catalog.items import DisplayCatalog, Item

# How much each item of the catalog is liked, given the number of items that are shown.
Taste = Callable[[SimulatedParticipant, "Catalog", int], list[float]]

_USUAL_SECONDS = 8.0
_SECONDS_A_WORD = 0.1


def own_taste(participant: SimulatedParticipant, catalog: "Catalog", shown: int) -> list[float]:
    """For the values of the text attributes that a few items can reveal, such as genres; and a little for each item."""
    draw = participant.own_random("taste")
    liking = [draw.gauss(0, 0.3) for _ in range(len(catalog))]
    for text in [text for text in catalog.texts if len(text.values) <= shown] or catalog.texts:
        by_cell = text.sums([text.weight * draw.gauss(0, 1) for _ in text.values])
        liking = [so_far + by_cell[cell] for so_far, cell in zip(liking, text.cells, strict=True)]
    return liking


def no_taste(participant: SimulatedParticipant, catalog: "Catalog", shown: int) -> list[float]:
    return [participant.random.gauss(0, 1) for _ in range(len(catalog))]


def shared_taste(participant: SimulatedParticipant, catalog: "Catalog", shown: int) -> list[float]:
    """Everyone likes the items whose numbers are typical. Where nothing is ranked, any common taste will do."""
    if catalog.numbers:
        distances = zip(*(abs(number.z) for number in catalog.numbers), strict=True)
        return [-sum(distance for distance in item if not math.isnan(distance)) for item in distances]
    if catalog.texts:
        raise InputError("a shared taste is one for typical numbers, and this catalog has no column of numbers")
    draw = Random(participant.seed)
    return [draw.gauss(0, 1) for _ in range(len(catalog))]


# Choices follow the taste. Viewing times follow it with this strength, and are otherwise random.
BEHAVIOURS: dict[str, tuple[Taste, float]] = {
    INTERESTED: (own_taste, 1.0),
    RANDOM: (no_taste, 0.0),
    "shared-taste": (shared_taste, 0.0),
}


class Shopper:
    def __init__(
        self, participant: SimulatedParticipant, display: "DisplayCatalog", shown: int, act: Callable[[Action], object]
    ) -> None:
        self._participant, self._random, self._display, self._act = participant, participant.random, display, act
        taste, self._signal = BEHAVIOURS[participant.behaviour]
        raw = taste(participant, display.catalog, shown)
        mean, spread = fmean(raw), pstdev(raw) or 1.0
        self._liking = {item: float(raw[row] - mean) / spread for item, row in display.rows.items()}
        self._pace = _USUAL_SECONDS * participant.own_random("pace").lognormvariate(0, 0.25)

    def visit(self, page: CatalogPage) -> None:
        felt = {item: self._liking[item] + self._random.gauss(0, 0.7) for item in page.items}
        if page.kind == "item":
            self._view(page, self._display.item(page.items[0]), felt[page.items[0]])
        elif page.kind == "pair":
            self._compare(page, felt)
        else:
            self._participant.wait(self._pace)
            self._act(Action("choose", max(felt, key=felt.__getitem__)) if felt else Action("next"))

    def _view(self, page: CatalogPage, item: "Item", felt: float) -> None:
        engagement = self._signal * self._liking[item.id]
        seconds = self._pace * self._random.lognormvariate(0.6 * engagement, 0.3)
        if self._display.has_details and self._random.gauss(engagement, 1) > 0.5:
            self._act(Action("details", item.id))
            seconds += self._signal * _SECONDS_A_WORD * item.detail_words
        if felt > 0.7:
            self._act(Action("add", item.id))
        self._participant.read(page.url, item.title, seconds, engagement)
        self._act(Action("next"))

    def _compare(self, page: CatalogPage, felt: Mapping[str, float]) -> None:
        undecided = max(felt.values()) - min(felt.values()) < 0.4
        title = " | ".join(self._display.item(item).title for item in page.items)
        seconds = self._pace * self._random.lognormvariate(0.8 + 0.4 * self._signal * undecided, 0.3)
        self._participant.read(page.url, title, seconds)
        self._act(Action("choose", max(felt, key=felt.__getitem__), undecided))
