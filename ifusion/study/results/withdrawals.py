"""Who has withdrawn, who is excluded, and which ids are one person.

The list is kept beside the key, with the bundles and in each data set. It holds nothing but hashes and only grows, so
copies of any age can be joined.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from ifusion.atomic import atomic_file
from ifusion.errors import InputError


class _File(BaseModel):
    version: Literal[1] = 1
    purpose: str = "Who withdrew from an iFusion study, or was excluded. Keep this file with the key and the bundles."
    removed: list[str]
    people: list[tuple[str, str]] = []  # a study and a person for each withdrawal, to count once the bundles are gone


def receipt_key(receipt: str) -> str:
    """People copy receipts by hand, so letter case, dashes and spaces do not count."""
    return re.sub(r"[\W_]", "", receipt.casefold())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class WithdrawalList:
    """Holds enrolments, and the receipts that they were named by."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._digests: set[str] = set()
        self._people: set[tuple[str, str]] = set()
        for path in filter(Path.exists, paths):
            try:
                stored = _File.model_validate_json(path.read_bytes())
            except (OSError, ValidationError) as error:
                raise InputError(
                    "this list of withdrawn participants is damaged, or from a newer iFusion. Restore it from a data "
                    "set's copy, or delete it and give --remove again for each.",
                    path,
                ) from error
            self._digests.update(stored.removed)
            self._people.update(stored.people)

    def __len__(self) -> int:
        return len(self._digests)

    def __contains__(self, name: str) -> bool:
        return _digest(name) in self._digests

    def add(self, name: str) -> None:
        self._digests.add(_digest(name))

    def count_person(self, study: str, enrolments: Sequence[str]) -> None:
        entries = [(_digest(study), _digest(each)) for each in enrolments]
        if self._people.isdisjoint(entries):
            self._people.add(min(entries))

    def people(self, study: str) -> int:
        return [each for each, _ in self._people].count(_digest(study))

    def _changes_of_mind(self, topic: str, name: str) -> int:
        return next(number for number in count() if f"{topic} {number} {name}" not in self)

    def _holds(self, topic: str, name: str) -> bool:
        return self._changes_of_mind(topic, name) % 2 == 1

    def _decide(self, topic: str, name: str, holds: bool) -> None:
        if self._holds(topic, name) != holds:
            self.add(f"{topic} {self._changes_of_mind(topic, name)} {name}")

    def is_one_person(self, study: str, typed: str) -> bool:
        return self._holds(f"same {study}", typed)

    def set_one_person(self, study: str, typed: str, is_one: bool) -> None:
        self._decide(f"same {study}", typed, is_one)

    def is_excluded(self, enrolment: str) -> bool:
        return self._holds("excluded", enrolment)

    def set_excluded(self, enrolment: str, is_excluded: bool) -> None:
        self._decide("excluded", enrolment, is_excluded)

    def text(self) -> str:
        return _File(removed=sorted(self._digests), people=sorted(self._people)).model_dump_json(indent=2) + "\n"

    def save(self, path: Path) -> None:
        saved = WithdrawalList([path])
        if self._digests <= saved._digests and self._people <= saved._people:
            return
        with atomic_file(path) as scratch:
            scratch.write_bytes(self.text().encode())
