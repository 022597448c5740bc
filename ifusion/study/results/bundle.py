"""One session's results as the one encrypted file that a participant returns: age, around gzip, around JSON lines.

The first line names the format and its version, so that any later iFusion can refuse or upgrade the second.
"""

import gzip
import io
import json
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import pyrage
from pydantic import AfterValidator, BaseModel, ConfigDict, FailFast, Field, ValidationError
from pyrage.x25519 import Identity

from ifusion.atomic import atomic_file
from ifusion.errors import InputError
from ifusion.signals.declarations import EVENTS_VERSION
from ifusion.signals.recording import Page, Rating, Recording, Session, stored_event
from ifusion.study.definition.keys import recipient
from ifusion.study.results.quotations import without_quotations
from ifusion.study.results.validation import check_recording, check_rows, check_time
from ifusion.tables.export.options import DEFAULT_LICENCE
from ifusion.tables.schema import EXPERIMENT_TABLES, TABLES

BUNDLE_VERSION = 1
SUFFIX = ".ifusion"
MAX_BUNDLE_BYTES = 32 * 2**20  # packed or unpacked. Half an hour of busy browsing unpacks to about 0.3 MB
_FORMAT = "ifusion-bundle"


def _one_line(text: str) -> str:
    if any(character < " " or "\x7f" <= character <= "\x9f" for character in text):
        raise ValueError("holds a control character")
    return text


Name = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(_one_line)]
Text = Annotated[str, Field(max_length=100_000)]
Time = Annotated[str, AfterValidator(check_time)]
Cell = str | bool | int | float | None


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class StudyInfo:
    """What a merge must know of the study, as it is given nothing but bundles and the key."""

    id: Name
    title: Text
    hash: Name
    licence: Text = DEFAULT_LICENCE  # of the public release: an SPDX id, or any text
    citation: Text = ""  # how to cite the release; made from the title and the authors if empty
    authors: tuple[Text, ...] = ()
    minutes: float | None = None  # the planned length of a session, against which a short one is judged


@dataclass(frozen=True)
class Consent:
    given: Time  # ISO 8601, UTC
    text_hash: Name
    camera: bool
    publication: bool


@dataclass(frozen=True)
class QuestionAnswer:
    questionnaire: Name  # before or after
    question: Name
    value: Text  # several choices are separated by semicolons


@dataclass(frozen=True)
class Bundle:
    study: StudyInfo
    participant: str  # as typed, given or drawn, so two people may have the same
    enrolment: str  # random, and the same in all of one person's sessions
    session_number: int
    receipt: str
    pilot: bool
    consent: Consent
    recording: Recording
    answers: Sequence[QuestionAnswer] = ()
    tables: Mapping[str, list[dict[str, Any]]] = field(default_factory=dict)  # the registry's EXPERIMENT_TABLES
    made: str = field(default_factory=_now)  # of two bundles of one session, the later counts

    def without(self, pages: Collection[str]) -> "Bundle":
        """The same bundle with these pages gone from every table, and from other pages' addresses and titles."""
        tables = {}
        for name, rows in self.tables.items():
            columns = [column.name for column in TABLES[name].columns if column.holds_page]
            tables[name] = [row for row in rows if not any(row.get(column) in pages for column in columns)]
        recording = self.recording.without(pages)
        kept = without_quotations(recording.pages, [page for page in self.recording.pages if page.id in pages])
        return replace(self, recording=replace(recording, pages=kept), tables=tables)


class _Heading(BaseModel):
    format: Annotated[str, Field(pattern=f"^{_FORMAT}$")]
    version: Annotated[int, Field(ge=1)]
    events_version: Annotated[int, Field(ge=1)]


