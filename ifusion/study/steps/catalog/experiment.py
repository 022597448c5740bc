"""What the two experiments share: a catalog, and a state that moves through pages one action at a time.

The state is plain JSON and is never changed in place, so the caller can commit each new one before showing it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, Field, PrivateAttr

from ifusion.errors import InputError
from ifusion.study.definition.schema import FilledLine, Line
from ifusion.study.definition.syntax import BACKSLASH
from ifusion.study.steps.base import Mistake, Protocol, State
from ifusion.study.steps.catalog.pages import Action, CatalogPage, page_at

if TYPE_CHECKING:
    from ifusion.recommender.catalog import Columns
    from ifusion.study.definition.study import Study
    from ifusion.study.steps.catalog.items import DisplayCatalog

MAX_ITEMS = 20_000
MAX_ID = 90  # two of them make the PageID of a pair
_MOST_NAMED = 10


def _file_name(name: str) -> str:
    if "\n" in name:  # as TOML reads "tables\new.csv"
        raise ValueError(BACKSLASH)
    return name


class Experiment(Protocol):
    samples = ("catalog/generated-books.csv",)

    catalog: Annotated[FilledLine, AfterValidator(_file_name)]
    """A table in the study's folder with a row per item. Its first column is the id."""
    items: int = Field(ge=2, le=500)
    """How many items are shown one to a page. Everyone gets the same ones."""
    item_ids: list[FilledLine] = Field([], max_length=500)
    """Which items those are. Empty draws them from the catalog."""
    item_seed: int = 0
    """Another number draws other items."""
    hide: list[FilledLine] = Field([], max_length=1000)
    """Columns that participants do not see."""
    labels: dict[str, FilledLine] = Field({}, max_length=1000)
    """What participants see in place of a column's name."""
    covers: bool = False
    """Whether an item with no image gets a book cover drawn for it."""
    notice: Line = ""
    """Shown at the top of every page."""

    _stock: "DisplayCatalog | None" = PrivateAttr(None)

    def stock(self, study: "Study") -> "DisplayCatalog":
        """The catalog as shown. It is read once, from the study that this experiment is part of."""
        if self._stock is None:
            from ifusion.recommender.catalog import Columns, catalog_of, column_named
            from ifusion.study.steps.catalog.items import DisplayCatalog
            from ifusion.tables.read.reader import read_table

            table = read_table(study.file(self.catalog))
            catalog = catalog_of(table, self.columns() or Columns(ignore=list(table.cells.columns)))
            hidden = {column_named(catalog.table, name, "hiding") for name in self.hide}
            labels = {column_named(catalog.table, name, "a label"): label for name, label in self.labels.items()}
            self._stock = DisplayCatalog(catalog, hidden, labels)
        return self._stock

    def columns(self) -> "Columns | None":
        """How the catalog's attributes are read; None when they are only shown."""
        return None

    def shown_items(self, study: "Study") -> list[str]:
        return self.item_ids or self.stock(study).sample(self.items, self.item_seed)

    def possible_items(self, study: "Study") -> Iterable[str]:
        """Every item that some participant may meet."""
        return self.shown_items(study)

    def items_needed(self) -> tuple[int, str]:
        """The least size of the catalog, and what for."""
        return self.items, f"{self.items} are to be shown"

    def mistakes(self, study: "Study") -> Iterator[Mistake]:
        try:
            stock = self.stock(study)
        except InputError as error:
            yield Mistake((self.name, "catalog"), str(error))
            return
        if faults := list(self._item_mistakes(stock)):
            yield from faults
        else:
            yield from islice(self._image_mistakes(study), _MOST_NAMED)

    def _item_mistakes(self, stock: "DisplayCatalog") -> Iterator[Mistake]:
        key, size, (needed, purpose) = (self.name, "catalog"), len(stock.rows), self.items_needed()
        if size < needed:
            yield Mistake(key, f"is too small: it has {size} items, but {purpose}")
        if size > MAX_ITEMS:
            yield Mistake(key, f"has {size:,} items, and an experiment takes at most {MAX_ITEMS:,}")
        for item, row in stock.rows.items():
            if len(item) > MAX_ID or not item.isprintable():
                yield Mistake(key, str(stock.catalog.table.error(f"an id is one line of up to {MAX_ID} letters", row)))
                break
        key = (self.name, "item_ids")
        if self.item_ids and len(self.item_ids) != self.items:
            yield Mistake(key, f"lists {len(self.item_ids)} items, but items is {self.items}; make them agree")
        for item, count in Counter(self.item_ids).items():
            if item not in stock.rows or count > 1:
                yield Mistake(key, f'"{item}" is {"listed twice" if item in stock.rows else "not in the catalog"}')

    def _image_mistakes(self, study: "Study") -> Iterator[Mistake]:
        from ifusion.study.steps.catalog.items import image_type

        stock = self.stock(study)
        for name, row in stock.images(self.possible_items(study)).items():
            try:
                if "://" in name:
                    raise InputError("the image is a web address, and nothing is fetched; put the file in the folder")
                image_type(study.file(name))
            except InputError as error:
                yield Mistake((self.name, "catalog"), str(stock.catalog.table.error(str(error), row)))

    def files(self, study: "Study") -> Iterable[str]:
        return [self.catalog, *self.stock(study).images(self.possible_items(study))]

    def recorded(self, study: "Study") -> Iterable[str]:
        return [study.tr("experiment.records_items")]

    def records(self, url: str) -> bool:
        return page_at(url) is not None

    def item_of(self, url: str) -> str | None:
        return page_at(url)

    def title_of(self, study: "Study", item: str) -> str:
        stock = self.stock(study)
        return stock.item(item).title if item in stock.rows else item

    def begin(self, study: "Study", seed: int) -> State:
        """Every state has `seed`, `order`, `at` (the step), `seconds` (by PageID) and `details` (the items opened)."""
        raise NotImplementedError

    def steps(self, state: State) -> list[CatalogPage]:
        raise NotImplementedError

    def step(self, state: State) -> CatalogPage | None:
        """None once the last page is done."""
        steps = self.steps(state)
        return steps[state["at"]] if state["at"] < len(steps) else None

    def allows(self, state: State, action: Action) -> bool:
        step = self.step(state)
        if step is None:
            return False
        if action.do == "next":
            return step.kind in ("introduction", "item", "halfway")
        if action.do == "details":
            return step.is_recorded and action.item in step.items
        return action.do == "choose" and step.kind in ("basket", "pair") and action.item in step.items

    def act(self, study: "Study", state: State, action: Action, seconds: Mapping[str, float]) -> State:
        """The state after an action that is allowed. `seconds` is the reading time so far, by PageID."""
        changed = {**state, "seconds": dict(seconds), "at": state["at"] + action.leaves_page}
        if action.do == "details" and action.item not in state["details"]:
            changed["details"] = [*state["details"], action.item]
        return changed

    def _item_steps(self, state: State) -> list[CatalogPage]:
        order = state["order"]
        return [
            CatalogPage("introduction"),
            *(CatalogPage("item", (item,), n, len(order)) for n, item in enumerate(order, 1)),
        ]

    def _trials(self, study: "Study", state: State) -> list[dict[str, Any]]:
        stock = self.stock(study)
        return [
            {
                "Protocol": self.name,
                "Position": position,
                "PageID": item,
                "RT": state["seconds"].get(item),
                "Details": item in state["details"],
                "DetailWords": stock.item(item).detail_words,
                "Seed": state["seed"],
            }
            for position, item in enumerate(state["order"], 1)
        ]
