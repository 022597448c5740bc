"""Recognises the data set that is already in a folder, and decides whether a new one may replace it."""

import csv
import json
import re
import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ifusion import atomic
from ifusion.errors import InputError
from ifusion.tables.export.codebook import CODEBOOK, PACKAGE
from ifusion.tables.export.formats import WORKBOOK
from ifusion.tables.export.options import DatasetMetadata
from ifusion.tables.export.public_release import RELEASE_FILES, sha256
from ifusion.tables.schema import TABLES

QUALITY_REPORT, REMOVED_LIST = "QUALITY.md", "removed.json"
ANY_STUDY = "*"
# An earlier data set's list of files is believed only as far as these names go.
_OUR_FILES = {
    *(f"{table}.{ending}" for table in TABLES for ending in ("csv", "parquet", "sav")),
    *(WORKBOOK, CODEBOOK, PACKAGE, QUALITY_REPORT, REMOVED_LIST, *RELEASE_FILES),
}
_TEMPORARY = re.compile(r"(\.ifusion-|tmp)[a-z0-9_]{8}")


@dataclass(frozen=True)
class _ExistingDataset:
    files: Mapping[str, str | None] = field(default_factory=dict)  # with their hashes, where those were kept
    public: bool = False
    study: str = ""  # empty for personal browsing


def _existing_in(folder: Path) -> _ExistingDataset:
    try:
        package = json.loads((folder / PACKAGE).read_bytes())
        mark = package["ifusion"]
        hashes = {each["path"]: each["hash"].removeprefix("sha256:") for each in package["resources"]}
        hashes |= mark.get("hashes", {})
        files = {name: hashes.get(name) for name in _OUR_FILES.intersection(mark["files"])}
        study = mark["study"] if "study" in mark else _unmarked_study(folder, package["title"], QUALITY_REPORT in files)
        return _ExistingDataset(files, bool(mark["public"]), study)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return _ExistingDataset()


def _unmarked_study(folder: Path, title: str, merged: bool) -> str:
    """iFusion 0.1 named the study only in the table of sessions, which a public release lacks."""
    if not merged and title == DatasetMetadata().title:
        return ""
    try:
        with (folder / "sessions.csv").open(encoding="utf-8", newline="") as file:
            return next(csv.DictReader(file), {}).get("StudyId") or ANY_STUDY
    except (OSError, ValueError, csv.Error):
        return ANY_STUDY


def dataset_in(folder: Path, merging: bool = False) -> atomic.Output:
    """The files there that `datapackage.json` lists, unless they were changed. A merge also keeps its own records."""
    files = {**_existing_in(folder).files, **({REMOVED_LIST: None} if merging else {})}
    return atomic.Output(
        "a data set",
        lambda file: file.name in files and files[file.name] in (None, sha256(file)),
        parts=list(files),
        main="page_views.csv",
    )


def check_dataset_folder(folder: Path, is_public: bool, studies: Collection[str] = ()) -> None:
    """Refuses to replace another kind of data set or anybody's own files, or to mix a release with anything else.

    `studies` are those whose bundles a merge has at hand, so that their data sets could be made again.
    """
    atomic.check_folder(folder, atomic.Output("a data set", lambda file: False))  # undoes an unfinished write
    for place in (folder, folder.resolve().parent):
        _delete_unmarked_leftovers(place)
    earlier = _existing_in(folder)
    if earlier.public and not is_public:
        raise InputError("this folder holds a public release. Write the full data set to another.", folder)
    if is_public:
        present = {path.name for pattern in ("[!.]*", ".ifusion-*") for path in folder.glob(pattern)}
        if others := sorted(present.difference(earlier.files if earlier.public else ())):
            cause = f"a public release needs a folder of its own, and this one holds {others[0]}. Choose a new one."
            raise InputError(cause, folder)
    is_same = earlier.study in studies or ANY_STUDY in (earlier.study, *studies)
    if earlier.files and not (earlier.study and is_same if studies else not earlier.study):
        whose = "personal browsing" if not earlier.study else "another study" if studies else "a study"
        raise InputError(f"this folder holds the data set of {whose}, so nothing was changed. Choose another.", folder)
    # A changed table that would stay beside the new ones may hold somebody who has since withdrawn.
    names = {*earlier.files, PACKAGE, CODEBOOK, *(f"{name}.csv" for name, table in TABLES.items() if table.always)}
    atomic.check_folder(folder, dataset_in(folder, bool(studies)), names)


def _delete_unmarked_leftovers(folder: Path) -> None:
    """When killed, iFusion 0.1 left a temporary folder, known by its name and by holding only a data set's files."""
    for leftover in folder.glob(".ifusion-????????"):
        names = {path.name for path in leftover.rglob("*")}
        if names and _TEMPORARY.fullmatch(leftover.name) and all(map(_TEMPORARY.fullmatch, names - _OUR_FILES)):
            shutil.rmtree(leftover, ignore_errors=True)
