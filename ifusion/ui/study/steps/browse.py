"""Browsing against the clock."""

import math

from PySide6.QtCore import QTimer

from ifusion.i18n import tr
from ifusion.study.run.review import clock_text
from ifusion.study.steps.browse import Browse, BrowseState
from ifusion.study.steps.rate import asking_after_each_page
from ifusion.study.steps.run import StepRun
from ifusion.ui.browser.options import DEFAULT_SEARCH, BrowserOptions
from ifusion.ui.capture.recorded_browser import RecordedBrowser
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.study.steps.field_browsing import FieldBrowsing
from ifusion.ui.study.steps.page_judge import PageJudge
from ifusion.ui.study.steps.ready import ReadyScreen
from ifusion.ui.study.steps.task_panel import TaskPanel
from ifusion.ui.widgets import Screen

_WARNING = 60.0  # seconds before the end


def screen(host: StepHost, step: Browse, run: StepRun[BrowseState]) -> Screen:
    return ReadyScreen(host, step, run, lambda: _browse(host, step, run))


def _add_panel(host: StepHost, recorded: RecordedBrowser, step: Browse, run: StepRun[BrowseState]) -> TaskPanel | None:
    if not ((task := step.task_in_sight(run.study)) or step.answer):
        return None

    def keep(answer: str) -> None:
        run.save(run.state.model_copy(update={"answer": answer}))

    def follow(is_in_use: bool) -> None:
        host.recorder.away("panel", is_in_use)
        recorded.refresh()

    panel = TaskPanel(task, step.answer, run.state.answer, keep)
    recorded.browser.set_panel(panel)
    panel.watch_input()
    panel.in_use.connect(follow)
    host.closing.connect(lambda: panel.in_use.disconnect(follow))
    host.closing.connect(panel.save)
    return panel


def _browse(host: StepHost, step: Browse, run: StepRun[BrowseState]) -> None:
    browser = host.open_browser(
        BrowserOptions(
            start_url=step.start_page,
            allows=step.records if step.outside == "block" else lambda url: True,
            end_button=step.finish_early or step.until == "period-end",
            search_url=step.search or DEFAULT_SEARCH,
            areas=[(area.name, area.selector) for area in step.areas],
        )
    )
    recorded, rate = host.recorded_browser, asking_after_each_page(run)
    assert recorded is not None
    panel = _add_panel(host, recorded, step, run)
    judge = PageJudge(host, recorded, rate, run) if rate else None

    def finish() -> None:
        if panel is None or panel.may_finish():
            host.finish()
        elif not browser.isVisible():  # the panel says what is missing
            recorded.present()

    browser.open_tab(run.last_address() or step.start_page)
    if step.until == "period-end":
        field = FieldBrowsing(host, recorded, step, run)
        browser.end_requested.connect(lambda: field.offer_break(finish))
        return
    browser.end_requested.connect(finish)
    warned = step.minutes * 60 < 2 * _WARNING

    def count_down() -> None:
        nonlocal warned
        left = step.minutes * 60 - (host.recorder.seconds - run.progress.started) + (judge.seconds if judge else 0)
        if left <= 0:
            host.finish(tr("study.time_up"))
        elif left <= _WARNING:
            browser.indicator.set_countdown(tr("study.time_left", time=clock_text(left)))
            if not warned:
                warned = True
                browser.notify(tr("study.time_nearly_up"))
        else:  # ticking seconds would draw the eye from the page
            browser.indicator.set_countdown(tr("study.minutes_left", minutes=math.ceil(left / 60)))

    timer = QTimer(host, interval=250)
    timer.timeout.connect(count_down)
    timer.start()
    count_down()
