"""Browsing until a period's end: counts the days, and asks once about a few pages of the day before."""

import time
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, Qt, QTimer

from ifusion.i18n import tr
from ifusion.recording.rating_queue import RatingRequest
from ifusion.store.database import StorageError
from ifusion.study.steps.browse import Browse, BrowseState
from ifusion.study.steps.daily import DAILY, is_new_day
from ifusion.study.steps.judgments import JudgmentQueue
from ifusion.study.steps.rate import asking_in, start_day
from ifusion.study.steps.run import StepRun
from ifusion.ui.capture.recorded_browser import RecordedBrowser
from ifusion.ui.input_guards import EarlyInputGuard
from ifusion.ui.rating import RatingScreen
from ifusion.ui.study.period_texts import open_text
from ifusion.ui.study.periods import POLL_MS
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.widgets import MessageScreen, button, label


class FieldBrowsing(QObject):
    def __init__(self, host: StepHost, browser: RecordedBrowser, step: Browse, run: StepRun[BrowseState]) -> None:
        super().__init__(host)
        self._host, self._browser, self._step, self._run = host, browser, step, run
        self._drawn: list[str] = []
        # A day that turns while a page is being read does not interrupt it: the questions wait for the next one.
        self._moved = QTimer(self, singleShot=True, interval=0)
        self._moved.timeout.connect(self._ask_if_reading)
        browser.moved.connect(self._moved.start)
        host.closing.connect(lambda: self._moved.timeout.disconnect(self._ask_if_reading))
        clock = QTimer(self, interval=POLL_MS)
        clock.timeout.connect(self._follow_day)
        clock.start()
        self._follow_day()
        self._ask()

    def _follow_day(self) -> None:
        run = self._run
        if is_new_day(run) and run.window and run.now() < run.window.closes:
            self._host.recorder.flush()
            with suppress(StorageError), run.store.translate_errors():  # the next look at the clock tries again
                self._drawn = start_day(run)

    def _ask_if_reading(self) -> None:
        if self._host.recorder.is_reading:
            self._ask()

    def _ask(self) -> None:
        run, drawn, self._drawn = self._run, self._drawn, []
        if not (drawn and (rate := asking_in(run))):
            return
        requests = [RatingRequest(run.session.session, page, DAILY) for page in drawn]
        queue = JudgmentQueue(run, requests, run.state.ratings or (), time.monotonic)
        card = RatingScreen(queue, rate.scales(run.study))
        why = label(tr("study.daily_help", count=len(drawn)), "quiet")
        why.setAlignment(Qt.AlignmentFlag.AlignCenter)
        card.column.insertWidget(0, why)
        card.footer.addWidget(button(tr("study.withdraw"), self._host.withdraw.emit))
        card.finished.connect(self._browser.present)
        card.postponed.connect(self._browser.present)
        self._host.present(card)
        EarlyInputGuard(card)

    def offer_break(self, end_period: Callable[[], None]) -> None:
        """Finish is pressed at the end of any day, so it must not end the period by itself."""
        run = self._run
        assert run.window is not None
        texts = [open_text(run.session_number, run.study.settings.sessions, run.window), tr("study.break_help")]
        offers = [(tr("study.leave"), self._host.left.emit), (tr("study.browse_on"), self._browser.present)]
        if self._step.finish_early:
            texts.append(tr("study.end_period_help"))
            offers.append((tr("study.end_period"), end_period))
        self._host.present(MessageScreen(tr("study.break_title"), "\n\n".join(texts), *offers))
