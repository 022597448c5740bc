"""Taking forgotten sites and pages out of the closed browser profile, while other sites keep their sign-ins.

Qt 6.12.1 has no call for it, so this knows the places where Chromium 140 keeps a sign-in or a person's work: cookies,
local storage, IndexedDB and sites' private files. Whatever else is in the profile goes, and so does a place that
cannot be read.
"""

import re
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ifusion.recording import leveldb
from ifusion.signals.addresses import host_of, site_of, within

_FROM_1601 = 11_644_473_600  # seconds
_MOST_READ = 200_000_000  # bytes of one database; more would take minutes
_ORIGIN = re.compile(r"\w+://(?:\[([\w:]+)\]|([\w.-]*))")
_STORAGE_NAME = re.compile(r"[a-z-]+_(.*)_\d+")  # an origin as a file's name
_NO_TEXT = bytes.maketrans(bytes([*range(1, 32), *b"$"]), b" " * 32)  # what ends a string in a stored record
_ADDRESS = re.compile(r"(?://([\w.-]+)(?::\d+)?)?(/[^\s\"'<>,;|{}\[\]]*)")


@dataclass(frozen=True)
class Traces:
    """What the profile must no longer hold. The fields are stored as JSON until that is done."""

    domains: Sequence[str] = ()
    addresses: Sequence[str] = ()  # of pages whose sites stay
    period: Sequence[float] = (0, 0)  # cookies made between these Unix times go

    @cached_property
    def _paths(self) -> dict[str, set[str]]:
        """By site. A site's front page has none that would tell it from the site."""
        paths: dict[str, set[str]] = {}
        for url in self.addresses:
            path = unquote(url.removeprefix(f"{(parts := urlsplit(url)).scheme}://{parts.netloc}")).rstrip("/")
            paths.setdefault(site_of(host_of(url)), set()).update([path] if path else [])
        return paths

    def is_of_site(self, host: str) -> bool:
        return within(host, self.domains)

    def may_be_with(self, host: str) -> bool:
        return self.is_of_site(host) or site_of(host) in self._paths

    def is_named_in(self, text: str, owner: str) -> bool:
        """Whether what a host has stored holds the address of one of the sites or pages, in the usual encodings."""
        text = unquote(unquote(text.replace("\\/", "/")))
        for named, path in _ADDRESS.findall(text):
            host = named.lower() or (path[2:].partition("/")[0] if path.startswith("//") else owner)
            if self.is_of_site(host):
                return True
            paths = self._paths.get(site_of(host), ())
            if paths and any(
                path[: end.start()].rstrip("/") in paths for end in re.finditer(r"[?&#\\]|$", path[:4096])
            ):
                return True
        return False


def remove_traces(profile: Path, traces: Traces) -> None:
    """It can be cut short and run again."""
    keepers = {
        "Cookies": _clean_cookies,
        "Local Storage": _clean_local_storage,
        "IndexedDB": _clean_indexed_db,
        "File System": _clean_private_files,
    }
    kept = {name for name, clean in keepers.items() if (profile / name).exists() and clean(profile / name, traces)}
    for path in list(profile.glob("*")):
        if path.name not in kept:
            _remove(path)


def _clean_cookies(file: Path, traces: Traces) -> bool:
    """A partitioned cookie belongs to the site that embedded its host, too."""
    since, until = ((moment + _FROM_1601) * 1e6 for moment in traces.period)
    try:
        with closing(sqlite3.connect(file, isolation_level=None)) as sql:
            sql.text_factory = lambda text: text.decode(errors="replace")
            rows = sql.execute(
                "SELECT rowid, ltrim(host_key, '.'), top_frame_site_key, creation_utc, "
                "name || ' ' || path || ' ' || value FROM cookies"
            )
            gone = [
                (row,)
                for row, host, top_site, made, text in rows.fetchall()
                if since <= made < until
                or traces.is_of_site(host.strip("[]"))
                or traces.is_named_in(f"{top_site}/ {text}", host)
            ]
            sql.execute("PRAGMA temp_store = MEMORY")
            sql.execute("BEGIN")
            sql.executemany("DELETE FROM cookies WHERE rowid = ?", gone)
            sql.execute("COMMIT")
            sql.execute("VACUUM")
    except sqlite3.Error:
        return False
    return True


