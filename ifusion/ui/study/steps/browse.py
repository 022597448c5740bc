"""Browsing against the clock."""

import math

from PySide6.QtCore import QTimer

from ifusion.i18n import tr
from ifusion.study.run.review import clock_text
from ifusion.study.steps.browse import Browse
from ifusion.study.steps.run import StepRun, StepState
from ifusion.ui.browser.options import DEFAULT_SEARCH, BrowserOptions
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.study.steps.ready import ReadyScreen
from ifusion.ui.widgets import Screen

_WARNING = 60.0  # seconds before the end


def screen(host: StepHost, step: Browse, run: StepRun[StepState]) -> Screen:
    return ReadyScreen(host, step, run, lambda: _browse(host, step, run))


def _browse(host: StepHost, step: Browse, run: StepRun[StepState]) -> None:
    browser = host.open_browser(
        BrowserOptions(
            start_url=step.start_page,
            allows=step.records if step.outside == "block" else lambda url: True,
            end_button=step.finish_early,
            search_url=step.search or DEFAULT_SEARCH,
            areas=[(area.name, area.selector) for area in step.areas],
        )
    )
    browser.end_requested.connect(host.finish)
    browser.open_tab(run.last_address() or step.start_page)
    warned = step.minutes * 60 < 2 * _WARNING

    def count_down() -> None:
        nonlocal warned
        left = step.minutes * 60 - (host.recorder.seconds - run.progress.started)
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
