"""DESIRE, as in the appendix of Parsons, Ralph and Gallagher. docs/recommender.md works through an example."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ifusion.fusion.arrays import Floats, Integers
from ifusion.recommender.attributes import OUTLIER, Scale, TextAttribute, ViewingHistory
from ifusion.recommender.catalog import Catalog
from ifusion.recommender.explain import Factor, reason_from

NEUTRAL = 0.5
_NOISE = 1e-12


def estimate_preferences(interest: Floats) -> Floats:
    """The rating estimator: from -1 to 1 for each viewing time."""
    return np.round(Scale.of(interest).z(interest) / OUTLIER, 14)  # so that the mean time itself gives exactly 0


@dataclass(frozen=True, eq=False)
class DesireProfile:
    """The paper's customer object."""

    catalog: Catalog
    met: dict[str, tuple[Integers, Floats]]  # per text attribute: the values met, and their weights
    ideals: dict[str, float]  # per numeric attribute, in its own unit; absent with no positive example

    def value_weights(self) -> dict[str, dict[str, float]]:
        """Per text attribute, the weight from -1 to 1 of each value met, the most liked first."""
        found = {}
        for attribute in self.catalog.texts:
            values, weights = self.met[attribute.name]
            order = np.argsort(-weights, kind="stable")
            found[attribute.name] = dict(zip(attribute.values[values[order]], weights[order].tolist(), strict=True))
        return found

    def _all_weights(self, attribute: TextAttribute) -> Floats:
        values, weights = self.met[attribute.name]
        every = np.zeros(len(attribute.values))
        every[values] = weights
        return every

    def _similarities(self) -> Iterator[tuple[float, Floats]]:
        """Each attribute's weight, and every item's similarity on it: NaN for an empty cell."""
        for text in self.catalog.texts:
            with np.errstate(invalid="ignore"):
                by_cell = (text.sums(self._all_weights(text)) / text.sizes + 1) / 2
            yield text.weight, by_cell.take(text.cells)
        for number in self.catalog.numbers:
            if number.name in self.ideals:
                similarity = number.z - number.scale.z(self.ideals[number.name])
                np.abs(similarity, out=similarity)
                similarity /= -2 * OUTLIER
                similarity += 1
                yield number.weight, similarity

    def desirabilities(self) -> Floats:
        total, weights = np.zeros(len(self.catalog)), np.zeros(len(self.catalog))
        for weight, similarity in self._similarities():
            empty = np.flatnonzero(np.isnan(similarity))
            similarity[empty] = 0
            similarity *= weight
            total += similarity
            weights += weight
            weights[empty] -= weight
        means = np.full(len(total), NEUTRAL)
        np.divide(total, weights, out=means, where=weights > _NOISE)
        return means

    def reason(self, row: int) -> str:
        factors = []
        for text in self.catalog.texts:
            met, weights = self.met[text.name]
            held = text.held_by(np.array([row]))[1]
            for place in np.flatnonzero(np.isin(met, held)):
                strength = text.weight * weights[place] / 2 / len(held)
                factors.append(Factor(strength, text.name, text.values[met[place]]))
        for number in self.catalog.numbers:
            if number.name in self.ideals:
                ideal = self.ideals[number.name]
                # Only what is nearer than half a standard deviation is worth calling near.
                distance = abs(number.numbers[row] - ideal) / number.scale.deviation
                strength = number.weight * (0.5 - distance) / (2 * OUTLIER)
                factors.append(Factor(float(strength), number.name, number.numbers[row], ideal))
        return reason_from(factors, "recommender.shares_with_liked")


class Desire:
    def __init__(self, catalog: Catalog, positive_above: float = 0.0) -> None:
        self._catalog = catalog
        self._positive_above = positive_above

    def profile(self, history: ViewingHistory) -> DesireProfile:
        known = ~np.isnan(history.interest)
        rows, preferences = history.rows[known], estimate_preferences(history.interest[known])

        met = {}
        for text in self._catalog.texts:
            owners, held = text.held_by(rows)
            values, which = np.unique(held, return_inverse=True)
            met[text.name] = (values, np.bincount(which, preferences[owners]) / np.bincount(which))

        ideals = {}
        for number in self._catalog.numbers:
            quantities = number.numbers[rows]
            positive = (preferences > self._positive_above) & ~np.isnan(quantities)
            if (total := preferences[positive].sum()) > _NOISE:  # a threshold below 0 can cancel the weights out
                ideals[number.name] = float(preferences[positive] @ quantities[positive] / total)
        return DesireProfile(self._catalog, met, ideals)
