from datetime import UTC, datetime

from ifusion.preferences.session_pages import choose_pages_to_rate, sessions_to_ask_about
from ifusion.recording.rating_queue import rating_requests
from tests.histories import add_session

DULL = [
    ("https://a.example/gone", "404 Not Found", 900),
    ("https://a.example/login", "Gazette", 900),
    ("https://a.example/search?q=comets", "Comets", 900),
    ("https://a.example/open", "Untouched", 900, 0),
    ("https://a.example/glimpse", "Glimpse", 1),
]


def requests_of(store, visits):
    return rating_requests(store, add_session(store, datetime.now(UTC), visits, folded=False))


def test_a_short_session_is_asked_about_whole(store):
    requests = requests_of(store, DULL)
    assert choose_pages_to_rate(store, requests) == requests


def test_a_long_one_gives_ten_of_every_length_and_site_in_the_order_seen(store):
    visits = [(f"https://{'b' if n % 25 == 3 else 'a'}.example/{n}", str(n), 5 + n) for n in range(100)]
    requests = requests_of(store, DULL + visits)
    chosen = choose_pages_to_rate(store, requests)
    pages = [store.pages.get(each.page) for each in chosen]
    assert [int(page.title) // 10 for page in pages] == list(range(10))
    assert sum("b.example" in page.url for page in pages) == 4
    more = choose_pages_to_rate(store, [each for each in requests if each not in chosen])
    assert len({*more, *chosen}) == 20


def test_of_several_sessions_the_latest_are_asked_about_until_a_round_is_full(store):
    sessions = [
        add_session(store, datetime.now(UTC), [(f"https://a.example/{n}", "T", 9) for n in range(pages)], name)
        for name, pages in (("a", 30), ("b", 8), ("c", 3), ("d", 0))
    ]
    assert sessions_to_ask_about(store, sessions) == ["b", "c", "d"]
