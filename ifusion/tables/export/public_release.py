"""The public release, in the manner of Li's UPMDS: measures and ratings under new ids, and nothing else."""

import hashlib
import secrets
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd

from ifusion import __version__
from ifusion.signals.columns import Column
from ifusion.tables.export.options import DatasetMetadata
from ifusion.tables.schema import TABLES, OwnColumns, columns_of

RELEASE_FILES = LICENCE_FILE, CITATION_FILE, CHECKSUM_FILE = ("LICENSE.txt", "CITATION.txt", "SHA256SUMS")
LICENCES = {
    "CC-BY-4.0": "https://creativecommons.org/licenses/by/4.0/",
    "CC-BY-SA-4.0": "https://creativecommons.org/licenses/by-sa/4.0/",
    "CC-BY-NC-4.0": "https://creativecommons.org/licenses/by-nc/4.0/",
    "CC-BY-NC-SA-4.0": "https://creativecommons.org/licenses/by-nc-sa/4.0/",
    "CC0-1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "ODbL-1.0": "https://opendatacommons.org/licenses/odbl/1-0/",
    "ODC-By-1.0": "https://opendatacommons.org/licenses/by/1-0/",
}


def shuffled_ids(ids: Iterable[str], digits: int) -> dict[str, str]:
    """Numbers from 1, in an order that the system's randomness draws and that is kept nowhere."""
    distinct = list(set(ids))
    secrets.SystemRandom().shuffle(distinct)
    digits = max(digits, len(str(len(distinct))))
    return {old: f"{number:0{digits}}" for number, old in enumerate(distinct, 1)}


def released(frames: Mapping[str, pd.DataFrame], users: Mapping[str, str], own: OwnColumns) -> dict[str, pd.DataFrame]:
    """The public columns of the public tables, with `users` in place of the user ids and new page and session ids."""
    columns = {
        name: [column for column in columns_of(name, frame.columns, own) if column.public]
        for name, frame in frames.items()
        if TABLES[name].public
    }

    def new_ids(is_id: Callable[[Column], bool], digits: int) -> dict[str, str]:
        holders = [frames[name][column.name] for name in columns for column in columns[name] if is_id(column)]
        return shuffled_ids((old for ids in holders for old in ids.dropna().unique()), digits)

    pages = new_ids(lambda column: column.holds_page, 5)
    owners = {"UserId": users, "SessionId": new_ids(lambda column: column.name == "SessionId", 4)}
    release = {}
    for name in columns:
        # The order of the rows is all that is left of the clock times.
        frame = frames[name].sort_values("Start", kind="stable") if "Start" in frames[name] else frames[name]
        frame = frame[[column.name for column in columns[name]]]
        for column in columns[name]:
            if column.holds_page or column.name in owners:
                ids = pages if column.holds_page else owners[column.name]
                frame[column.name] = frame[column.name].astype("str").map(ids).astype("str")
        if "Words" in frame:
            frame["Words"] = rounded_words(frame["Words"]).astype("Int64")
        release[name] = frame.sort_values("UserId", kind="stable", ignore_index=True)
    return release


def rounded_words(words: pd.Series) -> pd.Series:
    """An exact count would be a page's fingerprint. Two digits stay, and never the last."""
    counts = words.astype(float)
    step = 10 ** np.floor(np.log10(counts.clip(lower=100)) - 1)
    rounded: pd.Series = (counts / step).round() * step
    return rounded


def citation(about: DatasetMetadata) -> str:
    if about.citation:
        return about.citation
    year = datetime.now(UTC).year
    lead = f"{'; '.join(about.authors)} ({year}). {about.title}" if about.authors else f"{about.title} ({year})"
    return f"{lead} [Data set]. Recorded with iFusion {__version__}."


def write_terms(folder: Path, about: DatasetMetadata) -> None:
    licence = f"This data set is published under the licence {about.licence}\n"
    if about.licence in LICENCES:
        licence += f"Its terms are at {LICENCES[about.licence]}\n"
    (folder / LICENCE_FILE).write_bytes(licence.encode())
    (folder / CITATION_FILE).write_bytes(f"{citation(about)}\n".encode())


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_checksums(folder: Path) -> None:
    """In the form that `sha256sum --check` reads."""
    lines = [f"{sha256(path)}  {path.name}\n" for path in sorted(folder.iterdir())]
    (folder / CHECKSUM_FILE).write_bytes("".join(lines).encode())
