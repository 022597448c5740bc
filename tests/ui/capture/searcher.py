"""A person in a recorded browser, who finds things on the page by selector and uses them with real input."""

import json

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.recorder import Recorder, new_session
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.browser.profile import delete_now
from ifusion.ui.capture.recorded_browser import RecordedBrowser
from ifusion.ui.shell import Shell
from tests.ui.browser.driver import Driver

MIDDLE = Qt.MouseButton.MiddleButton


class Searcher(Driver):
    def __init__(self, qtbot, store, privacy=None, **options):
        self.qtbot, self.store, self.shell = qtbot, store, Shell()
        privacy = privacy or PrivacyFilter(keep_searches=False)
        self.recorder = Recorder(store, privacy, new_session("u", {}), watch_sleep=False)
        self.recorded = RecordedBrowser(self.shell, store, self.recorder, None, BrowserOptions(**options))
        self.browser = self.recorded.browser
        self.browser.open_tab(None)
        self.recorded.present()
        self.shell.resize(1280, 800)
        self.shell.show()
        self.activate()

    def close(self):
        if self.recorded:
            self.recorded.close()
            self.recorder.close()
            delete_now(self.shell)
            self.recorded = None

    def arrives(self, action):
        """Returns when the action has led to another document, which has been measured and so takes input."""
        before = self.recorder.front
        action()
        self.until(lambda: self.recorder.front not in (None, before))
        self.until(
            lambda: self.recorder.front and (not self.recorder.front.page or "words" in self.recorder.front.states)
        )

    def go(self, typed):
        self.arrives(lambda: self.browser.go(typed))

    def back(self):
        self.arrives(self.tab.back)

    def place_of(self, selector, index=0):
        """Scrolls to it, and waits until it stands still with nothing over it."""
        source = f"""(() => {{
            const element = document.querySelectorAll({json.dumps(selector)})[{index}];
            element?.scrollIntoView({{block: "nearest", behavior: "instant"}});
            const box = element?.getClientRects()[0];
            if (!box || !performance.getEntriesByName("first-contentful-paint").length) return "";
            const place = [box.left + Math.min(box.width / 2, 60), box.top + Math.min(box.height / 2, 30)]
                .map(Math.round);
            return element.contains(document.elementFromPoint(...place)) ? JSON.stringify(place) : "";
        }})()"""
        places = [""]

        def stands_still():
            places.append(self.script(source))
            return places[-1] and places[-1] == places[-2]

        self.until(stands_still)
        return QPoint(*json.loads(places[-1]))

    def click_on(self, selector, index=0, button=Qt.MouseButton.LeftButton):
        place = self.place_of(selector, index)
        QTest.mouseClick(self.tab.focusProxy(), button, pos=place)

    def follow(self, selector, index=0):
        self.arrives(lambda: self.click_on(selector, index))

    def write(self, selector, text):
        self.click_on(selector)
        self.until(lambda: self.script(f"document.activeElement.matches({json.dumps(selector)})"))
        self.press("Ctrl+A")
        self.type(text)
        self.until(lambda: self.script("document.activeElement.value") == text)

    def search(self, text, selector="input"):
        self.write(selector, text)
        self.arrives(lambda: self.press("Return"))

    def recording(self):
        self.recorder.flush()
        return self.store.sessions.recording(self.store.sessions.get(self.recorder.session.id))

    def trail(self):
        """For each view: "list" for a results page, (QueryNo, Rank, QueryClicks) for a result, and else None."""
        return [
            "list" if view.results_page else view.query_number and (view.query_number, view.rank, view.query_clicks)
            for view in self.recording().views()
        ]
