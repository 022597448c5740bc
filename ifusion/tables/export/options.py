"""What a data set says of itself, and the choices that shape an export."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ifusion.errors import InputError

FORMATS = ("parquet", "excel", "spss")  # beside CSV, which is always written
DEFAULT_LICENCE = "CC-BY-4.0"


@dataclass(frozen=True)
class DatasetMetadata:
    title: str = "Reading behaviour and ratings recorded with iFusion"
    licence: str = DEFAULT_LICENCE
    citation: str = ""
    authors: Sequence[str] = ()
    study: str = ""  # its id; empty for personal browsing


@dataclass(frozen=True)
class ExportOptions:
    idle_limit: float | None = None  # recompute the views with this, in place of each session's own
    formats: Sequence[str] = ()
    public: bool = False
    licence: str = ""  # of a public release, in place of the study's; likewise the citation
    citation: str = ""

    def __post_init__(self) -> None:
        if self.idle_limit is not None and not 0 < self.idle_limit < math.inf:
            raise InputError("The idle limit must be a number of seconds above 0.")
        for name in self.formats:
            if name not in FORMATS:
                raise InputError(f"There is no format {name!r}. Choose from csv, {', '.join(FORMATS)}.")
