"""Judging the pages of browse steps: afterwards, or as each page is left.

An answer is kept by the step in which it was given, so a page that is seen in two tasks can be judged for each.
"""

import math
import time
from bisect import bisect
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise, takewhile
from random import Random
from typing import Any, Literal

from pydantic import Field

from ifusion.recording.rating_queue import RatingRequest
from ifusion.signals.events import Kind
from ifusion.signals.recording import Rating
from ifusion.signals.scale import RATING_POINTS, Scale, rating_scale
from ifusion.study.schedule import windows_from
from ifusion.study.settings import Mistake
from ifusion.study.steps.base import Step, StepResults
from ifusion.study.steps.daily import begin_day, drawn_earlier, pages_of_latest_day
from ifusion.study.steps.judgments import MOST_JUDGMENTS, JudgedState, Judgment, JudgmentQueue
from ifusion.study.steps.run import StepRun, StudyContext
from ifusion.study.steps.simulation import SimulatedParticipant

AFTER_PAGE = "page"  # the `Prompt` of an answer that was given as its page was left
_BROWSE = "browse"
_PILOT_SPREAD = 4.0  # z-scores of interest that a pilot's scale spans


class RateState(JudgedState):
    """Progress of version 1 has neither field: it asked about every page, and kept its ratings in the store."""

    pages: list[str] | None = None  # those to ask about


