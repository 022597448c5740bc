import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from ifusion.preferences.rating_prompts import PROMPTS_A_DAY, Schedule, allow_prompts, choose_requests
from ifusion.preferences.summary import Preferences
from ifusion.preferences.types import RatingCandidate
from ifusion.signals.addresses import page_id
from tests.histories import add_session

CANDIDATES = [RatingCandidate("s", f"p{number}", number / 10) for number in range(10)]


@given(st.integers())
def test_one_in_three_is_random_and_the_others_are_the_least_sure(seed):
    requests = choose_requests(CANDIDATES, random.Random(seed))
    (drawn,) = [request.page for request in requests if request.prompt == "random"]
    least_sure = [page for page in ("p9", "p8", "p7") if page != drawn][:2]
    assert {request.page for request in requests if request.prompt == "uncertain"} == set(least_sure)


def test_every_page_is_as_likely_to_be_the_random_one():
    chance = random.Random(0)
    drawn = Counter(
        request.page
        for _ in range(3000)
        for request in choose_requests(CANDIDATES, chance)
        if request.prompt == "random"
    )
    assert len(drawn) == 10
    assert all(240 < count < 360 for count in drawn.values())


def test_a_few_pages_are_not_worth_a_prompt():
    assert choose_requests(CANDIDATES[:4], random.Random(0)) == []


def test_prompts_are_few_far_apart_and_not_reset_by_restarting(store):
    now, offered = 0, []
    schedule = Schedule(store, lambda: now)
    for now in range(0, 3 * 86_400, 300):
        if now % 7200 == 0:
            schedule = Schedule(store, lambda: now)  # noqa: B023
        if schedule.is_due():
            schedule.note_offer()
            offered.append(now)
    assert offered[0] >= 15 * 60
    assert len(offered) == 3 * PROMPTS_A_DAY
    assert all(later - earlier >= 3 * 3600 for earlier, later in pairwise(offered))


def test_prompts_can_be_turned_off(store):
    clock = [0]
    schedule = Schedule(store, lambda: clock[0])
    clock[0] = 86_400
    assert schedule.is_due()
    allow_prompts(store, False)
    assert not schedule.is_due()


def test_only_pages_that_can_be_remembered_and_were_never_asked_about_are_candidates(store):
    now = datetime.now(UTC)
    add_session(store, now - timedelta(days=3), [("https://a.example/old", "", 60)])
    times = {"fresh": 60, "glimpsed": 1, "rated": 60, "not-remembered": 60}
    answers = [("https://a.example/rated", 4, "random"), ("https://a.example/not-remembered", None, "uncertain")]
    visits = [(f"https://a.example/{name}", "", seconds) for name, seconds in times.items()]
    session = add_session(store, now - timedelta(hours=1), visits, ratings=answers)
    (candidate,) = Preferences().candidates(store)
    assert (candidate.session, candidate.page) == (session, page_id("https://a.example/fresh"))
