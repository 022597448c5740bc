"""The pages of each day's browsing that a field study asks about.

They are drawn when the day is over. Only then can each of its pages have the same chance, since nobody knows before how
many there will be: a draw during the day would use up the limit on the morning of whoever browses much.
"""

from collections.abc import Collection
from random import Random
from typing import Any

from ifusion.study.steps.run import Day, StepRun

DAILY = "day"  # the `Prompt` of such an answer


def is_new_day(task: StepRun[Any]) -> bool:
    """A clock that is set back begins no day, so it cannot lead to more questions."""
    days = task.session.days
    return not days or days[-1].date < task.now().date()


def begin_day(task: StepRun[Any], drawn: list[str]) -> list[str]:
    """`drawn` is of the day before, and is given back. It is offered this once, whatever becomes of the program."""
    session, before = task.session, task.session.days
    today = Day(date=task.now().date(), first_document=task.store.sessions.last_document(session.session) + 1)
    session.days = [*before[:-1], *(day.model_copy(update={"drawn": drawn}) for day in before[-1:]), today]
    try:
        task.commit()
    except BaseException:
        session.days = before
        raise
    return drawn


def drawn_earlier(task: StepRun[Any]) -> list[str]:
    return [page for day in task.session.days for page in day.drawn]


def pages_of_latest_day(task: StepRun[Any], unwanted: Collection[str] = ()) -> list[str]:
    """Those that have not been drawn yet, in a random order that is the same after a crash."""
    if not task.session.days:
        return []
    day = task.session.days[-1]
    left_out = {*drawn_earlier(task), *unwanted}
    pages = [page for page in dict.fromkeys(task.pages(since=day.first_document)) if page not in left_out]
    Random(f"{task.session.session} {day.first_document}").shuffle(pages)
    return pages