class Rate(Step[RateState]):
    """Asks about the pages of the browse steps before it. Put one after each task, or one at the session's end."""

    type_name = "rate"
    state_type = RateState
    follows = _BROWSE
    table_names = ("ratings", "rated_pages")

    ask: Literal["afterwards", "after-each-page", "daily"] = "afterwards"
    """`after-each-page` asks while browsing, as each page is left. `daily` asks about a `sample` of each day of a
    field study, on the next. This step then asks only about what remains."""
    tasks: Literal["latest", "all"] = "latest"
    """Whose pages it asks about: the browse steps since the last rate step, or all of the session so far."""
    share: float = Field(default=1, gt=0, le=1)
    """The share of the pages that is asked about, drawn at random."""
    sample: int | None = Field(default=None, ge=1)
    """The most pages that are asked about, drawn at random. With `after-each-page`, the first that `share` draws.
    With `daily`, the most of each day."""
    results_pages: bool = True
    """Whether lists of search results are asked about too."""
    start_pages: bool = True
    """Whether the page on which a task began is asked about too. In a search task, it is an empty search box."""
    judgments: list[Judgment] = Field(default=[], max_length=MOST_JUDGMENTS)
    """One table for each question about a page. With none, it asks how interesting the page was, from 1 to 5."""

    def scales(self, study: StudyContext) -> list[Scale]:
        return [each.scale for each in self.judgments] or [rating_scale(study.tr)]

    def _is_reworded(self, study: StudyContext) -> bool:
        return bool(self.judgments or {"question", "least", "most"} & set(study.settings.texts.get("rating", {})))

    def mistakes(self, study: StudyContext) -> Iterator[Mistake]:
        steps = [step for step in study.steps if isinstance(step, Rate)]
        others = {scale.id for step in steps if step.id != self.id for scale in step.scales(study)}
        first: dict[str, Scale] = {}
        for scale in (scale for step in steps for scale in step.scales(study)):
            first.setdefault(scale.id.lower(), scale)
        seen = set()
        for index, scale in enumerate(self.scales(study)):
            key, usual = ("judgments", index, "id"), first[scale.id.lower()]
            if scale.id.lower() in seen:
                yield Mistake(key, f'"{scale.id}" is already the id of another judgment')
            elif (usual.id, usual.points) != (scale.id, scale.points):
                elsewhere = f'"{usual.id}" runs from {usual.minimum} to {usual.maximum} elsewhere in the study'
                yield Mistake(key, f"{elsewhere}, and one column cannot hold both; give one of them another id")
            elif self.tasks == "all" and scale.id in others:
                yield Mistake(("tasks",), f'would ask "{scale.id}" again of pages that another rate step asks it of')
            seen.add(scale.id.lower())
        if self.tasks == "all" and self.ask != "afterwards":
            yield Mistake(("tasks",), f'must be "latest" with ask = "{self.ask}"')
        if self.ask != "afterwards" and self.session != "every":
            yield Mistake(("session",), f'must be "every" with ask = "{self.ask}"')
        if self.ask == "daily":
            yield from self._daily_mistakes(study)

    def _daily_mistakes(self, study: StudyContext) -> Iterator[Mistake]:
        """Each would make untrue what the consent says of how often people are asked."""
        tasks = [step for step in study.steps if step.type_name == _BROWSE]
        if self.sample is None:
            yield Mistake(("ask",), "needs `sample`: how many pages of each day to ask about")
        if len({step.id for step in tasks}) > 1 or not all(step.until == "period-end" for step in tasks):
            yield Mistake(("ask",), '"daily" needs the study to have one browse step, with until = "period-end"')
        elif any(one.dates[-1] == two.dates[0] for one, two in pairwise(windows_from(study.periods))):
            yield Mistake(("ask",), '"daily" needs periods that share no day')

    def outline(self, study: StudyContext) -> str:
        tr = study.tr
        is_sampled = self.share < 1 or self.sample is not None or not (self.results_pages and self.start_pages)
        if study.settings.format == 1:  # there, browsing's outline says it
            return ""
        if not (self._is_reworded(study) or is_sampled or self.ask == "after-each-page"):
            return tr("study.rate_outline")
        asked = " ".join(
            tr("study.judgment", question=scale.text, minimum=scale.minimum, maximum=scale.maximum)
            for scale in self.scales(study)
        )
        if self.ask == "daily":
            return tr("study.judge_daily", count=self.sample, questions=asked)
        if self.ask == "after-each-page":
            return tr("study.judge_some_on_leaving" if is_sampled else "study.judge_each_on_leaving", questions=asked)
        return tr("study.judge_some" if is_sampled else "study.judge_each", questions=asked)

    def recorded(self, study: StudyContext) -> Iterator[str]:
        yield study.tr("study.records_ratings")

    def _rated_steps(self, run: StepRun[Any]) -> list[StepRun[JudgedState]]:
        since = takewhile(lambda each: self.tasks == "all" or each.type_name != self.type_name, reversed(run.earlier()))
        return [each for each in since if each.type_name == _BROWSE][::-1]

    def _left_out(self, task: StepRun[Any]) -> set[str]:
        """The start page is known by being first, since its address may redirect."""
        lists = () if self.results_pages else task.pages(having=Kind.RESULTS)
        return {*lists, *(() if self.start_pages else task.pages()[:1])}

    def _eligible(self, tasks: Sequence[StepRun[JudgedState]]) -> list[tuple[StepRun[JudgedState], str]]:
        """Each task with each of its pages, in the order first seen."""
        found = []
        for task in tasks:
            left_out = self._left_out(task)
            found += [(task, page) for page in dict.fromkeys(task.pages()) if page not in left_out]
        return found

    def _room(self, tasks: Sequence[StepRun[JudgedState]]) -> int | None:
        """How many more pages may be asked about after those that were judged on leaving."""
        return self.sample and max(0, self.sample - sum(len(task.state.ratings or ()) for task in tasks))

    def _due(self, run: StepRun[RateState]) -> list[str]:
        tasks = self._rated_steps(run)
        if self.ask == "daily":
            return [page for task in tasks for page in self._left_of_days(task)]
        if self.ask == "after-each-page":
            judged = {(task.id, rating.page) for task in tasks for rating in task.state.ratings or ()}
            waiting = [(task, page) for task, page in self._eligible(tasks) if (task.id, page) not in judged]
            drawn = dict.fromkeys(page for task, page in waiting if _lot(task, page) < self.share)
            return list(drawn)[: self._room(tasks)]
        pages = list(dict.fromkeys(page for _, page in self._eligible(tasks)))
        chosen = set(self._sampled(sorted(pages, key=lambda page: _lot(run, page))))
        return [page for page in pages if page in chosen]

    def _sampled(self, shuffled: list[str]) -> list[str]:
        return shuffled[: math.ceil(round(self.share * len(shuffled), 9))][: self.sample]

    def of_latest_day(self, task: StepRun[Any]) -> list[str]:
        return self._sampled(pages_of_latest_day(task, self._left_out(task)))

    def _left_of_days(self, task: StepRun[JudgedState]) -> list[str]:
        """The last day's pages, and those of earlier days that were put off."""
        unjudged = set(task.pages()) - {rating.page for rating in task.state.ratings or ()}
        return [page for page in (*drawn_earlier(task), *self.of_latest_day(task)) if page in unjudged]

    def asks_on_leaving(self, task: StepRun[Any], page: str, is_results_page: bool) -> bool:
        """Whether to ask about a page that has just been left, in a browse step that is under way."""
        return (
            (self.results_pages or not is_results_page)
            and (self.start_pages or task.pages()[:1] not in ([], [page]))  # it may not have been written yet
            and _lot(task, page) < self.share
            and all(rating.page != page for rating in task.state.ratings or ())
            and self._room([*self._rated_steps(task), task]) != 0
        )

    def _pages(self, run: StepRun[RateState]) -> list[str]:
        return self._due(run) if (pages := run.state.pages) is None else pages

    def _ratings(self, run: StepRun[RateState]) -> list[Rating]:
        if (kept := run.state.ratings) is not None:
            return kept
        pages = set(self._pages(run))
        return [rating for rating in run.store.sessions.ratings(run.session.session) if rating.page in pages]

    def applies(self, run: StepRun[RateState]) -> bool:
        return bool(self._due(run))

    def begin(self, run: StepRun[RateState]) -> RateState:
        return RateState(pages=self._due(run), ratings=[])

    def queue(self, run: StepRun[RateState], clock: Callable[[], float] = time.monotonic) -> JudgmentQueue:
        requests = [RatingRequest(run.session.session, page) for page in self._pages(run)]
        return JudgmentQueue(run, requests, self._ratings(run), clock)

    def end(self, run: StepRun[RateState]) -> RateState:
        ratings = self._ratings(run)
        if not self._is_reworded(run.study):  # the person's own preferences are learnt from interest alone
            for rating in [*(each for task in self._rated_steps(run) for each in judged_on_leaving(task)), *ratings]:
                run.store.sessions.rate(run.session.session, rating.page, rating.value, rating.latency, rating.prompt)
        return RateState(pages=run.state.pages, ratings=ratings)

    def results(self, run: StepRun[RateState]) -> StepResults:
        return StepResults(
            rated_steps=[each.id for each in self._rated_steps(run)],
            ratings=self._ratings(run),
            judgments=[scale.id for scale in self.scales(run.study)],
            asked=run.state.pages,
        )

    def without(self, state: RateState, pages: Collection[str]) -> RateState:
        asked = state.pages and [page for page in state.pages if page not in pages]
        return RateState(pages=asked, ratings=state.without(pages).ratings)

    def simulate(self, run: StepRun[RateState], participant: SimulatedParticipant) -> None:
        ratings = self._ratings(run)
        answered = {rating.page for rating in ratings}
        pages = enumerate((page for page in self._pages(run) if page not in answered), len(ratings) + 1)
        ratings += [self.simulated_rating(participant, page, position, "session") for position, page in pages]
        run.save(RateState(pages=run.state.pages, ratings=ratings))

    def simulated_rating(self, participant: SimulatedParticipant, page: str, position: int, prompt: str) -> Rating:
        random, values = participant.random, []
        latency = round(random.lognormvariate(0.9, 0.4) * max(1, len(self.judgments)), 3)
        for points in [each.scale.points for each in self.judgments] or [RATING_POINTS]:
            cuts = [_PILOT_SPREAD * (cut / len(points) - 0.5) for cut in range(1, len(points))]
            values.append(points[bisect(cuts, random.gauss(participant.interest[page], 0.4))])
        if random.random() < 0.02:
            return Rating(page, None, position, latency, prompt)
        return Rating(page, values[0], position, latency, prompt, tuple(values[1:]))


