"""Where someone stands among a field study's periods.

It is worked out from the clock each time, and only a step that the person takes stores anything. So a wrong date closes
no period for good.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from ifusion.study.results.taken_period import TakenPeriod
from ifusion.study.run.progress import Phase, Progress
from ifusion.study.schedule import Window
from ifusion.study.steps.run import SessionProgress


@dataclass(frozen=True)
class Standing:
    state: Literal["early", "open", "over"]
    number: int  # of the period, from 1
    total: int
    window: Window
    missed: int = 0  # the periods that have closed since the person's last one


def present_period(progress: Progress, now: datetime) -> Standing:
    """That of the session under way, which a clock that is set back does not interrupt."""
    session = progress.sessions[-1]
    window = progress.windows[(number := progress.number_of(session)) - 1]
    is_over = session.over or now >= window.closes
    return Standing("over" if is_over else "open", number, len(progress.windows), window)


def next_period(progress: Progress, now: datetime) -> Standing:
    """The first one left that has not closed. If all have, it is the last, whose session then only closes the study."""
    windows = progress.windows
    done = progress.number_of(progress.sealed[-1]) if progress.sealed else 0
    for at, window in enumerate(windows[done:], done):
        if now < window.closes:
            return Standing("open" if now >= window.opens else "early", at + 1, len(windows), window, at - done)
    return Standing("over", len(windows), len(windows), windows[-1], len(windows) - done)


def standing(progress: Progress, now: datetime) -> Standing | None:
    """None unless a period is under way or left to take."""
    if not progress.windows or progress.complete:
        return None
    return (present_period if progress.phase in (Phase.STEPS, Phase.REVIEW) else next_period)(progress, now)


def taken_period(progress: Progress, session: SessionProgress, has_days: bool) -> TakenPeriod | None:
    """`has_days` is whether the session reached a step that browses until the period's end."""
    if not progress.windows:
        return None
    number = progress.number_of(session)
    taken = {each.period for each in progress.sessions if not each.missed}
    return TakenPeriod(
        tuple((f"{each.opens:%Y-%m-%dT%H:%M}", f"{each.closes:%Y-%m-%dT%H:%M}") for each in progress.windows),
        tuple(each for each in range(1, number + 1) if each not in taken),
        tuple((day.date.isoformat(), day.first_document) for day in session.days) if has_days else None,
        session.days_late,
    )
