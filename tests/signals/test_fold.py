from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.errors import InputError
from ifusion.signals.declarations import EVENTS_VERSION
from ifusion.signals.events import Event, Kind
from ifusion.signals.fold import page_views
from ifusion.signals.recording import Recording, Session, stored_events
from ifusion.signals.rules import Rules

NIGHT = 8 * 3600


def opened(time, document=1, page="a", quiet=0):
    details = {"page": page, "utc": "2027-01-01T00:00:00Z", "quiet": quiet}
    return [Event(time, Kind.OPEN, document, details), Event(time, Kind.SHOW, document)]


def view(*steps, until, quiet=0, **rules):
    events = [Event(time, kind, 1, details[0] if details else {}) for time, kind, *details in steps]
    (only,) = page_views(opened(0, quiet=quiet) + events, until, Rules(**rules))
    return only


def test_time_runs_only_while_shown():
    assert view((4, Kind.HIDE), (50, Kind.SHOW), (53, Kind.HIDE), until=99).reading_time == 7


def test_a_coffee_break_is_reading_time_but_not_active_time():
    folded = view((10, Kind.INPUT), (310, Kind.INPUT), until=330)
    assert (folded.reading_time, folded.active_time) == (330, 30)


def test_a_night_left_open_counts_for_fifteen_minutes_or_the_limit_given():
    steps = (10, Kind.INPUT), (NIGHT, Kind.INPUT)
    assert view(*steps, until=NIGHT + 5).reading_time == 915
    assert view(*steps, until=NIGHT + 5, idle_limit=60).reading_time == 75


def test_a_page_opened_by_a_script_at_night_gains_nothing():
    assert view(until=300, quiet=NIGHT).reading_time == 0


def test_watching_a_film_is_active():
    folded = view((5, Kind.MEDIA, {"playing": True}), (5405, Kind.MEDIA, {"playing": False}), until=5410)
    assert (folded.reading_time, folded.active_time, folded.media_time) == (5410, 5410, 5400)


def test_gaze_at_the_screen_keeps_a_still_reader_active():
    assert view(*[(t, Kind.GAZE, {"cd": 0.9}) for t in range(5, 2000, 5)], until=2000).active_time == 2000


def test_concentration_is_the_mean_of_the_samples_taken_while_time_ran():
    steps = [(1, Kind.GAZE, {"cd": 1}), (2, Kind.GAZE, {"cd": None}), (3, Kind.GAZE, {"cd": 0}), (4, Kind.HIDE)]
    steps += [(5, Kind.GAZE, {"cd": 0}), (6, Kind.SHOW), (NIGHT, Kind.GAZE, {"cd": 0})]
    folded = view(*steps, until=NIGHT)
    assert (folded.concentration, folded.samples) == (0.5, 2)


def test_what_was_not_measured_is_empty():
    folded = view(until=1)
    assert (folded.concentration, folded.words, folded.scroll_depth, folded.kept) == (None, None, None, False)


@pytest.mark.parametrize("kind", [Kind.PRINT, Kind.SAVE, Kind.BOOKMARK])
def test_each_way_of_keeping_a_page_sets_ps(kind):
    assert view((1, kind), until=2).kept


def test_a_view_that_a_crash_left_open_stops_when_the_session_carries_on():
    events = [*opened(0), Event(7, Kind.START), *opened(7, 2)]
    assert [(each.reading_time, each.visit) for each in page_views(events, 10, Rules())] == [(7, 1), (3, 2)]


def test_newer_events_are_refused():
    with pytest.raises(InputError, match="newer iFusion"):
        stored_events(EVENTS_VERSION + 1, [(0, "show", 1, {})])


_HAPPENINGS = st.sampled_from(
    [(kind, {}) for kind in (Kind.INPUT, Kind.SCROLL, Kind.HIDE, Kind.SHOW, Kind.BOOKMARK)]
    + [(Kind.GAZE, {"cd": cd}) for cd in (None, 0.1, 0.9)]
    + [(Kind.MEDIA, {"playing": playing}) for playing in (True, False)]
)


@st.composite
def recordings(draw):
    events, time = [], 0
    for document, page in enumerate(draw(st.lists(st.sampled_from("abc"), min_size=1, max_size=6)), 1):
        events += opened(time, document, page)
        for wait, (kind, details) in draw(st.lists(st.tuples(st.integers(0, 2000), _HAPPENINGS), max_size=8)):
            time += wait
            events.append(Event(time, kind, document, details))
        events.append(Event(time, Kind.HIDE, document))
    return Recording(Session("s", "u", "", time), events, [], [])


@given(recordings())
def test_times_nest(recording):
    views = recording.views()
    assert all(each.media_time <= each.active_time <= each.reading_time for each in views)
    assert sum(each.reading_time for each in views) <= recording.session.seconds


@given(recordings())
def test_removing_a_page_changes_no_other_view(recording):
    assert recording.without({"a"}).views() == [each for each in recording.views() if each.page != "a"]


@given(recordings())
def test_a_lower_idle_limit_never_adds_time(recording):
    strict = recording.views(replace(Rules(), idle_limit=60))
    assert all(a.reading_time <= b.reading_time for a, b in zip(strict, recording.views(), strict=True))
