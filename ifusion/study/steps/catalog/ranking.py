"""Ranks the unseen items from the training times, and draws the pairs."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np

from ifusion.fusion.arrays import Floats, Integers
from ifusion.recommender.attributes import ViewingHistory
from ifusion.recommender.catalog import Catalog
from ifusion.recommender.methods import DECIMALS, Method

SHUFFLES = 100  # behind each pair's ShuffledLead


class Ranker:
    def __init__(self, catalog: Catalog, method: Method, training: Sequence[str], times: Sequence[float], seed: int):
        self._ids: list[str] = catalog.ids.tolist()
        self._method = method
        self._training = catalog.rows_of(training)
        self._unseen = np.setdiff1d(np.arange(len(catalog)), self._training)
        self._times = np.array(times, np.float64)
        self._draw = Random(f"pairs {seed}")
        # Ties fall by chance. In catalog order, someone with equal times would compare its start with its end.
        self._luck = np.array([self._draw.random() for _ in self._ids])

    def _scores(self, shuffle: Sequence[int] = ()) -> Floats:
        """A shuffle gives, for each training item, the position from 1 of the item whose time it gets."""
        times = self._times[np.array(shuffle) - 1] if shuffle else self._times
        history = ViewingHistory(self._training, times, chosen=False)
        return np.round(self._method.profile(history).desirabilities(), DECIMALS)

    def _order(self, scores: Floats) -> Integers:
        return self._unseen[np.lexsort((self._luck[self._unseen], -scores[self._unseen]))]

    def _shuffle(self) -> list[int]:
        return self._draw.sample(range(1, len(self._times) + 1), len(self._times))

    def ranking(self) -> list[list[Any]]:
        """Each unseen item with its desirability, the best first."""
        scores = self._scores()
        return [[self._ids[row], float(scores[row])] for row in self._order(scores)]

    def pairs(self, own: int, control: int, extremes: float) -> list[dict[str, Any]]:
        """In the order shown. Both kinds are drawn in the same way, each control pair from a shuffle of its own."""
        draw = self._draw
        is_control = draw.sample([False] * own + [True] * control, own + control)
        expected = np.mean([self._scores(self._shuffle()) for _ in range(SHUFFLES)], axis=0)
        free = np.ones(len(self._ids), bool)
        reach = max(1, int(extremes * len(self._unseen)))
        foot = len(self._unseen) - reach
        pairs = []
        for shuffled in is_control:
            shuffle = self._shuffle() if shuffled else []
            order = self._order(self._scores(shuffle))
            places = np.flatnonzero(free[order]).tolist()
            # Only a small catalog runs out of extreme items, and then gives the most extreme that are left.
            high = draw.choice([place for place in places[:reach] if place < min(reach, places[-1])] or places[:1])
            low = draw.choice([place for place in places[-reach:] if place >= max(foot, high + 1)] or places[-1:])
            free[order[[high, low]]] = False
            pairs.append(
                {
                    "control": shuffled,
                    "shuffle": shuffle,
                    "high": self._ids[order[high]],
                    "low": self._ids[order[low]],
                    "high_rank": high + 1,
                    "low_rank": low + 1,
                    "high_side": draw.choice(["left", "right"]),
                    "shuffled_lead": round(float(expected[order[high]] - expected[order[low]]), DECIMALS),
                }
            )
        return pairs
