"""Which of the registry's columns a table's headings mean, and in which unit."""

import re
from collections.abc import Collection

from ifusion.signals.columns import PAGE_VIEWS, Column
from ifusion.signals.declarations import SIGNALS
from ifusion.tables.read.raw_table import RawTable, name_key, quoted

SECONDS_IN = {
    **dict.fromkeys(("", "s", "sec", "secs", "second", "seconds", "sek", "sekunden"), 1.0),
    **dict.fromkeys(("ms", "msec", "msecs", "milli", "millis", "millisec", "millisecond", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "μs", "usec", "micros", "microseconds"), 1e-6),
    **dict.fromkeys(("ns", "nanoseconds"), 1e-9),
    **dict.fromkeys(("min", "mins", "minute", "minutes", "minuten"), 60.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600.0),
}
PERCENT = ("%", "pct", "perc", "percent", "percentage")
_BY_KEY = {name_key(column.name): column for column in PAGE_VIEWS}
_NEWER = {signal.column for signal in SIGNALS if signal.since > 1}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# Words by which a heading suggests a column that the table lacks, besides the column's own name.
_HINTS = {"RT": "time|dwell|duration|seconds|secs?|ms", "Start": "date|datetime|timestamp|started", "ER": "rating"}
_READING_TIME = re.compile("(read|reading|view|viewing|dwell)time")


def known_columns(table: RawTable, signals: Collection[str]) -> dict[str, Column]:
    """The registry's columns, by their names in this table. `RT_ms` is `RT` unless the table has `RT` too."""
    plain = {name: _BY_KEY[name_key(name)] for name in table.cells.columns if name_key(name) in _BY_KEY}
    # A released model may have been trained on a researcher's own `rank`, and looks for it under that name.
    plain = {
        name: each
        for name, each in plain.items()
        if name not in signals or name == each.name or each.name not in _NEWER
    }
    with_unit = {
        name: column
        for name in table.cells.columns
        for column in PAGE_VIEWS
        if column not in plain.values() and name not in signals and _suffix(name, column) in _units(column)
    }
    found: dict[Column, str] = {}
    for name, column in (plain | with_unit).items():
        if column in found:
            raise table.error(f"both {quoted(found[column])} and {quoted(name)} mean {column.name}. Rename one.")
        found[column] = name
    others = [name for name in table.cells.columns if name not in found.values() and name not in signals]
    for column in PAGE_VIEWS:
        if column not in found:
            _report_near_misses(table, column, others, not signals or column.name in signals)
    return {name: column for column, name in found.items()}


def unit_of(table: RawTable, name: str, column: Column) -> str:
    """From the end of the heading, its brackets or the row of units."""
    bracket = re.search(r"[(\[].*|%", name)
    written = bracket[0] if bracket else table.units.get(name, "")
    return _suffix(name, column) or re.sub(r"[^\w%]|_", "", written).casefold().removeprefix("in")


def _suffix(name: str, column: Column) -> str:
    key, own = name_key(name), name_key(column.name)
    return key.removeprefix(own).removeprefix("in") if key.startswith(own) else ""


def _units(column: Column) -> Collection[str]:
    if column.unit == "seconds":
        return SECONDS_IN.keys() - {""}
    if column.type == "time":
        return ("utc",)
    return PERCENT if column.maximum == 1 else ("count",) if column.type == "integer" else ()


def _report_near_misses(table: RawTable, column: Column, names: list[str], is_wanted: bool) -> None:
    for name in names:
        words = [word.casefold() for word in _WORD.findall(name)]
        key = name_key(column.name)
        is_close = key in words or (len(key) > 5 and key in name_key(name))
        if column.name == "RT" and is_wanted and (is_close or _READING_TIME.match(name_key(name))):
            raise table.error(
                f"there is no column RT, but {quoted(name)} looks like it. If it is the reading time, call it RT "
                "for seconds, or RT_ms, RT_min or RT_h. If it is not, give it another name."
            )
        if is_close or any(re.fullmatch(_HINTS.get(column.name, ""), word) for word in words):
            table.note(f"there is no column {column.name}. If {quoted(name)} is meant, rename it; it was not used.")
