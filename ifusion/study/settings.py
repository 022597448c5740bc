"""The keys of `study.toml` that do not belong to a step: the one source for the check, forms and docs."""

import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationInfo,
    field_validator,
    model_validator,
)

from ifusion.signals.addresses import UrlDetail
from ifusion.signals.rules import Rules

STUDY_FORMAT = 2
MAX_TEXT = 50_000
MAX_CONDITIONS = 20
MAX_SESSIONS = 100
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


def _is_this_computer(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _secure_address(value: str) -> str:
    """Strict enough that every parser finds the same host in it."""
    if not value:
        return value
    found = re.fullmatch(r"(https?)://([\w.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?([/?#][^\s\\]*)?", value, re.I)
    if not found or int(found[3] or 0) > 65_535:
        raise ValueError("must be a web address that begins with https://, with no space, name or password in it")
    if found[1].lower() == "http" and not _is_this_computer(found[2].lower().strip("[]")):
        raise ValueError("must begin with https://; plain http is only for this computer")
    return value


SecureAddress = Annotated[Line, AfterValidator(_secure_address)]
_LINKS = {  # the shape of each service's address, and an example
    "webdav": (r"[^?#]+", "the folder's address, with no ? or #, such as https://files.example.org/drop/"),
    "nextcloud": (
        r"([^?#]+?)(?:/index\.php)?/s/([\w-]+)/?(?:[?#].*)?",
        "the share's link, such as https://cloud.example.org/s/TOKEN",
    ),
    "datapipe": (
        r"([^?#]+)/admin/([A-Za-z0-9]+)/?",
        "the experiment's page, as in https://pipe.jspsych.org/admin/EXPERIMENT_ID",
    ),
}


class Send(ConfigModel):
    to: Literal["off", "webdav", "nextcloud", "datapipe"] = "off"
    """The service to which a participant uploads their results file with one click."""
    address: SecureAddress = ""
    """The WebDAV folder, Nextcloud's drop link, or the experiment's page at DataPipe. The consent names its host."""
    username: Line = ""
    """For a WebDAV folder that asks for one."""
    password: Line = ""
    """For that folder, or for a protected drop link. Participants can read it, so it must allow only uploading."""

    @field_validator("address")
    @classmethod
    def _suits_service(cls, address: str, info: ValidationInfo) -> str:
        if address and (link := _LINKS.get(info.data.get("to", ""))) and not re.fullmatch(link[0], address):
            raise ValueError(f"must be {link[1]}")
        if PARTICIPANT in address or CONDITION in address:
            raise ValueError("is the same for everyone, so nothing in braces is filled in")
        return address

    @model_validator(mode="after")
    def _is_whole(self) -> "Send":
        if self.is_on and not self.address:
            raise ValueError(f"needs an address: {_LINKS[self.to][1]}")
        if self.address and "to" not in self.model_fields_set:
            raise ValueError('needs to = "webdav", "nextcloud" or "datapipe"')
        return self

    @property
    def is_on(self) -> bool:
        return self.to != "off"

    @property
    def host(self) -> str:
        return urlsplit(self.address).hostname or ""

    def root_and_id(self) -> tuple[str, str]:
        """The service's own address, and the share's token or the experiment's id."""
        found = re.fullmatch(_LINKS[self.to][0], self.address)
        assert found is not None
        return found[1], found[2]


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
    """Where participants send their results file, or with `[send]` if that fails. Addresses in it become buttons."""
    completion_code: Line = ""
    """Shown after the last session, for recruitment platforms. With `[send]`, once the file has arrived or is saved."""
    completion_link: SecureAddress = ""
    """Offered at the same time, such as Prolific's. It opens in the participant's usual browser."""
    debriefing: Prose = ""
    """Shown after the last session."""
    language: Line = ""
    """Of the program's own texts: `en` or `de`. Empty follows each participant's, or is `en` with any `[texts]`."""
    sessions: int = Field(default=1, ge=1, le=MAX_SESSIONS)
    """How many times each participant goes through the steps. Each gives one results file. Not with `[[periods]]`."""
    camera: Literal["off", "optional", "required"] = "optional"
    """Whether the camera measures concentration. Participants agree to it separately."""
    participant_ids: Literal["random", "typed"] = "random"
    """Whether an id is made for each participant or typed by them. `run --participant` gives one instead."""
    ask_to_publish: bool = True
    """Whether participants are asked if their numbers may be published. A release holds only those who agree."""
    show_preferences: bool = True
    """Whether participants may see what was inferred about them, after their last session."""
    count_removed: bool = True
    """Whether results say how many pages were removed in review. The consent then says so."""
    send: Send = Field(default_factory=Send)
    privacy: Privacy = Field(default_factory=Privacy)
    measures: Measures = Field(default_factory=Measures)
    release: Release = Field(default_factory=Release)
    texts: dict[str, dict[str, Any]] = Field(default={})
    """Replacements for the program's own texts."""
