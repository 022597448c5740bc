"""The task of Li's protocol: browsing against the clock."""

import math

from PySide6.QtCore import QTimer

from ifusion.i18n import tr
from ifusion.signals.events import Kind
from ifusion.study.run.review import clock_text
from ifusion.study.steps.browse import Surfing
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.study.task_host import TaskHost

_WARNING = 60.0  # seconds before the end


def surf(stage: TaskHost) -> None:
    surfing = stage.study.protocol
    assert isinstance(surfing, Surfing)
    browser = stage.browse(
        BrowserOptions(
            start_url=surfing.start_page,
            allows=surfing.records if surfing.outside == "block" else lambda url: True,
            end_button=surfing.finish_early,
        )
    )
    browser.end_requested.connect(stage.finish)
    browser.open_tab(_last_address(stage) or surfing.start_page)
    warned = surfing.minutes * 60 < 2 * _WARNING

    def count_down() -> None:
        nonlocal warned
        left = surfing.minutes * 60 - stage.recorder.seconds
        if left <= 0:
            stage.finish(tr("study.time_up"))
        elif left <= _WARNING:
            browser.indicator.set_countdown(tr("study.time_left", time=clock_text(left)))
            if not warned:
                warned = True
                browser.notify(tr("study.time_nearly_up"))
        else:  # ticking seconds would draw the eye from the page
            browser.indicator.set_countdown(tr("study.minutes_left", minutes=math.ceil(left / 60)))

    timer = QTimer(stage, interval=250)
    timer.timeout.connect(count_down)
    timer.start()
    count_down()


def _last_address(stage: TaskHost) -> str | None:
    """Where an interrupted session had got to."""
    store = stage.participation.store
    events = reversed(store.sessions.events(stage.participation.sitting.session))
    page = next((store.pages.get(event.details["page"]) for event in events if event.kind is Kind.OPEN), None)
    return page.url if page else None
