"""The recommenders behind one interface, and the choice of the best items from their scores."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ifusion.errors import InputError
from ifusion.fusion.arrays import Floats, Integers
from ifusion.recommender.attributes import ViewingHistory
from ifusion.recommender.blend import Blend
from ifusion.recommender.catalog import Catalog
from ifusion.recommender.desire import Desire
from ifusion.tables.read.raw_table import quoted

DECIMALS = 9  # scores that agree this far are tied


class Profile(Protocol):
    def desirabilities(self) -> Floats:
        """From 0 to 1, for every item of the catalog."""

    def reason(self, row: int) -> str: ...


class Method(Protocol):
    def profile(self, history: ViewingHistory) -> Profile: ...


def method_named(name: str, catalog: Catalog, positive_above: float = 0.0) -> Method:
    """Prepares the catalog once, for any number of people."""
    if name not in ("blend", "desire"):
        raise InputError(f"there is no method {quoted(name)}. The methods are blend and desire.")
    if not -1 <= positive_above <= 1:
        raise InputError(f"the threshold for a positive example is {positive_above:g}, but must be from -1 to 1.")
    if not catalog.texts and not catalog.numbers:
        ignored = ", ".join(f"{column} ({why})" for column, why in catalog.ignored.items())
        raise catalog.table.error(f"there is no attribute to recommend by, such as a genre. Ignored: {ignored}.")
    return Desire(catalog, positive_above) if name == "desire" else Blend(catalog)


@dataclass(frozen=True, eq=False)
class Selection:
    top: int | None = None
    above: float | None = None
    allowed: NDArray[np.bool_] | None = None

    def best(self, profile: Profile, seen: Integers) -> tuple[Integers, Floats]:
        """The unseen items, best first, with their desirabilities. Ties keep catalog order."""
        scores = profile.desirabilities()
        scores[seen] = -1
        if self.allowed is not None:
            scores[~self.allowed] = -1
        floor = 0.0
        if self.top is not None and self.top < len(scores):
            floor = max(floor, np.partition(scores, -self.top)[-self.top] - 10.0**-DECIMALS)
        rows = np.flatnonzero(scores >= floor)
        rounded = np.round(scores[rows], DECIMALS)
        if self.above is not None:
            rows, rounded = rows[rounded > self.above], rounded[rounded > self.above]
        order = np.argsort(-rounded, kind="stable")[: self.top]
        return rows[order], rounded[order]
