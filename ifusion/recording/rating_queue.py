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


class RatingQueue:
    """Each answer is stored at once. Cards that have one already count as done, and can be undone."""

    def __init__(self, store: Store, cards: list[RatingRequest], clock: Callable[[], float] = time.monotonic) -> None:
        self._store = store
        self._clock = clock
        sessions = {card.session for card in cards}
        answered = {(session, rating.page) for session in sessions for rating in store.sessions.ratings(session)}
        done = [card for card in cards if (card.session, card.page) in answered]
        self._cards = done + [card for card in cards if (card.session, card.page) not in answered]
        self._shown = self._clock()
        self.done = len(done)
        self.total = len(cards)

    @property
    def remaining(self) -> int:
        return self.total - self.done

    def present(self) -> tuple[Page, bytes | None]:
        """The next card's page and thumbnail. The answer's latency runs from now."""
        self._shown = self._clock()
        page, pages = self._cards[self.done].page, self._store.pages
        return pages.as_seen.get(page) or pages.get(page) or Page(page, ""), pages.thumbnail(page)

    def answer(self, value: int | None) -> None:
        """None is "don't remember"."""
        card = self._cards[self.done]
        with self._store.transaction():
            self._store.sessions.rate(card.session, card.page, value, self._clock() - self._shown, card.prompt)
        self.done += 1

    def undo(self) -> None:
        card = self._cards[self.done - 1]
        with self._store.transaction():
            self._store.sessions.unrate(card.session, card.page)
        self.done -= 1
