"""Writing results: whole or not at all, and over nothing but an earlier result of the same kind."""

import mimetypes
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ifusion import staging
from ifusion.errors import InputError

# With the endings that `mimetypes` knows, these promise a format. Any other ending promises none.
_ENDINGS = (
    ".xlsx .xlsm .xlsb .ods .numbers .docx .odt .md .sav .zsav .por .dta .rds .rda .rdata .sas7bdat .xpt .mat .jasp "
    ".omv .parquet .pq .feather .arrow .orc .npy .npz .pkl .pickle .joblib .onnx .jsonl .ndjson .yaml .yml .toml .db "
    ".sqlite .tab .gz .bz2 .xz .zst .7z .key .ifusion .ifstudy"
)
_ANY = "application/octet-stream"


@dataclass(frozen=True)
class Output:
    """A kind of result. It is recognised by its content, so it can be moved or copied and still be replaced."""

    name: str  # as in "is not a model file"
    wrote: Callable[[Path], bool]  # whether this file is part of such a result. It may raise OSError or ValueError
    endings: Collection[str] = ()  # that a single file's name may have; the first is the usual one
    parts: Collection[str] = ()  # patterns for the files of a folder that go when it is written again
    main: str = ""  # the file without which such a folder is of no use

    def owns(self, file: Path) -> bool:
        try:
            return file.is_file() and self.wrote(file)
        except (OSError, ValueError):
            return False


def is_device_name(name: str) -> bool:
    """Windows takes a file of such a name for a device, whatever its ending."""
    return bool(re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name, re.IGNORECASE))


def check_file(target: Path | None, kind: Output, inputs: Iterable[Path | None] = ()) -> None:
    """Raise InputError unless such a result may be written there. None is standard output."""
    if target is None:
        return
    with _errors_naming(target):
        _check_replaceable(target, kind, inputs)
    if _names_other_format(target, kind.endings):
        raise InputError(f"{kind.name} cannot be written as {target.suffix}. Use {', '.join(kind.endings)}.", target)


def check_folder(target: Path, kind: Output, names: Iterable[str] = (), inputs: Collection[Path] = ()) -> set[str]:
    """The files to be replaced or removed when `names` are written there. Raises InputError if any may not be."""
    with _errors_naming(target):
        staging.clean_up(target.resolve().parent)
        staging.clean_up(target)
        if target.exists() and not target.is_dir():
            raise InputError(f"is a file, but {kind.name} is a folder.", target)
        if not target.exists() and _names_other_format(target, ()):
            raise InputError(f"{kind.name} is a folder, so choose a name without {target.suffix}.", target)
        found = [file for pattern in kind.parts for file in target.glob(pattern) if kind.owns(file)]
        earlier = {file.relative_to(target).as_posix() for file in found}
        taken = {name for name in names if (target / name).exists()}
        for name in sorted(earlier | taken):
            _check_replaceable(target / name, kind, inputs, name in earlier)
    return earlier | taken


def _check_replaceable(file: Path, kind: Output, inputs: Iterable[Path | None], owned: bool = False) -> None:
    if not file.exists():
        return
    if any(each and each.exists() and each.samefile(file) for each in inputs):
        raise InputError("is an input of this command, so the result cannot replace it. Write it elsewhere.", file)
    if not (owned or (file.is_file() and not file.stat().st_size) or kind.owns(file)):
        what = f"part of {kind.name}" if not kind.endings else kind.name
        cause = f"already exists, and is not {what} as iFusion wrote it, so nothing was changed."
        raise InputError(f"{cause} Write elsewhere, or move it away.", file)


def _names_other_format(path: Path, endings: Collection[str]) -> bool:
    ending = path.suffix.lower()
    is_format = ending in _ENDINGS.split() or mimetypes.MimeTypes().types_map[True].get(ending, _ANY) != _ANY
    return is_format and not path.name.lower().endswith(tuple(endings))


@contextmanager
def _errors_naming(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if staging.is_staged(target):
            raise  # the result that it is part of has the name that the person knows
        if isinstance(error, staging.FileInUseError):
            cause = "cannot be replaced, so nothing was changed. If it is open in another program, close it."
            raise InputError(cause, error.filename) from error
        raise InputError(f"cannot be written: {error.strerror or error}", target) from error


@contextmanager
def atomic_file(target: Path, kind: Output | None = None) -> Iterator[Path]:
    """Yield a path to write to, which becomes `target` if the block finishes. With no `kind`, it replaces any file."""
    if kind:
        check_file(target, kind)
    with _errors_naming(target):
        place = target.resolve()
        with staging.scratch_in(place.parent) as scratch:
            yield scratch / target.name
            staging.replace_file(scratch / target.name, place)


@contextmanager
def atomic_folder(target: Path, kind: Output | None = None, inputs: Collection[Path] = ()) -> Iterator[Path]:
    """Yield a folder to fill, whose files move into `target` together if the block finishes.

    They replace an earlier result of this `kind` or, with no kind, any files of the same names. Other files stay.
    """
    if kind:
        check_folder(target, kind, (), inputs)
    with _errors_naming(target):
        place = target.resolve()
        with staging.scratch_in(place if place.is_dir() else place.parent) as scratch:
            yield scratch
            names = [file.relative_to(scratch).as_posix() for file in scratch.rglob("*") if file.is_file()]
            old = check_folder(target, kind, names, inputs) if kind else {n for n in names if (place / n).is_file()}
            main = kind.main if kind else ""
            old_names = sorted(old, key=lambda name: name != main)
            staging.replace_files(scratch, place, old_names, sorted(names, key=lambda name: name == main))
