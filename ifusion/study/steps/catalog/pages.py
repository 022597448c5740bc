"""The pages of an experiment, their addresses, and what a participant can do on them."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote, unquote

HOST = "experiment"
_ITEM_ADDRESS = re.compile(rf"ifusion://{HOST}/item-([^/?#]+)(?:/or-([^/?#]+))?(?:#.*)?")


@dataclass(frozen=True)
class CatalogPage:
    kind: Literal["introduction", "item", "basket", "halfway", "pair"]
    items: tuple[str, ...] = ()
    number: int = 0  # among the pages of its kind, from 1
    total: int = 0

    @property
    def is_recorded(self) -> bool:
        return self.kind in ("item", "pair")

    @property
    def id(self) -> str:
        """The PageID of a recorded page."""
        return _page_id(*self.items)

    @property
    def url(self) -> str:
        path = "item-" + "/or-".join(quote(item, safe="") for item in self.items) if self.is_recorded else self.kind
        return f"ifusion://{HOST}/{path}"

    def is_at(self, url: str) -> bool:
        """The browser may encode an id otherwise than `url` does."""
        return page_at(url) == self.id if self.is_recorded else url == self.url


@dataclass(frozen=True)
class Action:
    do: str  # next, details, add, remove or choose
    item: str | None = None
    undecided: bool = False

    @property
    def leaves_page(self) -> bool:
        return self.do in ("next", "choose")


def _page_id(*items: str) -> str:
    return " | ".join(items)


def page_at(url: str) -> str | None:
    found = _ITEM_ADDRESS.fullmatch(url)
    return _page_id(*(unquote(part) for part in found.groups() if part)) if found else None
