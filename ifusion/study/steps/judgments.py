"""The questions that a study asks about each page, and the answers that a step keeps."""

from collections.abc import Callable, Collection, Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from ifusion.recording.rating_queue import RatingQueue, RatingRequest
from ifusion.signals.recording import Rating
from ifusion.signals.scale import HIGHEST_POINT, Scale
from ifusion.study.settings import ConfigModel, FilledLine
from ifusion.study.steps.run import StepRun, StepState
from ifusion.tables.schema import judgment_name

MOST_JUDGMENTS = 10


class Judgment(ConfigModel):
    id: Annotated[str, AfterValidator(judgment_name)]
    """Names its column in the data set. The study's first judgment is `ER` instead, which the models predict."""
    text: FilledLine
    """The question, such as "How useful was this page for your task?"."""
    minimum: int = Field(default=1, ge=0, le=HIGHEST_POINT)
    """The scale's lowest point."""
    maximum: int = Field(default=5, ge=0, le=HIGHEST_POINT)
    """Its highest."""
    labels: list[FilledLine] = Field(default=[], max_length=HIGHEST_POINT + 1)
    """The labels of its two ends, or of every point."""

    @property
    def scale(self) -> Scale:
        return Scale(self.id, self.text, self.minimum, self.maximum, tuple(self.labels))

    @model_validator(mode="after")
    def _is_a_scale(self) -> Self:
        if (points := len(self.scale.points)) < 2:
            raise ValueError("its maximum must be above its minimum")
        if len(self.labels) not in (0, 2, points):
            raise ValueError(f"a scale has labels for its two ends or for all {points} points")
        return self


class JudgedState(StepState):
    ratings: list[Rating] | None = None

    def without(self, pages: Collection[str]) -> Self:
        kept = self.ratings and [rating for rating in self.ratings if rating.page not in pages]
        return self.model_copy(update={"ratings": kept})


class JudgmentQueue(RatingQueue):
    """Keeps its answers in a step's state: the store has room only for one rating of interest a page and session."""

    def __init__(
        self, run: StepRun[Any], requests: list[RatingRequest], given: Sequence[Rating], clock: Callable[[], float]
    ) -> None:
        self._run, self._given = run, list(given)
        super().__init__(run.store, requests, clock)

    def _unanswered(self, requests: list[RatingRequest]) -> list[RatingRequest]:
        answered = {rating.page for rating in self._given}
        return [request for request in requests if request.page not in answered]

    def _keep(self, request: RatingRequest, value: int | None, further: tuple[int, ...], latency: float) -> None:
        position = max((rating.position for rating in self._given), default=0) + 1
        self._save([*self._given, Rating(request.page, value, position, round(latency, 3), request.prompt, further)])

    def _drop(self, request: RatingRequest) -> None:
        self._save([rating for rating in self._given if rating.page != request.page])

    def _save(self, ratings: list[Rating]) -> None:
        self._run.save(self._run.state.model_copy(update={"ratings": ratings}))
        self._given = ratings
