"""When to ask for ratings during personal browsing, and about which pages."""

import random
import time
from collections.abc import Callable, Sequence

from ifusion.preferences.types import RatingCandidate
from ifusion.recording.rating_queue import RatingRequest
from ifusion.store.store import Store

PAGES_A_PROMPT = 3  # one of them picked at random
PROMPTS_A_DAY = 2
_FEWEST_CANDIDATES = 5
_DAY = 86_400  # these are seconds
_APART = 3 * 3600
_SETTLING = 15 * 60  # after the start, and after a check that found too little to ask about


def prompts_allowed(store: Store) -> bool:
    return bool(store.settings.prompts)


def allow_prompts(store: Store, allowed: bool) -> None:
    store.settings.prompts = allowed


def choose_requests(candidates: Sequence[RatingCandidate], chance: random.Random) -> list[RatingRequest]:
    """The random page is drawn first, from all of them, so that it is a fair test of the model.

    The order hides which one it is.
    """
    if len(candidates) < _FEWEST_CANDIDATES:
        return []
    drawn = chance.choice(candidates)
    uncertain = sorted((each for each in candidates if each is not drawn), key=lambda each: -each.doubt)
    requests = [RatingRequest(drawn.session, drawn.page, "random")]
    requests += [RatingRequest(each.session, each.page, "uncertain") for each in uncertain[: PAGES_A_PROMPT - 1]]
    chance.shuffle(requests)
    return requests


class Schedule:
    """A prompt counts when it is offered, so ignoring one never brings the next sooner."""

    def __init__(self, store: Store, clock: Callable[[], float] = time.time) -> None:
        self._store, self._clock = store, clock
        self._checked = clock()

    def _recent(self) -> list[float]:
        return [when for when in self._store.state.prompted if abs(self._clock() - when) < _DAY]

    def is_due(self) -> bool:
        now = self._clock()
        if abs(now - self._checked) < _SETTLING or not prompts_allowed(self._store):
            return False
        recent = self._recent()
        return len(recent) < PROMPTS_A_DAY and all(abs(now - when) >= _APART for when in recent)

    def note_check(self) -> None:
        self._checked = self._clock()

    def note_offer(self) -> None:
        self._store.state.prompted = [*self._recent(), self._clock()]
