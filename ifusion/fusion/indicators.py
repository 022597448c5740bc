"""Which columns a model learns from."""

from collections.abc import Sequence

import pandas as pd

from ifusion.errors import InputError
from ifusion.signals.columns import PAGE_VIEWS

REGISTERED = {column.name: column for column in PAGE_VIEWS}
INDICATORS = tuple(column.name for column in PAGE_VIEWS if column.indicator)
SEARCH_SIGNALS = ("Rank", "QueryNo", "QueryClicks", "QueryMatch")
MOST_SIGNALS = 32
LARGEST_VALUE = 1e15  # beyond any measurement; larger values count as this, so that sums and squares stay finite

Signals = str | Sequence[str] | None  # "RT,SC" or ["RT", "SC"]; None leaves the choice to the model

_SPELLINGS = {name.casefold(): name for name in REGISTERED} | {"rt(sec)": "RT"}
_NOT_SIGNALS = {"ER", "PR", "P1", "P2", "P3", "P4", "P5", "UserId", "PageID", "SessionId", "Start"}


def signal_names(asked: Signals) -> tuple[str, ...]:
    if asked is None:
        return ()
    given = [name.strip() for name in (asked.split(",") if isinstance(asked, str) else asked) if name.strip()]
    names = tuple(dict.fromkeys(_SPELLINGS.get(name.casefold(), name) for name in given))
    if not 1 <= len(names) <= MOST_SIGNALS:
        raise InputError(f"name between 1 and {MOST_SIGNALS} signals, such as RT,SC")
    for name in names:
        if name in _NOT_SIGNALS:
            raise InputError(f"{name} cannot be a signal: a signal is something measured while a page was read")
    return names


def measured(views: pd.DataFrame, columns: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for name in columns if name in views and not pd.isna(views[name].array).all())


def choose_signals(views: pd.DataFrame, asked: tuple[str, ...], usual: Sequence[str]) -> tuple[str, ...]:
    """The columns asked for, or else those of `usual` that the table has values for."""
    for name in asked:
        if not measured(views, [name]):
            others = measured(views, [column for column in views.columns if column not in _NOT_SIGNALS])
            raise InputError(f"the table has no values for the signal {name}. It has {', '.join(others[:30])}")
    return asked or measured(views, usual)
