"""Finds the bundles among the files that participants returned: by content, and inside ZIP files too."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ifusion.atomic import Output
from ifusion.staging import is_staged
from ifusion.study.results.bundle import MAX_BUNDLE_BYTES, SUFFIX
from ifusion.study.results.text_form import TEXT_START

MAX_ZIP_DEPTH, MAX_ZIP_ENTRIES, MAX_ZIP_BYTES = 3, 100_000, 2**30  # of one ZIP file, with those inside it
_AGE, _ZIP = b"age-encryption.org/", b"PK\x03\x04"
_SNIFFED = max(len(_AGE), len(TEXT_START))
_FOLDER_NOTES = (".ds_store", "thumbs.db", "desktop.ini")


def _is_encrypted(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_AGE)) == _AGE


# Only the key could tell more, but a pilot writes under names that no participant's bundle has.
PILOT_BUNDLES = Output("a pilot", _is_encrypted)


@dataclass(frozen=True)
class BundleFile:
    name: Path  # as the researcher knows it, such as download.zip/x.ifusion
    file: Path  # where it can be read


class Inbox:
    def __init__(self, paths: Iterable[Path], unzipped: Path) -> None:
        """Bundles from ZIP files are copied, still encrypted, to the folder `unzipped`."""
        self.bundles: list[BundleFile] = []
        self.folders: set[Path] = set()  # those that were named, and those that hold a bundle
        self.problems: list[str] = []
        self.others: list[Path] = []  # files that are no bundles
        self._unzipped = unzipped
        self._seen: set[str] = set()
        self._entries = self._bytes = 0
        for path in paths:
            if path.is_dir():
                self.folders.add(path)
                self._walk(path)
            elif self._is_new(path):
                self._inspect(path, named=True)

    def _is_new(self, path: Path) -> bool:
        real = os.path.realpath(path)
        is_new = real not in self._seen
        self._seen.add(real)
        return is_new

    def _walk(self, root: Path) -> None:
        for folder, folders, files in os.walk(root, onerror=self._unreadable, followlinks=True):
            folders[:] = [
                name for name in sorted(folders) if self._is_new(Path(folder, name)) and not is_staged(Path(name))
            ]
            for name in sorted(files):
                if self._is_new(Path(folder, name)):
                    self._inspect(Path(folder, name), named=False)

    def _unreadable(self, error: OSError) -> None:
        self.problems.append(f"{error.filename}: cannot be read: {error.strerror}")

    def _inspect(self, path: Path, named: bool) -> None:
        before, start = len(self.bundles), b""
        try:
            if path.is_file():
                with path.open("rb") as file:
                    start = file.read(_SNIFFED)
        except OSError as error:
            self._unreadable(error)
            return
        if start.startswith(_ZIP):
            self._entries = self._bytes = 0
            self._open_zip(path, path, 1)
        elif named or _may_be_bundle(path, start):
            self.bundles.append(BundleFile(path, path))
        elif not _is_system_file(path):
            self.others.append(path)
        if len(self.bundles) > before and path.is_file():
            self.folders.add(path.parent)

    def _open_zip(self, name: Path, source: Path | io.BytesIO, depth: int) -> None:
        bundles, problems, others = len(self.bundles), len(self.problems), len(self.others)
        try:
            with zipfile.ZipFile(source) as archive:
                self._entries += len(archive.infolist())
                if depth > MAX_ZIP_DEPTH or self._entries > MAX_ZIP_ENTRIES:
                    raise OverflowError
                for entry in archive.infolist():
                    if not entry.filename.endswith("/"):
                        self._unzip(archive, entry, name / _printable(entry.filename).lstrip("/"), depth)
        except OverflowError:
            if depth > 1:
                raise
            self.problems.append(
                f"{name}: holds over {MAX_ZIP_ENTRIES:,} files, {MAX_ZIP_BYTES >> 30} GB or {MAX_ZIP_DEPTH} levels "
                "of ZIP files, so it was not read to the end. Unzip it."
            )
        except (zipfile.BadZipFile, OSError, ValueError, RuntimeError):
            self.problems.append(f"{name}: this ZIP file is damaged or incomplete. Download it again.")
        if (bundles, problems) == (len(self.bundles), len(self.problems)):
            self.others[others:] = [name]  # such as a workbook, whose parts mean nothing to the researcher

    def _unzip(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: Path, depth: int) -> None:
        # zipfile limits what it unpacks at once only with these two methods.
        if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            self.problems.append(f"{name}: has a password, or an unusual compression. Unzip it.")
            return
        try:
            with archive.open(entry) as file:
                start = file.read(_SNIFFED)
                is_zip = start.startswith(_ZIP)
                if not is_zip and not _may_be_bundle(name, start):
                    self.others += [] if _is_system_file(name) else [name]
                    return
                size = entry.file_size if is_zip else min(entry.file_size, MAX_BUNDLE_BYTES + 1)
                self._bytes += size
                if self._bytes > MAX_ZIP_BYTES:
                    raise OverflowError
                content = start + file.read(size)
            if is_zip:
                self._open_zip(name, io.BytesIO(content), depth + 1)
            else:
                copy = self._unzipped / str(len(self.bundles))
                copy.write_bytes(content)
                self.bundles.append(BundleFile(name, copy))
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
            self.problems.append(f"{name}: damaged in its ZIP file. Download it again.")
        except OSError as error:
            self.problems.append(f"{name}: cannot be unzipped: {error.strerror}")


def _printable(name: str) -> str:
    return "".join(filter(str.isprintable, name.replace("\\", "/")))


def _may_be_bundle(path: Path, start: bytes) -> bool:
    """A file that only looks like a bundle counts too, so that reading it says what is wrong."""
    looks_so = SUFFIX in path.name.lower() or b"age-encry" in start
    return start.startswith((_AGE, TEXT_START)) or (looks_so and not _is_system_file(path))


def _is_system_file(path: Path) -> bool:
    """What macOS and Windows leave beside the files that they copy or show."""
    return path.name.startswith("._") or path.name.lower() in _FOLDER_NOTES or path.name.endswith(":Zone.Identifier")
