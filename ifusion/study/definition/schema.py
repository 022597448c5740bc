"""The keys of `study.toml` that every protocol shares: the one source for the check, the desk's forms and the docs."""

from dataclasses import fields
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from ifusion.signals.addresses import UrlDetail
from ifusion.signals.rules import Rules

STUDY_FORMAT = 1
MAX_TEXT = 50_000
MAX_SCALE_POINTS = 11

Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]
FilledLine = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT)]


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


def _question_id(value: str) -> str:
    if not (len(value) <= 40 and value.isascii() and value.isidentifier() and value[0].isalpha()):
        raise ValueError("must be a letter followed by letters, digits and _, 40 at most, since it names a column")
    return value


class Question(ConfigModel):
    id: Annotated[str, AfterValidator(_question_id)]
    """Names the answer in the data set."""
    text: FilledLine
    """The question."""
    type: Literal["text", "number", "choice", "several", "scale"] = "text"
    """`choice` takes one of `options` and `several` any number. `scale` runs from `minimum` to `maximum`."""
    options: list[FilledLine] = Field(default=[], max_length=100)
    """What can be chosen. For a scale, the labels of its two ends or of every point."""
    minimum: float | None = None
    """The lowest number allowed. A scale starts at 1 unless this is given."""
    maximum: float | None = None
    """The highest number allowed. A scale ends at 5 unless this is given."""
    required: bool = False
    """Whether it must be answered."""
    ask: Literal["every", "first", "last"] = "every"
    """In which sessions it is asked."""

    @property
    def points(self) -> range:
        """Those of a scale."""
        return range(
            int(1 if self.minimum is None else self.minimum), int(5 if self.maximum is None else self.maximum) + 1
        )

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        bounds = [bound for bound in (self.minimum, self.maximum) if bound is not None]
        if self.type in ("choice", "several") and len(self.options) < 2:
            raise ValueError(f'a "{self.type}" question needs two or more options')
        if self.type in ("text", "number") and self.options:
            raise ValueError(f'a "{self.type}" question has no options; add type = "choice" to offer them')
        if self.type != "scale" and len(set(self.options)) < len(self.options):
            raise ValueError("has the same option twice")
        if self.type == "several" and any(";" in option for option in self.options):
            raise ValueError("its options cannot hold a semicolon, which separates them in the data set")
        if bounds and self.type not in ("number", "scale"):
            raise ValueError('only a "number" or "scale" question has a minimum or maximum')
        if bounds != sorted(bounds):
            raise ValueError("its minimum is above its maximum")
        if self.type == "scale":
            if any(bound % 1 for bound in bounds) or not 2 <= self.points.stop - self.points.start <= MAX_SCALE_POINTS:
                raise ValueError(f"a scale has 2 to {MAX_SCALE_POINTS} whole points")
            if len(self.options) not in (0, 2, len(self.points)):
                raise ValueError(f"a scale has labels for its two ends or for all {len(self.points)} points")
        return self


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
    """Recorded with the others. A study's session ends by its protocol, never by idling."""

    def rules(self) -> Rules:
        return Rules(**{field.name: getattr(self, field.name) for field in fields(Rules)})


class Release(ConfigModel):
    licence: FilledLine = "CC-BY-4.0"
    """The public release's licence: an SPDX id, or any text."""
    authors: list[FilledLine] = Field(default=[], max_length=100)
    """Who is credited for the public release."""
    citation: Prose = ""
    """How to cite it. Made from the title and the authors if empty."""


class StudySettings(ConfigModel):
    format: int = Field(ge=1)
    """The version of this file's format."""
    id: Annotated[str, AfterValidator(_study_id)]
    """Tells this study's results from any other's, and salts its page ids. Made by `study new`."""
    public_key: Line
    """Results are encrypted to this, the public half of `researcher.key`. Made by `study new`."""
    protocol: Line
    """What participants do. Its settings are in the table of the same name."""
    title: FilledLine
    """The study's name, as participants see it."""
    introduction: Prose = ""
    """Opens the consent screen: who runs the study, why, and for how long the data is kept."""
    contact: Line = ""
    """Whom to ask, and whom to tell in order to withdraw later."""
    instructions: Prose = ""
    """Shown just before the task begins."""
    how_to_return: Prose = ""
    """Where participants send their results file. Web and email addresses in it become buttons."""
    completion_code: Line = ""
    """Shown after the last session, for recruitment platforms."""
    debriefing: Prose = ""
    """Shown after the last session."""
    language: Line = ""
    """Of the program's own texts: `en` or `de`. Empty follows each participant's, or is `en` with any `[texts]`."""
    sessions: int = Field(default=1, ge=1, le=100)
    """How many sittings each participant has. Each gives one results file."""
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
    before: list[Question] = Field(default=[], max_length=200)
    """Questions asked before the task."""
    after: list[Question] = Field(default=[], max_length=200)
    """Questions asked after the task."""
    texts: dict[str, dict[str, Any]] = Field(default={})
    """Replacements for the program's own texts."""
