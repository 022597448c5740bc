"""The camera check, whose outcome holds for the rest of the session or until the next check."""

from collections.abc import Mapping
from typing import Any

from ifusion.errors import InputError
from ifusion.study.steps.base import Step
from ifusion.study.steps.run import StepRun, StepState
from ifusion.study.steps.simulation import SimulatedParticipant


class CameraCheck(Step[StepState]):
    """Sets up the camera, for those who allowed it. A study that lists none gets one before its first task."""

    type_name = "camera"
    needs_window = True

    def applies(self, run: StepRun[StepState]) -> bool:
        return run.camera_allowed

    def choose(self, run: StepRun[StepState], camera: Mapping[str, Any] | None) -> None:
        """`camera` is a stored CameraChoice, or None to go without."""
        if camera is None and run.study.settings.camera == "required":
            raise InputError(run.study.tr("study.camera_needed"))
        run.session.camera = None if camera is None else dict(camera)
        run.commit()

    def simulate(self, run: StepRun[StepState], participant: SimulatedParticipant) -> None:
        self.choose(run, {})
