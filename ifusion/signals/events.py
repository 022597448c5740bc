"""What capture reports. Events hold counts, durations and page ids: never addresses, text or keys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, NamedTuple, NotRequired, TypedDict, get_args, get_origin

HUGE = 1e9  # as seconds, some thirty years
IMPORTED = "imported"  # how a view from another browser was opened. That is its only event
IMPORTED_FROM = "ImportedFrom"  # in its session's provenance, that browser's name

# The types of an event's details. A number comes with its lowest and highest value.
Count = Annotated[int, 0, HUGE]
Ordinal = Annotated[int, 1, HUGE]
Seconds = Annotated[float, 0, HUGE]
Share = Annotated[float, 0, 1]


class Kind(StrEnum):
    """The kinds of event that Python code refers to. One that only a page reports needs no name here."""

    # Of the session as a whole.
    START = "start"  # recording began, or carried on after the program had stopped
    PAUSE = "pause"
    RESUME = "resume"
    SLEEP = "sleep"

    # Of one document.
    OPEN = "open"
    SHOW = "show"  # it is being read from here on
    HIDE = "hide"
    RELOAD = "reload"
    INPUT = "input"  # at most one a second
    SCROLL = "scroll"
    CLICK = "click"
    SELECT = "select"
    COPY = "copy"
    FIND = "find"
    PRINT = "print"
    SAVE = "save"
    BOOKMARK = "bookmark"
    WORDS = "words"
    DEPTH = "depth"
    MEDIA = "media"
    GAZE = "gaze"
    QUERY = "query"  # a query was asked here
    RESULTS = "results"  # it lists the results of a query
    RESULT = "result"  # it is a result of a query
    RANK = "rank"
    OPENED = "opened"  # how many results of its query have been opened so far
    MATCH = "match"
    AREA = "area"  # an element that a study names has appeared, moved, come into view or under the pointer, or left
    AREA_CLICK = "area-click"


@dataclass(slots=True)  # never changed, but a frozen one takes four times as long to make, and there are millions
class Event:
    time: float  # seconds on the session's own clock, which never jumps or runs backwards
    kind: str
    document: int | None = None  # numbered within the session; a reload keeps its number
    details: Mapping[str, Any] = field(default_factory=dict)


class _Detail(NamedTuple):
    is_required: bool
    types: frozenset[type]
    lowest: float = 0
    highest: float = 0

    @classmethod
    def of(cls, hint: Any) -> "_Detail":
        is_required, limits = get_origin(hint) is not NotRequired, []
        if not is_required:
            (hint,) = get_args(hint)
        if get_origin(hint) is Annotated:
            hint, *limits = get_args(hint)
        types = frozenset(get_args(hint) or [hint])
        return cls(is_required, types | {int} if float in types else types, *limits)

    def allows(self, name: str, events_details: Iterable[Mapping[str, Any]]) -> bool:
        is_required, types, lowest, highest = self
        for details in events_details:
            if name in details:
                value = details[name]
                its_type = type(value)
                if its_type not in types or ((its_type is float or its_type is int) and not lowest <= value <= highest):
                    return False
            elif is_required:
                return False
        return True


class NoDetails(TypedDict):
    pass


@dataclass(frozen=True)
class EventType:
    kind: str
    details: type = NoDetails  # a TypedDict
    is_action: bool = False  # the person did it, which shows that they are there
    is_state: bool = False  # it holds until the next of its kind, also into a later session
    state_of: tuple[str, ...] = ()  # the details that tell apart the things that have a state each
    from_page: bool = False  # the capture script's `report(kind, details)` is recorded as it comes

    @cached_property
    def fields(self) -> dict[str, _Detail]:
        return {name: _Detail.of(hint) for name, hint in self.details.__annotations__.items()}

    def impossible_detail(self, *events_details: Mapping[str, Any]) -> str | None:
        """The name of the first that is missing, of another type or out of range, in any of these events."""
        return next((name for name, detail in self.fields.items() if not detail.allows(name, events_details)), None)

    def details_in(self, report: Mapping[str, Any]) -> dict[str, Any] | None:
        """The declared part of a page's report, so that nothing else is stored. None if it is impossible."""
        return None if self.impossible_detail(report) else {key: report[key] for key in self.fields if key in report}


class SleepDetails(TypedDict):
    seconds: NotRequired[Seconds]  # the machine or the program stood still this long, and so did the session's clock


class OpenDetails(TypedDict):
    page: str
    utc: str
    how: NotRequired[str]  # link, typed, traverse, push, resumed or imported
    source: NotRequired[Annotated[int | None, 0, HUGE]]  # the document that led here
    quiet: NotRequired[Seconds]  # since the last sign of the person
    version: NotRequired[Count]  # of the events, which says what signals were captured. Absent for 1
    front: NotRequired[Annotated[float | None, 0, HUGE]]  # an imported view's seconds in front, if known


class HideDetails(TypedDict):
    reason: NotRequired[str]  # left, inactive, minimised, locked, paused, screen, panel or ended


class QueryDetails(TypedDict):
    number: Ordinal


class AreaItem(TypedDict):
    name: str  # as in the study file
    item: Ordinal


class AreaDetails(AreaItem):
    left: Annotated[int, -HUGE, HUGE]
    top: Annotated[int, -HUGE, HUGE]
    width: Count
    height: Count
    in_view: bool
    hovered: bool


# These give rows of tables of their own, and no column of a view.
TABLE_EVENTS = (
    EventType(Kind.QUERY, QueryDetails),
    EventType(Kind.AREA, AreaDetails, is_state=True, state_of=("name", "item"), from_page=True),
    EventType(Kind.AREA_CLICK, AreaItem, from_page=True),
)

# These begin and end sessions and views. Those that measure something are declared with their signals.
FRAMING_EVENTS = (
    EventType(Kind.START),
    EventType(Kind.PAUSE),
    EventType(Kind.RESUME),
    EventType(Kind.SLEEP, SleepDetails),
    EventType(Kind.OPEN, OpenDetails),
    EventType(Kind.SHOW),
    EventType(Kind.HIDE, HideDetails),
    EventType(Kind.RELOAD),
)
