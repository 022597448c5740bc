"""Which pages of a long session to ask about. The window calls this, so it needs no numeric library."""

import re
from collections import Counter
from collections.abc import Sequence

from ifusion.preferences.page_kinds import (
    ERROR_TITLE,
    SEARCH_ADDRESS,
    SIGN_IN_ADDRESS,
    SIGN_IN_TITLE,
    TOUCHES,
    UNTOUCHED_SECONDS,
)
from ifusion.recording.rating_queue import RatingRequest, rating_requests, unanswered
from ifusion.signals.addresses import host_of
from ifusion.signals.columns import PAGE_VIEWS
from ifusion.store.store import Store

PAGES_TO_RATE = 10
_REMEMBERED = 3  # seconds; a shorter view leaves nothing to rate


def first_round(store: Store, sessions: list[str]) -> list[RatingRequest]:
    """Chosen for each session by itself, so that a round that was put off comes back with the same pages."""
    return [
        request
        for session in dict.fromkeys(sessions)
        for request in choose_pages_to_rate(store, rating_requests(store, session))
    ]


def still_to_rate(store: Store, sessions: list[str]) -> int:
    return len(unanswered(store, first_round(store, sessions)))


def sessions_to_ask_about(store: Store, sessions: list[str]) -> list[str]:
    """The latest of them, as many as it takes to fill a round."""
    chosen: list[str] = []
    pages = 0
    for session in reversed(sessions):
        if pages < PAGES_TO_RATE:
            chosen.insert(0, session)
            pages += len(rating_requests(store, session))
    return chosen


def choose_pages_to_rate(
    store: Store, requests: Sequence[RatingRequest], most: int = PAGES_TO_RATE
) -> list[RatingRequest]:
    """At most `most` of them, in the same order, and the same ones each time. To offer more, call it on the rest.

    They run from the briefest to the longest read, since the model learns from the contrast, and vary in site.
    Error pages, sign-in forms, searches, untouched tabs and mere glimpses come only when there is nothing else.
    """
    if len(requests) <= most:
        return list(requests)
    seconds, touched, errors = _how_read(store, {request.session for request in requests})
    hosts: dict[RatingRequest, str] = {}  # of those worth asking about, each page once
    pages = set()
    for request in sorted(requests, key=lambda each: -seconds.get(each, 0)):
        page, time = store.pages.get(request.page), seconds.get(request, 0)
        if (
            page is None
            or page.id in pages
            or time < _REMEMBERED
            or (time >= UNTOUCHED_SECONDS and request not in touched)
        ):
            continue
        pages.add(page.id)
        is_error = errors[request] if request in errors else re.search(ERROR_TITLE, page.title)
        is_sign_in = re.search(SIGN_IN_ADDRESS, page.url) or re.search(SIGN_IN_TITLE, page.title)
        if not (is_error or is_sign_in or re.search(SEARCH_ADDRESS, page.url)):
            hosts[request] = host_of(page.url)

    longest_first, chosen, taken = list(hosts), set(), Counter[str]()
    for band in range(most):
        if among := longest_first[band * len(hosts) // most : (band + 1) * len(hosts) // most]:
            chosen.add(choice := min(among, key=lambda each: taken[hosts[each]]))
            taken[hosts[choice]] += 1
    spare = sorted((each for each in requests if each not in chosen), key=lambda each: -seconds.get(each, 0))
    chosen = chosen or set(spare[:most])
    return [request for request in requests if request in chosen]


def _how_read(
    store: Store, sessions: set[str]
) -> tuple[dict[RatingRequest, float], set[RatingRequest], dict[RatingRequest, bool]]:
    """Each page's seconds, those that were touched, and whether it was only ever an error page, where that is known."""
    attributes = [column.attribute for column in PAGE_VIEWS if column.name in TOUCHES]
    seconds: dict[RatingRequest, float] = {}
    errors: dict[RatingRequest, bool] = {}
    touched = set()
    for session in filter(None, map(store.sessions.get, sessions)):
        for view in store.sessions.fold(session):
            request = RatingRequest(session.id, view.page)
            seconds[request] = seconds.get(request, 0) + (view.reading_time or 0)
            if any(getattr(view, attribute) for attribute in attributes):
                touched.add(request)
            if view.error_page is not None:
                errors[request] = errors.get(request, True) and view.error_page
    return seconds, touched, errors
