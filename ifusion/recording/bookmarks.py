"""History suggestions and bookmarks for the browser. A bookmark is kept without secrets and typed text."""

from collections.abc import Callable
from contextlib import suppress

from ifusion.recording.privacy import PrivacyFilter
from ifusion.signals.addresses import Address, clean, host_of
from ifusion.store.store import Store


class StoredLibrary:
    def __init__(
        self, store: Store, privacy: PrivacyFilter, article_at: Callable[[str], str | None] = lambda url: None
    ) -> None:
        """`article_at` gives the address of the wiki's article that a tab shows at an address, if it shows one."""
        self._store, self._privacy, self._article_at = store, privacy, article_at
        self._unsaved: dict[str, bool] = {}  # by address: changes that wait for a full disk or a locked database

    def suggestions(self, text: str, limit: int) -> list[tuple[str, str]]:
        return self._store.pages.suggestions(text, limit)

    def bookmarks(self) -> list[tuple[str, str]]:
        return self._store.pages.bookmarks()

    def is_bookmarked(self, url: str) -> bool:
        if self._store.failure and url in self._unsaved:
            return self._unsaved[url]
        with suppress(ValueError):  # not an address
            return self._store.pages.is_bookmarked(self._stored_url(url))
        return False

    def add_bookmark(self, url: str, title: str) -> None:
        address, near = self._privacy.without_typed(self._cleaned(url))
        host = host_of(url)
        title = host if self._privacy.is_confidential(host) else self._privacy.text(title, address.removed, near)
        self._save(url, True, lambda: self._store.pages.add_bookmark(address.url, title))

    def remove_bookmark(self, url: str) -> None:
        stored_url = self._stored_url(url)
        self._save(url, False, lambda: self._store.pages.remove_bookmark(stored_url))

    def _save(self, url: str, is_bookmarked: bool, change: Callable[[], None]) -> None:
        if not self._store.failure:
            self._unsaved.clear()
        self._store.save(change)
        self._unsaved[url] = is_bookmarked

    def _stored_url(self, url: str) -> str:
        return self._privacy.without_typed(self._cleaned(url))[0].url

    def _cleaned(self, url: str) -> Address:
        article = self._article_at(url)
        return clean(article or url, titled=bool(article))
