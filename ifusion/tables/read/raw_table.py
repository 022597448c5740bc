"""A user's table as it was found: its cells, and where each row stood, for messages."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ifusion.errors import InputError

BLANKS = " \t\r\n\0\u00a0\u3000"
# What people and their programs write where a value is missing, in lower case.
NOT_MEASURED = (
    *("", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "none", "nil", "missing", "\\n"),
    *("#n/a", "#nv", "#null!", "-", "--", "–", "—", ".", "?"),
)


@dataclass(frozen=True)
class RawTable:
    """Text from CSV and Excel files is trimmed, and missing only where empty. Numbers stay so in all but CSV."""

    cells: pd.DataFrame  # the index numbers the source's rows from 0, so it has gaps where rows were skipped
    file: str = ""
    line_of: Callable[[int], int] | None = None  # from the index to the file's line; slow, so only for messages
    header_line: int | None = None
    separator: str = ""
    units: dict[str, str] = field(default_factory=dict)  # from a row of units below the header
    notes: list[str] = field(default_factory=list)  # what was assumed or skipped, for the user

    def error(self, cause: str, row: int | None = None) -> InputError:
        """An error that names the file and, given a position in `cells`, its line."""
        if row is None:
            return InputError(cause, self.file or "The table")
        number = int(self.cells.index[row])
        if self.line_of:
            return InputError(cause, self.file, self.line_of(number))
        return InputError(cause, f"{self.file or 'The table'}, row {number + 1}")

    def note(self, text: str) -> None:
        self.notes.append(f"{self.file}: {text}" if self.file else text)


def name_key(name: str) -> str:
    """What remains of a column's name without letter case, spacing and a unit in brackets."""
    return re.sub(r"[(\[].*|[\W_]", "", name.casefold())


def cell_text(value: object) -> str | None:
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT or (isinstance(value, float) and value != value):
        return None
    if isinstance(value, bool):
        return "T" if value else "F"
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(value.isoformat() if hasattr(value, "isoformat") else value)


def as_text(column: pd.Series) -> pa.ChunkedArray:
    """Any column as Arrow text: whole numbers without ".0", flags as T and F, and null where missing."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        text = as_text(column.cat.categories.to_series()).take(pa.array(codes, mask=codes < 0))
    elif column.dtype.kind == "b":
        text = pc.if_else(pa.array(column), "T", "F")
    elif column.dtype.kind in "iuf" or isinstance(column.dtype, pd.StringDtype):
        text = pa.array(column, from_pandas=True)
        if column.dtype.kind == "f" and _are_whole(text):  # quicker, and long ids stay clear of exponents
            text = text.cast(pa.int64())
    else:
        text = pa.array([cell_text(value) for value in column], pa.large_string())
    return (text if isinstance(text, pa.ChunkedArray) else pa.chunked_array([text])).cast(pa.large_string())


def _are_whole(numbers: pa.Array) -> bool:
    return bool(pc.all(pc.and_(pc.equal(pc.floor(numbers), numbers), pc.less(pc.abs(numbers), 2.0**53))).as_py())


def text_series(text: pa.ChunkedArray, index: pd.Index) -> pd.Series:
    return pd.Series(text, index=index, dtype="str")


def measured(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """The same text, with null for NA and its like."""
    text = pc.utf8_trim_whitespace(text)
    return pc.if_else(pc.is_in(pc.ascii_lower(text), pa.array(NOT_MEASURED)), None, text)


def folded(labels: pd.Series) -> pd.Series:
    """For comparing labels: without letter case, a closing full stop, or the ways of encoding one letter."""
    text = as_text(labels).combine_chunks()
    unusual = pc.fill_null(pc.invert(pc.string_is_ascii(text)), False)  # normalising is slow, and few need it
    text = pc.replace_with_mask(text, unusual, pc.utf8_normalize(text.filter(unusual), "NFKD"))
    return text_series(pc.utf8_rtrim(pc.utf8_lower(text), "."), labels.index)


def first_true(mask: pa.ChunkedArray) -> int | None:
    position: int = pc.index(mask, True).as_py()
    return position if position >= 0 else None


def quoted(value: object) -> str:
    """A cell for a message: short, and with nothing that a terminal would obey."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:39] + "…")
