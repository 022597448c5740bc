"""The sessions of personal browsing that wait for their ratings, from one run to the next."""

from ifusion.recording.page_content import drop_old_thumbnails
from ifusion.recording.rating_queue import RatingRequest, rating_requests, unanswered
from ifusion.store.store import Store

_MOST_WAITING = 5  # sessions; older ones are no longer remembered well enough to rate


def recover(store: Store) -> None:
    """End the sessions that a crash left open, and have their pages offered for rating."""
    with store.translate_errors():
        unfinished = [session.id for session in store.sessions.unfinished()]
        if unfinished:
            await_rating(store, unfinished)

    def end_them() -> None:
        for session in unfinished:
            store.sessions.end(session)
            store.sessions.drop_if_empty(session)
        drop_old_thumbnails(store)

    store.save(end_them)


def await_rating(store: Store, sessions: list[str]) -> None:
    waiting = [each for each in dict.fromkeys([*store.state.to_rate, *sessions]) if unrated(store, [each])]
    store.state.to_rate = waiting[-_MOST_WAITING:]


def stop_awaiting(store: Store, sessions: list[str]) -> None:
    store.state.to_rate = [each for each in store.state.to_rate if each not in sessions]


def awaiting_rating(store: Store) -> list[str]:
    """Sessions whose rating was put off or cut short."""
    return [session for session in store.state.to_rate if unrated(store, [session])]


def requests_of(store: Store, sessions: list[str]) -> list[RatingRequest]:
    return [request for session in dict.fromkeys(sessions) for request in rating_requests(store, session)]


def unrated(store: Store, sessions: list[str]) -> int:
    return len(unanswered(store, requests_of(store, sessions)))
