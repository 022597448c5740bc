"""What was kept of pages' contents. Pages wrote it, so nothing about its shape is taken on trust."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifusion.preferences.topics.vocabulary import Vocabulary
from ifusion.preferences.topics.words import terms_in
from ifusion.store.history import History

Item = dict[str, str | float]

MAX_TERMS, MAX_LINKS, MAX_ITEMS, MAX_TEXT, MAX_COUNT = 100, 60, 10, 200, 1000
_NUMBER = (int, float)


@dataclass(frozen=True, slots=True)
class Content:
    version: int
    spellings: NDArray[np.int32]
    counts: NDArray[np.int16]
    items: list[Item]


class Contents:
    """The terms and items of every page. An update reads only what has changed."""

    def __init__(self) -> None:
        self.vocabulary = Vocabulary()
        self.pages: dict[str, Content] = {}
        self._titles: dict[str, NDArray[np.int32]] = {}

    def update(self, history: History) -> None:
        versions = history.content_versions()
        self.pages = {page: each for page, each in self.pages.items() if versions.get(page) == each.version}
        missing = versions.keys() - self.pages.keys()
        for page, text in history.contents(sorted(missing, key=versions.__getitem__)):
            self.put(page, _parsed(text), versions[page])

    def put(self, page: str, content: object, version: int = 0) -> None:
        terms = {
            term: count if count < MAX_COUNT else MAX_COUNT
            for term, count in islice(_part(content, "terms", dict).items(), MAX_TERMS)
            if isinstance(count, _NUMBER) and count >= 1
        }
        self.pages[page] = Content(
            version,
            np.array(self.vocabulary.numbers(terms), np.int32),
            np.array(list(terms.values()), np.int16),
            [_item(each) for each in _part(content, "items", list)[:MAX_ITEMS] if isinstance(each, dict)],
        )

    def of_title(self, title: str) -> NDArray[np.int32]:
        """The numbers of its terms' spellings."""
        if title not in self._titles:
            terms = dict.fromkeys(terms_in(title[:MAX_TEXT]))
            self._titles[title] = np.array(self.vocabulary.numbers(terms), np.int32)
        return self._titles[title]


def links_on(history: History, pages: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """The page, and each of its links' address and text."""
    for page, text in history.contents(pages):
        for link in _part(_parsed(text), "links", list)[:MAX_LINKS]:
            if isinstance(link, list) and len(link) == 2 and all(isinstance(part, str) for part in link):
                yield page, link[0], _plain(link[1])


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _part(content: object, name: str, kind: type) -> Any:
    part = content.get(name) if isinstance(content, dict) else None
    return part if isinstance(part, kind) else kind()


def _plain(text: str) -> str:
    """One short line, without half characters or marks that reverse the text around them."""
    text = " ".join(text[:MAX_TEXT].split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def _item(raw: dict[str, Any]) -> Item:
    item: Item = {}
    for name, value in raw.items():
        if isinstance(value, str):
            item[name] = _plain(value)
        elif isinstance(value, int | float) and 0 <= value < 1e12:
            item[name] = float(value)
    return item
