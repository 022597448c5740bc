"""Topics: groups of pages that share a prominent term, found in order of how much the person likes them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Floats, Integers
from ifusion.preferences.topics.tfidf import Terms, by_term

MOST_TOPICS = 12
_ABOUT = 0.4  # a page is about a term from this prominence
_RELATED = 4
_LONE_PAGES_BELOW = 60  # with more pages than this, one page makes no topic


@dataclass(frozen=True)
class Topic:
    name: str
    related: list[str]
    pages: "pd.Index[str]"  # no page is in two topics


def strength(total: Floats, count: Floats) -> Floats:
    """Total weight times mean weight: much of what is liked beats more of what is merely passed through."""
    return total * total / np.maximum(count, 1e-9)


def find_topics(terms: Terms, weights: "pd.Series[float]") -> list[Topic]:
    """`weights` is each page's, from 0 to 1. Each topic takes its pages, and the next is sought among the rest."""
    weight = weights.reindex(terms.pages).to_numpy(np.float64)
    about = terms.prominence.copy()
    about.data = np.where(about.data >= _ABOUT, about.data**2, 0)
    about.eliminate_zeros()
    fewest = 1 if len(weight) < _LONE_PAGES_BELOW else 2
    held = about.sign()
    by_page = terms.prominence.tocsr()
    free = np.ones(len(weight))
    stems = list(terms.keys)
    topics: dict[int, Topic] = {}  # by the key of the name
    while len(topics) < MOST_TOPICS and about.nnz:
        scores = strength(by_term(about, weight * free), by_term(about, free)) * (by_term(held, free) >= fewest)
        seed = int(scores.argmax())
        if scores[seed] <= 0:
            break
        rows = about.indices[about.indptr[seed] : about.indptr[seed + 1]].astype(np.intp)
        rows = rows[free[rows] > 0]
        free[rows] = 0
        key, *related = _naming_keys(stems, seed, by_page[rows].T @ weight[rows])
        name, pages = terms.spellings[key], terms.pages[rows]
        if key in topics:
            topics[key] = replace(topics[key], pages=topics[key].pages.append(pages))
        else:
            name = name[0].upper() + name[1:] if name.islower() else name
            topics[key] = Topic(name, [terms.spellings[each] for each in related], pages)
    return list(topics.values())


def _naming_keys(stems: list[str], seed: int, presence: Floats) -> list[int]:
    """The name, then related terms. A word gives way to a phrase that it mostly stands in, as tern to Arctic tern."""
    order: Integers = np.argsort(-presence, kind="stable")[:40]
    strongest = [key for key in order.tolist() if presence[key] > 0]
    phrases = (key for key in strongest if presence[key] >= 0.6 * presence[seed] and _is_part(stems[seed], stems[key]))
    chosen = [next(phrases, seed)]
    for key in strongest:
        if len(chosen) <= _RELATED and not any(_overlap(stems[key], stems[other]) for other in chosen):
            chosen.append(key)
    return chosen


def _is_part(word: str, phrase: str) -> bool:
    if " " in phrase:
        return word in phrase.split()
    is_unspaced = not word.isascii() and word == word.upper()
    return is_unspaced and word != phrase and word in phrase


def _overlap(one: str, other: str) -> bool:
    return _is_part(one, other) or _is_part(other, one) or not set(one.split()).isdisjoint(other.split())
