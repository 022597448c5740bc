"""Reads a column of numbers as people write them. The column as a whole decides what a comma or a point means."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ifusion.tables.read.raw_table import NOT_MEASURED, RawTable, as_text, first_true, measured, quoted, text_series

_SAMPLE = 2_000  # rows that are looked at to judge a column's kind or the table's decimal mark
_CODES = "USD|EUR|GBP|JPY|CNY|RMB|CAD|AUD|NZD|CHF|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|KRW|ZAR|HKD|SGD|TRY|RUB"
_UNIT = rf"(?:[A-Z]{{0,2}}\p{{Sc}}|{_CODES}|kr\.?|zł|Kč|Ft|Rs\.?|Fr\.|元|円|%)"
_SAME_CURRENCY = {"US$": "$", "USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}


def _pattern(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}([{thousands}]\d{{3}})+|[1-9]\d?([{thousands}]\d\d)+[{thousands}]\d{{3}}"
    return rf"^[-+]?(({grouped}|\d+)([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?$"


_WRITTEN_WITH = {".": _pattern(".", ", '’"), ",": _pattern(",", ". '’")}


def read_numbers(table: RawTable, name: str, *, prices: bool = False, whole: bool = False) -> NDArray[np.float64]:
    """The column's values, with NaN where not measured. Anything else that is no number raises with its line.

    With `prices`, one currency or a percent sign may stand before or after the numbers. `whole` says that the
    column holds counts, which settles what 1,234 means.
    """
    column = table.cells[name]
    if column.dtype.kind in "iuf":
        values = column.to_numpy(np.float64, na_value=np.nan)
    else:
        values = _parse(table, name, prices, whole).to_numpy()
    infinite = np.isinf(values)
    if infinite.any():
        row = int(infinite.argmax())
        raise table.error(f"{name} is {quoted(column.iloc[row])}, which is not a finite number.", row)
    return np.asarray(values, np.float64)


def read_shares(table: RawTable, name: str, in_percent: bool = False) -> NDArray[np.float64]:
    """As `read_numbers`, with `26%` as 0.26. `in_percent` says that bare numbers are percentages too."""
    column, percent = table.cells[name], np.array(in_percent)
    if column.dtype.kind not in "iuf" and pc.any(signed := pc.ends_with(text := as_text(column), "%")).as_py():
        bare = text_series(pc.replace_substring_regex(text, "(.)%$", r"\1"), column.index)
        table = replace(table, cells=table.cells.assign(**{name: bare}))
        percent = percent | signed.fill_null(False).to_numpy()
    values = read_numbers(table, name)
    return np.where(percent, np.round(values / 100, 14), values) if percent.any() else values


def may_be_number(cell: object) -> bool:
    """Whether one cell could stand in a column of numbers."""
    if not isinstance(cell, str) or cell.lower() in NOT_MEASURED:
        return True
    text = " ".join(cell.removesuffix("%").split())
    return any(re.match(pattern, text) for pattern in _WRITTEN_WITH.values())


def share_of_numbers(column: pd.Series, *, prices: bool = False) -> float:
    """Which share of the filled cells look like numbers, in a sample from the whole column. 0 if none is filled."""
    if column.dtype.kind in "iuf":
        return float(column.notna().any())
    filled = column.dropna()
    text = _cleaned(as_text(filled.iloc[:: max(1, len(filled) // _SAMPLE)]))
    fits = _fits(_without_unit(text) if prices else text)
    return float(pc.mean(pc.or_(fits["."], fits[","])).as_py() or 0.0)


def has_decimal_commas(column: pd.Series) -> bool:
    """Whether this is a column of numbers, some of which can only be read with a decimal comma."""
    if not isinstance(column.dtype, pd.StringDtype) or not column.iloc[:_SAMPLE].str.contains(",", regex=False).any():
        return False
    return _marks(column.iloc[:_SAMPLE]) == {","} and _marks(column) == {","}


def _cleaned(text: pa.ChunkedArray) -> pa.ChunkedArray:
    text = measured(text)
    if pc.all(pc.string_is_ascii(text)).as_py() is False:  # full-width digits, no-break spaces, the minus sign
        text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    return text


def _without_unit(text: pa.ChunkedArray) -> pa.ChunkedArray:
    text = pc.replace_substring_regex(text, rf"^([-+]?){_UNIT} ?", r"\1", max_replacements=1)
    text = pc.replace_substring_regex(text, rf"([.,][-–])? ?{_UNIT}$|[.,][-–]$", "", max_replacements=1)
    return pc.if_else(pc.equal(pc.ascii_lower(text), "free"), pa.scalar("0", text.type), text)


def _fits(text: pa.ChunkedArray) -> dict[str, pa.ChunkedArray]:
    return {mark: pc.match_substring_regex(text, pattern) for mark, pattern in _WRITTEN_WITH.items()}


def _marks(column: pd.Series) -> set[str]:
    """The decimal marks with which every cell is a number."""
    fits = _fits(_cleaned(as_text(column)))
    return {mark for mark, fit in fits.items() if pc.all(fit).as_py()}


def _table_mark(table: RawTable) -> str | None:
    """The decimal mark that the table's columns prove, unless they disagree."""
    head = table.cells.iloc[:_SAMPLE]
    proofs = [_marks(column) for _, column in head.items() if isinstance(column.dtype, pd.StringDtype)]
    proven = {marks.pop() for marks in proofs if len(marks) == 1}
    return proven.pop() if len(proven) == 1 else None


