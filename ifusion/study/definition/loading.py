"""Reads and checks a study: a folder, its `study.toml`, or a packed file."""

import re
import shutil
import tempfile
import tomllib
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ifusion.errors import InputError
from ifusion.resources import PACKED_SUFFIX
from ifusion.study.definition.errors import StudyError, did_you_mean, keys_of, validation_mistakes
from ifusion.study.definition.keys import recipient
from ifusion.study.definition.packing import unpack
from ifusion.study.definition.schema import STUDY_FORMAT, StudySettings
from ifusion.study.definition.study import MAX_FILES, MAX_TOTAL_BYTES, PRIVATE_KEY_MARK, STUDY_FILE, Study
from ifusion.study.definition.syntax import swallowed_backslashes, syntax_error
from ifusion.study.definition.texts import text_mistakes
from ifusion.study.steps.base import Mistake
from ifusion.study.steps.registry import PROTOCOLS

MAX_SOURCE_BYTES = 512 * 2**10

# Python's parser takes quadratic time over the parts of one dotted key.
_LONG_KEY = re.compile(r"""(?:^|[{,\[])[ \t]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){50}""", re.M)


def load_study(path: Path) -> Study:
    """Raises InputError, which names every mistake with its line."""
    if path.is_dir():
        path /= STUDY_FILE
    if not _start_of(path, 2).startswith(b"PK") and path.suffix != PACKED_SUFFIX:
        return parse_study(read_source(path), path, path.parent)
    folder = Path(tempfile.mkdtemp(prefix="ifusion-study-"))
    try:
        unpack(path, folder)
        study = parse_study(read_source(folder / STUDY_FILE, path), path, folder)
    except BaseException:
        shutil.rmtree(folder)
        raise
    weakref.finalize(study, shutil.rmtree, folder, ignore_errors=True)
    return study


def _start_of(path: Path, size: int) -> bytes:
    if not path.is_file():
        hint = "" if path.suffix == PACKED_SUFFIX else "; `ifusion study new DIR` makes a study"
        raise InputError(f"there is no such file{hint}", path)
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error


def read_source(path: Path, shown_as: Path | None = None) -> str:
    name = shown_as or path
    data = _start_of(path, MAX_SOURCE_BYTES + 1)
    if data.startswith(b"age-encryption.org/"):
        raise InputError(f"is a participant's results, not a study; a study's file ends in {PACKED_SUFFIX}", name)
    if len(data) > MAX_SOURCE_BYTES:
        raise InputError(f"is larger than a study file can be ({MAX_SOURCE_BYTES >> 10} KB)", name)
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError("is not UTF-8 text; save it again with the encoding UTF-8", name, line) from error


def parse_toml(source: str, path: Path) -> dict[str, Any]:
    if (at := source.upper().find(PRIVATE_KEY_MARK)) >= 0:
        cause = "holds a private key, which participants must never get; a study file takes only the public key"
        raise InputError(cause, path, source.count("\n", 0, at) + 1)
    if found := _LONG_KEY.search(source):
        raise InputError("is nested too deeply", path, source.count("\n", 0, found.start()) + 1)
    try:
        return tomllib.loads(source)
    except RecursionError as error:
        raise InputError("is nested too deeply", path) from error
    except ValueError as error:
        raise syntax_error(source, path) from error


def _escape_mistakes(source: str, content: dict[str, Any]) -> list[Mistake]:
    """Only in what a person typed: in the copy that `pack` writes, each escape stands for a real line break or tab."""
    if not (mistakes := list(swallowed_backslashes(source))):
        return []
    import tomlkit

    return [] if source == tomlkit.dumps(content) else mistakes


def parse_study(source: str, path: Path, folder: Path) -> Study:
    content = parse_toml(source, path)
    if isinstance(version := content.get("format"), int) and version > STUDY_FORMAT:
        raise InputError("this study was made with a newer iFusion; update this one to open it", path)
    if not content:
        raise InputError("is empty; `ifusion study new DIR` makes a study", path)
    name = content.get("protocol")
    kind = PROTOCOLS.get(name) if isinstance(name, str) else None
    if kind is None:
        choices = ", ".join(f'"{each}"' for each in PROTOCOLS)
        raise StudyError(
            path, source, [Mistake(("protocol",), f"must be one of {choices}{did_you_mean(name, PROTOCOLS)}")]
        )

    known = [*keys_of(StudySettings), (kind.name,), *keys_of(kind, (kind.name,))]
    mistakes = [*text_mistakes(content.get("texts")), *_escape_mistakes(source, content)]
    try:
        settings = StudySettings.model_validate({key: value for key, value in content.items() if key != kind.name})
    except ValidationError as error:
        mistakes += validation_mistakes(error, (), known)
    try:
        protocol = kind.model_validate(content.get(kind.name, {}))
    except ValidationError as error:
        mistakes += validation_mistakes(error, (kind.name,), known)
    if mistakes:
        raise StudyError(path, source, mistakes)

    study = Study(path, folder, content, settings, protocol)
    if mistakes := [*_shared_mistakes(settings), *(list(protocol.mistakes(study)) or _size_mistakes(study))]:
        raise StudyError(path, source, mistakes)
    return study


def _shared_mistakes(settings: StudySettings) -> Iterator[Mistake]:
    try:
        recipient(settings.public_key)
    except InputError:
        yield Mistake(("public_key",), "is not a public key; copy it again from the top of researcher.key")
    seen = set()
    for when in ("before", "after"):
        for index, question in enumerate(getattr(settings, when)):
            if question.id.lower() in seen:
                yield Mistake((when, index, "id"), f'"{question.id}" is already the id of another question')
            seen.add(question.id.lower())


def _size_mistakes(study: Study) -> Iterator[Mistake]:
    key = (study.protocol.name,)
    if len(study.files) > MAX_FILES:
        yield Mistake(key, f"names more than {MAX_FILES:,} files")
    elif sum(path.stat().st_size for path in study.files.values()) > MAX_TOTAL_BYTES:
        yield Mistake(key, f"its files add up to more than {MAX_TOTAL_BYTES >> 20} MB")


def advice(study: Study) -> list[str]:
    """What is allowed, but should be put right before people take part."""
    settings = study.settings
    notes = {
        "contact is empty, so participants will not know whom to ask or how to withdraw later": not settings.contact,
        "how_to_return is empty, so participants will not know where to send results": not settings.how_to_return,
        "introduction is empty, so the consent screen will not say who runs the study": not settings.introduction,
    }
    return [note for note, applies in notes.items() if applies]
