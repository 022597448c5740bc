"""Reads a catalog: which column is what, and its attributes ready for scoring."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import takewhile

import numpy as np
import pandas as pd

from ifusion.errors import InputError
from ifusion.fusion.arrays import Floats, Integers
from ifusion.recommender.attributes import NumberAttribute, TextAttribute
from ifusion.tables.read.numbers import read_numbers, share_of_numbers
from ifusion.tables.read.raw_table import RawTable, as_text, measured, name_key, quoted, text_series
from ifusion.tables.read.reader import Source, read_table

MAX_ATTRIBUTES = 200
MAX_WEIGHT = 1e6
SEPARATOR = ";"
_MOSTLY = 0.8  # a column with this share of numbers is one of numbers, and its other cells are mistakes

# Columns that describe an item to people. The first name that a catalog has takes the role.
ROLE_NAMES = {
    "title": ("title", "name", "productname", "itemname", "booktitle"),
    "image": ("image", "imageurl", "imagefile", "img", "picture", "photo", "coverimage", "thumbnail"),
    "description": ("description", "summary", "synopsis", "blurb", "shortdescription"),
    "details": ("details", "moredetails", "longdescription"),
}
_NEVER_ATTRIBUTES = re.compile(r"isbn\d*|.*(description|imageurl)|" + "|".join(ROLE_NAMES["image"]))
_CODE = re.compile(r"(?i:.*[ _]id|id|zip|postcode)|.*[a-z]I[dD]")  # digits that name something, and measure nothing
# What R, pandas and our reader call a column of row numbers that had no heading, as `name_key` gives it.
_ROW_NUMBERS = re.compile(r"(column|unnamed|x|v|level)?\d*|index|row(s|id|names?|numbers?)?")


@dataclass(frozen=True)
class Columns:
    """What the user says of a catalog's columns. The rest is worked out from their names and cells."""

    weights: Mapping[str, float] = field(default_factory=dict)
    text: Collection[str] = ()
    numbers: Collection[str] = ()
    ignore: Collection[str] = ()
    separators: Mapping[str, str] = field(default_factory=dict)  # between the values of one cell, if not ";"


@dataclass(frozen=True, eq=False)
class Catalog:
    table: RawTable
    ids: "pd.Index[str]"
    texts: list[TextAttribute]
    numbers: list[NumberAttribute]
    ignored: dict[str, str]  # why, by column
    roles: dict[str, str]  # the title, image, description and details columns, where there are any

    def __len__(self) -> int:
        return len(self.ids)

    def rows_of(self, ids: Iterable[str]) -> Integers:
        """Each id's position, or -1. Only the ids asked for are hashed, not the million that there may be."""
        asked = pd.Index(ids if isinstance(ids, pd.Series) else list(ids), dtype="str")
        found = np.flatnonzero(self.ids.isin(asked.unique()))
        return np.append(found, -1)[self.ids[found].get_indexer(asked)]

    def cells(self, name: str) -> "pd.Series[str]":
        """Empty for NA and its like, unless that is an id or a title."""
        cells = _text(self.table, name)
        if name in (self.table.cells.columns[0], self.roles.get("title")):
            return cells
        return cells.where(measured(as_text(cells)).is_valid().to_numpy())

    def titles(self) -> "pd.Series[str]":
        """An item with no title goes by its id."""
        ids = pd.Series(self.ids, index=self.table.cells.index)
        return self.cells(self.roles["title"]).fillna(ids) if "title" in self.roles else ids

    def notes(self) -> list[str]:
        """How the file was understood, for the user."""
        kinds = {
            "Text": [_with_weight(each) for each in self.texts],
            "Numbers": [_with_weight(each) for each in self.numbers],
            "Ignored": [f"{name} ({why})" for name, why in self.ignored.items()],
        }
        summary = " ".join(f"{kind}: {', '.join(names) or 'none'}." for kind, names in kinds.items())
        return [*self.table.notes, f"{self.table.file or 'The catalog'}: {len(self):,} items. {summary}"]


def _with_weight(attribute: TextAttribute | NumberAttribute) -> str:
    return attribute.name if attribute.weight == 1 else f"{attribute.name} (weight {attribute.weight:g})"


def _text(table: RawTable, name: str) -> "pd.Series[str]":
    return text_series(as_text(table.cells[name]), table.cells.index)


def column_named(table: RawTable, name: str, wanted_for: str) -> str:
    """The column that the user means, whatever their letter case."""
    names: list[str] = list(table.cells.columns)
    if name in names:
        return name
    if len(alike := [each for each in names if name_key(each) == name_key(name)]) == 1:
        return alike[0]
    close = get_close_matches(name[:100], names, 1)
    advice = f"Did you mean {quoted(close[0])}?" if close else f"It has {', '.join(map(quoted, names[:20]))}."
    raise table.error(f"there is no column {quoted(name)} for {wanted_for}. {advice}")


def read_catalog(source: Source, columns: Columns | None = None, encoding: str | None = None) -> Catalog:
    """From anything that `read_table` takes. The first column is the id, after any row numbers."""
    return catalog_of(read_table(source, encoding), columns or Columns())