def _plain(table: RawTable, name: str) -> pa.ChunkedArray | None:
    """The quick way, for a column with no thousands separators, currencies or doubts."""
    column = table.cells[name]
    text = as_text(column)
    if (marks := _marks(column.iloc[:_SAMPLE])) != {"."}:
        if pc.any(pc.match_substring(text, ".")).as_py():
            return None
        if marks == {","}:
            text = pc.replace_substring(text, ",", ".")
    try:
        if pc.any(pc.equal(text, "NA")).as_py():  # as R writes
            text = measured(text)
        text[:_SAMPLE].cast(pa.float64())  # a cast is slow to fail
        return text.cast(pa.float64())
    except pa.ArrowInvalid:
        return None


def _parse(table: RawTable, name: str, prices: bool, whole: bool) -> pa.ChunkedArray:
    if (plain := _plain(table, name)) is not None:
        return plain
    text = as_text(table.cells[name])
    encoded = _cleaned(text).combine_chunks().dictionary_encode()  # each spelling is then examined once
    spellings = pa.chunked_array([encoded.dictionary])

    def row_of(spelling: int) -> int:
        return int(pc.index(encoded.indices, spelling).as_py())

    def said(spelling: int) -> str:
        return quoted(table.cells[name].iloc[row_of(spelling)])

    if prices:
        units = pc.struct_field(pc.extract_regex(spellings, f"(?P<unit>{_UNIT})"), "unit")
        distinct = {_SAME_CURRENCY.get(unit, unit): unit for unit in pc.unique(units).drop_null().to_pylist()}
        if len(distinct) > 1:
            one, other = (pc.index(units, unit).as_py() for unit in list(distinct.values())[:2])
            raise table.error(f"{name} has both {said(one)} and {said(other)}. Use one currency.", row_of(other))
        spellings = _without_unit(spellings)

    fits = _fits(spellings)
    if (bad := first_true(pc.invert(pc.or_(fits["."], fits[","])))) is not None:
        raise table.error(f"{name} is {said(bad)}, which is not a number. Correct it, or leave it empty.", row_of(bad))
    needs_point, needs_comma = first_true(pc.invert(fits[","])), first_true(pc.invert(fits["."]))
    if needs_point is not None and needs_comma is not None:
        raise table.error(
            f"{name} has both {said(needs_point)} and {said(needs_comma)}. Use one decimal mark throughout.",
            row_of(max(needs_point, needs_comma)),
        )
    mark = "," if needs_comma is not None else "."
    doubtful = first_true(pc.match_substring_regex(spellings, "[.,]"))
    if needs_point is None and needs_comma is None and doubtful is not None:
        likely = _likely_mark(table, spellings, whole)
        if likely is None:
            raise table.error(
                f"{name} is {said(doubtful)}, which could have decimals or thousands. "
                "Save the column with a decimal point and no thousands separator.",
                row_of(doubtful),
            )
        mark = likely
        if mark == "," or "," in said(doubtful):
            role = "the decimals" if mark in said(doubtful) else "thousands"
            table.note(f"in {name}, the mark in {said(doubtful)} was taken to separate {role}.")
    digits = pc.replace_substring_regex(spellings, "[. '’]" if mark == "," else "[, '’]", "")
    return pc.replace_substring(digits, ",", ".").cast(pa.float64()).take(encoded.indices)


def _likely_mark(table: RawTable, spellings: pa.ChunkedArray, whole: bool) -> str | None:
    """The decimal mark for a column whose every cell, like 1,234 or 1.234, can be read both ways."""
    commas, points = (pc.any(pc.match_substring(spellings, mark)).as_py() for mark in ",.")
    proven = _table_mark(table)
    if not commas and table.separator == "," and not (whole and proven):
        return None if proven == "," else "."  # there, the 1,3 of another column may well be a list
    if proven:
        return proven
    if commas and points:
        return None
    if commas:
        return "." if whole else "," if table.separator == ";" else None
    return None if whole else "."
