"""The errors that are shown to people as they are, without a traceback."""

from pathlib import Path


class IFusionError(Exception):
    """Something that the person can put right. The message says what happened and what to do."""


class InputError(IFusionError, ValueError):
    """A file, table or option that cannot be used."""

    def __init__(self, cause: str, file: Path | str | None = None, line: int | None = None) -> None:
        self.cause = cause
        place = ", ".join(part for part in (str(file or ""), f"line {line}" if line else "") if part)
        super().__init__(f"{place}: {cause}" if place else cause)