def catalog_of(table: RawTable, columns: Columns, seen: Collection[str] = ()) -> Catalog:
    """`seen` are ids that views refer to."""
    if table.cells.empty:
        raise table.error("the catalog has no items.")
    columns = _checked(table, columns)
    table = _without_row_numbers(table, seen)
    id_column, *names = table.cells.columns
    ids = _ids(table, id_column)
    roles = _roles(names)
    wanted = {*columns.weights, *columns.text, *columns.numbers, *columns.separators}

    ignored = {} if id_column in wanted else {id_column: "id"}
    ignored |= {name: role for role, name in roles.items() if name not in wanted}
    for name in table.cells.columns:
        if name in columns.ignore or columns.weights.get(name) == 0:
            ignored[name] = "as asked"
        elif name not in wanted and _NEVER_ATTRIBUTES.fullmatch(name_key(name)):
            ignored.setdefault(name, "particular to one item")
    used = [name for name in table.cells.columns if name not in ignored]
    if len(used) > MAX_ATTRIBUTES:
        raise table.error(f"the catalog has {len(used):,} attributes, and at most {MAX_ATTRIBUTES} can be used.")

    texts, numbers = [], []
    for name in used:
        weight = float(columns.weights.get(name, 1))
        if _holds_numbers(table, name, columns):
            numbers.append(NumberAttribute(name, weight, _numbers(table, name, name in columns.numbers)))
            continue
        text = TextAttribute.of(name, weight, _text(table, name), columns.separators.get(name, SEPARATOR))
        if name in wanted or text.counts.max(initial=0) > 1:
            texts.append(text)
        else:
            ignored[name] = "no value repeats" if len(text.values) else "empty"
    return Catalog(table, ids, texts, numbers, ignored, roles)


def _without_row_numbers(table: RawTable, seen: Collection[str]) -> RawTable:
    """Row numbers are the ids only where no other column can be meant."""
    names = list(table.cells.columns)
    numbering = list(takewhile(lambda name: _counts_rows(table, name), names))
    if not numbering or len(numbering) == len(names):
        return table
    first, *_ = others = names[len(numbering) :]

    def may_be_id(name: str) -> bool:
        cells = _text(table, name)
        if name == first and _CODE.fullmatch(name):
            return True
        if cells.hasnans or not cells.is_unique:
            return name_key(name) == "id" or (name == first and bool(cells.isin(seen).any()))
        if cells.isin(seen).any() or (_is_whole(table, name) and (name == first or _CODE.fullmatch(name))):
            return True
        return name == first and name not in _roles(others).values() and share_of_numbers(cells, prices=True) < _MOSTLY

    if any(map(may_be_id, others)):
        table.note(f"{quoted(names[0])} was skipped as row numbers. If it holds the ids, call it id.")
    else:
        others.insert(0, numbering[-1])
        table.note(f"no other column can be the id, so the numbers in {quoted(others[0])} are.")
    return replace(table, cells=table.cells[others])


def _counts_rows(table: RawTable, name: str) -> bool:
    return bool(_ROW_NUMBERS.fullmatch(name_key(name)) and _text(table, name).str.fullmatch(r"0|[1-9]\d*").all())


def _is_whole(table: RawTable, name: str) -> bool:
    return bool(_text(table, name).str.isdecimal().all())


def _checked(table: RawTable, columns: Columns) -> Columns:
    """The same, under the table's own spellings."""
    for name, weight in columns.weights.items():
        if not 0 <= weight <= MAX_WEIGHT:
            raise InputError(f"the weight of {quoted(name)} is {weight:g}, but must be from 0 to {MAX_WEIGHT:,.0f}.")
    if not all(columns.separators.values()):
        raise InputError("a separator cannot be empty.")

    def named(names: Iterable[str], wanted_for: str) -> list[str]:
        return [column_named(table, name, wanted_for) for name in ([names] if isinstance(names, str) else names)]

    checked = Columns(
        dict(zip(named(columns.weights, "a weight"), columns.weights.values(), strict=True)),
        named(columns.text, "reading as text"),
        named(columns.numbers, "reading as numbers"),
        named(columns.ignore, "ignoring"),
        dict(zip(named(columns.separators, "a separator"), columns.separators.values(), strict=True)),
    )
    for name in sorted({*checked.numbers} & {*checked.text, *checked.separators}):
        raise table.error(f"{quoted(name)} cannot be both text and numbers.")
    for name in sorted({*checked.ignore} & {*checked.text, *checked.numbers, *checked.weights}):
        raise table.error(f"{quoted(name)} cannot be both used and ignored.")
    return checked


def _roles(names: list[str]) -> dict[str, str]:
    by_key = {name_key(name): name for name in reversed(names)}
    found = {role: [by_key[key] for key in keys if key in by_key] for role, keys in ROLE_NAMES.items()}
    return {role: columns[0] for role, columns in found.items() if columns}


def _ids(table: RawTable, name: str) -> "pd.Index[str]":
    ids = pd.Index(_text(table, name).str.strip().fillna(""))
    if (empty := np.flatnonzero(ids == "")).size:
        raise table.error(f"{name} is empty. The first column is the id, and every item needs one.", int(empty[0]))
    if len(ids.unique()) < len(ids):
        again = np.flatnonzero(ids.duplicated())
        raise table.error(
            f"duplicate ids in {name}: {some_of(ids[again].unique())}. "
            "The first column is the id, and each item needs its own.",
            int(again[0]),
        )
    return ids


def some_of(names: "pd.Index[str]", most: int = 10) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + more


def _holds_numbers(table: RawTable, name: str, columns: Columns) -> bool:
    if name in columns.numbers:
        return True
    if name in columns.text or name in columns.separators or _CODE.fullmatch(name):
        return False
    return share_of_numbers(table.cells[name], prices=True) >= _MOSTLY


def _numbers(table: RawTable, name: str, asked: bool) -> Floats:
    try:
        numbers = read_numbers(table, name, prices=True)
    except InputError as error:
        if asked:
            raise
        raise InputError(f"{error} If these are labels, have {quoted(name)} read as text.") from error
    if (huge := np.flatnonzero(np.abs(numbers) > 1e100)).size:  # their squares would overflow
        raise table.error(f"{name} is {numbers[huge[0]]:g}, which is too large to use.", int(huge[0]))
    return numbers
