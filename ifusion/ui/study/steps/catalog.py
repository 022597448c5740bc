"""The task of the basket and pairs protocols: the experiment's pages, served to the recorded browser."""

from PySide6.QtCore import QTimer

from ifusion.errors import IFusionError
from ifusion.study.run.experiment import ExperimentRun
from ifusion.study.steps.catalog.pages import HOST
from ifusion.ui.browser.engine import SCHEME
from ifusion.ui.browser.options import BrowserOptions
from ifusion.ui.browser.scheme import serve
from ifusion.ui.study.task_host import TaskHost


def run_experiment(stage: TaskHost) -> None:
    from ifusion.study.steps.catalog.render import render, requested_action  # brings pandas, which surfing does without

    run = ExperimentRun(stage.participation, stage.recorder)
    if run.step is None:  # interrupted just after the last choice
        stage.finish()
        return

    def is_due(url: str) -> bool:
        return run.step is not None and run.step.is_at(url)

    def answer(path: str) -> tuple[bytes, str] | None:
        if run.step and is_due(f"{SCHEME}://{HOST}{path}"):
            return render(run.study, run.experiment, run.state, run.step).encode(), "text/html"
        if not path.startswith("/act?"):
            return None
        action = requested_action(path, run.state)
        try:
            if action and run.act(action) and action.leaves_page:
                turn_page()
        except IFusionError as error:  # such as a full disk: the page starts over from what was stored
            browser.notify(str(error))
            turn_page()
        return b"", "text/plain"

    def turn_page() -> None:
        stage.recorder.away("left", True)  # no page's time runs until the next has loaded, image and all
        QTimer.singleShot(0, stage, show_step)

    def show_step() -> None:
        if run.step:
            browser.go(run.step.url)
        else:
            stage.finish()

    browser = stage.browse(BrowserOptions(allows=is_due, navigation=False, end_button=False))
    serve(browser.profile, HOST, answer)
    browser.tab_added.connect(lambda tab: tab.loadFinished.connect(lambda: stage.recorder.away("left", False)))
    stage.recorder.away("left", True)
    show_step()
