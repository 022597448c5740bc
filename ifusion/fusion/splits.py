"""Ways to hold ratings out. Each keeps a user's views of one page on the same side."""

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Flags, Integers, coded, first_rows, paired, places
from ifusion.tables.read.times import time_ranks


def in_time_order(views: pd.DataFrame) -> Integers:
    """Row numbers by `Start`, if there is one. A view without stays beside its user's neighbouring row."""
    if "Start" not in views:
        return np.arange(len(views))
    ranks = pd.Series(time_ranks(views["Start"]))
    if ranks.hasnans:
        users = coded(views, "UserId")[0]
        ranks = ranks.groupby(users).ffill().groupby(users).bfill()
    return np.argsort(ranks.to_numpy(), kind="stable")


def user_pages(views: pd.DataFrame) -> Integers:
    return paired(coded(views, "UserId")[0], coded(views, "PageID")[0])


def page_places(views: pd.DataFrame) -> Integers:
    """For each view, how many other pages its user had opened before first opening this one, in table order."""
    pairs = user_pages(views)
    return places(coded(views, "UserId")[0][first_rows(pairs)])[pairs]


def user_folds(views: pd.DataFrame, folds: int, random: np.random.Generator) -> list[Flags]:
    """The held-out rows of each fold, with users dealt into folds at random."""
    users, names = coded(views, "UserId")
    fold_of = random.permutation(len(names))[users] % folds
    return [fold_of == fold for fold in range(min(folds, len(names)))]


def earlier_pages(views: pd.DataFrame, later_share: float) -> Integers:
    """For each view, how many of its user's pages come before the last share. Given two, each side has at least one."""
    users = coded(views, "UserId")[0]
    pages = np.bincount(users[first_rows(user_pages(views))])[users]
    later = np.maximum(np.rint(later_share * pages), 1)
    return np.asarray(np.maximum(pages - later, 1), dtype=np.intp)


def later_views(views: pd.DataFrame, share: float) -> Flags:
    return page_places(views) >= earlier_pages(views, share)
