"""The default recommender: likeness to what a person opened, plus a ridge fit of how long they stayed.

Both parts are linear in the same features, so a profile is one weight per feature, and scoring the catalog is one pass.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import block_diag, csr_array, diags_array
from scipy.sparse.linalg import LinearOperator, lsqr

from ifusion.fusion.arrays import Floats, Integers
from ifusion.recommender.attributes import NumberAttribute, Scale, TextAttribute, ViewingHistory, spans
from ifusion.recommender.catalog import Catalog
from ifusion.recommender.explain import Factor, reason_from

TILT = 0.5  # an item viewed one standard deviation longer counts this much more in the likeness
FIT_SHARE = 1 / 3  # the ridge fit's weight beside the likeness
RIDGE = 1.0  # per unit of a typical item's squared length
TREND, BEND = 0.35, 0.2  # the size of a number's two features, where a text attribute has 1
_SHORTEST = 0.1  # seconds; keeps the logarithm finite
_MOST_DENSE = 200  # items in a history; past this an iterative solver keeps the cost linear


def _text_features(attribute: TextAttribute) -> "csr_array[np.float32]":
    """Per distinct cell. Rare values say more, and a cell with many values says somewhat more than one with few."""
    rarity = np.log((len(attribute.cells) + 1) / attribute.counts)
    lengths = np.sqrt(attribute.sums(rarity**2))
    typical = np.sqrt(np.mean(lengths[attribute.cells] ** 2))
    scales = np.sqrt(attribute.weight / np.where(lengths > 0, lengths * typical, 1))
    return csr_array(diags_array(scales) @ attribute.members @ diags_array(rarity), dtype=np.float32)


def _number_features(attribute: NumberAttribute) -> NDArray[np.float32]:
    """From ranks, so that units and outliers do not matter: a trend (more or less) and a bend (middle or extremes)."""
    ranks = np.asarray(pd.Series(attribute.numbers).rank(), np.float64)
    z = Scale.of(ranks).z(ranks)
    bend = z**2 - np.nanmean(z**2)
    return np.asarray(np.nan_to_num(np.sqrt(attribute.weight) * np.stack([TREND * z, BEND * bend])), np.float32)


def _ridge(owners: Integers, columns: Integers, values: Floats, targets: Floats, penalty: float) -> Floats:
    """Each feature's weight, given the non-zero features of the items and their targets. The intercept is free."""
    shape = (len(targets), int(columns.max()) + 1)
    if len(targets) <= _MOST_DENSE:
        dense = np.zeros(shape)
        dense[owners, columns] = values
        dense -= dense.mean(axis=0)
        return np.linalg.solve(dense @ dense.T + penalty * np.eye(len(targets)), targets) @ dense
    sparse = csr_array((values, (owners, columns)), shape=shape)
    mean = np.bincount(columns, values) / len(targets)
    centred = LinearOperator(
        shape, matvec=lambda w: sparse @ w - mean @ w, rmatvec=lambda r: r @ sparse - mean * r.sum(), dtype=np.float64
    )
    return np.asarray(lsqr(centred, targets, damp=np.sqrt(penalty), atol=1e-9, btol=1e-9, iter_lim=300)[0], np.float64)


