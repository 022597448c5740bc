"""Parsons' first experiment: a page per item, a basket, and one final choice."""

from collections.abc import Mapping
from random import Random
from typing import Literal

from pydantic import Field

from ifusion.study.steps.base import Tables
from ifusion.study.steps.catalog.experiment import Experiment, ExperimentState
from ifusion.study.steps.catalog.pages import Action, CatalogPage
from ifusion.study.steps.run import StudyContext


class BasketState(ExperimentState):
    basket: list[str] = Field(default=[])
    choice: str | None = None


class Basket(Experiment[BasketState]):
    """Shows a catalog's items one to a page, to be put in a basket, and then has one chosen."""

    type_name = "basket"
    state_type = BasketState
    table_names = ("trials", "choices")

    items: int = Field(26, ge=2, le=500)
    """How many items are shown. Everyone gets the same ones."""
    order: Literal["fixed", "shuffled"] = "fixed"
    """The order of `item_ids` or of the catalog, or a random one for each participant."""

    def outline(self, study: StudyContext) -> str:
        return study.tr("experiment.basket_outline", items=self.items)

    def first_state(self, study: StudyContext, seed: int) -> BasketState:
        order = list(self.shown_items(study))
        if self.order == "shuffled":
            Random(seed).shuffle(order)
        return BasketState(seed=seed, order=order)

    def pages(self, state: BasketState) -> list[CatalogPage]:
        """With an empty basket, the choice is from all of the items."""
        return [*self._item_pages(state), CatalogPage("basket", tuple(state.basket or state.order))]

    def allows(self, state: BasketState, action: Action) -> bool:
        page = self.page(state)
        if page and action.do in ("add", "remove"):
            return page.kind == "item" and action.item in page.items
        if page and page.kind == "basket" and action == Action("choose"):
            return not state.basket
        return super().allows(state, action)

    def act(self, study: StudyContext, state: BasketState, action: Action, seconds: Mapping[str, float]) -> BasketState:
        state = super().act(study, state, action, seconds)
        if action.do in ("add", "remove"):
            others = [item for item in state.basket if item != action.item]
            return state.model_copy(update={"basket": [*others, action.item] if action.do == "add" else others})
        return state.model_copy(update={"choice": action.item}) if action.do == "choose" else state

    def tables(self, study: StudyContext, state: BasketState) -> Tables:
        basket, choice = state.basket, state.choice
        trials = [
            {**trial, "InBasket": trial["PageID"] in basket, "Chosen": trial["PageID"] == choice}
            for trial in self._trials(study, state)
        ]
        final = {
            "Protocol": self.type_name,
            "Position": 1,
            "PageID": choice,
            "ChosenItem": choice,
            "BasketSize": len(basket),
        }
        return {"trials": trials, "choices": [final]}

    def closing(self, study: StudyContext, state: BasketState) -> str:
        if state.choice is None:
            return ""
        return study.tr("experiment.basket_closing", title=self.title_of(study, state.choice))
