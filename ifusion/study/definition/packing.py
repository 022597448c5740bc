"""The one file that participants get: a ZIP of the study file, without its comments, and the files that it names."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from ifusion.atomic import Output, atomic_file, check_file
from ifusion.errors import InputError
from ifusion.resources import PACKED_SUFFIX
from ifusion.study.definition.study import (
    MAX_FILE_BYTES,
    MAX_FILES,
    MAX_TOTAL_BYTES,
    PRIVATE_KEY_MARK,
    STUDY_FILE,
    Study,
    inner_path,
)

BACKUP_REMINDER = (
    "Back up researcher.key somewhere safe, and never send it to anyone. It is not in the packed file, and without "
    "it nobody can open your participants' results."
)


def file_stem(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower())[:40].strip("-") or "study"


def _contents(study: Study) -> Iterator[tuple[str, bytes]]:
    import tomlkit

    yield STUDY_FILE, tomlkit.dumps(study.content).encode()
    for name, path in study.files.items():
        data = path.read_bytes()
        if PRIVATE_KEY_MARK.encode() in data:
            raise InputError("holds a private key, so it cannot be part of a study", path)
        yield name, data


def _is_packed(file: Path) -> bool:
    """`pack` puts the study file first and gives it no date, unlike somebody who zips a study's folder."""
    try:
        with zipfile.ZipFile(file) as archive:
            first = [(entry.filename, entry.date_time) for entry in archive.infolist()[:1]]
    except zipfile.BadZipFile:
        return False
    return first == [(STUDY_FILE, zipfile.ZipInfo().date_time)]


_PACKED = Output("a packed study", _is_packed, (PACKED_SUFFIX, ".zip"))


def omissions(study: Study) -> list[str]:
    """What a study may lack while it is designed and piloted, but not when people take part."""
    settings = study.settings
    notes = {
        "contact is empty, so participants will not know whom to ask or how to withdraw later": not settings.contact,
        "how_to_return is empty and there is no [send], so participants will not know where to send results": (
            not settings.how_to_return and not settings.send.is_on
        ),
    }
    return [note for note, applies in notes.items() if applies]


def pack(study: Study, target: Path | None = None) -> Path:
    """The same study always gives the same bytes."""
    if lacking := omissions(study):
        raise InputError("\n".join(["was not packed. Fill in what it lacks:", *lacking]), study.path)
    name = file_stem(study.settings.title) + PACKED_SUFFIX
    target = target or study.path.parent
    if target.is_dir():
        target /= name
    check_file(target, _PACKED, study.files.values())
    with atomic_file(target) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for entry, data in _contents(study):
            archive.writestr(zipfile.ZipInfo(entry), data, zipfile.ZIP_DEFLATED)
    return target


def copy_study(study: Study, folder: Path) -> None:
    """Write what `pack` would hold as plain files."""
    for name, data in _contents(study):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def unpack(packed: Path, folder: Path) -> None:
    try:
        if packed.stat().st_size > MAX_TOTAL_BYTES + 2**24:
            raise InputError(f"it is larger than {MAX_TOTAL_BYTES >> 20} MB")
        with zipfile.ZipFile(packed) as archive:
            for entry, path in _safe_entries(archive).items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(entry) as source, (folder / path).open("wb") as copy:
                    shutil.copyfileobj(source, copy)
    except InputError as error:
        raise InputError(f"cannot be opened as a study: {error}", packed) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError("is damaged or incomplete; download it again, or ask for a new copy", packed) from error
    except OSError as error:
        raise InputError(f"cannot be unpacked: {error.strerror or error}", packed) from error


def _safe_entries(archive: zipfile.ZipFile) -> dict[zipfile.ZipInfo, str]:
    """zipfile reads no more of an entry than its stated size, so the sizes can be trusted."""
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    if STUDY_FILE not in archive.namelist():
        raise InputError(f"it holds no {STUDY_FILE}")
    if len(entries) > MAX_FILES + 1:
        raise InputError(f"it holds more than {MAX_FILES:,} files")
    sizes = [entry.file_size for entry in entries]
    if max(sizes) > MAX_FILE_BYTES or sum(sizes) > MAX_TOTAL_BYTES + 2**20:
        raise InputError(
            f"it holds more than {MAX_FILE_BYTES >> 20} MB in one file or {MAX_TOTAL_BYTES >> 20} MB in all"
        )
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise InputError("it was not made by `ifusion study pack`")
    return {entry: str(inner_path(entry.filename)) for entry in entries}
