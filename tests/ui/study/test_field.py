"""A field study's screens, on a clock that the test sets."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt

from ifusion.signals.recording import Page
from ifusion.study import schedule
from ifusion.study.run.enrolments import studies_here
from ifusion.ui.home.controller import Home
from ifusion.ui.study.period_texts import home_text
from ifusion.ui.study.review import ReviewScreen
from tests.studies import study_with, take_steps
from tests.study.run.test_periods import ALL_PERIOD, DAILY, MONDAY, Diarist, periods
from tests.ui.study.test_taking_part import PATIENCE, person, site  # noqa: F401


@pytest.fixture
def clock(monkeypatch):
    made = SimpleNamespace(now=MONDAY)

    class Set(datetime):
        @classmethod
        def now(cls):
            return made.now

    monkeypatch.setattr(schedule, "dt", SimpleNamespace(**vars(schedule.dt) | {"datetime": Set}))
    return made


@pytest.fixture
def user(person):  # noqa: F811
    return person


@pytest.fixture
def study(user, site):  # noqa: F811
    browse = ALL_PERIOD.replace("https://example.org/", site.url + "a")
    return lambda period, rest="": study_with(user.folder, periods(period) + browse + rest, camera="off")


def until(user, condition):
    user.qtbot.waitUntil(condition, timeout=PATIENCE)


def visit(user, url):
    user.screen.go(url)
    title = f"Page /{url.rpartition('/')[2]}"
    recorder = user.flow.host.recorder
    until(user, lambda: recorder.is_reading and recorder.front.title == title)


def test_before_a_window_the_screens_say_when_to_come_back(user, study, clock):
    user.open(study('date = 2031-03-05; opens = "18:00"'), "P1")
    user.agree()
    assert "Period 1 of 1 opens on Wednesday" in user.sees()
    assert "Steps\nPeriod 1 of 1 opens on Wednesday" in home_text(studies_here(user.data)[0])
    card = user.screen.card
    assert card.begin.isHidden()
    clock.now = datetime(2031, 3, 5, 18)
    until(user, card.begin.isVisible)
    card.begin.click()
    assert "open until the end of Wednesday" in user.sees()
    clock.now = datetime(2031, 3, 6)
    user.wait_for("This period has ended")
    assert "ready to review and send" in home_text(studies_here(user.data)[0])
    clock.now = datetime(2031, 3, 5, 19)  # it was wrong
    user.press("Continue")
    user.wait_for("Ready to begin")


def test_the_start_screen_leads_to_a_period_that_is_due(user, study, clock):
    Diarist(study("day = 2"), user.data).part.close()
    home = Home(user.shell, user.data, "none")
    for main in ("Browse", "Resume"):
        home.show()
        assert user.screen.first.text() == main
        clock.now += schedule.DAY


@pytest.mark.parametrize(("day", "browses"), [(1, True), (1, False), (2, False)])
def test_the_code_is_for_those_who_took_part_in_some_period(user, clock, day, browses):
    study = study_with(user.folder, periods(f"day = {day}; repeat = 2") + ALL_PERIOD, camera="off", completion_code="C")
    diarist = Diarist(study, user.data)
    if browses:
        diarist.browse("a")
    diarist.come_back(30)
    if day == 1:
        diarist.part.end_period()
        diarist.finish()
    diarist.part.next_session()
    diarist.finish()
    diarist.part.close()
    user.open(study, "P1")
    assert user.screen.completion.isVisible() is browses
    assert ("none of the periods" in user.sees()) is not browses


def test_nobody_joins_a_study_that_is_over(user, study, clock):
    user.open(study("date = 2031-03-01; days = 2"))
    assert "Its last day was Sunday" in user.sees() and not user.data.exists()


def test_a_new_day_waits_for_the_next_page_and_can_be_put_off(user, study, site, clock):  # noqa: F811
    user.start(study("day = 1; days = 3", DAILY), "P1")
    visit(user, site.url + "b")
    browser, session = user.screen, user.flow.participation.session
    clock.now += schedule.DAY
    until(user, lambda: len(session.days) == 2)
    assert user.screen is browser
    browser.go(site.url + "c")
    user.wait_for("Rate your pages")
    assert "Page 1 of 2" in user.sees()
    user.press("Carry on later")
    visit(user, site.url + "d")
    browser.end_requested.emit()
    user.press("End this period now")
    user.wait_for("Rate your pages")
    assert "Page 1 of 4" in user.sees()


def test_a_period_s_end_stops_recording_keeps_the_tabs_and_review_keeps_sign_ins(user, study, site, clock):  # noqa: F811
    user.start(study("day = 1; repeat = 2"), "P1")
    visit(user, site.url + "private")
    clock.now += schedule.DAY
    user.wait_for("This period has ended")
    user.press("Back to my tabs, unrecorded")
    user.screen.go(site.url + "after")
    user.wait_for("Page /after")
    user.screen.pause_toggled.emit(False)
    assert "no longer recorded" in user.sees()
    user.press("Continue")
    pages = user.screen.pages
    assert [pages.topLevelItem(at).text(0) for at in range(pages.topLevelItemCount())] == ["Page /a", "Page /private"]
    pages.topLevelItem(1).setCheckState(0, Qt.CheckState.Unchecked)
    user.press("Make my results file")
    assert [page.title for page in user.sent().recording.pages] == ["Page /a"]
    with closing(sqlite3.connect(user.flow.participation.store.folder.database)) as sql:
        assert not any("/private" in line or "/after" in line for line in sql.iterdump())
    site.asked.clear()
    user.press("Continue")
    user.press("Send earlier results…")
    assert "Save a copy" in user.sees() and "You have results to send." in home_text(studies_here(user.data)[0])
    user.press("Continue")
    user.press("Begin")
    user.wait_for("Page /a")
    assert site.asked[0] == ("localhost", "/a", "seen=yes")


def test_a_week_s_pages_are_found_and_unticked_together(qtbot, tmp_path):
    study = study_with(tmp_path / "study", periods("day = 1") + ALL_PERIOD, camera="off")
    with closing(Diarist(study, tmp_path / "data").part) as part:
        bundle = take_steps(part)
    pages = [Page(f"p{at}", f"https://site{at % 10}.example/story/{at}", f"Story number {at}") for at in range(1000)]
    pages.append(Page("share", "https://social.example/share?u=https%3A//site3.example/story/993", "Share"))
    screen = ReviewScreen(study, replace(bundle, recording=replace(bundle.recording, pages=pages)), [])
    qtbot.addWidget(screen)
    screen.show()
    qtbot.keyClicks(screen.query, "SITE3 number")
    assert screen.all_found.text() == "Untick all 100 pages found"
    assert [screen.pages.topLevelItem(at).isHidden() for at in (2, 3)] == [True, False]
    screen.all_found.click()
    assert screen.removed == {f"p{at}" for at in range(3, 1000, 10)} and "901 of 1,001" in screen.count.text()
    last = screen.pages.topLevelItem(1000)
    qtbot.waitUntil(lambda: last.text(1) == "https://social.example/share", timeout=PATIENCE)
    screen.all_found.click()
    qtbot.waitUntil(lambda: last.text(0) == "Share", timeout=PATIENCE)
    assert not screen.removed