class _Contents(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    study: StudyInfo
    participant: Name
    enrolment: Name
    session_number: Annotated[int, Field(ge=1, le=100_000)]
    receipt: Name
    pilot: bool
    consent: Consent
    made: Time
    session: Session
    pages: Annotated[list[Page], FailFast()]
    ratings: Annotated[list[Rating], FailFast()]
    events: Annotated[list[tuple[float, str, int | None, dict[str, Cell]]], FailFast()]
    answers: Annotated[list[QuestionAnswer], FailFast()]
    tables: dict[str, Annotated[list[dict[str, Cell]], FailFast()]]


def bundle_contents(bundle: Bundle) -> dict[str, Any]:
    """All that the file holds, which review also shows."""
    recording = bundle.recording
    return {
        "study": asdict(bundle.study),
        "participant": bundle.participant,
        "enrolment": bundle.enrolment,
        "session_number": bundle.session_number,
        "receipt": bundle.receipt,
        "pilot": bundle.pilot,
        "consent": asdict(bundle.consent),
        "made": bundle.made,
        "session": asdict(recording.session),
        "pages": [asdict(page) for page in recording.pages],
        "ratings": [asdict(rating) for rating in recording.ratings],
        "events": [(event.time, event.kind, event.document, event.details) for event in recording.events],
        "answers": [asdict(answer) for answer in bundle.answers],
        "tables": dict(bundle.tables),
    }


def write_bundle(bundle: Bundle, public_key: str, path: Path) -> None:
    """Refuses what `read_bundle` would refuse, while the data is still on the participant's computer."""
    contents = bundle_contents(bundle)
    heading = {"format": _FORMAT, "version": BUNDLE_VERSION, "events_version": EVENTS_VERSION}
    plain = "\n".join(json.dumps(part, separators=(",", ":")) for part in (heading, contents)).encode()
    _parse(plain, path)
    sealed = pyrage.encrypt(gzip.compress(plain, 6, mtime=0), [recipient(public_key)])
    with atomic_file(path) as scratch:
        scratch.write_bytes(sealed)


def read_bundle(path: Path, key: Identity) -> Bundle:
    """Raises InputError, with the file and the cause, for anything but a sound bundle for this key."""
    try:
        if not path.is_file():
            raise InputError("there is no such file.", path)
        if path.stat().st_size > MAX_BUNDLE_BYTES:
            raise InputError("too large: a bundle is at most 32 MB.", path)
        sealed = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error
    if not sealed.startswith(b"age-encryption.org/"):
        raise InputError("damaged, or not a bundle of results. Ask for the file again.", path)
    try:
        with gzip.open(io.BytesIO(pyrage.decrypt(sealed, [key]))) as packed:
            plain = packed.read(MAX_BUNDLE_BYTES + 1)
    except (pyrage.DecryptError, OSError, EOFError, zlib.error) as error:
        if "No matching keys" in str(error):
            raise InputError("encrypted for another key, so probably from another study.", path) from error
        raise InputError("damaged: it was cut short or changed. Ask for the file again.", path) from error
    return _parse(plain, path)


def _parse(plain: bytes, path: Path) -> Bundle:
    first, _, rest = plain.partition(b"\n")
    try:
        heading = _Heading.model_validate_json(first)
        if heading.version > BUNDLE_VERSION or heading.events_version > EVENTS_VERSION:
            raise InputError("made by a newer iFusion. Update this one to read it.", path)
        if len(plain) > MAX_BUNDLE_BYTES:
            raise InputError("too large: a bundle unpacks to at most 32 MB.", path)
        return _checked(_Contents.model_validate_json(rest), heading.events_version)
    except InputError:
        raise
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        place = ".".join(map(str, problem["loc"]))[:80]
        raise InputError(f"damaged: {place!r}: {problem['msg']}.", path) from error
    except ValueError as error:
        raise InputError(f"damaged: {str(error)[:200]}.", path) from error


def _checked(contents: _Contents, events_version: int) -> Bundle:
    events = [stored_event(events_version, *event) for event in contents.events]
    recording = Recording(contents.session, events, contents.pages, contents.ratings)
    check_recording(recording)
    for name, rows in contents.tables.items():
        if TABLES.get(name) not in EXPERIMENT_TABLES:
            raise ValueError(f"it has an unknown table, {name!r}")
        check_rows(TABLES[name], rows)
    return Bundle(
        contents.study,
        contents.participant,
        contents.enrolment,
        contents.session_number,
        contents.receipt,
        contents.pilot,
        contents.consent,
        recording,
        tuple(contents.answers),
        contents.tables,
        contents.made,
    )
