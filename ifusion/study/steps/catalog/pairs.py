"""Parsons' second experiment: training pages, a frozen ranking, and choices between a high and a low item."""

import math
from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from ifusion.errors import InputError
from ifusion.study.definition.schema import FilledLine
from ifusion.study.steps.base import Mistake, State, Tables
from ifusion.study.steps.catalog.experiment import Experiment
from ifusion.study.steps.catalog.pages import Action, CatalogPage

if TYPE_CHECKING:
    from ifusion.recommender.catalog import Columns
    from ifusion.recommender.methods import Method
    from ifusion.study.definition.study import Study


def _sides(pair: Mapping[str, Any]) -> tuple[str, str]:
    return (pair["high"], pair["low"]) if pair["high_side"] == "left" else (pair["low"], pair["high"])


class Pairs(Experiment):
    name = "pairs"
    summary = "Look at some items, then choose between recommended ones and others (Parsons' second experiment)"

    items: int = Field(12, ge=2, le=500)
    """How many training items there are. Everyone gets the same ones, in a random order."""
    pairs: int = Field(10, ge=1, le=100)
    """How many pairs come from the participant's own times."""
    control_pairs: int = Field(0, ge=0, le=100)
    """How many more are mixed in, blind, from shuffled times."""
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

    def possible_items(self, study: "Study") -> Iterable[str]:
        return self.stock(study).rows

    def items_needed(self) -> tuple[int, str]:
        pairs = self.pairs + self.control_pairs
        needed = self.items + 2 * pairs
        return needed, f"{self.items} training items and {pairs} pairs need {needed}"

    def _method(self, study: "Study") -> "Method":
        from ifusion.recommender.methods import method_named

        return method_named(self.method, self.stock(study).catalog, self.positive_above)

    def mistakes(self, study: "Study") -> Iterator[Mistake]:
        if found := list(super().mistakes(study)):
            yield from found
            return
        try:
            self._method(study)
        except InputError as error:
            yield Mistake((self.name, "catalog"), str(error))

    def outline(self, study: "Study") -> str:
        return study.tr("experiment.pairs_outline", items=self.items, pairs=self.pairs + self.control_pairs)

    def begin(self, study: "Study", seed: int) -> State:
        order = Random(seed).sample(self.shown_items(study), self.items)
        unranked: dict[str, list[Any]] = {"ranking": [], "pairs": [], "choices": []}
        return {"seed": seed, "order": order, "at": 0, "seconds": {}, "details": [], **unranked}

    def steps(self, state: State) -> list[CatalogPage]:
        pairs = [CatalogPage("pair", _sides(pair), n, len(state["pairs"])) for n, pair in enumerate(state["pairs"], 1)]
        return [*self._item_steps(state), CatalogPage("halfway"), *pairs]

    def act(self, study: "Study", state: State, action: Action, seconds: Mapping[str, float]) -> State:
        changed = dict(super().act(study, state, action, seconds))
        if action.do == "choose":
            changed["choices"] = [*state["choices"], {"item": action.item, "undecided": action.undecided}]
        elif not state["pairs"] and self.step(changed) == CatalogPage("halfway"):
            from ifusion.study.steps.catalog.ranking import Ranker

            times = [seconds.get(item, math.nan) for item in state["order"]]
            ranker = Ranker(self.stock(study).catalog, self._method(study), state["order"], times, state["seed"])
            changed["ranking"] = ranker.ranking()
            changed["pairs"] = ranker.pairs(self.pairs, self.control_pairs, self.extremes)
        return changed

    def _choices(self, state: State) -> Iterator[dict[str, Any]]:
        for position, (pair, choice) in enumerate(zip(state["pairs"], state["choices"], strict=True), 1):
            left, right = _sides(pair)
            page = CatalogPage("pair", (left, right)).page
            yield {
                "Protocol": self.name,
                "Position": position,
                "PageID": page,
                "ChosenItem": choice["item"],
                "Control": pair["control"],
                "Correct": choice["item"] == pair["high"],
                "Undecided": choice["undecided"],
                "RT": state["seconds"].get(page),
                "HighItem": pair["high"],
                "LowItem": pair["low"],
                "HighSide": pair["high_side"],
                "HighRank": pair["high_rank"],
                "LowRank": pair["low_rank"],
                "HighDetails": pair["high"] in state["details"],
                "LowDetails": pair["low"] in state["details"],
                "ShuffledLead": pair["shuffled_lead"],
                "ShuffleOrder": ";".join(map(str, pair["shuffle"])) or None,
            }

    def tables(self, study: "Study", state: State) -> Tables:
        ranking = [
            {"Rank": rank, "Item": item, "Desirability": desirability, "Method": self.method}
            for rank, (item, desirability) in enumerate(state["ranking"], 1)
        ]
        return {"trials": self._trials(study, state), "choices": list(self._choices(state)), "rankings": ranking}

    def closing(self, study: "Study", state: State) -> str:
        right = sum(row["Correct"] for row in self._choices(state) if not row["Control"])
        score = study.tr(
            "experiment.pairs_closing", right=right, total=self.pairs, percent=round(100 * right / self.pairs)
        )
        return (
            f"{score} {study.tr('experiment.control_closing', count=self.control_pairs)}"
            if self.control_pairs
            else score
        )
