"""Columns of a views table as plain arrays, and arrays read back from a model file."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from ifusion.signals.scale import RATING_POINTS

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Integers = NDArray[np.intp]
Flags = NDArray[np.bool_]

PROBABILITY_COLUMNS = [f"P{rating}" for rating in RATING_POINTS]  # on the scale of personal browsing

_thread_pools = cache(ThreadpoolController)  # finding them takes longer than a small fit


@contextmanager
def one_thread() -> Iterator[None]:
    """Our matrices are too small to gain from more, and beside a busy browser threads mostly wait for each other."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


def numbers(views: pd.DataFrame, column: str) -> Floats:
    """NaN where nothing was measured, and throughout if the table lacks the column."""
    if column not in views:
        return np.full(len(views), np.nan)
    return views[column].to_numpy(dtype=np.float64, na_value=np.nan)


def is_rated(views: pd.DataFrame) -> Flags:
    return ~np.isnan(numbers(views, "ER"))


def rated_rows(views: pd.DataFrame) -> pd.DataFrame:
    return views[is_rated(views)]


def levels(rated: pd.DataFrame, points: range) -> Integers:
    """The ratings, counted from 0."""
    return numbers(rated, "ER").astype(np.intp) - points[0]


def coded(views: pd.DataFrame, column: str) -> tuple[Integers, "pd.Index[str]"]:
    """A number for each id, in order of appearance, and the ids. A missing id is ""."""
    if column not in views:
        return np.zeros(len(views), dtype=np.intp), pd.Index([""], dtype=str)
    codes, names = views[column].factorize(use_na_sentinel=False)
    return codes, pd.Index(names, dtype=str).fillna("")


def look_up(names: "pd.Index[str]", among: "pd.Index[str]") -> Integers:
    """The position of each name, or -1."""
    return among.get_indexer(names)


def paired(first: Integers, second: Integers) -> Integers:
    """A number for each pair of codes, in order of appearance."""
    return np.asarray(pd.factorize(first * (second.max(initial=0) + 1) + second)[0], dtype=np.intp)


def first_rows(codes: Integers) -> Integers:
    """Where each code first occurs, for codes numbered in order of appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def totals(codes: Integers, values: Floats | Singles | Flags, size: int = 0) -> Floats:
    return np.bincount(codes, values, size).astype(np.float64, copy=False)


def places(groups: Integers) -> Integers:
    """How many earlier rows belong to the same group."""
    return np.asarray(pd.Series(groups).groupby(groups, sort=False).cumcount(), dtype=np.intp)


def checked_array(value: Any, *shape: int, least: float = -np.inf, limit: float = 1e30) -> Floats:
    """Numbers from a model file. ValueError if they are not what a model would have written."""
    array = np.array(value, dtype=np.float64).reshape(shape)
    if not ((array >= least) & (np.abs(array) <= limit)).all():
        raise ValueError("a number is missing or out of range")
    return array


def checked_names(value: Any) -> "pd.Index[str]":
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value) or len(set(value)) < len(value):
        raise ValueError("a list of names is not text, or repeats itself")
    return pd.Index(value, dtype=str)
