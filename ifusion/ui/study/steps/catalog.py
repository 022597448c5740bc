"""Basket and pairs: the experiment's pages, served to the recorded browser."""

from typing import Any

from PySide6.QtCore import QTimer

from ifusion.errors import IFusionError
from ifusion.study.steps.catalog.experiment import Experiment
from ifusion.study.steps.catalog.pages import HOST
from ifusion.study.steps.run import StepRun
from ifusion.ui.browser.engine import SCHEME
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.browser.scheme import serve
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.study.steps.ready import ReadyScreen
from ifusion.ui.widgets import Screen


def screen(host: StepHost, step: Experiment[Any], run: StepRun[Any]) -> Screen | None:
    if step.page(run.state) is None:  # interrupted just after the last choice
        host.finish()
        return None
    return ReadyScreen(host, step, run, lambda: _show_pages(host, step, run))


def _show_pages(host: StepHost, step: Experiment[Any], run: StepRun[Any]) -> None:
    from ifusion.study.steps.catalog.render import render, requested_action  # brings pandas, which browsing lacks

    def is_due(url: str) -> bool:
        page = step.page(run.state)
        return page is not None and page.is_at(url)

    def answer(path: str) -> tuple[bytes, str] | None:
        if (page := step.page(run.state)) and page.is_at(f"{SCHEME}://{HOST}{path}"):
            return render(run.study, step, run.state, page).encode(), "text/html"
        if not path.startswith("/act?"):
            return None
        action = requested_action(path, run.state)
        try:
            if action and step.commit(run, host.recorder, action) and action.leaves_page:
                turn_page()
        except IFusionError as error:  # such as a full disk: the page starts over from what was stored
            browser.notify(str(error))
            turn_page()
        return b"", "text/plain"

    def turn_page() -> None:
        host.recorder.away("left", True)  # no page's time runs until the next has loaded, image and all
        QTimer.singleShot(0, host, show_page)

    def show_page() -> None:
        if page := step.page(run.state):
            browser.go(page.url)
        else:
            host.finish()

    browser = host.open_browser(BrowserOptions(allows=is_due, navigation=False, end_button=False))
    serve(browser.profile, HOST, answer)
    browser.tab_added.connect(lambda tab: tab.loadFinished.connect(lambda: host.recorder.away("left", False)))
    host.recorder.away("left", True)
    show_page()
