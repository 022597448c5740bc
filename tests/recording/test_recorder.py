import time
from datetime import datetime, timedelta

import pytest

from ifusion.recording import event_buffer, rating_backlog
from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.rating_queue import RatingQueue, rating_requests
from ifusion.recording.recorder import Recorder, new_session
from ifusion.signals.events import Kind
from tests.histories import files_holding


class Sitting:
    """A recorder on a real store, with a clock that the test moves."""

    def __init__(self, store, session=None):
        self.store, self.now = store, 1000.0
        renew = None if session else lambda: new_session("u", {})
        privacy = PrivacyFilter(keeps_content=True)
        self.recorder = Recorder(store, privacy, session or renew(), lambda: self.now, renew=renew)

    def wait(self, seconds):
        for _ in range(seconds):
            self.now += 1
            self.recorder.tick()

    def read(self, url, seconds=2, title=""):
        self.recorder.touch()
        document = self.recorder.open(url, "typed")
        self.recorder.show(document)
        self.recorder.describe(document, title)
        self.wait(seconds)
        return document

    def views(self):
        self.recorder.flush()
        sessions = self.store.sessions
        return [[(self.store.pages.get(v.page).url, v.reading_time) for v in sessions.fold(s)] for s in sessions.all()]

    def holds(self, text):
        self.recorder.flush()
        return bool(files_holding(self.store.folder.root, text))


@pytest.fixture
def sitting(store):
    made = Sitting(store)
    yield made
    made.recorder.close()


def test_a_sleep_is_not_read(sitting):
    sitting.read("http://a.test/", 5)
    sitting.now += 600
    sitting.recorder.touch()
    sitting.wait(3)
    assert sitting.views() == [[("http://a.test/", 8)]]


def test_a_night_left_open_ends_the_session_and_the_morning_begins_another(sitting):
    sitting.read("http://a.test/", 2400)
    sitting.now += 8 * 3600
    sitting.wait(5)
    sitting.recorder.touch()
    sitting.wait(4)
    assert sitting.views() == [[("http://a.test/", 900)], [("http://a.test/", 4)]]


def test_a_night_asleep_ends_the_session(sitting):
    sitting.read("http://a.test/", 5)
    sitting.now += 8 * 3600
    sitting.recorder.touch()
    sitting.wait(2)
    assert sitting.views() == [[("http://a.test/", 5)], [("http://a.test/", 2)]]


def test_a_long_film_does_not_end_the_session(sitting):
    sitting.recorder.note(sitting.read("http://a.test/", 0), Kind.MEDIA, playing=True)
    sitting.wait(2400)
    assert sitting.views() == [[("http://a.test/", 2400)]]


def test_setting_the_clock_back_changes_neither_times_nor_order(sitting, monkeypatch):
    class Yesterday(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) - timedelta(days=1)

    sitting.read("http://a.test/", 5)
    monkeypatch.setattr(event_buffer, "datetime", Yesterday)
    monkeypatch.setattr(time, "time", lambda: 0.0)
    sitting.read("http://b.test/", 3)
    assert sitting.views() == [[("http://a.test/", 5), ("http://b.test/", 3)]]
    first, second = sitting.store.sessions.fold(sitting.store.sessions.all()[0])
    assert datetime.fromisoformat(second.start) - datetime.fromisoformat(first.start) == timedelta(seconds=5)


def test_nothing_is_recorded_while_paused(sitting):
    first = sitting.read("http://a.test/", 2)
    sitting.recorder.pause(True)
    sitting.recorder.note(first, Kind.BOOKMARK)
    sitting.read("http://unseen.test/", 5, "Unseen")
    sitting.recorder.show(first)
    sitting.recorder.pause(False)
    sitting.wait(1)
    assert sitting.views() == [[("http://a.test/", 3)]]
    assert not sitting.store.sessions.fold(sitting.store.sessions.all()[0])[0].kept
    assert not sitting.holds("nseen")


def test_an_excluded_site_and_its_subdomains_stay_out_after_a_restart(sitting, store):
    sitting.recorder.page_content.exclude("www.clinic.test", True)
    sitting.recorder.end()
    later = Sitting(store)
    later.read("http://biopsy.clinic.test/mine")
    later.read("http://notclinic.test/")
    assert later.views() == [[("http://notclinic.test/", 2)]]
    assert not later.holds("biopsy")
    later.recorder.close()


def test_a_sign_in_takes_back_the_title_picture_and_text_until_the_site_is_allowed(sitting):
    page_content = sitting.recorder.page_content
    page = sitting.read("http://mail.site.test/", title="Inbox of Zanzibar").page
    page_content.thumbnail(page, lambda: b"Zanzibar picture")
    page_content.content(page, {"terms": {"Zanzibar": 3}, "links": [], "items": []})
    assert sitting.holds("Zanzibar")
    page_content.signed_in("login.site.test")
    sitting.read("http://mail.site.test/2", title="Letter from Zanzibar")
    assert not sitting.holds("Zanzibar")
    page_content.allow("site.test", True)
    sitting.read("http://mail.site.test/3", title="Allowed now")
    assert sitting.holds("Allowed now")


