"""Titles and pictures of sites where the person seems signed in: in memory only, in case they choose to keep them."""

from typing import Literal

from ifusion.signals.addresses import site_of
from ifusion.store.writer import Change

Part = Literal["title", "thumbnail"]
MOST_WITHHELD = 600


class Withheld:
    def __init__(self) -> None:
        self._changes: dict[tuple[str, Part], tuple[str, Change]] = {}  # by page and part, with the host

    def hold(self, page: str, part: Part, host: str, change: Change) -> None:
        self.drop(page, part)
        self._changes[page, part] = host, change
        if len(self._changes) > MOST_WITHHELD:
            del self._changes[next(iter(self._changes))]

    def drop(self, page: str, part: Part) -> None:
        self._changes.pop((page, part), None)

    def release(self, site: str) -> list[Change]:
        keys = [key for key, (host, _) in self._changes.items() if site_of(host) == site]
        return [self._changes.pop(key)[1] for key in keys]
