"""Starts a study from one of the shipped templates."""

import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from ifusion.atomic import atomic_folder
from ifusion.errors import InputError
from ifusion.resources import resource_path
from ifusion.study.definition.errors import did_you_mean
from ifusion.study.definition.keys import KEY_FILE, create_key
from ifusion.study.definition.study import STUDY_FILE


@dataclass(frozen=True)
class Template:
    summary: str  # one line, for choosing among them
    samples: tuple[str, ...] = ()  # files in data/ that a new study gets too


_BOOKS = ("catalog/generated-books.csv",)
TEMPLATES = {  # by the name of their folder in data/templates
    "surfing": Template("Surf some sites for a set time, then rate each page (Li's study)"),
    "basket": Template("Look through a catalog, fill a basket and choose one item (Parsons' first experiment)", _BOOKS),
    "pairs": Template(
        "Look at some items, then choose between recommended ones and others (Parsons' second experiment)", _BOOKS
    ),
    "search": Template(
        "Search for the answers to two tasks, in one of two conditions, and judge each page's usefulness"
    ),
    "diary": Template("Browse as usual for six days, rate a few pages of each, and send after each of two periods"),
}


def new_study(folder: Path, template: str = "surfing") -> Path:
    """Write the template's files with a new id and key pair, and return the study file."""
    if template not in TEMPLATES:
        raise InputError(f"the templates are {', '.join(TEMPLATES)}{did_you_mean(template, TEMPLATES)}")
    if folder.is_file():
        raise InputError("is a file; a study needs a folder", folder)
    with atomic_folder(folder) as scratch:
        shutil.copytree(resource_path("data", "templates", template), scratch, dirs_exist_ok=True)
        for sample in TEMPLATES[template].samples:
            shutil.copyfile(resource_path("data", sample), scratch / Path(sample).name)
        document = tomlkit.parse((scratch / STUDY_FILE).read_text("utf-8"))
        document["id"] = secrets.token_hex(8)
        document["public_key"] = create_key(scratch / KEY_FILE)
        (scratch / STUDY_FILE).write_text(tomlkit.dumps(document), "utf-8")
        for file in sorted(scratch.rglob("*"), reverse=True):
            if file.is_file() and (taken := folder / file.relative_to(scratch)).exists():
                raise InputError("already exists, and is never overwritten; choose another folder", taken)
    return folder / STUDY_FILE
