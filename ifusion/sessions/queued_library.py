"""Bookmarks that are kept in memory for as long as the database refuses them."""

from ifusion.sessions.gate import Gate
from ifusion.sessions.library import StoredLibrary
from ifusion.store.store import Store


class QueuedLibrary(StoredLibrary):
    def __init__(self, store: Store, gate: Gate) -> None:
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
