"""Who has withdrawn, and which ids are one person.

The list is kept beside the key, with the bundles and in each data set. It holds nothing but hashes and only grows, so
copies of any age can be joined.
"""

import hashlib
import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from ifusion.atomic import atomic_file
from ifusion.errors import InputError


class _File(BaseModel):
    version: Literal[1] = 1
    purpose: str = "Participants who withdrew from an iFusion study. Keep this file with the key and the bundles."
    removed: list[str]


def receipt_key(receipt: str) -> str:
    """People copy receipts by hand, so letter case, dashes and spaces do not count."""
    return re.sub(r"[\W_]", "", receipt.casefold())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class WithdrawalList:
    """Holds enrolments, and the receipts that they were named by."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._digests: set[str] = set()
        for path in filter(Path.exists, paths):
            try:
                self._digests.update(_File.model_validate_json(path.read_bytes()).removed)
            except (OSError, ValidationError) as error:
                raise InputError(
                    "this list of withdrawn participants is damaged, or from a newer iFusion. Restore it from a data "
                    "set's copy, or delete it and give --remove again for each.",
                    path,
                ) from error

    def __len__(self) -> int:
        return len(self._digests)

    def __contains__(self, name: str) -> bool:
        return _digest(name) in self._digests

    def add(self, name: str) -> None:
        self._digests.add(_digest(name))

    def _changes_of_mind(self, study: str, typed: str) -> int:
        return next(number for number in count() if f"same {study} {number} {typed}" not in self)

    def is_one_person(self, study: str, typed: str) -> bool:
        return self._changes_of_mind(study, typed) % 2 == 1

    def set_one_person(self, study: str, typed: str, is_one: bool) -> None:
        if self.is_one_person(study, typed) != is_one:
            self.add(f"same {study} {self._changes_of_mind(study, typed)} {typed}")

    def text(self) -> str:
        return _File(removed=sorted(self._digests)).model_dump_json(indent=2) + "\n"

    def save(self, path: Path) -> None:
        if self._digests <= WithdrawalList([path])._digests:
            return
        with atomic_file(path) as scratch:
            scratch.write_bytes(self.text().encode())
