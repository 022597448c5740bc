"""One session of an experiment: joins its state machine to the recorder and the store, for windows and pilots."""

from ifusion.recording.recorder import Recorder
from ifusion.study.run.participation import Participation
from ifusion.study.steps.base import State
from ifusion.study.steps.catalog.experiment import Experiment
from ifusion.study.steps.catalog.pages import Action, CatalogPage


class ExperimentRun:
    """Carries on from the stored state, if there is one."""

    def __init__(self, participation: Participation, recorder: Recorder) -> None:
        self._participation, self._recorder = participation, recorder
        self.study = participation.study
        assert isinstance(self.study.protocol, Experiment)
        self.experiment = self.study.protocol
        if not self.state:
            participation.save_state(self.experiment.begin(self.study, participation.random.randrange(10**9)))

    @property
    def state(self) -> State:
        return self._participation.sitting.state

    @property
    def step(self) -> CatalogPage | None:
        return self.experiment.step(self.state)

    def act(self, action: Action) -> bool:
        """Commit an action, unless the present page does not offer it."""
        if not self.experiment.allows(self.state, action):
            return False
        step, seconds = self.step, self.state["seconds"]
        if step and step.is_recorded and action.leaves_page:
            seconds = {**seconds, **self._final_time(step.page)}
        self._participation.save_state(self.experiment.act(self.study, self.state, action, seconds))
        return True

    def _final_time(self, page: str) -> dict[str, float]:
        """The sum of its views, as an interruption shows a page again. Nothing if recording was paused throughout."""
        self._recorder.show(None)  # the time ends here, not when the next page has loaded
        self._recorder.flush()
        session = self._participation.session
        assert session is not None
        times = [view.reading_time for view in self._participation.store.sessions.fold(session) if view.page == page]
        return {page: round(sum(times), 3)} if times else {}
