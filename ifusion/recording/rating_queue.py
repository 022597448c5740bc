"""The pages that wait for a rating, and the answers given."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from ifusion.signals.recording import Page
from ifusion.store.store import Store


@dataclass(frozen=True)
class RatingRequest:
    session: str
    page: str
    prompt: str = "session"


def rating_requests(store: Store, session: str) -> list[RatingRequest]:
    """Every page of the session, rated or not, in the order first seen."""
    return [RatingRequest(session, page.id) for page in store.sessions.pages(session)]


def unanswered(store: Store, requests: list[RatingRequest]) -> list[RatingRequest]:
    sessions = {request.session for request in requests}
    answered = {(session, rating.page) for session in sessions for rating in store.sessions.ratings(session)}
    return [request for request in requests if (request.session, request.page) not in answered]


class RatingQueue:
    """Each answer is stored at once. Requests that have one already count as done, and can be undone."""

    def __init__(
        self, store: Store, requests: list[RatingRequest], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._store = store
        self._clock = clock
        waiting = set(self._unanswered(requests))
        self._requests = sorted(requests, key=lambda request: request in waiting)
        self._shown = self._clock()
        self.done = len(requests) - len(waiting)
        self.total = len(requests)

    @property
    def remaining(self) -> int:
        return self.total - self.done

    def present(self) -> tuple[Page, bytes | None]:
        """The next request's page and thumbnail. The answer's latency runs from now."""
        self._shown = self._clock()
        page, pages = self._requests[self.done].page, self._store.pages
        return pages.as_seen.get(page) or pages.get(page) or Page(page, ""), pages.thumbnail(page)

    def answer(self, value: int | None, *further: int) -> None:
        """None is "don't remember". A study may ask `further` questions about each page."""
        self._keep(self._requests[self.done], value, further, self._clock() - self._shown)
        self.done += 1

    def undo(self) -> None:
        self._drop(self._requests[self.done - 1])
        self.done -= 1

    def _unanswered(self, requests: list[RatingRequest]) -> list[RatingRequest]:
        return unanswered(self._store, requests)

    def _keep(self, request: RatingRequest, value: int | None, further: tuple[int, ...], latency: float) -> None:
        with self._store.transaction():
            self._store.sessions.rate(request.session, request.page, value, latency, request.prompt)

    def _drop(self, request: RatingRequest) -> None:
        with self._store.transaction():
            self._store.sessions.unrate(request.session, request.page)