def test_recording_a_site_again_leaves_the_rest_of_a_wider_domain_excluded(sitting):
    privacy, page_content = sitting.recorder.privacy, sitting.recorder.page_content
    privacy.excluded.add("gouv.fr")
    page_content.exclude("www.impots.gouv.fr", False)
    assert [privacy.is_excluded(host) for host in ("www.impots.gouv.fr", "sante.gouv.fr")] == [False, True]
    page_content.exclude("www.impots.gouv.fr", True)
    assert privacy.is_excluded("www.impots.gouv.fr")


def test_content_keeps_no_secret_and_no_link_to_an_excluded_site(sitting):
    sitting.recorder.page_content.exclude("clinic.test", True)
    page = sitting.read("http://a.test/?token=Qx7Secret99").page
    links = [["http://b.test/?sig=Linked55", "B"], ["http://my.clinic.test/tests", "C"]]
    sitting.recorder.page_content.content(
        page, {"terms": {"qx7secret99": 1, "gardens": 2}, "links": links, "items": []}
    )
    assert [sitting.holds(text) for text in ("gardens", "b.test", "ecret99", "Linked55", "my.clinic")] == [
        1,
        1,
        0,
        0,
        0,
    ]


def test_thumbnails_go_after_fourteen_days(sitting, store):
    old, new = sitting.read("http://a.test/").page.page, sitting.read("http://b.test/").page.page
    sitting.recorder.flush()
    store.pages.put_thumbnail(old, b"old", time.time() - 14.1 * 86400)
    store.pages.put_thumbnail(new, b"new", time.time() - 13.9 * 86400)
    rating_backlog.recover(store)
    assert (store.pages.thumbnail(old), store.pages.thumbnail(new)) == (None, b"new")


def test_a_session_that_was_cut_short_carries_on_where_its_clock_stood(store):
    session = new_session("u", {})
    before = Sitting(store, session)
    before.read("http://a.test/", 5)
    before.recorder.flush()
    after = Sitting(store, session)
    after.read("http://b.test/", 3)
    assert after.recorder.seconds == 8
    assert after.views() == [[("http://a.test/", 5), ("http://b.test/", 3)]]
    after.recorder.close()


def test_rating_goes_in_the_order_first_seen_and_can_be_undone_after_a_restart(sitting, store):
    for site in "abac":
        sitting.read(f"http://{site}.test/")
    sitting.recorder.end()
    session = sitting.recorder.session.id
    queue = RatingQueue(store, rating_requests(store, session))
    queue.answer(4)
    queue.answer(2)
    queue = RatingQueue(store, rating_requests(store, session))
    assert (queue.done, queue.total, queue.present()[0].url) == (2, 3, "http://c.test/")
    queue.undo()
    queue.answer(None)
    rated = [(store.pages.get(each.page).url, each.value, each.position) for each in store.sessions.ratings(session)]
    assert rated == [("http://a.test/", 4, 1), ("http://b.test/", None, 2)]
    assert rating_backlog.unrated(store, [session]) == 1


def test_a_page_whose_address_carried_a_secret_has_no_picture(sitting):
    for url in ("http://a.test/?utm_source=news", "http://a.test/welcome?token=Qx7Secret99"):
        sitting.recorder.page_content.thumbnail(sitting.read(url).page, lambda url=url: f"Picture of {url}".encode())
    assert (sitting.holds("Picture of"), sitting.holds("ecret99")) == (True, False)


def test_an_excluded_site_does_not_come_in_through_another_site_s_parameters(sitting):
    sitting.recorder.page_content.exclude("clinic.test", True)
    sitting.read("http://a.test/leaving?lang=en&to=https%3A%2F%2Fmy.clinic.test%2Ftests", title="To my.clinic.test")
    assert sitting.views() == [[("http://a.test/leaving?lang=en", 2)]]
    assert not sitting.holds("my.clinic")


def test_a_title_that_ends_in_half_an_emoji_loses_no_view(sitting):
    document = sitting.recorder.open("http://a.test/")
    sitting.recorder.describe(document, "Cut short \ud83d")
    sitting.recorder.show(document)
    sitting.wait(2)
    assert sitting.views() == [[("http://a.test/", 2)]]
    assert sitting.store.pages.get(document.page.page).title == "Cut short"


def test_no_longer_keeping_a_site_s_titles_takes_back_those_of_earlier_sessions(sitting):
    page_content = sitting.recorder.page_content
    page_content.signed_in("mail.site.test")
    page_content.allow("mail.site.test", True)
    sitting.read("http://mail.site.test/", title="Inbox of Zanzibar")
    sitting.recorder.end()
    sitting.read("http://a.test/", title="Gardens")
    page_content.allow("mail.site.test", False)
    assert (sitting.holds("Gardens"), sitting.holds("Zanzibar")) == (True, False)
