"""Li's inputs: each indicator as one of five quantile bins, with RT and SC per 1,000 words."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Floats, Integers, checked_array, checked_names, numbers
from ifusion.fusion.indicators import LARGEST_VALUE

BINS = 5
MISSING = BINS  # the code of a value that was not measured
FEWEST_WORDS = 100
_PER_WORDS = ("RT", "SC")
_QUANTILES = np.arange(1, BINS) / BINS


@dataclass(frozen=True)
class Bins:
    """Bin edges for each of several groups of rows: one for everybody, or one a user."""

    signals: tuple[str, ...]
    usual_words: float  # stands in where a page's length is unknown; 0 if no training row had one
    edges: Floats  # signal, edge, group; a value equal to an edge is below it

    @classmethod
    def fit(cls, rated: pd.DataFrame, signals: tuple[str, ...], groups: Integers | None = None) -> Self:
        words = numbers(rated, "Words")
        known = words[~np.isnan(words)]
        usual_words = float(np.clip(np.median(known), FEWEST_WORDS, LARGEST_VALUE)) if len(known) else 0.0
        edges = np.full((len(signals), BINS - 1, 1 if groups is None else groups.max() + 1), LARGEST_VALUE)
        for index, values in enumerate(inputs(rated, signals, usual_words)):
            if signals[index] == "PS":
                edges[index, 0] = 0.5
            else:
                edges[index] = _quantile_edges(values, groups)
        return cls(signals, usual_words, edges)

    def sizes(self) -> Integers:
        """How many bins each signal has in each group: ties can leave fewer than five."""
        sizes: Integers = 1 + (self.edges < LARGEST_VALUE).sum(axis=1)
        return sizes

    def codes(self, views: pd.DataFrame, groups: Integers | None = None) -> list[Integers]:
        codes = []
        for values, edges in zip(inputs(views, self.signals, self.usual_words), self.edges, strict=True):
            code = np.isnan(values) * np.uint8(MISSING)
            for edge in edges:
                code += values > (edge if groups is None else edge[groups])
            codes.append(code.astype(np.intp))
        return codes

    def to_json(self) -> dict[str, Any]:
        return {"signals": list(self.signals), "usual_words": self.usual_words, "edges": self.edges.tolist()}

    @classmethod
    def from_json(cls, data: dict[str, Any], groups: int = 1) -> Self:
        signals = tuple(checked_names(data["signals"]))
        edges = checked_array(data["edges"], len(signals), BINS - 1, groups)
        if (np.diff(edges, axis=1) < 0).any():
            raise ValueError("bin edges are out of order")
        return cls(signals, float(checked_array(data["usual_words"], least=0)), edges)


def inputs(views: pd.DataFrame, signals: tuple[str, ...], usual_words: float) -> list[Floats]:
    values = {signal: np.clip(numbers(views, signal), -LARGEST_VALUE, LARGEST_VALUE / 100) for signal in signals}
    if usual_words:
        words = numbers(views, "Words")
        thousands = np.where(np.isnan(words), usual_words, np.maximum(words, FEWEST_WORDS)) / 1000
        values |= {signal: values[signal] / thousands for signal in _PER_WORDS if signal in values}
    return list(values.values())


def _quantile_edges(values: Floats, groups: Integers | None) -> Floats:
    """Edges by group. One that would leave a bin empty, as ties do, is moved out of reach."""
    if groups is None:
        ordered, starts = np.sort(values), np.zeros(1, dtype=np.intp)
    else:
        ordered, sizes = values[np.lexsort((values, groups))], np.bincount(groups)
        starts = sizes.cumsum() - sizes
    last = np.maximum(np.add.reduceat(~np.isnan(ordered), starts, dtype=np.intp) - 1, 0)
    edges = ordered[starts + (_QUANTILES[:, None] * last).astype(np.intp)]
    useful = (np.diff(edges, axis=0, prepend=-np.inf) > 0) & (edges < ordered[starts + last])
    return np.sort(np.where(useful, edges, LARGEST_VALUE), axis=0)
