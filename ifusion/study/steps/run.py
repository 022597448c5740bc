"""One person's go at one step: what the step may read of the study and the session, and where its state is kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from random import Random
from typing import Any, Generic, Literal, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict

from ifusion.i18n.translator import Translator
from ifusion.recording.recorder import Recorder
from ifusion.signals.addresses import page_id
from ifusion.signals.events import Kind
from ifusion.store.store import Store
from ifusion.study.schedule import Period, Window
from ifusion.study.settings import StudySettings

Sessions = Literal["every", "first", "last"]


class StudyContext(Protocol):
    """What a step sees of its study."""

    @property
    def settings(self) -> StudySettings: ...

    @property
    def tr(self) -> Translator: ...

    @property
    def steps(self) -> Sequence[Any]: ...

    @property
    def periods(self) -> Sequence[Period]: ...

    def file(self, name: str) -> Path: ...


class StepState(BaseModel):
    """What a step remembers, so that it can carry on after a crash. A new field needs a default."""

    model_config = ConfigDict(frozen=True, defer_build=True)


State = TypeVar("State", bound=StepState)


class StepProgress(BaseModel):
    """A step that has been reached. All steps of a session share one recording, of which each has its own stretch."""

    state: dict[str, Any] | None = None  # None until the step has made its first
    started: float = 0.0  # on the session's clock, which runs only while a browser is open
    ended: float | None = None  # None reaches to the end of the recording
    first_document: int = 1
    last_document: int | None = None

    def holds(self, document: int) -> bool:
        return self.first_document <= document and (self.last_document is None or document <= self.last_document)


class Day(BaseModel):
    """A day of a period on which the browser was open."""

    date: date
    first_document: int
    drawn: list[str] = []  # the pages to ask about, once a later day has begun


class SessionProgress(BaseModel):
    """What belongs to one session, beside its recording."""

    session: str
    receipt: str
    steps: dict[str, StepProgress] = {}  # by id, in the order reached
    camera: dict[str, Any] | None = None  # what the latest camera check settled on; None goes without
    removed: list[str] = []  # pages taken out in review
    period: int | None = None  # in a field study, from 1. The rest is for those too
    over: bool = False  # the person has gone on after its window closed
    missed: bool = False  # it was begun only then, to close the study
    unused: bool = False  # it ran out with nothing recorded, as one that is begun by agreeing can
    days: list[Day] = []
    days_late: float = 0.0  # from the window's close to the end of the steps


@dataclass(frozen=True)
class StepRun(Generic[State]):
    id: str
    type_name: str
    state_type: type[State]
    study: StudyContext
    store: Store
    session: SessionProgress
    session_number: int  # from 1. In a field study that of its period, so a person's first may be 2
    is_first: bool
    window: Window | None  # in a field study
    now: Callable[[], datetime]  # on the participant's clock
    camera_allowed: bool
    random: Random  # a pilot's is seeded. What a step draws, it keeps in its state
    earlier: Callable[[], Sequence["StepRun[Any]"]]  # the steps that this session reached before this one
    later: Callable[[], Sequence[Any]]  # the steps that this person's plan has after it
    commit: Callable[[], None]
    recorder: Callable[..., Recorder]  # `Participation.recorder`

    @property
    def progress(self) -> StepProgress:
        return self.session.steps[self.id]

    @property
    def state(self) -> State:
        return self.state_type.model_validate(self.progress.state or {})

    def is_among(self, sessions: Sessions) -> bool:
        """One that was missed is taken only for what is asked last."""
        if sessions == "last":
            return self.session_number == self.study.settings.sessions
        return not self.session.missed and (self.is_first or sessions == "every")

    def save(self, state: State) -> None:
        """If the disk refuses it, the state stays as it was."""
        before, self.progress.state = self.progress.state, state.model_dump(mode="json")
        try:
            self.commit()
        except BaseException:
            self.progress.state = before
            raise

    def pages(self, having: Kind = Kind.OPEN, since: int = 0) -> list[str]:
        """The id of each page that was opened in this step and has such an event, in order and with repeats."""
        opened = self.store.sessions.opened(self.session.session, having)
        return [page for document, page in opened if document >= since and self.progress.holds(document)]

    def last_address(self) -> str | None:
        """Where an interrupted step had got to. An address with something taken out would open another page."""
        pages = filter(None, map(self.store.pages.get, reversed(self.pages())))
        settings = self.study.settings
        whole = (page.url for page in pages if page.id == page_id(page.url, settings.id))
        return None if settings.privacy.address == "site" else next(whole, None)
