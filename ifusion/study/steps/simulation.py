"""A scripted participant's hands and eyes: the events of reading a page, on a clock that only the script moves."""

from collections.abc import Sequence
from random import Random
from typing import Any

from ifusion.recording.document import Document
from ifusion.recording.recorder import Recorder
from ifusion.signals.events import Kind
from ifusion.study.steps.run import StepRun

INTERESTED, RANDOM = "interested", "random"  # behaviours: reading follows interest, or does not
Happening = tuple[float, Kind, dict[str, Any]]  # an event, at these seconds into a view
SCRIPTED_ANSWER = "A scripted answer."


def _clipped(value: float) -> float:
    return min(1.0, max(0.0, value))


class SimulatedParticipant:
    """Takes one step."""

    def __init__(
        self, run: StepRun[Any], seed: int, behaviour: str = INTERESTED, interest: dict[str, float] | None = None
    ) -> None:
        self.run, self.random, self.behaviour = run, run.random, behaviour
        self.seed = seed  # the same for every participant of a pilot, for what they have in common
        self.interest = {} if interest is None else interest  # by page id, as a z-score; handed on from step to step
        self.now = 0.0
        self._recorder: Recorder | None = None

    @property
    def recorder(self) -> Recorder:
        if self._recorder is None:
            self._recorder = self.run.recorder({}, clock=lambda: self.now, watch_sleep=False)
        return self._recorder

    def close(self) -> None:
        if self._recorder:
            self._recorder.close()

    def own_random(self, topic: str) -> Random:
        """Gives the same numbers to this participant in every session."""
        return Random(f"{self.run.store.folder.path.name} {topic}")

    def wait(self, seconds: float) -> None:
        self.now += seconds

    def read(
        self,
        page: str | Document,
        title: str,
        seconds: float,
        engagement: float = 0.0,
        words: int = 300,
        also: Sequence[Happening] = (),
    ) -> None:
        """Stay on a page this long. A higher engagement, as a z-score, scrolls, keeps and looks more."""
        recorder, random = self.recorder, self.random
        document = recorder.open(page, "link") if isinstance(page, str) else page
        recorder.show(document)
        recorder.describe(document, title)
        recorder.note(document, Kind.WORDS, count=words)

        scrolls = round(max(0.0, random.gauss(seconds**0.7 * (0.5 + 0.15 * engagement), 1)))
        actions: list[tuple[Kind, dict[str, Any]]] = [(Kind.SCROLL, {"by": "wheel"})] * scrolls
        actions.append((Kind.DEPTH, {"share": round(_clipped(0.2 + scrolls * 100 / words), 2)}))
        actions.append((Kind.INPUT, {"mouse": round(random.random() * min(1.0, seconds), 2)}))
        if random.gauss(engagement, 1) > 2:
            actions.append((random.choice([Kind.PRINT, Kind.SAVE, Kind.BOOKMARK]), {}))
        timeline = [(random.uniform(0, seconds), *action) for action in actions] + list(also)
        if self.run.session.camera is not None:
            every = self.run.study.settings.measures.sample_every
            for count in range(int(seconds / every) + 1):
                degree = _clipped(random.gauss(0.7 + 0.1 * engagement, 0.2))
                timeline.append((count * every, Kind.GAZE, {"cd": round(degree, 3)}))

        began = self.now
        for time, kind, details in sorted(timeline, key=lambda entry: entry[0]):
            self.now = began + time
            if kind is Kind.GAZE:
                recorder.sample(details)
            else:
                recorder.note(document, kind, **details)
        self.now = began + seconds
        recorder.note(document, Kind.CLICK)
