"""History suggestions and bookmarks for the browser. A bookmark is kept without secrets and typed text."""

from contextlib import suppress

from ifusion.recording.privacy import PrivacyFilter
from ifusion.signals.addresses import clean, host_of
from ifusion.store.store import Store


class StoredLibrary:
    def __init__(self, store: Store, gate: PrivacyFilter) -> None:
        self._store, self._gate = store, gate

    def suggestions(self, text: str, limit: int) -> list[tuple[str, str]]:
        return self._store.pages.suggestions(text, limit)

    def bookmarks(self) -> list[tuple[str, str]]:
        return self._store.pages.bookmarks()

    def is_bookmarked(self, url: str) -> bool:
        with suppress(ValueError):  # not an address
            return self._store.pages.is_bookmarked(self._kept(url))
        return False

    def add_bookmark(self, url: str, title: str) -> None:
        address, near = self._gate.without_typed(clean(url))
        host = host_of(url)
        title = host if self._gate.is_confidential(host) else self._gate.text(title, address.removed, near)
        with self._store.transaction():
            self._store.pages.add_bookmark(address.url, title)

    def remove_bookmark(self, url: str) -> None:
        with self._store.transaction():
            self._store.pages.remove_bookmark(self._kept(url))

    def _kept(self, url: str) -> str:
        return self._gate.without_typed(clean(url))[0].url


class QueuedLibrary(StoredLibrary):
    def __init__(self, store: Store, gate: PrivacyFilter) -> None:
        super().__init__(store, gate)
        self._unsaved: dict[str, bool] = {}

    def is_bookmarked(self, url: str) -> bool:
        if not self._store.failure:
            self._unsaved.clear()
        return self._unsaved.get(url, super().is_bookmarked(url))

    def add_bookmark(self, url: str, title: str) -> None:
        add = super().add_bookmark
        self._store.save(lambda: add(url, title))
        self._unsaved[url] = True

    def remove_bookmark(self, url: str) -> None:
        remove = super().remove_bookmark
        self._store.save(lambda: remove(url))
        self._unsaved[url] = False
