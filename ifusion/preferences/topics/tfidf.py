"""How much each term weighs on each page."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array, diags_array

from ifusion.fusion.arrays import Flags, Floats, Integers
from ifusion.preferences.topics.contents import Contents
from ifusion.preferences.topics.vocabulary import key_of
from ifusion.preferences.topics.words import terms_in

_MOST_LANGUAGES = 3
_TITLE_COUNT = 2  # a term in the title counts as if the text said it so many more times
_BOILERPLATE_PAGES, _BOILERPLATE_SHARE, _BOILERPLATE_SPREAD = 5, 0.6, 0.5
_TITLE_PARTS = re.compile(r"\s+(?:[-–—·»•/]|::)\s+|\s*[|｜]\s*|_(?=[^\x00-\x7f])")
_LONGEST_SITE_NAME = 40
_RARITY_POWER = 0.25  # a few pages are too few to show which words are common, so the language has a say


@dataclass(frozen=True, eq=False)
class Terms:
    """A key stands for all the spellings of one term."""

    pages: "pd.Index[str]"
    keys: dict[str, int]  # numbered in order
    languages: list[str]  # the commonest among the pages
    names: list[str]  # each key's commonest spelling
    rarity: Floats  # of each key in its language, from 0 to 1
    weights: "csr_array[np.float64]"  # pages by keys: TF-IDF
    spellings: list[str]
    spelled: "csc_array[np.bool_]"  # pages by spellings

    @classmethod
    def of(cls, contents: Contents, pages: pd.DataFrame) -> "Terms":
        """`pages` has a site and a title for each page id. A page with no content goes by its title alone."""
        vocabulary = contents.vocabulary
        rows, spellings, counts, in_title = _occurrences(contents, pages)
        keys, rarities, languages = vocabulary.read(rows, spellings, len(pages))
        spelled = csc_array((keys > -2, (rows, spellings)), shape=(len(pages), len(vocabulary.spellings)))
        used = keys >= 0
        used[~in_title] &= ~_boilerplate(
            pages["site"], languages, rows[~in_title], keys[~in_title], counts[~in_title], vocabulary.keys
        )
        rows, spellings, keys, counts, in_title = rows[used], spellings[used], keys[used], counts[used], in_title[used]
        size = len(vocabulary.keys)

        # Titles capitalise what they like, so they hardly count for the spelling.
        names = [""] * size
        places, pairs = pd.factorize(spellings * size + keys)  # a spelling's key depends on the page's language
        for pair in pairs[np.lexsort((pairs, np.bincount(places, np.where(in_title, 0.01, counts))))].tolist():
            names[pair % size] = vocabulary.spellings[pair // size]

        rarity = np.bincount(keys, rarities[used], size) / np.maximum(np.bincount(keys, minlength=size), 1)
        weights = csr_array((counts, (rows, keys)), shape=(len(pages), size))
        idf = np.log1p(len(pages) / np.maximum(np.bincount(weights.indices, minlength=size), 1))
        weights.data = (1 + np.log(weights.data)) * (idf * rarity**_RARITY_POWER)[weights.indices]
        commonest = [language for language, _ in Counter(languages).most_common(_MOST_LANGUAGES)]
        return cls(
            pages.index, dict(vocabulary.keys), commonest, names, rarity, weights, list(vocabulary.spellings), spelled
        )

    @cached_property
    def vectors(self) -> "csr_array[np.float64]":
        """The weights, with each page's at length 1."""
        return unit_rows(self.weights)

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {name.lower(): key for key, name in enumerate(self.names)}

    def keys_in(self, text: str) -> Iterator[int]:
        """The text is too short to tell its language, so each of the person's is tried."""
        for term in map(str.lower, terms_in(text)):
            if term in self._by_name:
                yield self._by_name[term]
                continue
            for language in self.languages:
                key = self.keys.get(stems := key_of(term, language))
                if key is not None and key_of(self.names[key], language) == stems:
                    yield key
                    break


def unit_rows(matrix: "csr_array[np.float64]") -> "csr_array[np.float64]":
    return csr_array(diags_array(1 / np.maximum(np.sqrt(matrix.power(2).sum(axis=1)), 1e-9)) @ matrix)


def _occurrences(contents: Contents, pages: pd.DataFrame) -> tuple[Integers, Integers, Floats, Flags]:
    """For each term of each text, then of each title: its page's row, its spelling, its count, and which it is in."""
    held = {row: contents.pages[page] for row, page in enumerate(pages.index.tolist()) if page in contents.pages}
    titles = [contents.of_title(title) for title in _bare_titles(pages["title"].tolist(), pages["site"].tolist())]
    parts = [*(content.spellings for content in held.values()), *titles]
    rows = np.repeat(np.array([*held, *range(len(pages))], np.intp), [len(part) for part in parts])
    counts = np.concatenate([np.empty(0), *(content.counts for content in held.values())])
    in_title = np.arange(len(rows)) >= len(counts)
    counts = np.append(counts, np.full(in_title.sum(), _TITLE_COUNT))
    return rows, np.concatenate([np.empty(0, np.intp), *parts]), counts, in_title


def _bare_titles(titles: list[str], sites: list[str]) -> Iterator[str]:
    """Without the site's name: a short first or last part that is in its address, or that other titles have too."""
    split = {title: _TITLE_PARTS.split(title) for title in titles}
    endings = Counter(part for parts in split.values() for part in parts[1:])
    for title, site in zip(titles, sites, strict=True):
        first, *rest = split[title]
        if not rest:
            yield first
            continue
        address = site.partition(".")[0]
        parts = [first, *(part for part in rest if endings[part] < 2 or len(part) > _LONGEST_SITE_NAME)]
        unnamed = [
            part
            for part in parts
            if not address or len(part) > len(address) + 10 or address not in part.lower().replace(" ", "")
        ]
        yield ", ".join(unnamed)


def _boilerplate(
    sites: "pd.Series[str]",
    languages: list[str],
    rows: Integers,
    keys: Integers,
    counts: Floats,
    numbers: dict[str, int],
) -> Flags:
    """A site's own name, and what most of its pages say the same number of times.

    A site's true subject is on most of its pages too, but more often on some than on others.
    """
    codes = pd.factorize(sites)[0]
    site = codes[rows]
    pairs = pd.factorize(site * (len(numbers) + 1) + keys)[0]
    pages = np.bincount(pairs)
    spread = np.bincount(pairs, counts**2) / pages - (np.bincount(pairs, counts) / pages) ** 2
    with_text = np.bincount(codes[np.flatnonzero(np.bincount(rows))])
    everywhere = pages[pairs] >= np.maximum(_BOILERPLATE_PAGES, _BOILERPLATE_SHARE * with_text[site])
    names = map(key_of, (name.partition(".")[0] for name in sites.tolist()), languages)
    own_name = np.array([numbers.get(name, -1) for name in names], np.intp)
    # python.org is about Python, which it says again and again. A newspaper names itself only in passing.
    in_passing = (keys == own_name[rows]) & (counts <= 4)
    found: Flags = (everywhere & (spread[pairs] < _BOILERPLATE_SPREAD**2) & (sites != "").to_numpy()[rows]) | in_passing
    return found
