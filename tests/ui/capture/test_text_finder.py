import subprocess
import sys

import psutil
import pytest
from PySide6.QtCore import QObject

from ifusion.recording.text_worker import Question
from ifusion.ui.capture.text_finder import MOST_WAITING, TextFinder
from tests.outlines import outline


@pytest.fixture
def start(qapp):
    parent, started = QObject(), []

    def make(**limits):
        started.append(TextFinder(parent, **limits))
        return started[-1]

    yield make
    for finder in started:
        finder.close()


def ask(finder, qtbot, *questions):
    """The words that come back, for pairs of what a question is about and its outline."""
    found = []
    with qtbot.waitSignal(finder.finished, timeout=60_000):
        for about, source in questions:
            finder.ask(about, Question(source), lambda answer: found.append(answer and answer.words))
    return found


def test_only_the_latest_text_of_a_page_waits_its_turn(start, qtbot):
    questions = [("a", outline("one")), ("b", outline("one two")), ("b", outline("one two three"))]
    assert ask(start(), qtbot, *questions) == [1, 3]


def test_past_the_limit_of_waiting_pages_the_answer_is_none_at_once(start, qtbot):
    found = ask(start(), qtbot, *((number, outline("one")) for number in range(MOST_WAITING + 2)))
    assert found == [None] + [1] * (MOST_WAITING + 1)


def test_the_process_ends_when_idle_and_comes_back_when_needed(start, qtbot):
    finder = start(idle_seconds=0.2)
    assert finder.pid is None
    ask(finder, qtbot, ("a", outline("one")))
    pid = finder.pid
    assert psutil.Process(pid).net_connections("inet") == []
    qtbot.waitUntil(lambda: not psutil.pid_exists(pid), timeout=20_000)
    assert ask(finder, qtbot, ("a", outline("one two"))) == [2]


def test_a_process_that_was_soon_needed_again_stays_for_the_next_page(start, qtbot):
    finder = start(idle_seconds=0.01)
    ask(finder, qtbot, ("a", outline("one")))
    qtbot.waitUntil(lambda: finder.pid is None, timeout=20_000)
    ask(finder, qtbot, ("b", outline("one")))
    qtbot.wait(200)
    assert finder.pid is not None


def test_a_page_that_ends_the_process_costs_no_other_its_answer(start, qtbot):
    assert ask(start(), qtbot, ("a", "no outline"), ("b", outline("one two"))) == [None, 2]


def test_a_page_that_takes_too_long_is_given_up(start, qtbot):
    assert ask(start(most_seconds=0.001), qtbot, ("a", outline("one"))) == [None]


def test_the_process_can_open_no_socket():
    script = """
import socket
from ifusion.recording.text_worker import serve
class Channel:
    send, receive = print, socket.socket
serve(Channel())"""
    assert "opens no socket" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