def _clean_local_storage(folder: Path, traces: Traces) -> bool:
    """All sites share one database. A key names its origin and any site that embedded it, then the item after a 0."""
    if not _filter_database(folder / "leveldb", lambda key, value: not _is_trace(key, value, traces)):
        return False
    for path in set(folder.iterdir()) - {folder / "leveldb"}:
        _remove(path)
    return True


def _filter_database(database: Path, stays: Callable[[bytes, bytes], bool]) -> bool:
    """Returns whether it could be read. The caller removes what is left beside it."""
    new, old = database.with_name("cleaned"), database.with_name("old")
    if database.exists() or not (new / "CURRENT").exists():  # else only the renaming was left to do
        _remove(new)
        try:
            if sum(file.stat().st_size for file in database.iterdir()) > _MOST_READ:
                return False
            entries = leveldb.read(database)
        except leveldb.FAULTS:
            return False
        leveldb.write(new, {key: value for key, value in entries.items() if stays(key, value)})
        _remove(old)
        database.rename(old)
    new.rename(database)
    return True


def _is_trace(key: bytes, value: bytes, traces: Traces) -> bool:
    origins, _, name = key.partition(b"\0")
    hosts = [numeric or named for numeric, named in _ORIGIN.findall(origins.decode("latin-1"))]
    if any(map(traces.is_of_site, hosts)):
        return True
    if not any(map(traces.may_be_with, hosts)):  # another site's, which may be the person's own work
        return False
    texts = (each[1:].decode("latin-1" if each[:1] == b"\1" else "utf-16-le", "replace") for each in (name, value))
    return traces.is_named_in(" ".join(texts), hosts[0])


def _clean_indexed_db(folder: Path, traces: Traces) -> bool:
    """Each origin has its own, which may be the person's work. One record cannot be taken out, so it goes whole."""
    for origin in {path.name.partition(".indexeddb.")[0] for path in folder.iterdir()}:
        parts = [path for path in folder.iterdir() if path.name.partition(".indexeddb.")[0] == origin]
        host = _host_named(origin)
        if (
            host is None
            or traces.is_of_site(host)
            or (traces.may_be_with(host) and any(traces.is_named_in(text, host) for text in _texts_in(parts)))
        ):
            for path in sorted(parts):  # the database last, so that a second run comes to the same verdict
                _remove(path)
    return True


def _texts_in(parts: Sequence[Path]) -> Iterator[str]:
    """An IndexedDB's strings, of one byte a character or two. Its files also hold records that the site deleted."""

    def text(data: bytes) -> str:
        return data.translate(_NO_TEXT, b"\0").decode(errors="replace")

    for part in parts:
        files = [file for file in part.rglob("*") if file.is_file()]
        if sum(file.stat().st_size for file in files) <= _MOST_READ:
            yield from (text(file.read_bytes()) for file in files)
            with suppress(*leveldb.FAULTS):  # older records are compressed
                yield from (text(key + b" " + value) for key, value in leveldb.read(part).items())


def _clean_private_files(folder: Path, traces: Traces) -> bool:
    """Each origin has a numbered folder, which one database names. They are the person's files, not a history."""

    def stays(key: bytes, _: bytes) -> bool:
        return not traces.is_of_site(_host_named(key.decode("latin-1").removeprefix("ORIGIN:")) or "")

    if not _filter_database(folder / "Origins", stays):
        return False
    kept = {"Origins"} | {name.decode() for key, name in leveldb.read(folder / "Origins").items() if b":" in key}
    for path in list(folder.iterdir()):
        if path.name not in kept:
            _remove(path)
    return True


def _host_named(name: str) -> str | None:
    if not (origin := _STORAGE_NAME.fullmatch(name)):
        return None
    return origin[1].replace("_", ":")[1:-1] if "[" in origin[1] else origin[1]


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
