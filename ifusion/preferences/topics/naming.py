"""Names each group by terms that are on many of its pages and few others."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ifusion.fusion.arrays import Floats, Integers
from ifusion.preferences.topics.cluster import group_sums
from ifusion.preferences.topics.tfidf import Terms
from ifusion.preferences.topics.vocabulary import EVERYDAY_RARITY, is_verb_form, stop_words

_CANDIDATES, _RELATED = 40, 4
_SAYS_IT_ALL = 0.7  # a term on this share of the pages needs no second one beside it
_PHRASE_SHARE = 0.6  # a word gives way to a phrase that is on this share of its pages, as tern to Arctic tern
_SAME_ROOT = 4  # letters
_POOR_NAME = 0.4  # what an everyday word or a verb is worth beside another term
_PARTICULAR = 0.7  # and a proper name or a very rare word, which name a story sooner than a subject
_MEASURE = re.compile(  # reviews of cars and laptops share these, and are about neither
    r"inch(es)?|feet|miles?|mph|pounds?|(kilo|centi|milli)?met(er|re)s?|per ?cent|[mb]illions?|Zoll|Prozent|Millionen",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Topic:
    name: str  # no two topics have the same
    related: list[str]
    pages: "pd.Index[str]"  # no page is in two topics
    hidden: bool = False
    edit: str = ""  # its key among the stored edits, if it has one


def named_topics(terms: Terms, groups: Integers, given: dict[int, str] | None = None) -> list[Topic]:
    """One for each group, in order. `given` holds the names that a person chose, by group."""
    given = given or {}
    sizes = np.bincount(groups + 1)[1:]
    weights, holders = group_sums(terms.vectors, groups), group_sums(terms.vectors.sign(), groups)
    everywhere = np.bincount(terms.vectors.indices, minlength=len(terms.names))
    stems = list(terms.keys)
    taken = {name.casefold() for name in given.values()}
    topics = {}
    for group in np.argsort(-sizes, kind="stable").tolist():
        held = holders[[group]].toarray()[0]
        scores = np.sqrt(weights[[group]].toarray()[0] * held**3 / np.maximum(everywhere, 1))
        keys = _naming_keys(terms, stems, scores, held)
        words = [terms.names[key] for key in keys]
        length = 1 if not keys or held[keys[0]] >= _SAYS_IT_ALL * sizes[group] else 2
        name = given.get(group) or _unused_name(words, length, taken)
        taken.add(name.casefold())
        related = [word for word in words if word.casefold() not in name.casefold()][:_RELATED]
        topics[group] = Topic(name, related, terms.pages[groups == group])
    return [topics[group] for group in range(len(sizes))]


def _naming_keys(terms: Terms, stems: list[str], scores: Floats, held: Floats) -> list[int]:
    """The best first, and no two with a word or a root in common."""
    is_german = terms.languages[:1] == ["de"]  # where a capital marks every noun

    def worth(key: int) -> float:
        name = terms.names[key]
        if not name.isupper() and any(name.lower() in stop_words(language) for language in terms.languages):
            return 0  # on a page in two languages, only the stop words of one were dropped
        if _MEASURE.fullmatch(name):
            return 0
        is_poor = terms.rarity[key] <= EVERYDAY_RARITY or (name.islower() if is_german else is_verb_form(name))
        is_particular = (name[0].isupper() and not is_german) or terms.rarity[key] == 1
        return float(scores[key] * (_POOR_NAME if is_poor else _PARTICULAR if is_particular else 1))

    present = np.flatnonzero(scores * (held >= min(2, held.max(initial=0))))  # one page's word names only that page
    best = sorted(present[np.argsort(-scores[present])[:_CANDIDATES]].tolist(), key=lambda k: (-worth(k), stems[k]))
    chosen: list[int] = []
    for key in best:
        phrases = (
            other
            for other in best
            if stems[key] in stems[other].split()
            and other != key
            and held[other] >= _PHRASE_SHARE * held[key]
            and scores[other] >= _PHRASE_SHARE * scores[key]
        )
        choice = next(phrases, key)
        if not any(_overlap(stems[choice], stems[other]) for other in chosen):
            chosen.append(choice)
    return chosen


def _overlap(one: str, other: str) -> bool:
    """Stems miss such pairs as Israel and Israeli, or Auto and Elektroauto."""
    for first in one.split():
        for second in other.split():
            short, long = sorted((first, second), key=len)
            is_within = short in long and (len(short.encode()) >= _SAME_ROOT or short == long)
            if is_within or long.startswith(short[: max(_SAME_ROOT, len(short) - 2)].ljust(_SAME_ROOT)):
                return True
    return False


def _unused_name(words: list[str], length: int, taken: set[str]) -> str:
    words = [word[0].upper() + word[1:] if word.islower() else word for word in words] or ["…"]
    names = [", ".join(words[:size]) for size in range(length, length + 3)]
    names += [f"{names[0]} {number}" for number in range(2, len(taken) + 3)]
    return next(name for name in names if name.casefold() not in taken)
