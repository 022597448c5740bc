"""The summary as it is kept between runs, and the settings that it depends on. Needs no library."""

import json
from datetime import date
from pathlib import Path

from ifusion import __version__
from ifusion.i18n import active
from ifusion.preferences.types import SUMMARY_VERSION, Summary
from ifusion.signals.rules import RULES_VERSION
from ifusion.store.history import History
from ifusion.store.store import Store

_REVISION = 2  # rises when the summary gains a key, which the documented version does not


def _cache_name() -> str:
    """One for each language, so that a command, which speaks English, does not replace the window's."""
    return f"preferences/{active().language}"


def _format() -> str:
    return f"{SUMMARY_VERSION}.{_REVISION}/{RULES_VERSION}/{__version__}/{active().language}/"


def catalog_version(store: Store) -> str:
    file = store.settings.catalog
    try:
        status = Path(file).stat() if file else None
    except OSError:
        status = None
    return f"{file}:{status and (status.st_mtime_ns, status.st_size)}"


def stamp_of(store: Store) -> str:
    """Changes whenever the summary would."""
    state = store.state
    choices = [store.settings.excluded, catalog_version(store), state.topic_edits, state.dismissed]
    settings = json.dumps([state.forgotten, str(date.today()), *choices])  # the week moves on by itself
    return _format() + History(store.sql).fingerprint(settings)


def last_summary(store: Store, stamp: str = "") -> Summary | None:
    """The one last worked out, however old, or only if it has this stamp."""
    cached = store.cached(_cache_name())
    if cached is None or not cached[0].startswith(stamp or _format()):
        return None
    summary: Summary = json.loads(cached[1])
    return summary


def current_summary(store: Store) -> Summary | None:
    with store.transaction(write=False):
        return None if store.sessions.unfolded() else last_summary(store, stamp_of(store))


def keep_summary(store: Store, summary: Summary, stamp: str, forgotten: int) -> None:
    """`stamp` and `forgotten` are as they stood when the summary's data was read."""
    value = json.dumps(summary).encode()
    with store.transaction():
        if store.state.forgotten == forgotten:
            store.cache(_cache_name(), stamp, value)
