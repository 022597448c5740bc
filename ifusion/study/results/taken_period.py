"""What a field study's results file says of its period."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated

from pydantic import AfterValidator, Field

from ifusion.study.schedule import Window
from ifusion.study.settings import MAX_SESSIONS


def _in_calendar(text: str) -> str:
    datetime.fromisoformat(text)
    return text


LocalDate = Annotated[str, Field(pattern=r"^[12]\d{3}-\d\d-\d\d$"), AfterValidator(_in_calendar)]
LocalTime = Annotated[str, Field(pattern=r"^[12]\d{3}-\d\d-\d\dT\d\d:\d\d$"), AfterValidator(_in_calendar)]
Count = Annotated[int, Field(ge=0, le=10**9)]


@dataclass(frozen=True)
class TakenPeriod:
    """Its number is the session's."""

    windows: Annotated[tuple[tuple[LocalTime, LocalTime], ...], Field(max_length=MAX_SESSIONS)]  # of every period
    missed: Annotated[tuple[Count, ...], Field(max_length=MAX_SESSIONS)]  # up to this one, which may be among them
    # Those on which the browser was open, each with its first document. None unless it could be all period long.
    days: Annotated[tuple[tuple[LocalDate, Count], ...], Field(max_length=1000)] | None
    days_late: Annotated[float, Field(ge=0, le=1e7)] = 0.0  # from the window's close to the end of the steps

    def date_of(self, document: int) -> date | None:
        days = self.days or ()
        at = bisect(days, document, key=lambda day: day[1])
        return date.fromisoformat(days[at - 1][0]) if at else None

    def open_days(self, number: int) -> int:
        return Window(*map(datetime.fromisoformat, self.windows[number - 1])).day_count

    def days_with(self, documents: Iterable[int]) -> int | None:
        return None if self.days is None else len(set(map(self.date_of, documents)) - {None})
