"""The camera check."""

from ifusion.gaze.source import CameraChoice
from ifusion.study.steps.camera import CameraCheck
from ifusion.study.steps.run import StepRun, StepState
from ifusion.ui.camera.check import CameraCheckScreen
from ifusion.ui.study.step_host import StepHost
from ifusion.ui.widgets import Screen


def screen(host: StepHost, step: CameraCheck, run: StepRun[StepState]) -> Screen | None:
    def choose(choice: CameraChoice) -> None:
        if host.attempt(lambda: step.choose(run, choice.stored() if choice.source else None)):
            host.finish()

    if host.without_camera:
        choose(CameraChoice(None))
        return None
    shown = CameraCheckScreen(host.camera_source, run.study.settings.camera == "required")
    shown.done.connect(choose)
    return shown
