"""Basket and pairs: the experiment's pages, served to the recorded browser."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QTimer

from ifusion.errors import IFusionError
from ifusion.study.steps.catalog.experiment import Experiment
from ifusion.study.steps.catalog.pages import HOST, Action
from ifusion.study.steps.run import StepRun
from ifusion.ui.browser.engine import SCHEME
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.browser.scheme import serve
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.study.steps.ready import ReadyScreen
from ifusion.ui.widgets import Screen

_POLL_MS = 10


def screen(host: StepHost, step: Experiment[Any], run: StepRun[Any]) -> Screen | None:
    if step.page(run.state) is None:  # interrupted just after the last choice
        host.finish()
        return None
    return ReadyScreen(host, step, run, lambda: _show_pages(host, step, run))


def _show_pages(host: StepHost, step: Experiment[Any], run: StepRun[Any]) -> None:
    from ifusion.study.steps.catalog.render import render, requested_action  # brings pandas, which browsing lacks

    state = run.state  # kept, since each reading of it checks a ranking of the whole catalog
    pending: Future[Any] | None = None  # the next state, while a thread works it out

    def is_due(url: str) -> bool:
        page = step.page(state)
        return page is not None and page.is_at(url)

    def answer(path: str) -> tuple[bytes, str] | None:
        if (page := step.page(state)) and page.is_at(f"{SCHEME}://{HOST}{path}"):
            return render(run.study, step, state, page).encode(), "text/html"
        if not path.startswith("/act?"):
            return None
        if not pending and (action := requested_action(path, state)):
            take(action, step.takes_long(state, action))
        return b"", "text/plain"

    def take(action: Action, takes_long: bool) -> None:
        nonlocal pending
        with starting_over():
            outcome = step.outcome(run, host.recorder, action)
            if outcome and takes_long:
                host.recorder.away("left", True)
                thread = ThreadPoolExecutor(1)
                pending = thread.submit(outcome)
                thread.shutdown(wait=False)
                await_pending()
            elif outcome:
                save(outcome())
                if action.leaves_page:
                    turn_page()

    def save(next_state: Any) -> None:
        nonlocal state
        run.save(next_state)
        state = next_state

    def await_pending() -> None:
        if pending and pending.done():
            with starting_over():
                save_pending()
                turn_page()
        elif pending:
            QTimer.singleShot(_POLL_MS, host, await_pending)

    def save_pending() -> None:
        nonlocal pending
        next_state, pending = pending, None
        if next_state:
            save(next_state.result())

    @contextmanager
    def starting_over() -> Iterator[None]:
        """After a fault such as a full disk, the page starts over from what was stored."""
        try:
            yield
        except IFusionError as error:
            browser.notify(str(error))
            turn_page()

    def turn_page() -> None:
        host.recorder.away("left", True)  # no page's time runs until the next has loaded, image and all
        QTimer.singleShot(0, host, show_page)

    def show_page() -> None:
        if page := step.page(state):
            browser.go(page.url)
        else:
            host.finish()

    browser = host.open_browser(BrowserOptions(allows=is_due, navigation=False, end_button=False))
    host.closing.connect(lambda: host.attempt(save_pending))
    serve(browser.profile, HOST, answer)
    browser.tab_added.connect(lambda tab: tab.loadFinished.connect(lambda: host.recorder.away("left", False)))
    host.recorder.away("left", True)
    show_page()
