"""Finds the table among what people put around it: titles above, units below the header, totals at the end."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ifusion.tables.read.numbers import may_be_number
from ifusion.tables.read.raw_table import NOT_MEASURED, RawTable, name_key, quoted

HEADER_WITHIN = 100  # rows
MAX_COLUMNS = 2_000
MAX_CELLS = 100_000_000  # in a workbook's sheet or an SPSS file
_STRAY_AFTER = 100  # empty rows
_TOTAL = re.compile(r"((grand |sub)?totals?|totale|totaal|sum|summe|gesamt|mean|average|合计|合計):?", re.IGNORECASE)


def known_names(row: Sequence[str], expected: Collection[str]) -> int:
    return len({name_key(cell) for cell in row} & {name_key(name) for name in expected})


def header_row(rows: Sequence[Sequence[str]], expected: Collection[str]) -> int | None:
    """The row with the most expected names or, failing that, the first that is about as full as any."""
    known = [known_names(row, expected) for row in rows]
    if max(known, default=0) > 1:
        return known.index(max(known))
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    fullest = max(filled, default=0)
    for number, (row, count) in enumerate(zip(rows, filled, strict=True)):
        lacks_only_first = count == len(row) - 1 > 0 and not row[0].strip()  # as R and pandas write row names
        if count > 0.7 * fullest or (lacks_only_first and count + 1 == fullest):
            return number
    return None


def tidy(table: RawTable, header: Sequence[str]) -> RawTable:
    """Name the columns, and drop the rows and nameless columns that hold no data."""
    filled = table.cells.notna().to_numpy(bool)
    names = [name.strip() for name in header]
    rows = _rows_with_data(table, filled, names)
    kept = [number for number, name in enumerate(names) if name or filled[rows, number].any()]
    cells = table.cells.iloc[:, kept].set_axis([names[number] or f"Column{number + 1}" for number in kept], axis=1)
    refuse_repeats(table, list(cells.columns))
    table = replace(table, cells=cells if len(rows) == len(cells) else cells.iloc[rows])
    return _without_total(_without_units(_without_labels(_without_further_headers(table))))


def refuse_repeats(table: RawTable, names: Sequence[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise table.error(f"{count} columns are called {quoted(name)}. Rename or delete all but one.")


def _rows_with_data(table: RawTable, filled: NDArray[np.bool_], names: Sequence[str]) -> NDArray[np.intp]:
    """A cell alone in its row is a stray if it lies far below the table, or to the right of it."""
    counts = filled.sum(axis=1)
    rows = np.flatnonzero(counts)
    named = [number for number, name in enumerate(names) if name]
    if len(named) < 2:
        return rows
    is_far = np.maximum.accumulate(np.diff(rows, prepend=rows[:1]) > _STRAY_AFTER)
    is_stray = (counts[rows] == 1) & (is_far | filled[rows, named[-1] + 1 :].any(axis=1))
    if is_stray.any():
        table.note(f"stray cells outside the table were skipped: {is_stray.sum():,}.")
    return np.delete(rows, is_stray)


def _without_labels(table: RawTable) -> RawTable:
    """Qualtrics puts the questions' wording below the header and, in a CSV file, a row of import ids below that."""
    head = [row.dropna().astype(str) for _, row in table.cells.iloc[:2].iterrows()]
    imports = [number for number, row in enumerate(head, 1) if row.str.startswith('{"ImportId"').any()]
    echoes = sum(name_key(cell) == name_key(str(name)) != "" for row in head[:1] for name, cell in row.items())
    if not imports and (echoes < 2 or len(head) < 2):
        return table
    table.note("the rows of labels below the header were skipped.")
    return replace(table, cells=table.cells.iloc[max(imports, default=1) :])


def _without_further_headers(table: RawTable) -> RawTable:
    """Files that were joined end to end each bring their header along."""
    names = table.cells.columns
    if len(names) < 2:
        return table
    suspects = table.cells[table.cells[names[1]] == names[1]]
    headers = suspects.index[(suspects[names[1:]] == list(names[1:])).all(axis=1)]  # the first may have a BOM
    if headers.empty:
        return table
    table.note(f"rows that repeat the header were skipped: {len(headers):,}.")
    return replace(table, cells=table.cells.drop(headers))


def _without_units(table: RawTable) -> RawTable:
    """A row of units has words or signs above columns of numbers, and nothing in the first column."""
    if len(table.cells) < 2:
        return table
    first, below = table.cells.iloc[0].dropna(), table.cells.iloc[1:20]
    if table.cells.columns[0] in first.index and len(first) == table.cells.iloc[1].count():
        return table
    words = {str(name): cell for name, cell in first.items() if str(cell).lower() not in NOT_MEASURED}
    if not words and table.cells.columns[0] in first.index:
        return table
    if any(may_be_number(cell) or not below[name].map(may_be_number).all() for name, cell in words.items()):
        return table
    table.note("the row below the header was taken for units.")
    return replace(table, cells=table.cells.iloc[1:], units=words)


def _without_total(table: RawTable) -> RawTable:
    if len(table.cells) < 2:
        return table
    last: pd.Series = table.cells.iloc[-1].dropna()
    words = [cell for cell in last if not may_be_number(cell) and re.search(r"^[^\W\d]", cell)]
    if len(words) != 1 or not _TOTAL.fullmatch(words[0]) or words[0] != str(last.iloc[0]):
        return table
    if len(last) >= table.cells.iloc[-2].count() and not words[0].casefold().startswith("total"):
        return table  # as full as the data: somebody may be called Sum
    table.note(f"the last row, {quoted(words[0])}, was left out as a summary.")
    return replace(table, cells=table.cells.iloc[:-1])