class Features:
    """A catalog as numbers: first a feature per text value, then two per numeric attribute."""

    def __init__(self, catalog: Catalog) -> None:
        blocks = [_text_features(text) for text in catalog.texts]
        self.by_cell = block_diag(blocks).tocsr() if blocks else csr_array(np.zeros((0, 0), np.float32))
        self.first_cells = np.cumsum([0, *(block.shape[0] for block in blocks)])
        self.first_values = np.cumsum([0, *(block.shape[1] for block in blocks)])
        self.cells = np.empty((len(blocks), len(catalog)), np.int32)
        for place, text in enumerate(catalog.texts):
            self.cells[place] = text.cells + self.first_cells[place]
        self.numbers = np.concatenate(
            [np.empty((0, len(catalog)), np.float32), *map(_number_features, catalog.numbers)]
        )
        self.text_count = int(self.first_values[-1])

        shares = np.bincount(self.cells.ravel(), minlength=self.by_cell.shape[0]) / len(catalog)
        self.means = np.concatenate([shares @ self.by_cell, np.zeros(len(self.numbers))])
        squares = np.concatenate([shares @ self.by_cell**2, (self.numbers**2).mean(axis=1, dtype=np.float64)])
        self.variances = np.maximum(squares - self.means**2, 0)
        self.squared_length = float(squares.sum())

    def of(self, rows: Integers) -> tuple[Integers, Integers, Floats]:
        """These items' features as a sparse matrix: position in `rows`, feature and value."""
        cells, places = spans(self.by_cell.indptr, self.cells[:, rows].ravel())
        numbers = np.arange(len(self.numbers) * len(rows))
        return (
            np.concatenate([cells, numbers]) % len(rows),
            np.concatenate([self.by_cell.indices[places], self.text_count + numbers // len(rows)]),
            np.concatenate([self.by_cell.data[places], self.numbers[:, rows].ravel()], dtype=np.float64),
        )

    def times(self, weights: NDArray[np.float32]) -> NDArray[np.float32]:
        """Every item's weighted sum. Alike items get the very same sum, which a matrix product does not promise."""
        by_cell = np.asarray(self.by_cell @ weights[: self.text_count])
        total, part = np.zeros(self.cells.shape[1], np.float32), np.empty(self.cells.shape[1], np.float32)
        for cells in self.cells:
            total += by_cell.take(cells, out=part, mode="clip")
        for weight, numbers in zip(weights[self.text_count :], self.numbers, strict=True):
            total += np.multiply(numbers, weight, out=part)
        return total


@dataclass(frozen=True, eq=False)
class BlendProfile:
    catalog: Catalog
    features: Features
    weights: NDArray[np.float32]
    average: float  # the mean of the weighted sum over the catalog

    def desirabilities(self) -> Floats:
        """0.5 for an average item. The curve flattens slowly, so the best items stay apart when rounded."""
        lead = self.features.times(self.weights)
        lead -= np.float32(self.average)
        lead /= 2 + 2 * np.abs(lead)
        return np.add(lead, 0.5, dtype=np.float64)

    def reason(self, row: int) -> str:
        features = self.features
        _, columns, values = features.of(np.array([row]))
        strengths = self.weights[columns] * (values - features.means[columns])
        factors = []
        for column, strength in zip(columns[columns < features.text_count], strengths, strict=False):
            place = int(np.searchsorted(features.first_values, column, side="right")) - 1
            text = self.catalog.texts[place]
            factors.append(Factor(strength, text.name, text.values[column - features.first_values[place]]))
        pairs = strengths[columns >= features.text_count].reshape(-1, 2).sum(axis=1)
        for number, strength in zip(self.catalog.numbers, pairs, strict=True):
            factors.append(Factor(strength, number.name, number.numbers[row]))
        return reason_from(factors, "recommender.shares_with_viewed")


class Blend:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.features = Features(catalog)

    def profile(self, history: ViewingHistory) -> BlendProfile:
        features = self.features
        weights = np.zeros(len(features.means), np.float32)
        if not len(history.rows):
            return BlendProfile(self._catalog, features, weights, 0.0)
        interest = np.log(np.maximum(history.interest, _SHORTEST)) if history.is_time else history.interest
        z = Scale.of(interest).z(interest)
        known = ~np.isnan(z)
        owners, columns, values = features.of(history.rows)
        met, columns = np.unique(columns, return_inverse=True)

        def standardised(part: Floats) -> Floats:
            """Scaled to a spread of about 1 over the catalog, so that the two parts can be weighed."""
            spread = np.sqrt(part**2 @ features.variances[met])
            return part / spread if spread > 1e-9 else np.zeros(len(met))

        blend = np.zeros(len(met))
        if history.chosen:
            counts_for = np.maximum(1 + TILT * np.where(known, z, 0), 0)
            blend += standardised(np.bincount(columns, values * counts_for[owners]).astype(np.float64))
        if (timed := known[owners]).any():
            fit = np.zeros(len(met))
            among_known = (np.cumsum(known) - 1)[owners[timed]]
            penalty = RIDGE * features.squared_length or 1.0
            found = _ridge(among_known, columns[timed], values[timed], z[known], penalty)
            fit[: len(found)] = found
            blend += FIT_SHARE * standardised(fit)
        weights[met] = blend = standardised(blend)
        return BlendProfile(self._catalog, features, weights, float(blend @ features.means[met]))
