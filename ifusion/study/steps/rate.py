"""Rating the pages of the browse steps since the last rate step.

The store holds one rating for each page of a session. So a rate step clears those of the pages that it asks about, and
keeps a copy of its own when it ends: a page that is seen in two tasks can be rated for each.
"""

import time
from bisect import bisect
from collections.abc import Callable, Collection, Iterator
from itertools import takewhile
from typing import Any

from ifusion.recording.rating_queue import RatingQueue, RatingRequest
from ifusion.signals.recording import Rating
from ifusion.study.steps.base import Step, StepResults
from ifusion.study.steps.browse import Browse
from ifusion.study.steps.run import StepRun, StepState, StudyContext
from ifusion.study.steps.simulation import SimulatedParticipant

_RATING_CUTS = (-1.2, -0.4, 0.4, 1.2)


class RateState(StepState):
    ratings: list[Rating] | None = None  # None while they are those in the store


class Rate(Step[RateState]):
    """Asks how interesting each page was, for the browse steps since the last rate step."""

    type_name = "rate"
    state_type = RateState
    follows = Browse.type_name
    table_names = ("ratings",)

    def outline(self, study: StudyContext) -> str:
        return "" if study.settings.format == 1 else study.tr("study.rate_outline")  # there, browsing's outline says it

    def recorded(self, study: StudyContext) -> Iterator[str]:
        yield study.tr("study.records_ratings")

    def _rated_steps(self, run: StepRun[RateState]) -> list[StepRun[Any]]:
        since = takewhile(lambda each: each.type_name != self.type_name, reversed(run.earlier()))
        return [each for each in since if each.type_name == Browse.type_name][::-1]

    def _pages(self, run: StepRun[RateState]) -> list[str]:
        """In the order first seen."""
        return list(dict.fromkeys(page for each in self._rated_steps(run) for page in each.pages()))

    def _ratings(self, run: StepRun[RateState]) -> list[Rating]:
        if (kept := run.state.ratings) is not None:
            return kept
        pages = set(self._pages(run))
        return [rating for rating in run.store.sessions.ratings(run.session.session) if rating.page in pages]

    def applies(self, run: StepRun[RateState]) -> bool:
        return bool(self._pages(run))

    def begin(self, run: StepRun[RateState]) -> RateState:
        for page in self._pages(run):
            run.store.sessions.unrate(run.session.session, page)
        return RateState()

    def queue(self, run: StepRun[RateState], clock: Callable[[], float] = time.monotonic) -> RatingQueue:
        return RatingQueue(run.store, [RatingRequest(run.session.session, page) for page in self._pages(run)], clock)

    def end(self, run: StepRun[RateState]) -> RateState:
        return RateState(ratings=self._ratings(run))

    def results(self, run: StepRun[RateState]) -> StepResults:
        return StepResults(rated_steps=[each.id for each in self._rated_steps(run)], ratings=self._ratings(run))

    def without(self, state: RateState, pages: Collection[str]) -> RateState:
        return RateState(ratings=state.ratings and [rating for rating in state.ratings if rating.page not in pages])

    def simulate(self, run: StepRun[RateState], participant: SimulatedParticipant) -> None:
        random, queue = participant.random, self.queue(run, lambda: participant.now)
        with run.store.transaction():
            while queue.remaining:
                page, _ = queue.present()
                participant.wait(random.lognormvariate(0.9, 0.4))
                rating = bisect(_RATING_CUTS, random.gauss(participant.interest[page.id], 0.4)) + 1
                queue.answer(None if random.random() < 0.02 else rating)