def _lot(run: StepRun[Any], page: str) -> float:
    """From 0 to 1. It is random for each person, step and page, and the same after a crash."""
    return Random(f"{run.session.session} {run.id} {page}").random()


def judged_on_leaving(task: StepRun[Any]) -> list[Rating]:
    """A tab that was left can still turn out to have shown a redirect, which is then no page of the recording."""
    ratings: list[Rating] = task.state.ratings or []
    pages = set(task.pages() if ratings else ())
    return [rating for rating in ratings if rating.page in pages]


def asking_in(task: StepRun[Any]) -> Rate | None:
    """The rate step whose questions are asked during this browse step, if there is one."""
    step = next((each for each in task.later() if isinstance(each, Rate)), None)
    return step if step and step.ask != "afterwards" else None


def asking_after_each_page(task: StepRun[Any]) -> Rate | None:
    return step if (step := asking_in(task)) and step.ask == "after-each-page" else None


def start_day(task: StepRun[Any]) -> list[str]:
    """In a step that browses until its period's end. Gives the pages to ask about now."""
    rate = asking_in(task)
    return begin_day(task, rate.of_latest_day(task) if rate and rate.ask == "daily" else [])


def study_judgments(study: StudyContext) -> tuple[Scale, ...]:
    """Each wording of each, in the file's order. Empty if the study asks only the usual question."""
    steps = [step for step in study.steps if isinstance(step, Rate)]
    if not any(step._is_reworded(study) for step in steps):
        return ()
    return tuple(dict.fromkeys(scale for step in steps for scale in step.scales(study)))
