"""Input that xdotool cannot make, sent to a window in this process."""

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.recorder import Recorder, new_session
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.capture.recorded_browser import RecordedBrowser
from ifusion.ui.shell import Shell

PATIENCE = 60_000
Phase = Qt.ScrollPhase


@pytest.fixture
def shown(qtbot, store, web):
    """The tab of a long page, and a function that gives its view."""
    shell, recorder = Shell(), Recorder(store, PrivacyFilter(), new_session("u", {}))
    browsing = RecordedBrowser(shell, store, recorder, None, BrowserOptions())
    browsing.browser.open_tab(web.page("/long", "<!doctype html><div style='height:20000px'>Long</div>"))
    browsing.present()
    shell.show()
    shell.activateWindow()

    def view():
        recorder.flush()
        return next(iter(store.sessions.fold(store.sessions.get(recorder.session.id))), None)

    qtbot.waitUntil(lambda: bool(view() and view().scroll_depth), timeout=PATIENCE)
    yield browsing.browser.current_tab, view
    browsing.close()
    recorder.end()
    shell.close()
    shell.deleteLater()


def wait_until_still(qtbot, tab):
    """Until the page has drawn ten frames in one place, by when it has reported every movement."""
    tab.web_page.runJavaScript("""{
        const watch = (y, frames) => frames === 10 ? document.title = 'Still'
            : requestAnimationFrame(() => watch(scrollY, y === scrollY ? frames + 1 : 0));
        watch(scrollY, 0) }""")
    qtbot.waitUntil(lambda: tab.title().startswith("Still"), timeout=PATIENCE)


def test_a_touch_pan_is_one_and_a_tap_is_none(qtbot, shown):
    tab, view = shown
    window, screen = tab.window().windowHandle(), QTest.createTouchDevice()

    def touch(*heights):
        for step, y in [("press", heights[0]), *(("move", y) for y in heights[1:]), ("release", heights[-1])]:
            sequence = QTest.touchEvent(window, screen, False)
            getattr(sequence, step)(0, QPoint(300, y), window)
            sequence.commit()
            qtbot.wait(20)

    touch(400)
    qtbot.waitUntil(lambda: view().clicks == 1, timeout=PATIENCE)
    for count in (1, 2):
        touch(*range(500, 200, -20))
        qtbot.waitUntil(lambda count=count: view().scrolls >= count, timeout=PATIENCE)
    wait_until_still(qtbot, tab)
    assert (view().scrolls, view().clicks) == (2, 1)


def test_a_touchpad_fling_with_its_momentum_is_one(qtbot, shown):
    tab, view = shown
    steps = [(Phase.ScrollBegin, 0), *[(Phase.ScrollUpdate, 30)] * 8]
    steps += [*((Phase.ScrollMomentum, pixels) for pixels in range(40, 0, -1)), (Phase.ScrollEnd, 0)]
    at, no_keys = QPointF(300, 300), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    for fling in (1, 2):
        for number, (phase, pixels) in enumerate(steps):
            event = QWheelEvent(at, at, QPoint(0, -pixels), QPoint(0, -2 * pixels), *no_keys, phase, False)
            event.setTimestamp(5000 * fling + 16 * number)
            QApplication.sendEvent(tab.focusProxy(), event)
            qtbot.wait(16)
        qtbot.waitUntil(lambda fling=fling: view().scrolls >= fling, timeout=PATIENCE)
    wait_until_still(qtbot, tab)
    assert view().scrolls == 2


def test_a_held_key_is_one_though_its_repeats_are_not_marked(qtbot, shown):
    tab, view = shown
    down, up = QEvent.Type.KeyPress, QEvent.Type.KeyRelease
    for kind, stamp in [(down, 1000), (up, 1500), (down, 1500), (up, 1540), (down, 1540), (up, 1560)]:
        event = QKeyEvent(kind, Qt.Key.Key_Down, Qt.KeyboardModifier.NoModifier)
        event.setTimestamp(stamp)
        QApplication.sendEvent(tab.focusProxy(), event)
        qtbot.wait(100)
    qtbot.waitUntil(lambda: view().scrolls > 0, timeout=PATIENCE)
    wait_until_still(qtbot, tab)
    assert view().scrolls == 1
