"""A Bayesian network on pomegranate: naive Bayes, plus a learned tree of links between the indicators."""

import sys
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import combinations
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ifusion.errors import IFusionError, InputError
from ifusion.fusion.arrays import Floats, Integers, checked_array, levels, rated_rows
from ifusion.fusion.bins import MISSING, Bins
from ifusion.fusion.model import ModelSettings
from ifusion.signals.columns import LI_INDICATORS

MOST_SIGNALS = 7  # inference is exact, over every combination of bins


def is_installed() -> bool:
    return find_spec("pomegranate") is not None


def how_to_install(python: str = "python") -> str:
    """Names pomegranate itself: iFusion is on no package index, so its own name there could be anyone's."""
    if getattr(sys, "frozen", False):
        return "The app cannot add it. Install iFusion from its source, with pomegranate, as docs/install.md describes."
    program = f'"{python}"' if " " in python else python
    return f'Install it where iFusion is installed: {program} -m pip install "pomegranate>=1.1"'


def _require_pomegranate() -> None:
    if not is_installed():
        raise IFusionError(
            "The bayes-net model needs pomegranate, which is not installed because it brings PyTorch (over 1 GB). "
            + how_to_install(sys.executable)
        )


@dataclass(frozen=True)
class BayesNet:
    name: ClassVar[str] = "bayes-net"
    usual_signals: ClassVar[tuple[str, ...]] = LI_INDICATORS
    needs_ratings: ClassVar[bool] = True

    points: range
    bins: Bins
    parents: tuple[int | None, ...]  # of each signal, besides the rating
    prior: Floats
    tables: tuple[Floats, ...]  # for each signal: rating, the parent's bin if it has a parent, its own bin

    @property
    def signals(self) -> tuple[str, ...]:
        return self.bins.signals

    @classmethod
    def fit(cls, views: pd.DataFrame, settings: ModelSettings) -> Self:
        _require_pomegranate()
        if len(settings.signals) > MOST_SIGNALS:
            raise InputError(f"bayes-net takes at most {MOST_SIGNALS} signals")
        rated, points = rated_rows(views), settings.points
        bins = Bins.fit(rated, settings.signals)
        ratings, codes, sizes = levels(rated, points), bins.codes(rated), bins.sizes()[:, 0].tolist()
        parents = _learn_links(ratings, codes, sizes)
        tables = []
        for child, parent in enumerate(parents):
            family = [child] if parent is None else [parent, child]
            tables.append(
                _fit_table([ratings, *(codes[i] for i in family)], [len(points), *(sizes[i] for i in family)])
            )
        return cls(points, bins, parents, _fit_table([ratings], [len(points)]), tuple(tables))

    def probabilities(self, views: pd.DataFrame) -> Floats:
        joint = self._joint()
        for axis in range(1, joint.ndim):  # one more bin on each axis, in which the signal is summed out
            joint = np.concatenate([joint, joint.sum(axis=axis, keepdims=True)], axis=axis)
        cell = np.zeros(len(views), dtype=np.intp)
        for code, size in zip(self.bins.codes(views), joint.shape[1:], strict=True):
            cell = cell * size + np.minimum(code, size - 1)
        posterior: Floats = (joint / joint.sum(axis=0)).reshape(len(self.points), -1).T[cell]
        return posterior

    def _joint(self) -> Floats:
        """Pomegranate's own inference is loopy belief propagation, which is not exact on a network with these links."""
        _require_pomegranate()
        import torch
        from pomegranate.bayesian_network import BayesianNetwork
        from pomegranate.distributions import Categorical, ConditionalCategorical

        rating = Categorical(torch.tensor(self.prior[None]))
        nodes = [ConditionalCategorical([torch.tensor(table)]) for table in self.tables]
        edges = [(rating, node) for node in nodes]
        edges += [(nodes[parent], node) for parent, node in zip(self.parents, nodes, strict=True) if parent is not None]
        shape = (len(self.points), *self.bins.sizes()[:, 0])
        states = torch.tensor(np.indices(shape).reshape(len(shape), -1).T)
        logs = BayesianNetwork([rating, *nodes], edges).log_probability(states)
        return np.asarray(logs.exp().tolist(), np.float64).reshape(shape)

    def to_json(self) -> dict[str, Any]:
        return self.bins.to_json() | {
            "parents": list(self.parents),
            "prior": self.prior.tolist(),
            "tables": [table.tolist() for table in self.tables],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any], points: range) -> Self:
        bins = Bins.from_json(data)
        sizes, parents = bins.sizes()[:, 0], tuple(data["parents"])
        if len(sizes) > MOST_SIGNALS or any(
            parent not in (None, *range(child)) for child, parent in enumerate(parents)
        ):
            raise ValueError("the links do not form a tree")
        tables = [
            checked_array(table, len(points), *([] if parent is None else [sizes[parent]]), size, least=1e-12)
            for table, parent, size in zip(data["tables"], parents, sizes, strict=True)
        ]
        prior = checked_array(data["prior"], len(points), least=1e-12)
        if not all(np.allclose(table.sum(axis=-1), 1) for table in [prior, *tables]):
            raise ValueError("probabilities do not add up to 1")
        return cls(points, bins, parents, prior, tuple(tables))


def _count(columns: list[Integers], shape: list[int]) -> Floats:
    """How often each combination occurs, among the rows that have them all. The rating is first."""
    rows = np.array(columns)
    cells = np.ravel_multi_index(tuple(rows[:, (rows[1:] != MISSING).all(axis=0)]), shape)
    return np.bincount(cells, minlength=np.prod(shape)).reshape(shape).astype(np.float64)


def _fit_table(columns: list[Integers], shape: list[int]) -> Floats:
    """The last column given the others, with add-one smoothing, which pomegranate's conditional tables lack."""
    counts = _count(columns, shape) + 1
    table: Floats = counts / counts.sum(axis=-1, keepdims=True)
    return table


def _learn_links(ratings: Integers, codes: list[Integers], sizes: list[int]) -> tuple[int | None, ...]:
    """Give each signal the earlier signal that says most about it, given the rating, if that is worth its parameters.

    The worth is Akaike's: the gain in log-likelihood less the number of parameters added.
    """
    parents: list[int | None] = [None] * len(codes)
    best = [0.0] * len(codes)
    for parent, child in combinations(range(len(codes)), 2):
        counts = _count([ratings, codes[parent], codes[child]], [int(ratings.max()) + 1, sizes[parent], sizes[child]])
        by_rating = counts.sum(axis=(1, 2), keepdims=True)
        expected = counts.sum(axis=1, keepdims=True) * counts.sum(axis=2, keepdims=True) / np.maximum(by_rating, 1)
        seen = counts > 0
        gain = float((counts[seen] * np.log(counts[seen] / expected[seen])).sum())
        worth = gain - np.count_nonzero(by_rating) * (sizes[parent] - 1) * (sizes[child] - 1)
        if worth > best[child]:
            parents[child], best[child] = parent, worth
    return tuple(parents)
