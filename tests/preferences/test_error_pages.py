from datetime import UTC, datetime, timedelta

from ifusion.preferences.session_pages import choose_pages_to_rate
from ifusion.preferences.summary import Preferences
from ifusion.preferences.types import PageQuery
from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.rating_queue import rating_requests
from ifusion.recording.recorder import Recorder, new_session
from tests.histories import add_session

# Title: whether each answer was an error.
ANSWERS = {
    "Deserts": [True],
    "404 Not Found": [False],  # an article about it
    "Page not found": [],
    "Back after a reload": [True, False],
    "Rivers": [False],
}


def browse(store, **privacy):
    now = [0.0]
    recorder = Recorder(store, PrivacyFilter(**privacy), new_session("u", {}), lambda: now[0], watch_sleep=False)
    for number, (title, answers) in enumerate(ANSWERS.items()):
        document = recorder.open(f"https://a.example/{number}")
        recorder.show(document)
        recorder.describe(document, title)
        for is_error in answers:
            recorder.note(document, "status", error=is_error)
        now[0] += 10
    recorder.end()
    return recorder.session.id


def test_the_status_tells_an_error_page_and_the_title_only_where_there_is_none(store):
    requests = rating_requests(store, browse(store))
    pages = Preferences().summary(store)["pages"]
    assert {page["title"] for page in pages if page["left_out"] == "error"} == {"Deserts", "Page not found"}
    asked = {store.pages.get(each.page).title for each in choose_pages_to_rate(store, requests, most=4)}
    assert asked == {"404 Not Found", "Back after a reload", "Rivers"}


def test_a_study_whose_consent_is_older_records_no_status(store):
    assert "status" not in {event.kind for event in store.sessions.events(browse(store, events_version=1))}


def test_a_short_page_that_was_not_scrolled_is_not_praised_for_its_depth(store):
    visits = [(f"https://a.example/{number}", f"Page {number}", 15, 2 * (number > 2)) for number in range(12)]
    add_session(store, datetime.now(UTC) - timedelta(days=1), visits)
    store.sql.execute("UPDATE views SET scroll_depth = CASE document WHEN 1 THEN 1 WHEN 2 THEN 0.95 ELSE 0.3 END")
    store.sql.execute("UPDATE views SET scroll_depth = 1 WHERE document = 12")
    pages = Preferences().find(store, PageQuery("page")).rows
    assert [page["title"] for page in pages if "further down" in " ".join(page["why"])] == ["Page 11"]
