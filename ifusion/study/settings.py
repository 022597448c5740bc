"""The keys of `study.toml` that do not belong to a step: the one source for the check, forms and docs."""

import re
from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from ifusion.signals.addresses import UrlDetail
from ifusion.signals.declarations import EVENTS_VERSION
from ifusion.signals.rules import Rules

STUDY_FORMAT = 2
MAX_TEXT = 50_000
MAX_CONDITIONS = 20
BACKSLASH = "a backslash in text must be doubled, as in S:\\\\results"
PARTICIPANT, CONDITION = "{participant}", "{condition}"  # are filled in wherever a step's settings hold them


def _name(value: str) -> str:
    # It stands in addresses and in the data set as it is.
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", value):
        raise ValueError("must be a letter followed by letters, digits, - and _, 40 at most")
    return value


Key = tuple[str | int, ...]
Name = Annotated[str, AfterValidator(_name)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]
FilledLine = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT)]


@dataclass(frozen=True)
class Mistake:
    key: Key  # where in the study file, such as ("steps", 2, "domains", 0)
    cause: str


def filled_in(value: Any, blank: str, text: str) -> Any:
    """A setting with `blank` replaced in each of its texts, at any depth."""
    match value:
        case str():
            return value.replace(blank, text)
        case list():
            return [filled_in(each, blank, text) for each in value]
        case dict():
            return {name: filled_in(each, blank, text) for name, each in value.items()}
        case BaseModel():
            return value.model_copy(
                update={name: filled_in(getattr(value, name), blank, text) for name in value.model_fields_set}
            )
    return value


class ConfigModel(BaseModel):
    """A table of the study file. The docstring under a key is its help, in the docs and at the desk."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, use_attribute_docstrings=True, defer_build=True
    )


def _study_id(value: str) -> str:
    # It names a folder on the participant's computer.
    if not (8 <= len(value) <= 64 and value.isascii() and value.replace("-", "").isalnum() and value == value.lower()):
        raise ValueError("must be 8 to 64 small letters, digits and hyphens")
    return value


class Privacy(ConfigModel):
    address: UrlDetail = "full"
    """How much of an address is kept: all but its secrets, nothing after `?`, or only the site."""
    keep_searches: bool = False
    """Whether search terms stay in addresses and titles. What is entered in other forms never does."""


class Measures(ConfigModel):
    idle_limit: float = Field(default=Rules.idle_limit, gt=0, le=86_400)
    """Seconds that a stretch with no sign of the person can add to RT."""
    active_limit: float = Field(default=Rules.active_limit, gt=0, le=86_400)
    """Seconds with no sign of the person after which a stretch adds nothing to ActiveTime."""
    looking_from: float = Field(default=Rules.looking_from, ge=0, le=1)
    """The concentration degree from which a camera sample is a sign of the person."""
    redirect_within: float = Field(default=Rules.redirect_within, ge=0, le=60)
    """An untouched page that leaves by itself within this many seconds is a redirect, not a view."""
    scroll_gap: float = Field(default=Rules.scroll_gap, gt=0, le=10)
    """Wheel and touchpad input closer than this many seconds is one scroll gesture."""
    sample_every: float = Field(default=Rules.sample_every, ge=0.5, le=600)
    """Seconds between camera samples."""
    session_idle: float = Field(default=Rules.session_idle, gt=0, le=86_400)
    """Recorded with the others. A study's session ends by its steps, never by idling."""

    def rules(self) -> Rules:
        return Rules(**{field.name: getattr(self, field.name) for field in fields(Rules)})


class Release(ConfigModel):
    licence: FilledLine = "CC-BY-4.0"
    """The public release's licence: an SPDX id, or any text."""
    authors: list[FilledLine] = Field(default=[], max_length=100)
    """Who is credited for the public release."""
    citation: Prose = ""
    """How to cite it. Made from the title and the authors if empty."""


class Conditions(ConfigModel):
    between: list[Name] = Field(default=[], max_length=MAX_CONDITIONS)
    """Conditions of which each participant gets one."""
    within: list[Name] = Field(default=[], max_length=MAX_CONDITIONS)
    """Conditions that each participant goes through, in a group that has `within`."""


class StudySettings(ConfigModel):
    format: int = Field(ge=1)
    """The version of this file's format."""
    id: Annotated[str, AfterValidator(_study_id)]
    """Tells this study's results from any other's, and salts its page ids. Made by `study new`."""
    public_key: Line
    """Results are encrypted to this, the public half of `researcher.key`. Made by `study new`."""
    title: FilledLine
    """The study's name, as participants see it."""
    introduction: Prose = ""
    """Opens the consent screen: who runs the study, why, and for how long the data is kept."""
    contact: Line = ""
    """Whom to ask, and whom to tell in order to withdraw later."""
    how_to_return: Prose = ""
    """Where participants send their results file. Web and email addresses in it become buttons."""
    completion_code: Line = ""
    """Shown after the last session, for recruitment platforms."""
    debriefing: Prose = ""
    """Shown after the last session."""
    language: Line = ""
    """Of the program's own texts: `en` or `de`. Empty follows each participant's, or is `en` with any `[texts]`."""
    sessions: int = Field(default=1, ge=1, le=100)
    """How many times each participant goes through the steps. Each session gives one results file."""
    camera: Literal["off", "optional", "required"] = "optional"
    """Whether the camera measures concentration. Participants agree to it separately."""
    participant_ids: Literal["random", "typed"] = "random"
    """Whether an id is made for each participant or typed by them. `run --participant` gives one instead."""
    ask_to_publish: bool = True
    """Whether participants are asked if their numbers may be published. A release holds only those who agree."""
    show_preferences: bool = True
    """Whether participants may see what was inferred about them, after their last session."""
    privacy: Privacy = Field(default_factory=Privacy)
    measures: Measures = Field(default_factory=Measures)
    release: Release = Field(default_factory=Release)
    texts: dict[str, dict[str, Any]] = Field(default={})
    """Replacements for the program's own texts."""

    @property
    def events_version(self) -> int:
        """A study of format 1 records no later signal, since its participants agreed to none."""
        return 1 if self.format == 1 else EVENTS_VERSION
