"""Judgments, the task's panel and questionnaires, in the window."""

import time

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QRadioButton

from ifusion.signals.events import Kind
from ifusion.study.steps.answers import MAX_ANSWER
from ifusion.ui.input_guards import EARLY_SECONDS
from ifusion.ui.rating import RatingScreen
from tests.studies import study_with
from tests.study.steps.test_judgments import EACH_PAGE, TRUST, USEFUL
from tests.study.steps.test_questionnaires import FORM
from tests.ui.study.test_taking_part import PATIENCE, person, site  # noqa: F401

Key = Qt.Key


@pytest.fixture
def study(person, site):  # noqa: F811
    browse = f'[[steps]]\ntype = "browse"\nstart_page = "{site.url}a"\n'
    return lambda rest: study_with(person.folder, browse + rest, camera="off")


@pytest.fixture
def user(person):  # noqa: F811
    return person


def keys(user, *pressed):
    for key in pressed:
        QTest.keyClick(user.shell.windowHandle(), key)


def point_at(user, widget, x=0.5, click=False):
    place = widget.mapTo(user.shell, QPoint(round(widget.width() * x), widget.height() // 2))
    if click:
        QTest.mouseClick(user.shell.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
    else:
        QTest.mouseMove(user.shell.windowHandle(), place)


def bundle_of(user):
    return user.flow.participation.whole_bundle(user.flow.participation.session)


def leave_for(user, url):
    user.screen.go(url)
    user.qtbot.waitUntil(lambda: isinstance(user.screen, RatingScreen), timeout=PATIENCE)
    shown = time.monotonic()
    user.qtbot.waitUntil(lambda: time.monotonic() - shown > EARLY_SECONDS)


def test_a_page_is_judged_as_it_is_left_and_the_last_one_afterwards(user, study, site):  # noqa: F811
    made = study('[[steps]]\ntype = "rate"\n' + EACH_PAGE + USEFUL + TRUST)
    user.start(made, "P1")
    leave_for(user, site.url + "b")
    assert user.screen.page_title.text() == "Page /a" and "How useful" in user.screen.title.text()
    assert not user.flow.host.recorder.is_reading
    keys(user, Key.Key_4, Key.Key_2, Key.Key_Backspace, Key.Key_0)
    assert user.screen.title.text() == "Do you trust it?"
    keys(user, Key.Key_0, Key.Key_7)
    user.qtbot.waitUntil(lambda: user.flow.host.recorder.is_reading, timeout=PATIENCE)
    assert user.flow.participation.run.state.judging >= EARLY_SECONDS
    leave_for(user, site.url + "a")
    user.shell.closing.emit()

    user.open(made, "P1")
    user.press("Continue")
    user.wait_for("Page /a")
    user.qtbot.waitUntil(lambda: user.flow.host.recorder.is_reading, timeout=PATIENCE)
    user.screen.go(site.url + "c")  # what has been judged is not asked about again
    user.wait_for("Page /c")
    user.screen.end_requested.emit()
    user.wait_for("Rate your pages")
    assert "Page 1 of 2" in user.sees()
    keys(user, Key.Key_3, Key.Key_1, "?")
    bundle = bundle_of(user)
    names = {page.id: page.url[-1] for page in bundle.recording.pages}
    given = [
        (names[each.page], each.value, each.further, each.prompt) for step in bundle.steps for each in step.ratings
    ]
    assert given == [("a", 0, (7,), "page"), ("b", 3, (1,), "session"), ("c", None, (), "session")]


def test_time_does_not_run_out_over_a_judgment(user, study, site):  # noqa: F811
    user.start(study('minutes = 0.1\n[[steps]]\ntype = "rate"\n' + EACH_PAGE), "P1")
    leave_for(user, site.url + "b")
    user.qtbot.waitUntil(lambda: user.flow.host.recorder.seconds > 6.5, timeout=PATIENCE)
    keys(user, Key.Key_5)
    user.wait_for("Browsing time is up")
    assert [each.value for each in bundle_of(user).steps[0].ratings] == [5]


def test_the_panel_keeps_its_answer_and_is_not_reading(user, study):
    made = study('instructions = "Find a <b>bird</b>."\nanswer = "Which bird?"\n')
    user.start(made, "P1")
    browser, recorder = user.screen, user.flow.host.recorder
    assert "Find a <b>bird</b>." in user.sees()
    browser.end_requested.emit()
    assert "not written an answer" in user.sees() and not recorder.is_reading
    keys(user, *"wren")
    point_at(user, browser.pages)
    assert recorder.is_reading  # though the box still has the keyboard
    keys(user, "s")
    assert not recorder.is_reading
    user.qtbot.waitUntil(lambda: user.flow.participation.run.state.answer == "wrens")
    browser.setFocus()
    assert recorder.is_reading
    keys(user, Key.Key_F6, "!")
    user.shell.closing.emit()

    user.open(made, "P1")
    user.press("Continue")
    user.wait_for("Page /a")
    assert user.screen.panel.box.toPlainText() == "wrens!"
    user.screen.panel.box.appendPlainText("x" * MAX_ANSWER)
    user.qtbot.waitUntil(lambda: "too long" in user.sees())
    user.screen.panel.box.setPlainText("A wren")
    user.screen.end_requested.emit()
    user.qtbot.waitUntil(lambda: user.flow.participation.progress.place == "review", timeout=PATIENCE)
    details = user.screen.tabs.widget(1)
    assert details.findItems("Which bird?", Qt.MatchFlag.MatchExactly)[0].text(1) == "A wren"
    assert "panel" in [e.details.get("reason") for e in bundle_of(user).recording.events if e.kind is Kind.HIDE]


def test_a_questionnaire_shows_what_applies_and_a_slider_waits_to_be_touched(user):
    made = study_with(user.folder, FORM)
    user.open(made, "P1")
    user.agree()
    cards = user.screen.cards
    assert cards["why"].isHidden()
    cards["found"].findChildren(QRadioButton)[1].click()
    assert not cards["why"].isHidden()
    cards["site"].first.click()
    user.press("Continue")
    assert "answer each row" in user.sees() and cards["why"].first.hasFocus()

    slider, nowhere = cards["effort"].first, QPointF(5, 5)
    none, phase = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(nowhere, nowhere, QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, none, phase, False)
    QApplication.sendEvent(slider, wheel)
    slider.setFocus()
    assert slider.answer is None
    keys(user, Key.Key_Right, Key.Key_Right)
    assert slider.answer == 55
    user.press("Clear")
    assert user.screen.entries()["effort"] == ""
    QTest.mouseClick(slider, Qt.MouseButton.LeftButton, pos=QPoint(2, 10))
    user.shell.closing.emit()

    user.open(made, "P1")
    cards = user.screen.cards
    assert not cards["why"].isHidden() and cards["effort"].first.answer == 0
    cards["found"].first.click()
    for box in cards["site"].findChildren(QRadioButton)[6::5]:
        box.click()
    user.press("Continue")
    answers = {each.question: each.value for each in bundle_of(user).answers}
    assert answers == {"found": "Yes", "site_1": "1", "site_2": "2", "site_3": "2", "effort": "0"}
