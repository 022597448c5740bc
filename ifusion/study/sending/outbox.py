"""A participant's results files, and what has become of each."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Outcome = Literal["sent", "saved"]


@dataclass(frozen=True)
class ResultsFile:
    """An outcome is an empty file beside the spare copy, since it must outlast the enrolment's database."""

    path: Path
    receipt: str
    spare: Path

    def was(self, outcome: Outcome) -> bool:
        return self.spare.with_suffix(f".{outcome}").exists()

    def note(self, outcome: Outcome) -> None:
        with suppress(OSError):  # the person is then offered to send it again, which does no harm
            self.spare.with_suffix(f".{outcome}").touch()
