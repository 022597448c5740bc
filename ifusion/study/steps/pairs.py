"""Parsons' second experiment: training pages, a frozen ranking, and choices between a high and a low item."""

import math
from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, Field

from ifusion.errors import InputError
from ifusion.study.settings import FilledLine, Mistake
from ifusion.study.steps.base import Tables
from ifusion.study.steps.catalog.experiment import Experiment, ExperimentState
from ifusion.study.steps.catalog.pages import Action, CatalogPage
from ifusion.study.steps.run import StudyContext

if TYPE_CHECKING:
    from ifusion.recommender.catalog import Columns
    from ifusion.recommender.methods import Method


class Pair(BaseModel):
    control: bool
    shuffle: list[int]  # the order of the times from which a control pair was ranked
    high: str
    low: str
    high_rank: int
    low_rank: int
    high_side: Literal["left", "right"]
    shuffled_lead: float

    @property
    def sides(self) -> tuple[str, str]:
        return (self.high, self.low) if self.high_side == "left" else (self.low, self.high)


class Choice(BaseModel):
    item: str | None
    undecided: bool


class PairsState(ExperimentState):
    ranking: list[tuple[str, float]] = Field(default=[])  # each unseen item with its desirability
    pairs: list[Pair] = Field(default=[])
    choices: list[Choice] = Field(default=[])


class Pairs(Experiment[PairsState]):
    """Shows some items, ranks the others from the viewing times, and has high ones compared with low ones."""

    type_name = "pairs"
    state_type = PairsState
    table_names = ("trials", "choices", "rankings")

    items: int = Field(12, ge=2, le=500)
    """How many training items there are. Everyone gets the same ones, in a random order."""
    pairs: int = Field(10, ge=1, le=100)
    """How many pairs come from the participant's own times."""
    control_pairs: int = Field(10, ge=0, le=100)
    """How many more are mixed in, blind, from shuffled times. They show whether the times matter."""
    extremes: float = Field(0.1, gt=0, le=0.5)
    """A pair's items are drawn from this share at the top and at the bottom of the ranking."""
    method: Literal["desire", "blend"] = "desire"
    """The recommender that ranks."""
    positive_above: float = Field(0, ge=-1, le=1)
    """The preference above which DESIRE takes an item as a positive example."""
    weights: dict[str, Annotated[float, Field(ge=0, le=1e6)]] = Field({}, max_length=1000)
    """How much each column counts in the ranking. Others weigh 1, and 0 leaves one out."""
    text_columns: list[FilledLine] = Field([], max_length=1000)
    """Columns that are ranked as text although they hold numbers."""

    def columns(self) -> "Columns":
        from ifusion.recommender.catalog import Columns

        return Columns(self.weights, self.text_columns)

    def possible_items(self, study: StudyContext) -> Iterable[str]:
        return self.display(study).rows

    def items_needed(self) -> tuple[int, str]:
        pairs = self.pairs + self.control_pairs
        needed = self.items + 2 * pairs
        return needed, f"{self.items} training items and {pairs} pairs need {needed}"

    def _method(self, study: StudyContext) -> "Method":
        from ifusion.recommender.methods import method_named

        return method_named(self.method, self.display(study).catalog, self.positive_above)

    def mistakes(self, study: StudyContext) -> Iterator[Mistake]:
        if found := list(super().mistakes(study)):
            yield from found
            return
        try:
            self._method(study)
        except InputError as error:
            yield Mistake(("catalog",), str(error))

    def outline(self, study: StudyContext) -> str:
        return study.tr("experiment.pairs_outline", items=self.items, pairs=self.pairs + self.control_pairs)

    def first_state(self, study: StudyContext, seed: int) -> PairsState:
        return PairsState(seed=seed, order=Random(seed).sample(self.shown_items(study), self.items))

    def pages(self, state: PairsState) -> list[CatalogPage]:
        pairs = [CatalogPage("pair", pair.sides, n, len(state.pairs)) for n, pair in enumerate(state.pairs, 1)]
        return [*self._item_pages(state), CatalogPage("halfway"), *pairs]

    def takes_long(self, state: PairsState, action: Action) -> bool:
        return action.leaves_page and state.at == len(state.order)  # the last training page, which the ranking follows

    def act(self, study: StudyContext, state: PairsState, action: Action, seconds: Mapping[str, float]) -> PairsState:
        state = super().act(study, state, action, seconds)
        if action.do == "choose":
            choice = Choice(item=action.item, undecided=action.undecided)
            return state.model_copy(update={"choices": [*state.choices, choice]})
        if not state.pairs and self.page(state) == CatalogPage("halfway"):
            from ifusion.study.steps.catalog.ranking import Ranker

            times = [seconds.get(item, math.nan) for item in state.order]
            ranker = Ranker(self.display(study).catalog, self._method(study), state.order, times, state.seed)
            ranking = [tuple(each) for each in ranker.ranking()]
            pairs = [Pair(**each) for each in ranker.pairs(self.pairs, self.control_pairs, self.extremes)]
            return state.model_copy(update={"ranking": ranking, "pairs": pairs})
        return state

    def _choices(self, state: PairsState) -> Iterator[dict[str, Any]]:
        for position, (pair, choice) in enumerate(zip(state.pairs, state.choices, strict=True), 1):
            page = CatalogPage("pair", pair.sides).id
            yield {
                "Protocol": self.type_name,
                "Position": position,
                "PageID": page,
                "ChosenItem": choice.item,
                "Control": pair.control,
                "Correct": choice.item == pair.high,
                "Undecided": choice.undecided,
                "RT": state.seconds.get(page),
                "HighItem": pair.high,
                "LowItem": pair.low,
                "HighSide": pair.high_side,
                "HighRank": pair.high_rank,
                "LowRank": pair.low_rank,
                "HighDetails": pair.high in state.details,
                "LowDetails": pair.low in state.details,
                "ShuffledLead": pair.shuffled_lead,
                "ShuffleOrder": ";".join(map(str, pair.shuffle)) or None,
            }

    def tables(self, study: StudyContext, state: PairsState) -> Tables:
        ranking = [
            {"Rank": rank, "Item": item, "Desirability": desirability, "Method": self.method}
            for rank, (item, desirability) in enumerate(state.ranking, 1)
        ]
        return {"trials": self._trials(study, state), "choices": list(self._choices(state)), "rankings": ranking}

    def closing(self, study: StudyContext, state: PairsState) -> str:
        right = sum(row["Correct"] for row in self._choices(state) if not row["Control"])
        score = study.tr(
            "experiment.pairs_closing", right=right, total=self.pairs, percent=round(100 * right / self.pairs)
        )
        control = [study.tr("experiment.control_closing", count=self.control_pairs)] if self.control_pairs else []
        return " ".join([score, *control])
