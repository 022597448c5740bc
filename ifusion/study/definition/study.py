"""A study whose file has been read and checked."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from ifusion import i18n
from ifusion.atomic import is_device_name
from ifusion.errors import InputError
from ifusion.i18n.catalogs import ENGLISH, best_language
from ifusion.i18n.translator import Translator
from ifusion.study.definition.flow import FlowSettings, Group, Variant, listed_steps
from ifusion.study.schedule import Period
from ifusion.study.settings import Conditions, StudySettings
from ifusion.study.steps.base import Step

STUDY_FILE = "study.toml"
PRIVATE_KEY_MARK = "AGE-SECRET-KEY-"
MAX_FILES = 20_000
MAX_FILE_BYTES = 50 * 2**20
MAX_TOTAL_BYTES = 500 * 2**20

# What some system would take for a way out of the folder, or for a drive.
_UNSAFE_PART = re.compile(r'.*[<>:"|?*\x00-\x1f].*|.*[. ]', re.S)


def inner_path(name: str) -> PurePosixPath:
    """A name that stays inside its folder on every system."""
    path = PurePosixPath(name.replace("\\", "/"))
    is_unsafe = any(_UNSAFE_PART.fullmatch(part) or is_device_name(part) for part in path.parts)
    if len(name) > 250 or path.is_absolute() or not path.parts or is_unsafe:
        raise InputError(f'"{name[:250]}" must be the plain name of a file inside the study\'s folder')
    return path


@dataclass(frozen=True, eq=False)
class Study:
    path: Path  # the file that was opened
    folder: Path  # holds the steps' files
    content: Mapping[str, Any]  # the study file as parsed
    settings: StudySettings
    conditions: Conditions
    flow: Group

    @cached_property
    def variants(self) -> list[Variant]:
        found = (variant for listed in listed_steps(self.flow) for variant in listed.variants.values())
        return list({id(variant): variant for variant in found}.values())

    @property
    def steps(self) -> list[Step[Any]]:
        """Every step that some participant may get, in the file's order. One that differs by condition repeats."""
        return [variant.step for variant in self.variants]

    @property
    def periods(self) -> list[Period]:
        """Empty unless it is a field study."""
        return self.settings.periods if isinstance(self.settings, FlowSettings) else []

    def has(self, kind: type[Step[Any]]) -> bool:
        return any(isinstance(step, kind) for step in self.steps)

    @property
    def tr(self) -> Translator:
        """Words things as the study does. Texts of its own are not mixed with the participant's language."""
        settings = self.settings
        overrides = {f"{table}.{name}": text for table, texts in settings.texts.items() for name, text in texts.items()}
        language = settings.language or (ENGLISH if overrides else i18n.active().language)
        return Translator(best_language([language]), overrides)

    def file(self, name: str) -> Path:
        """A file that the study names. It exists, is of bounded size and lies inside the study's folder."""
        path = self.folder / inner_path(name)
        if not path.is_file():
            raise InputError(f'the file "{name}" is not in the study\'s folder')
        if not path.resolve().is_relative_to(self.folder.resolve()):
            raise InputError(f'"{name}" is a link to a file outside the study\'s folder; copy the file there')
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f'"{name}" is larger than {MAX_FILE_BYTES >> 20} MB')
        return path

    @cached_property
    def files(self) -> dict[str, Path]:
        names = {name for step in self.steps for name in step.files(self)}
        return {str(inner_path(name)): self.file(name) for name in sorted(names)}

    @cached_property
    def hash(self) -> str:
        """The same for the folder and its packed file, whatever the comments and line endings."""
        digest = hashlib.sha256(json.dumps(self.content, sort_keys=True, default=str).encode())
        for name, path in sorted(self.files.items()):
            digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
        return digest.hexdigest()
