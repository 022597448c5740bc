"""Asks a rate step's questions while the person browses, about each page as they leave it for another."""

import time
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer

from ifusion.i18n import tr
from ifusion.recording.document import Document
from ifusion.recording.rating_queue import RatingRequest
from ifusion.store.database import StorageError
from ifusion.study.steps.browse import BrowseState
from ifusion.study.steps.judgments import JudgmentQueue
from ifusion.study.steps.rate import AFTER_PAGE, Rate
from ifusion.study.steps.run import StepRun
from ifusion.ui.capture.recorded_browser import RecordedBrowser
from ifusion.ui.input_guards import EarlyInputGuard
from ifusion.ui.rating import RatingScreen
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.widgets import button


class PageJudge(QObject):
    """The card takes the browser's place, so no page counts as read meanwhile. The rate step asks what is missed."""

    def __init__(self, host: StepHost, browser: RecordedBrowser, rate: Rate, run: StepRun[BrowseState]) -> None:
        super().__init__(host)
        self._host, self._browser, self._rate, self._run = host, browser, rate, run
        self._read: Document | None = None
        self._seconds = run.state.judging
        self._asking_since: float | None = None  # on the session's clock
        # Not at once: the recorder is still taking in the change, which may turn out to be a redirect.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._follow)
        browser.moved.connect(self._timer.start)
        host.closing.connect(self._close)

    @property
    def seconds(self) -> float:
        """Spent on the questions in this step so far."""
        since = self._asking_since
        return self._seconds + (0 if since is None else self._host.recorder.seconds - since)

    def _follow(self) -> None:
        recorder = self._host.recorder
        if not recorder.is_reading:
            return
        left, self._read = self._read, recorder.front
        if not (left and left.page and self._read and self._read.page) or left.page.page == self._read.page.page:
            return
        if self._rate.asks_on_leaving(self._run, left.page.page, left.lists_results):
            self._ask(left.page.page)

    def _ask(self, page: str) -> None:
        run = self._run
        self._host.recorder.flush()  # the card reads the page's title and picture from the store
        request = RatingRequest(run.session.session, page, AFTER_PAGE)
        queue = JudgmentQueue(run, [request], run.state.ratings or (), time.monotonic)
        card = RatingScreen(queue, self._rate.scales(run.study), on_leaving=True)
        card.footer.addWidget(button(tr("study.withdraw"), self._withdraw))
        card.finished.connect(self._stop_clock)
        card.finished.connect(self._browser.present)
        self._asking_since = self._host.recorder.seconds
        self._host.present(card)
        EarlyInputGuard(card)

    def _stop_clock(self) -> None:
        self._seconds, self._asking_since = self.seconds, None
        with suppress(StorageError):  # it is needed only after a crash, and is saved again with the next answer
            self._run.save(self._run.state.model_copy(update={"judging": self._seconds}))

    def _withdraw(self) -> None:
        self._stop_clock()
        self._host.withdraw.emit()

    def _close(self) -> None:
        self._timer.timeout.disconnect(self._follow)
        if self._asking_since is not None:
            self._stop_clock()
