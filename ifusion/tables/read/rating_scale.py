"""The scale of a table's ratings: as its reader states it, or as its data set describes it."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ifusion.errors import InputError
from ifusion.signals.scale import HIGHEST_POINT, RATING_POINTS

MOST_POINTS = HIGHEST_POINT + 1
StatedScale = str | Sequence[int] | None  # "0-3", (0, 3) or range(4)

_ENDS = re.compile(r"\s*(-?\d{1,3})\s*(?:-|–|\.\.|:|,|to)\s*\+?(-?\d{1,3})\s*")
_DESCRIBED_FILES = ("page_views", "rated_pages", "dataset")


class Described(NamedTuple):
    points: range | None = None
    wording: str = ""


def checked_points(scale: StatedScale) -> range | None:
    if scale is None:
        return None
    ends = [*scale[:1], *scale[-1:]] if isinstance(scale, range) and scale.step == 1 else scale
    text = ends if isinstance(ends, str) else ",".join(map(str, ends)) if isinstance(ends, Sequence) else ""
    found = _ENDS.fullmatch(text)
    if not found or not 2 <= len(points := range(int(found[1]), int(found[2]) + 1)) <= MOST_POINTS:
        raise InputError(
            f"the scale is {scale!r}, but must be the lowest and the highest rating, such as 0-3 or 1-7, "
            f"and have from 2 to {MOST_POINTS} points"
        )
    return points


def span(points: range) -> str:
    return f"{points[0]} to {points[-1]}"


def points_of(views: pd.DataFrame) -> range:
    """Of a table that `read_views` gave."""
    return checked_points(views.attrs.get("scale")) or RATING_POINTS


def dataset_folder(file: Path) -> Path | None:
    """Where the description of this file would be, if it is named as a data set's."""
    return file.parent if file.name.partition(".")[0] in _DESCRIBED_FILES else None


def read_package(folder: Path | None) -> Any:
    """What `datapackage.json` holds. It may be another program's, so its shape is not known."""
    try:
        return json.loads((folder / "datapackage.json").read_bytes()) if folder else None
    except (OSError, ValueError, RecursionError):
        return None


def described(folder: Path | None, column: str) -> Described:
    """What a data set says of `ER`, or of a further judgment."""
    table = "page_views" if column == "ER" else "rated_pages"
    with suppress(LookupError, TypeError, ValueError, StopIteration):
        resource = next(each for each in read_package(folder)["resources"] if each["name"] == table)
        field = next(each for each in resource["schema"]["fields"] if each["name"] == column)
        ends = [f"{field['constraints'][end]:g}" for end in ("minimum", "maximum")]
        return Described(checked_points("..".join(ends)), str(field.get("description", "")))
    return Described()
