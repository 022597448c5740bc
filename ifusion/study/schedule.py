"""The periods of a field study, and the windows that they give a participant. All times are on that person's clock."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ifusion.study.settings import MAX_SESSIONS, ConfigModel, Mistake

MOST_BROWSING_DAYS = 7  # in one period. More could outgrow a results file, and what a person can review
DAY = dt.timedelta(days=1)
_YEARS = range(2000, 2200)
_ANY_DATE = dt.date(_YEARS[0], 1, 1)


def local_now() -> dt.datetime:
    """Without a zone, so that a window follows the wall clock through summer time and travel."""
    return dt.datetime.now()


def _as_text(value: object) -> object:
    """TOML has dates and times of its own, which need no quotes."""
    return value.isoformat() if isinstance(value, dt.date | dt.time) else value


def _date(text: str) -> str:
    if text and not re.fullmatch(r"\d{4}-\d\d-\d\d", text, re.ASCII):
        raise ValueError('must be a date written as year-month-day, like "2030-03-25"')
    try:
        year = dt.date.fromisoformat(text).year if text else _YEARS[0]
    except ValueError:
        raise ValueError(f"{text} is not a day of the calendar; the order is year-month-day") from None
    if year not in _YEARS:
        raise ValueError(f"its year must be from {_YEARS[0]} to {_YEARS[-1]}")
    return text


def _time(text: str) -> str:
    if not (found := re.fullmatch(r"((?:[01]?\d|2[0-3]):[0-5]\d|24:00)(?::00)?", text, re.ASCII)):
        raise ValueError('must be a time from "00:00" to "24:00"')
    return found[1].zfill(5)


Date = Annotated[str, BeforeValidator(_as_text), AfterValidator(_date)]
TimeOfDay = Annotated[str, BeforeValidator(_as_text), AfterValidator(_time)]


class Period(ConfigModel):
    date: Date = ""
    """Its first day in the calendar, as year-month-day. Give this or `day`, and the same one in every period."""
    day: int | None = Field(default=None, ge=1, le=1000)
    """Its first day, where 1 is the day on which the participant agrees."""
    days: int = Field(default=1, ge=1, le=366)
    """How many days it lasts."""
    opens: TimeOfDay = "00:00"
    """When it opens, on its first day."""
    closes: TimeOfDay = "24:00"
    """When it closes, on its last day."""
    repeat: int = Field(default=1, ge=1, le=MAX_SESSIONS)
    """How many such periods there are."""
    every: int | None = Field(default=None, ge=1, le=366)
    """The days from the start of one of them to the start of the next. Without it, each follows the last."""

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if bool(self.date) == (self.day is not None):
            raise ValueError('needs either date = "2030-03-25" or day = 1, and not both')
        if (first := self.windows(_ANY_DATE)[0]).closes <= first.opens:
            raise ValueError("closes before it has opened; one that runs past midnight needs days = 2")
        return self

    def repeats(self) -> list[Self]:
        """Each as a period of its own."""
        shifts = [count * (self.every or self.days) for count in range(self.repeat)]
        if self.day is not None:
            return [self.model_copy(update={"day": self.day + days, "repeat": 1}) for days in shifts]
        first = dt.date.fromisoformat(self.date)
        return [self.model_copy(update={"date": str(first + days * DAY), "repeat": 1}) for days in shifts]

    def windows(self, day_one: dt.date) -> list["Window"]:
        starts = (
            dt.date.fromisoformat(each.date) if each.day is None else day_one + (each.day - 1) * DAY
            for each in self.repeats()
        )
        return [Window(_at(start, self.opens), _at(start + (self.days - 1) * DAY, self.closes)) for start in starts]


def _at(day: dt.date, time: str) -> dt.datetime:
    hours, minutes = map(int, time.split(":"))
    return dt.datetime.combine(day, dt.time()) + dt.timedelta(hours=hours, minutes=minutes)


@dataclass(frozen=True)
class Window:
    """When one period can be taken."""

    opens: dt.datetime
    closes: dt.datetime  # the first moment that is outside it

    @property
    def day_count(self) -> int:
        return ((self.closes - dt.timedelta.resolution).date() - self.opens.date()).days + 1

    @property
    def dates(self) -> list[dt.date]:
        return [self.opens.date() + count * DAY for count in range(self.day_count)]


def windows_from(periods: Sequence[Period], day_one: dt.date = _ANY_DATE) -> list[Window]:
    """In the order of time."""
    return sorted((window for period in periods for window in period.windows(day_one)), key=lambda each: each.opens)


def windows_for(periods: Sequence[Period], agreed: dt.datetime) -> list[Window]:
    """Someone who agrees when the first period is already over for the day has tomorrow as day 1."""
    windows = windows_from(periods, agreed.date())
    return windows_from(periods, agreed.date() + DAY) if windows and windows[0].closes <= agreed else windows


def may_start_next_day(periods: Sequence[Period]) -> bool:
    return not periods[0].date and windows_from(periods)[0].closes < _at(_ANY_DATE, "24:00")


def last_day(periods: Sequence[Period]) -> int:
    """Of periods that are counted in days."""
    return (windows_from(periods)[-1].dates[-1] - _ANY_DATE).days + 1


def period_mistakes(periods: Sequence[Period]) -> Iterator[Mistake]:
    if sum(period.repeat for period in periods) > MAX_SESSIONS:
        yield Mistake(("periods",), f"there can be {MAX_SESSIONS} periods at most, repeats included")
    elif others := [at for at, period in enumerate(periods) if bool(period.date) != bool(periods[0].date)]:
        yield Mistake(("periods", others[0]), "all periods need `date`, or all `day`, since they could else overlap")
    else:
        placed = [(window, at) for at, period in enumerate(periods) for window in period.windows(_ANY_DATE)]
        pairs = pairwise(sorted(placed, key=lambda each: each[0].opens))
        for at, other in dict.fromkeys((at, other) for (one, other), (two, at) in pairs if two.opens < one.closes):
            if at == other:
                yield Mistake(("periods", at, "every"), "is shorter than the period, so its repeats would overlap")
            else:
                yield Mistake(("periods", at), f"opens before periods[{other + 1}] has closed")


def past_periods(periods: Sequence[Period]) -> str:
    """Advice. It is no mistake, since a study is still opened, to review and send, after it has ended."""
    now = local_now()
    windows = windows_for(periods, now)
    if not (past := [window for window in windows if window.closes <= now]):
        return ""
    if past == windows:
        return f"the last period ended on {past[-1].dates[-1]}, so nobody can join"
    return f"the periods up to {past[-1].dates[-1]} are over, and whoever joins now will have missed them"
