"""Reads and checks a study: a folder, its `study.toml`, or a packed file."""

import re
import shutil
import tempfile
import tomllib
import weakref
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ifusion.errors import InputError
from ifusion.i18n.catalogs import languages
from ifusion.resources import PACKED_SUFFIX
from ifusion.study.definition import format1
from ifusion.study.definition.blanks import blank_mistakes
from ifusion.study.definition.errors import StudyError, did_you_mean, keys_of, validation_mistakes
from ifusion.study.definition.flow import FlowReader, FlowSettings, Group
from ifusion.study.definition.keys import recipient
from ifusion.study.definition.packing import omissions, unpack
from ifusion.study.definition.study import MAX_FILES, MAX_TOTAL_BYTES, PRIVATE_KEY_MARK, STUDY_FILE, Study
from ifusion.study.definition.syntax import swallowed_backslashes, syntax_error
from ifusion.study.definition.texts import text_mistakes
from ifusion.study.schedule import past_periods, period_mistakes
from ifusion.study.settings import STUDY_FORMAT, Conditions, Mistake, StudySettings
from ifusion.study.steps.base import Task
from ifusion.study.steps.camera import CameraCheck
from ifusion.study.steps.catalog.experiment import Experiment

MAX_SOURCE_BYTES = 512 * 2**10

# Python's parser takes quadratic time over the parts of one dotted key.
_LAST_SCREEN = ("how_to_return", "completion_code", "completion_link", "debriefing")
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
    mistakes = [*text_mistakes(content.get("texts")), *_escape_mistakes(source, content)]
    read = _read_steps if "steps" in content or version == STUDY_FORMAT else _read_format_1
    if not (parts := read(content, mistakes)) or mistakes:
        raise StudyError(path, source, list(dict.fromkeys(mistakes)))

    study = Study(path, folder, content, *parts)
    if not study.has(CameraCheck):  # nothing is recorded, so nobody is asked for their camera
        study = replace(study, settings=study.settings.model_copy(update={"camera": "off"}))
    if mistakes := [*_shared_mistakes(study.settings), *(_step_mistakes(study) or _size_mistakes(study))]:
        raise StudyError(path, source, mistakes)
    return study


def _read_steps(content: dict[str, Any], mistakes: list[Mistake]) -> tuple[StudySettings, Conditions, Group] | None:
    if content.get("format") == 1:
        mistakes.append(Mistake(("format",), "must be 2 in a file with [[steps]]"))
    try:
        settings = FlowSettings.model_validate(content)
    except ValidationError as error:
        mistakes += validation_mistakes(error, (), list(keys_of(FlowSettings)))
        if any(each.key[0] in ("steps", "conditions") for each in mistakes) or "steps" not in content:
            return None
        mistakes += FlowReader(Conditions(**content.get("conditions", {})), content["steps"]).mistakes
        return None
    reader = FlowReader(settings.conditions, settings.steps)
    mistakes += blank_mistakes({name: content.get(name) for name in _LAST_SCREEN}, ())
    mistakes += [*reader.mistakes, *period_mistakes(settings.periods)]
    if total := sum(period.repeat for period in settings.periods):
        if settings.sessions not in (1, total):
            mistakes.append(Mistake(("sessions",), f"does not match the {total} periods; take it out"))
        settings = settings.model_copy(update={"sessions": total})
    return settings, settings.conditions, reader.flow


def _read_format_1(content: dict[str, Any], mistakes: list[Mistake]) -> tuple[StudySettings, Conditions, Group] | None:
    name, names = content.get("protocol"), list(format1.PROTOCOLS)
    if not isinstance(name, str) or name not in names:
        choices = ", ".join(f'"{each}"' for each in names)
        mistakes[:] = [Mistake(("protocol",), f"must be one of {choices}{did_you_mean(name, names)}")]
        return None
    model, table = format1.protocol_table(name), content.get(name, {})
    known = [*keys_of(format1.Format1Settings), (name,), *keys_of(model, (name,))]
    try:
        settings = format1.Format1Settings.model_validate({key: value for key, value in content.items() if key != name})
    except ValidationError as error:
        mistakes += validation_mistakes(error, (), known)
    try:
        model.model_validate(table)
    except ValidationError as error:
        mistakes += validation_mistakes(error, (name,), known)
    return None if mistakes else (settings, Conditions(), format1.expand(settings, table))


def _shared_mistakes(settings: StudySettings) -> Iterator[Mistake]:
    try:
        recipient(settings.public_key)
    except InputError:
        yield Mistake(("public_key",), "is not a public key; copy it again from the top of researcher.key")
    if settings.language and settings.language.partition("-")[0] not in languages():
        cause = f"must be one of {', '.join(languages())}; for another language, give its wording under [texts]"
        yield Mistake(("language",), cause)
    if isinstance(settings, format1.Format1Settings):
        yield from format1.question_mistakes(settings)


def _step_mistakes(study: Study) -> list[Mistake]:
    # Format 1 keeps its questions outside any step's table, and they have been checked there.
    variants = [each for each in study.variants if study.settings.format > 1 or isinstance(each.step, Task)]
    return list(dict.fromkeys(each.placed(mistake) for each in variants for mistake in each.step.mistakes(study)))


def _size_mistakes(study: Study) -> Iterator[Mistake]:
    key = (study.content.get("protocol", "steps"),)
    if len(study.files) > MAX_FILES:
        yield Mistake(key, f"names more than {MAX_FILES:,} files")
    elif sum(path.stat().st_size for path in study.files.values()) > MAX_TOTAL_BYTES:
        yield Mistake(key, f"its files add up to more than {MAX_TOTAL_BYTES >> 20} MB")


def advice(study: Study) -> list[str]:
    """What is allowed, but should be put right before people take part."""
    settings = study.settings
    is_real = any(isinstance(step, Experiment) and not step.has_generated_books(study) for step in study.steps)
    notes = {
        "introduction is empty, so the consent screen will not say who runs the study": not settings.introduction,
        "debriefing calls the books fictional, but the catalog is your own": (
            is_real and "books are fictional" in settings.debriefing
        ),
        'keep_searches keeps no search terms with address = "site"': (
            settings.privacy.keep_searches and settings.privacy.address == "site"
        ),
        (past := past_periods(study.periods)): bool(past),
    }
    return [*omissions(study), *(note for note, applies in notes.items() if applies)]
