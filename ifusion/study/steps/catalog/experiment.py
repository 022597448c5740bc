"""What the two experiments share: a catalog, and a state that moves through pages one action at a time.

The state is never changed in place, so the caller can commit each new one before showing it.
"""

import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, Field, PrivateAttr

from ifusion.errors import InputError
from ifusion.recording.recorder import Recorder
from ifusion.resources import resource_path
from ifusion.study.settings import BACKSLASH, FilledLine, Line, Mistake
from ifusion.study.steps.base import StepResults, Tables, Task
from ifusion.study.steps.catalog.pages import Action, CatalogPage, page_at
from ifusion.study.steps.catalog.simulation import BEHAVIOURS, Shopper
from ifusion.study.steps.run import StepRun, StepState, StudyContext
from ifusion.study.steps.simulation import SimulatedParticipant

if TYPE_CHECKING:
    from ifusion.recommender.catalog import Columns
    from ifusion.study.steps.catalog.items import DisplayCatalog

MAX_ITEMS = 20_000
MAX_ID = 90  # two of them make the PageID of a pair
GENERATED_NOTICE = "These books are generated and fictional."
_MOST_NAMED = 10


@cache
def _generated_titles() -> frozenset[str]:
    with resource_path("data", "catalog", "generated-books.csv").open(encoding="utf-8", newline="") as file:
        return frozenset(row["title"] for row in csv.DictReader(file))


def _file_name(name: str) -> str:
    if "\n" in name:  # as TOML reads "tables\new.csv"
        raise ValueError(BACKSLASH)
    return name


class ExperimentState(StepState):
    seed: int
    order: list[str]  # the items that have a page of their own
    at: int = 0  # the present page, from 0
    seconds: dict[str, float] = Field(default={})  # reading time, by PageID
    details: list[str] = Field(default=[])  # the items whose details were opened


State = TypeVar("State", bound=ExperimentState)


