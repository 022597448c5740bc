"""A roster as the window gets it. This stands apart from its reader, which loads the numeric libraries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Person:
    user: str
    condition: str
    sessions: tuple[int, ...]  # the numbers of those that were returned
    receipts: tuple[str, ...]
    views: int
    ratings: int
    minutes: float
    flags: Mapping[str, str]  # with what each means
    excluded: bool


@dataclass(frozen=True)
class Roster:
    folder: Path  # of the files
    people: Sequence[Person] = ()
    problems: Sequence[str] = ()  # each names a file that cannot be merged, and why
    notes: Sequence[str] = ()
    withdrawn: int = 0  # people whose files are still there
    pilots: int = 0  # files that were passed over
    outdates_dataset: bool = False  # whether the last merge had other sessions
