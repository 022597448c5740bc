"""How far one person has come: their plan, their place in it, and each session's state."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ifusion.errors import IFusionError
from ifusion.store.database import StorageError
from ifusion.study.results.bundle import FORMAT_1_PLAN, Consent, Plan
from ifusion.study.schedule import Window
from ifusion.study.steps.run import SessionProgress

PROGRESS_VERSION = 2


class Phase(StrEnum):
    """In order. Consent comes first, and is not here because nothing is stored before it."""

    IDENTITY = "identity"
    WAITING = "waiting"  # for the first period of a field study. For a later one, the wait is in FINISHED
    STEPS = "steps"
    REVIEW = "review"
    FINISHED = "finished"


class _Versioned(BaseModel):
    version: int = PROGRESS_VERSION


class Progress(_Versioned):
    title: str
    session_count: int
    consent: Consent
    events_version: int = 1  # when consent was given. Later signals were not agreed to, and are not recorded
    participant: str  # until it is confirmed, the id on offer
    own_computer: bool = False
    pilot: bool = False
    stopped_early: bool = False  # in the last of `sessions`, after which there is no other
    windows: list[Window] = []  # of a field study's periods, fixed at consent
    phase: Phase = Phase.IDENTITY
    plan: Plan = Plan()  # drawn when the id is confirmed, and the same in each session
    index: int = Field(default=0, ge=0)  # of the present step in the plan
    sessions: Annotated[list[SessionProgress], Field(min_length=1)]  # those begun

    @property
    def place(self) -> str:
        """The present step's id, or the phase around the steps."""
        return self.plan.steps[self.index].id if self.phase is Phase.STEPS else self.phase.value

    @property
    def complete(self) -> bool:
        """Whether no session is left to take."""
        is_last = self.stopped_early or self.number_of(self.sessions[-1]) >= self.session_count
        return self.phase is Phase.FINISHED and is_last

    @property
    def missed_every_period(self) -> bool:
        return all(each.unused for each in self.sessions)

    @property
    def keeps_only_results(self) -> bool:
        """Whether the browsing is to go, so that the next person at this computer cannot read it."""
        return self.complete and not self.own_computer

    @property
    def sealed(self) -> list[SessionProgress]:
        """The sessions that have a results file."""
        return self.sessions[: None if self.phase is Phase.FINISHED else -1]

    def number_of(self, session: SessionProgress) -> int:
        return session.period or self.sessions.index(session) + 1

    def belongs_to(self, participant: str) -> bool:
        return self.phase is not Phase.IDENTITY and self.participant.casefold() == participant.strip().casefold()


def parse_progress(text: str | bytes, source: Path) -> Progress:
    try:
        version = _Versioned.model_validate_json(text).version
        if version > PROGRESS_VERSION:
            raise IFusionError(f"{source} was written by a newer iFusion. Update this one to open it.")
        stored = json.loads(text)
        return Progress.model_validate(_from_version_1(stored) if version == 1 else stored)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise StorageError(f"{source}: it is damaged; restore it from a backup, or move it away") from error


def _from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """Its fixed stages are the steps into which a study of format 1 is expanded."""
    ids, stage, sessions = [each.id for each in FORMAT_1_PLAN.steps], old["step"], []
    for each in old["sittings"]:
        states: dict[str, Any] = {when: {"answers": answers} for when, answers in each["answers"].items()}
        states |= {"task": each["state"] or None, "rating": {}}
        reached = ids
        if each is old["sittings"][-1] and stage not in (Phase.REVIEW, Phase.FINISHED):
            reached = ids[: ids.index(stage) + 1] if stage in ids else []
            if stage in ("before", "after"):
                states[stage] = {"entries": each["entries"]}
        steps = {name: {"state": states.get(name)} for name in reached if name in states or name == stage}
        sessions.append({**each, "steps": steps})
    place = {"phase": Phase.STEPS, "index": ids.index(stage)} if stage in ids else {"phase": stage}
    renamed = {"version": PROGRESS_VERSION, "session_count": old["sessions"], "sessions": sessions}
    return {**old, **renamed, **place, "plan": FORMAT_1_PLAN}
