"""Parsons' first experiment: a page per item, a basket, and one final choice."""

from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from ifusion.study.steps.base import State, Tables
from ifusion.study.steps.catalog.experiment import Experiment
from ifusion.study.steps.catalog.pages import Action, CatalogPage

if TYPE_CHECKING:
    from ifusion.study.definition.study import Study


class Basket(Experiment):
    name = "basket"
    summary = "Look through a catalog, fill a basket and choose one item (Parsons' first experiment)"

    items: int = Field(26, ge=2, le=500)
    """How many items are shown. Everyone gets the same ones."""
    order: Literal["fixed", "shuffled"] = "fixed"
    """The order of `item_ids` or of the catalog, or a random one for each participant."""

    def outline(self, study: "Study") -> str:
        return study.tr("experiment.basket_outline", items=self.items)

    def begin(self, study: "Study", seed: int) -> State:
        order = list(self.shown_items(study))
        if self.order == "shuffled":
            Random(seed).shuffle(order)
        return {"seed": seed, "order": order, "at": 0, "seconds": {}, "details": [], "basket": [], "choice": None}

    def steps(self, state: State) -> list[CatalogPage]:
        """With an empty basket, the choice is from all of the items."""
        return [*self._item_steps(state), CatalogPage("basket", tuple(state["basket"] or state["order"]))]

    def allows(self, state: State, action: Action) -> bool:
        step = self.step(state)
        if step and action.do in ("add", "remove"):
            return step.kind == "item" and action.item in step.items
        if step and step.kind == "basket" and action == Action("choose"):
            return not state["basket"]
        return super().allows(state, action)

    def act(self, study: "Study", state: State, action: Action, seconds: Mapping[str, float]) -> State:
        changed = dict(super().act(study, state, action, seconds))
        if action.do in ("add", "remove"):
            others = [item for item in state["basket"] if item != action.item]
            changed["basket"] = [*others, action.item] if action.do == "add" else others
        elif action.do == "choose":
            changed["choice"] = action.item
        return changed

    def tables(self, study: "Study", state: State) -> Tables:
        basket, choice = state["basket"], state["choice"]
        trials = [
            {**trial, "InBasket": trial["PageID"] in basket, "Chosen": trial["PageID"] == choice}
            for trial in self._trials(study, state)
        ]
        final = {
            "Protocol": self.name,
            "Position": 1,
            "PageID": choice,
            "ChosenItem": choice,
            "BasketSize": len(basket),
        }
        return {"trials": trials, "choices": [final]}

    def closing(self, study: "Study", state: State) -> str:
        if state["choice"] is None:
            return ""
        return study.tr("experiment.basket_closing", title=self.title_of(study, state["choice"]))
