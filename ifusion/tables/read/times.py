"""Reads a column of dates and times. The column as a whole decides whether the day or the month comes first."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ifusion.tables.read.numbers import read_numbers, share_of_numbers
from ifusion.tables.read.raw_table import RawTable, as_text, measured, quoted, text_series

# How the months begin in English, German, French, Spanish, Italian, Dutch and Portuguese.
_MONTHS = (
    *("jan|jän|ene|gen", "feb|f[eé]v", "m[aä]r|mrz|mrt|maa", "a[pvb]r", "ma[yig]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ao[uû]|ago", "se[pt]", "o[cktu]t", "nov", "de[czs]|déc|dic"),
)
_BETWEEN = r"(?:st|nd|rd|th|er)?(?: de |[-./, 年月]+)"
_DATE_AND_TIME = (
    r"^(?:\pL+\.?,? )??"  # a weekday
    rf"(?P<a>\d{{1,4}}|\pL+)(?P<mark>{_BETWEEN})(?P<b>\d\d?|\pL+){_BETWEEN}(?P<c>\d{{4}}|\d\d?)[.日]?"
    r"(?:(?:t|[, ]+(?:at |um |à )?)(?P<hour>\d\d?)[:.h](?P<minute>[0-5]\d)(?:[:.](?P<second>[0-5]\d(?:[.,]\d+)?))?"
    r" ?(?:(?P<half>[ap])\.?m\.?|uhr)?"
    r" ?(?P<zone>(?:z|utc|gmt)?(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?))?$"
)
_SPREADSHEET_DAYS = (32_874, 73_051)  # the years 1990 to 2099
_ADVICE = "Write the times like 2026-01-31 14:05."

Times = NDArray[np.datetime64]


def read_times(table: RawTable, name: str) -> "pd.Series[str]":
    """ISO 8601, in UTC if a zone is named. What gives an order but no certain date stays as it is written."""
    text = measured(as_text(table.cells[name]))
    given = text_series(text, table.cells.index)
    if _sorts_as_text(iso := pc.replace_substring(text, " ", "T")):
        return text_series(iso, given.index)
    if share_of_numbers(given) == 1:
        days = read_numbers(table, name)
        if np.nanmin(days) < _SPREADSHEET_DAYS[0] or np.nanmax(days) > _SPREADSHEET_DAYS[1]:
            return given
        table.note(f"the numbers in {name} were taken for a spreadsheet's dates.")
        since = pd.to_timedelta(np.rint(days * 86_400_000), unit="ms")
        times, is_certain, is_zoned = np.asarray(pd.Timestamp("1899-12-30") + since, "datetime64[ms]"), True, False
    else:
        times, is_certain, is_zoned = _parse(table, name, text)
    if not is_certain:
        return given
    in_seconds = times.astype("datetime64[s]")
    shown = in_seconds if np.array_equal(in_seconds, times, equal_nan=True) else times
    written = np.datetime_as_string(shown, timezone="UTC" if is_zoned else "naive")
    return pd.Series(written, index=given.index, dtype="str").where(given.notna())


def time_ranks(times: pd.Series) -> NDArray[np.float64]:
    """Numbers that sort as the times from `read_times` do, with NaN for an empty one."""
    text, table = as_text(times), RawTable(times.to_frame("Start"))
    if _sorts_as_text(text):
        ranks = pc.rank(text, tiebreaker="dense").to_numpy()
    elif share_of_numbers(times) == 1:
        ranks = read_numbers(table, "Start")
    else:
        ranks = _parse(table, "Start", text)[0].astype(np.int64)
    return np.where(times.isna(), np.nan, ranks)


def _sorts_as_text(text: pa.ChunkedArray) -> bool:
    is_iso = pc.match_substring_regex(text, r"^\d{4}-[01]\d-[0-3]\d(T\d\d:\d\d:\d\d(\.\d{3})?Z?)?$")
    return bool(pc.all(is_iso, min_count=0).as_py()) and len(pc.unique(pc.binary_length(text)).drop_null()) < 2


def _parse(table: RawTable, name: str, text: pa.ChunkedArray) -> tuple[Times, bool, bool]:
    """The times, whether day and month are certain, and whether a zone is named."""
    plain = pc.replace_substring_regex(pc.utf8_lower(text), r"[\s\p{Zs}]+", " ")
    found = pc.extract_regex(plain, _DATE_AND_TIME)
    parts = pd.DataFrame({field.name: pc.struct_field(found, field.name).to_pandas() for field in found.type})
    parts = parts.fillna("")
    a, b, c = (_numbers(parts[part]) for part in "abc")
    hour, half = np.nan_to_num(_numbers(parts["hour"])), parts["half"].to_numpy()
    minute, second, hours, minutes = (
        np.nan_to_num(_numbers(parts[part])) for part in ("minute", "second", "hours", "minutes")
    )
    hour = np.where(hour > 23, np.nan, np.where(half == "", hour, hour % 12 + 12 * (half == "p")))
    offset = np.where(parts["sign"] == "-", -1, 1) * (hours * 60 + minutes)
    clock = pd.to_timedelta(np.rint(((hour * 60 + minute - offset) * 60 + second) * 1000), unit="ms")

    year_first = (parts["a"].str.len() == 4).to_numpy() & (a > 12)
    named_a, named_b = (parts[part].str.isalpha().to_numpy() for part in "ab")
    year = np.where(year_first, a, np.where(c > 99, c, c + np.where(c < 69, 2000, 1900)))
    year[(parts["mark"] == "-") & ~year_first & ~named_a & ~named_b & (c < 100)] = np.nan  # 26-01-15 is any of three

    def read(day_first: bool) -> Times:
        swapped = ~year_first & ~named_a & (named_b | parts["mark"].str.startswith(".").to_numpy() | day_first)
        month = np.where(year_first | swapped, b, a)
        day = np.where(year_first, c, np.where(swapped, a, b))
        dates = pd.to_datetime(pd.DataFrame({"year": year, "month": month, "day": day}), errors="coerce")
        return np.asarray(dates + clock, "datetime64[ms]")

    def said(row: int) -> str:
        return quoted(text[row].as_py())

    filled = text.is_valid().to_numpy()
    day_first, month_first = read(True), read(False)
    not_day, not_month = np.isnat(day_first) & filled, np.isnat(month_first) & filled
    if (neither := not_day & not_month).any():
        row = int(neither.argmax())
        raise table.error(f"{name} is {said(row)}, which is not understood as a date. {_ADVICE}", row)
    if not_day.any() and not_month.any():
        one, other = int(not_month.argmax()), int(not_day.argmax())
        cause = f"{name} has the day first in {said(one)}, but the month first in {said(other)}. {_ADVICE}"
        raise table.error(cause, max(one, other))
    as_written = filled & ~year_first
    if year_first.any() and as_written.any() and c[year_first].max() <= 12 < np.fmax(a, b)[as_written].min():
        one, other = int(year_first.argmax()), int(as_written.argmax())
        cause = f"{name} has both {said(one)} and {said(other)}, as when a spreadsheet has swapped day and month"
        raise table.error(f"{cause} wherever it could. {_ADVICE}", other)
    is_zoned = bool((parts["zone"] != "").any())
    differs = filled & (day_first != month_first)
    if not_day.any() or not_month.any() or not differs.any():
        return month_first if not_day.any() else day_first, True, is_zoned
    if not np.array_equal(day_first.argsort(kind="stable"), month_first.argsort(kind="stable")):
        row = int(differs.argmax())
        cause = f"{name} is {said(row)}, which is ambiguous: the day or the month could come first. {_ADVICE}"
        raise table.error(cause, row)
    return day_first, False, is_zoned


def _numbers(parts: pd.Series) -> NDArray[np.float64]:
    codes, spellings = pd.factorize(parts)
    return np.array([_number(spelling) for spelling in spellings], np.float64)[codes]


def _number(part: str) -> float:
    if part[:1].isdecimal():
        return float(part.replace(",", "."))
    return next((number for number, starts in enumerate(_MONTHS, 1) if re.match(starts, part)), np.nan)
