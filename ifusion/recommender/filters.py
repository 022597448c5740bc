"""Conditions such as `genre=crime` or `price<20`, which narrow what may be recommended."""

import operator
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ifusion.errors import InputError
from ifusion.recommender.attributes import TextAttribute
from ifusion.recommender.catalog import SEPARATOR, Catalog, column_named
from ifusion.tables.read.numbers import read_numbers
from ifusion.tables.read.raw_table import NOT_MEASURED, RawTable, as_text, folded, quoted, text_series

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_CONDITION = re.compile(r"([^<>=!]+)(<=|>=|!=|<|>|=)(.+)", re.S)


def matching(catalog: Catalog, conditions: Iterable[str]) -> NDArray[np.bool_]:
    """Which items meet every condition."""
    kept = np.ones(len(catalog), bool)
    for condition in conditions:
        if not (parts := _CONDITION.fullmatch(condition.strip())):
            raise InputError(f"{quoted(condition)} is not a condition. Write it like genre=crime or price<20.")
        name, sign, wanted = column_named(catalog.table, parts[1].strip(), "a condition"), parts[2], parts[3].strip()
        kept &= ~_meets(catalog, name, "=", wanted) if sign == "!=" else _meets(catalog, name, sign, wanted)
        if not kept.any():
            raise catalog.table.error(f"no item is left after the condition {quoted(condition)}.")
    return kept


def _meets(catalog: Catalog, name: str, sign: str, wanted: str) -> NDArray[np.bool_]:
    number = next((each for each in catalog.numbers if each.name == name), None)
    if number or sign != "=":
        numbers = number.numbers if number else read_numbers(catalog.table, name, prices=True)
        try:
            (bound,) = read_numbers(RawTable(pd.DataFrame({name: [wanted]})), name, prices=True)
        except InputError as error:
            raise InputError(f"{name} is compared with {quoted(wanted)}, which is not a plain number.") from error
        return np.asarray(_COMPARISONS[sign](numbers, bound), bool)
    text = next((each for each in catalog.texts if each.name == name), None)
    text = text or TextAttribute.of(name, 1, catalog.cells(name), SEPARATOR)
    chosen = folded(pd.Series(text.values)).isin(folded(pd.Series(wanted.split(SEPARATOR)).str.strip())).to_numpy()
    meets: NDArray[np.bool_] = (text.sums(chosen) > 0)[text.cells]
    if missing := {part.strip().lower() for part in wanted.split(SEPARATOR)}.intersection(NOT_MEASURED):
        cells = catalog.table.cells[name]  # NA is no value to score, but somebody may ask for it by name
        meets |= text_series(as_text(cells), cells.index).str.lower().isin(missing).to_numpy()
    return meets
