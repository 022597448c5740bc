"""How prominent each term is on each page."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array

from ifusion.fusion.arrays import Floats
from ifusion.preferences.topics.contents import Contents
from ifusion.preferences.topics.vocabulary import key_of, terms_in

_FAINTEST = 0.15  # of a page's strongest term; fainter ones are dropped
_MOST_LANGUAGES = 3
_TITLE_BOOST = 1.6
_SAID_ONCE = 0.35  # too little to make a topic, even where a page has no better term
_FURNITURE_PAGES, _FURNITURE_SHARE, _FURNITURE_SPREAD = 5, 0.6, 0.5


@dataclass(frozen=True, eq=False)
class Terms:
    pages: "pd.Index[str]"
    versions: list[int]  # of their contents
    keys: dict[str, int]  # numbered in order
    languages: list[str]  # the commonest among the pages
    spellings: list[str]  # the commonest of each key
    prominence: "csc_array[np.float64]"  # pages by keys: 1 for a page's strongest term

    @classmethod
    def of(cls, contents: Contents, pages: pd.DataFrame) -> "Terms":
        """`pages` has a site and a title for each page id, and `contents` holds them all."""
        vocabulary = contents.vocabulary
        held = [contents.pages[page] for page in pages.index.tolist()]
        rows = np.repeat(np.arange(len(held)), [len(each.counts) for each in held])
        spellings = np.concatenate([np.empty(0, np.intp), *(each.spellings for each in held)])
        counts = np.concatenate([np.empty(0), *(each.counts for each in held)])
        keys, telling, languages = vocabulary.read(rows, spellings, len(held))
        used = keys >= 0
        rows, spellings, counts, keys, telling = rows[used], spellings[used], counts[used], keys[used], telling[used]
        shape = (len(held), len(vocabulary.keys))

        names = [""] * shape[1]
        places, pairs = pd.factorize(spellings * shape[1] + keys)  # a spelling's key depends on the page's language
        for pair in pairs[np.lexsort((pairs, np.bincount(places, counts)))].tolist():
            names[pair % shape[1]] = vocabulary.spellings[pair // shape[1]]

        # One pass adds up both the counts and the weighted counts of spellings that share a key.
        merged = csc_array((counts + 1j * counts * telling, (rows, keys)), shape=shape).tocoo()
        rows, keys, counts = merged.row.astype(np.intp), merged.col.astype(np.intp), merged.data.real
        telling = merged.data.imag / counts
        rarity = np.log1p(shape[0] / np.bincount(keys)[keys])
        said_once = np.where(counts < 2, _SAID_ONCE, 1)
        values = counts**0.8 * rarity * telling * said_once
        values[_in_titles(rows, keys, pages["title"].tolist(), languages, vocabulary.keys)] *= _TITLE_BOOST
        values[_furniture(pages["site"], languages, rows, keys, counts, vocabulary.keys)] = 0

        strongest = np.full(shape[0], 1e-9)
        np.maximum.at(strongest, rows, values)
        values = np.minimum(values / strongest[rows], said_once)
        kept = values >= _FAINTEST
        prominence = csc_array((values[kept], (rows[kept], keys[kept])), shape)
        commonest = [language for language, _ in Counter(languages).most_common(_MOST_LANGUAGES)]
        return cls(pages.index, [each.version for each in held], dict(vocabulary.keys), commonest, names, prominence)

    @cached_property
    def _by_spelling(self) -> dict[str, int]:
        return {spelling.lower(): key for key, spelling in enumerate(self.spellings)}

    def keys_in(self, text: str) -> Iterator[int]:
        """The text is too short to tell its language, so each of the person's is tried."""
        for term in terms_in(text):
            if term in self._by_spelling:
                yield self._by_spelling[term]
                continue
            for language in self.languages:
                key = self.keys.get(stems := key_of(term, language))
                if key is not None and key_of(self.spellings[key], language) == stems:
                    yield key
                    break

    def is_of(self, contents: Contents, pages: pd.DataFrame) -> bool:
        versions = [contents.pages[page].version for page in pages.index.tolist()]
        return versions == self.versions and pages.index.equals(self.pages)


def by_term(matrix: "csc_array[np.float64]", of_pages: Floats) -> Floats:
    """For each term, the sum of a value of the pages, each counted as far as the matrix says."""
    return np.asarray(matrix.T @ of_pages, np.float64)


def _in_titles(
    rows: NDArray[np.intp], keys: NDArray[np.intp], titles: list[str], languages: list[str], numbers: dict[str, int]
) -> NDArray[np.bool_]:
    titled = [
        row * len(numbers) + numbers[key]
        for row, title in enumerate(titles)
        for term in terms_in(title)
        if (key := key_of(term, languages[row])) in numbers
    ]
    return np.asarray(pd.Index(rows * len(numbers) + keys).isin(titled), np.bool_)


def _furniture(
    sites: "pd.Series[str]",
    languages: list[str],
    rows: NDArray[np.intp],
    keys: NDArray[np.intp],
    counts: NDArray[np.float64],
    numbers: dict[str, int],
) -> NDArray[np.bool_]:
    """A site's own name, and what most of its pages say the same number of times.

    A site's true subject is on most of its pages too, but more often on some than on others.
    """
    codes = pd.factorize(sites)[0]
    site = codes[rows]
    pairs = pd.factorize(site * len(numbers) + keys)[0]
    pages = np.bincount(pairs)
    spread = np.bincount(pairs, counts**2) / pages - (np.bincount(pairs, counts) / pages) ** 2
    everywhere = pages[pairs] >= np.maximum(_FURNITURE_PAGES, _FURNITURE_SHARE * np.bincount(codes)[site])
    names = map(key_of, (name.partition(".")[0] for name in sites.tolist()), languages)
    own_name = np.array([numbers.get(name, -1) for name in names], np.intp)
    # python.org is about Python, which it says again and again. A newspaper names itself only in passing.
    in_passing = (keys == own_name[rows]) & (counts <= 4)
    found: NDArray[np.bool_] = (everywhere & (spread[pairs] < _FURNITURE_SPREAD**2)) | in_passing
    return found
