"""A catalog's attributes in the form that the recommenders score, and what one person did with its items."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from ifusion.fusion.arrays import Floats, Integers
from ifusion.tables.read.raw_table import as_text, folded, measured

OUTLIER = 3.0  # z-scores are clipped here


@dataclass(frozen=True)
class Scale:
    """Makes clipped z-scores, with the sample standard deviation. Numbers that are all alike get 0."""

    mean: float
    deviation: float

    @classmethod
    def of(cls, numbers: Floats) -> "Scale":
        known = numbers[~np.isnan(numbers)]
        if len(known) < 2:
            return cls(0.0, np.inf)
        mean, deviation = float(known.mean()), float(known.std(ddof=1))
        return cls(mean, deviation if deviation > 1e-12 * abs(mean) else np.inf)  # less is rounding noise

    def z(self, numbers: Floats | float) -> Floats:
        scores: Floats = np.clip((numbers - self.mean) / self.deviation, -OUTLIER, OUTLIER)
        return scores


@dataclass(frozen=True, eq=False)
class TextAttribute:
    """Items with the same cell share one row of `members`, so most work is per distinct cell, not per item."""

    name: str
    weight: float
    values: "pd.Index[str]"  # each as first spelled
    members: "csr_array[np.float32]"  # distinct cells by values: 1 where the cell holds the value
    cells: NDArray[np.int32]  # each item's row of `members`

    @classmethod
    def of(cls, name: str, weight: float, column: "pd.Series[str]", separator: str) -> "TextAttribute":
        cells, distinct = pd.factorize(column.fillna(""))
        parts = pd.Series(distinct).astype(pd.ArrowDtype(pa.large_string())).str.split(separator).explode().str.strip()
        parts = parts[measured(as_text(parts.astype("str"))).is_valid().to_numpy()]
        codes, labels = pd.factorize(folded(parts))
        members = csr_array(
            (np.ones(len(codes), np.float32), (parts.index.to_numpy(np.int32), codes.astype(np.int32))),
            shape=(len(distinct), len(labels)),
        )
        members.data[:] = 1  # a value written twice in one cell counts once
        spellings = parts.iloc[np.unique(codes, return_index=True)[1]]
        return cls(name, weight, pd.Index(spellings.astype(str)), members, cells.astype(np.int32))

    @cached_property
    def sizes(self) -> NDArray[np.int32]:
        """How many values each distinct cell holds."""
        return np.diff(self.members.indptr).astype(np.int32)

    @cached_property
    def counts(self) -> Floats:
        """How many items hold each value."""
        return np.asarray(self.members.T @ np.bincount(self.cells, minlength=len(self.sizes)), np.float64)

    def sums(self, by_value: ArrayLike) -> Floats:
        """For each distinct cell, the sum of its values' numbers."""
        return np.asarray(self.members @ np.asarray(by_value, np.float64), np.float64)

    def held_by(self, rows: Integers) -> tuple[Integers, Integers]:
        """For every value of these items: the item's position in `rows`, and the value's in `values`."""
        owners, places = spans(self.members.indptr, self.cells[rows])
        return owners, self.members.indices[places].astype(np.intp)


@dataclass(frozen=True, eq=False)
class NumberAttribute:
    name: str
    weight: float
    numbers: Floats  # NaN for an empty cell

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self.numbers)

    @cached_property
    def z(self) -> Floats:
        return self.scale.z(self.numbers)


@dataclass(frozen=True, eq=False)
class ViewingHistory:
    """The items that one person has seen, each once."""

    rows: Integers  # positions in the catalog
    interest: Floats  # seconds or a rating; NaN when unknown
    is_time: bool = True
    chosen: bool = True  # false when the items were set for them, so that having opened one says nothing


def spans(starts: NDArray[np.integer], rows: NDArray[np.integer]) -> tuple[Integers, Integers]:
    """Each entry of some rows of a compressed sparse matrix: which of `rows` it is in, and where it is stored.

    For the dozen rows of one person this is many times quicker than slicing the matrix.
    """
    first = starts[rows].astype(np.intp)
    sizes = starts[rows + 1] - first
    owners = np.repeat(np.arange(len(rows)), sizes)
    return owners, np.arange(len(owners)) + (first - np.cumsum(sizes) + sizes)[owners]
