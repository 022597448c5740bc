"""The screen before a task. Nothing is timed or recorded until the person says so."""

from collections.abc import Callable
from typing import Any

from ifusion.i18n import tr
from ifusion.study.steps.base import Task
from ifusion.study.steps.run import StepRun
from ifusion.ui.study.frame import StepScreen
from ifusion.ui.study.period_texts import open_text
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.widgets import Card, label


class ReadyScreen(StepScreen):
    def __init__(self, host: StepHost, task: Task[Any], run: StepRun[Any], begin: Callable[[], None]) -> None:
        recorded, sessions = run.store.sessions.get(run.session.session), run.study.settings.sessions
        resuming = recorded is not None and recorded.seconds > run.progress.started
        super().__init__(tr("study.resume_title" if resuming else "study.ready_title"))
        if run.window:
            self.column.addWidget(label(open_text(run.session_number, sessions, run.window), "strong"))
        elif sessions > 1:
            self.column.addWidget(label(tr("study.session", number=run.session_number, total=sessions), "quiet"))
        paragraphs = (
            tr("study.resume_note") if resuming and not run.window else "",
            task.outline(run.study),
            task.instructions,
        )
        self.column.addWidget(Card(*(label(text) for text in paragraphs if text)))
        self.first = self.add_footer(tr("study.go_on" if resuming else "study.begin"), lambda: host.attempt(begin))
        self.column.addStretch(1)