class Experiment(Task[State], Generic[State]):
    behaviours = tuple(BEHAVIOURS)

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

    _display: "DisplayCatalog | None" = PrivateAttr(None)

    def display(self, study: StudyContext) -> "DisplayCatalog":
        """The catalog as shown. It is read once, from the study that this experiment is part of."""
        if self._display is None:
            from ifusion.recommender.catalog import Columns, catalog_of, column_named
            from ifusion.study.steps.catalog.items import DisplayCatalog
            from ifusion.tables.read.reader import read_table

            table = read_table(study.file(self.catalog))
            catalog = catalog_of(table, self.columns() or Columns(ignore=list(table.cells.columns)))
            hidden = {column_named(catalog.table, name, "hiding") for name in self.hide}
            labels = {column_named(catalog.table, name, "a label"): label for name, label in self.labels.items()}
            self._display = DisplayCatalog(catalog, hidden, labels)
        return self._display

    def has_generated_books(self, study: StudyContext) -> bool:
        display = self.display(study)
        return all(display.item(item).title in _generated_titles() for item in display.rows)

    def shown_notice(self, study: StudyContext) -> str:
        """The templates' notice goes with their books, also where it was left in the study file."""
        return "" if self.notice == GENERATED_NOTICE and not self.has_generated_books(study) else self.notice

    def columns(self) -> "Columns | None":
        """How the catalog's attributes are read; None when they are only shown."""
        return None

    def shown_items(self, study: StudyContext) -> list[str]:
        return self.item_ids or self.display(study).sample(self.items, self.item_seed)

    def possible_items(self, study: StudyContext) -> Iterable[str]:
        """Every item that some participant may meet."""
        return self.shown_items(study)

    def items_needed(self) -> tuple[int, str]:
        """The least size of the catalog, and what for."""
        return self.items, f"{self.items} are to be shown"

    def mistakes(self, study: StudyContext) -> Iterator[Mistake]:
        try:
            display = self.display(study)
        except InputError as error:
            yield Mistake(("catalog",), str(error))
            return
        if faults := list(self._item_mistakes(display)):
            yield from faults
        else:
            yield from islice(self._image_mistakes(study), _MOST_NAMED)

    def _item_mistakes(self, display: "DisplayCatalog") -> Iterator[Mistake]:
        key, size, (needed, purpose) = ("catalog",), len(display.rows), self.items_needed()
        if size < needed:
            yield Mistake(key, f"is too small: it has {size} items, but {purpose}")
        if size > MAX_ITEMS:
            yield Mistake(key, f"has {size:,} items, and an experiment takes at most {MAX_ITEMS:,}")
        for item, row in display.rows.items():
            if len(item) > MAX_ID or not item.isprintable():
                yield Mistake(
                    key, str(display.catalog.table.error(f"an id is one line of up to {MAX_ID} letters", row))
                )
                break
        key = ("item_ids",)
        if self.item_ids and len(self.item_ids) != self.items:
            yield Mistake(key, f"lists {len(self.item_ids)} items, but items is {self.items}; make them agree")
        for item, count in Counter(self.item_ids).items():
            if item not in display.rows or count > 1:
                yield Mistake(key, f'"{item}" is {"listed twice" if item in display.rows else "not in the catalog"}')

    def _image_mistakes(self, study: StudyContext) -> Iterator[Mistake]:
        from ifusion.study.steps.catalog.items import image_type

        display = self.display(study)
        for name, row in display.images(self.possible_items(study)).items():
            try:
                if "://" in name:
                    raise InputError("the image is a web address, and nothing is fetched; put the file in the folder")
                image_type(study.file(name))
            except InputError as error:
                yield Mistake(("catalog",), str(display.catalog.table.error(str(error), row)))

    def files(self, study: StudyContext) -> Iterable[str]:
        return [self.catalog, *self.display(study).images(self.possible_items(study))]

    def recorded(self, study: StudyContext) -> Iterable[str]:
        return [study.tr("experiment.records_items")]

    def records(self, url: str) -> bool:
        return page_at(url) is not None

    def item_of(self, url: str) -> str | None:
        return page_at(url)

    def title_of(self, study: StudyContext, name: str) -> str:
        display = self.display(study)
        return display.item(name).title if name in display.rows else name

    def begin(self, run: StepRun[State]) -> State:
        return self.first_state(run.study, run.random.randrange(10**9))

    def first_state(self, study: StudyContext, seed: int) -> State:
        raise NotImplementedError

    def tables(self, study: StudyContext, state: State) -> Tables:
        raise NotImplementedError

    def results(self, run: StepRun[State]) -> StepResults:
        """Of one that was broken off there are only the page views: an item not reached is not an item passed over."""
        return StepResults(tables=None if self.page(run.state) else self.tables(run.study, run.state))

    def pages(self, state: State) -> list[CatalogPage]:
        raise NotImplementedError

    def page(self, state: State) -> CatalogPage | None:
        """None once the last page is done."""
        pages = self.pages(state)
        return pages[state.at] if state.at < len(pages) else None

    def allows(self, state: State, action: Action) -> bool:
        page = self.page(state)
        if page is None:
            return False
        if action.do == "next":
            return page.kind in ("introduction", "item", "halfway")
        if action.do == "details":
            return page.is_recorded and action.item in page.items
        return action.do == "choose" and page.kind in ("basket", "pair") and action.item in page.items

    def act(self, study: StudyContext, state: State, action: Action, seconds: Mapping[str, float]) -> State:
        """The state after an action that is allowed. `seconds` is the reading time so far, by PageID."""
        opened = [action.item] if action.do == "details" and action.item not in state.details else []
        return state.model_copy(
            update={"seconds": dict(seconds), "at": state.at + action.leaves_page, "details": [*state.details, *opened]}
        )

    def takes_long(self, state: State, action: Action) -> bool:
        """Whether `act` could stall a window."""
        return False

    def outcome(self, run: StepRun[State], recorder: Recorder, action: Action) -> Callable[[], State] | None:
        """What works out the next state, on any thread. None unless the present page offers the action."""
        state = run.state
        if not self.allows(state, action):
            return None
        page, seconds = self.page(state), state.seconds
        if page and page.is_recorded and action.leaves_page:
            seconds = {**seconds, **_final_time(run, recorder, page.id)}
        return lambda: self.act(run.study, state, action, seconds)

    def commit(self, run: StepRun[State], recorder: Recorder, action: Action) -> bool:
        """Act and save, unless the present page does not offer the action."""
        if outcome := self.outcome(run, recorder, action):
            run.save(outcome())
        return outcome is not None

    def simulate(self, run: StepRun[State], participant: SimulatedParticipant) -> None:
        recorder = participant.recorder
        shopper = Shopper(
            participant, self.display(run.study), self.items, lambda action: self.commit(run, recorder, action)
        )
        while page := self.page(run.state):
            shopper.visit(page)

    def _item_pages(self, state: State) -> list[CatalogPage]:
        order = state.order
        return [
            CatalogPage("introduction"),
            *(CatalogPage("item", (item,), n, len(order)) for n, item in enumerate(order, 1)),
        ]

    def _trials(self, study: StudyContext, state: State) -> list[dict[str, Any]]:
        display = self.display(study)
        return [
            {
                "Protocol": self.type_name,
                "Position": position,
                "PageID": item,
                "RT": state.seconds.get(item),
                "Details": item in state.details,
                "DetailWords": display.item(item).detail_words,
                "Seed": state.seed,
            }
            for position, item in enumerate(state.order, 1)
        ]


def _final_time(run: StepRun[State], recorder: Recorder, page: str) -> dict[str, float]:
    """The sum of its views, as an interruption shows a page again. Nothing if recording was paused throughout."""
    recorder.show(None)  # the time ends here, not when the next page has loaded
    recorder.flush()
    session = run.store.sessions.get(run.session.session)
    assert session is not None
    views = [view for view in run.store.sessions.fold(session) if run.progress.holds(view.document)]
    times = [view.reading_time for view in views if view.page == page]
    return {page: round(sum(times), 3)} if times else {}
