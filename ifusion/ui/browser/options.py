"""What a browser is given: its rules, and the person's history and bookmarks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

DEFAULT_SEARCH = "https://duckduckgo.com/?q={query}"


class Library(Protocol):
    """Entries are (address, title)."""

    def suggestions(self, text: str, limit: int) -> Sequence[tuple[str, str]]: ...

    def bookmarks(self) -> Sequence[tuple[str, str]]: ...

    def is_bookmarked(self, url: str) -> bool: ...

    def add_bookmark(self, url: str, title: str) -> None: ...

    def remove_bookmark(self, url: str) -> None: ...


@dataclass(frozen=True)
class BrowserOptions:
    start_url: str | None = None  # where the start page button leads; the caller opens the first tab
    allows: Callable[[str], bool] = lambda url: True  # asked about each top-level address
    navigation: bool = True  # False leaves only the page and the indicator
    private: bool = False
    offers_private: bool = True
    end_button: bool = True  # False also takes away Ctrl+E
    search_url: str = DEFAULT_SEARCH  # `{query}` stands for what was typed
    areas: Sequence[tuple[str, str]] = ()  # the name and CSS selector of each part of the pages that is measured
    blocked_text: str = "browser.blocked_text"  # the key of what is said of an address that is not allowed
