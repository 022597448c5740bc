"""The terms met on pages: which are the same term, and which say nothing."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import numpy as np
import pandas as pd
import Stemmer  # type: ignore[import-not-found]
import stopwordsiso
import wordfreq
from scipy.sparse import csr_array

from ifusion.fusion.arrays import Floats, Integers

_LANGUAGES = sorted(stopwordsiso.langs(), key=lambda language: (language != "en", language))  # English wins ties
_TERM = re.compile(r"[^\W\d_][^\x00-\x1f<>\d]{1,60}")
_KOREAN_PARTICLE = re.compile(r"(?<=[가-힣]{2})(에서는?|으로|에게|에는|[은는이가을를에의로와과도])\b")
_USUAL_SHARE, _USUAL_VOTES = 0.1, 1.5  # a language of so many pages has this head start on the others
_EVERYDAY, _SPECIAL = 5.6, 3.2  # on the Zipf scale, where "red" is about 5.3 and "octopus" 3.4
EVERYDAY_RARITY = 0.125  # exact in binary, so that a mean of it is still it
_LEAST_RARITY, _PHRASE_RARITY = 0.2, 0.3

# The English list was made for search engines, and holds nouns that are good topics.
_SUBJECTS = "computer fire home microsoft novel research ring shell system web world state face line room bill"
# No library lists these: units, which are poor alone and good in "World Cup", and what sites say around their content.
_UNITS = """
    metre metres meter meters kilometres kilometers miles feet inches grams tonnes percent degrees cup cups teaspoon
    teaspoons tablespoon tablespoons tsp tbsp minute minutes hour hours"""
_AROUND_CONTENT = """
    subscribe subscription newsletter login logout signup sign menu cookie cookies privacy policy terms
    copyright advertisement advertising sponsored share shared comment comments reply replies read reading
    edit edited retrieved archived isbn doi posted post posts updated published article articles author photo image
    images getty follow facebook twitter instagram email print download skip content loading cart basket checkout
    account password search view views previous min contact rights citation breaking news opinion editorial
    january february april june july august september october november december monday tuesday wednesday thursday
    friday saturday sunday
    photos photograph photographer caption credit credits courtesy reuters afp ap epa shutterstock istock istockphoto
    alamy unsplash flickr wikimedia foto fotos bild dpa imago keystone crédit crédito efe фото 图片 写真 사진
    anmelden abonnieren datenschutz impressum anzeige werbung kommentare teilen artikel bearbeiten quelltext nachrichten
    connexion abonner abonnez publicité partager commentaires modifier lire suscríbete publicidad compartir actualités
    noticias comentarios editar leer accedi abbonati pubblicità condividi commenti modifica assine publicidade
    compartilhar войти реклама подписаться комментарии править новости 登录 注册 广告 评论 分享 编辑
    ログイン 広告 コメント 編集 로그인 광고 댓글"""
_WEAK, _USELESS = frozenset(_UNITS.split()), frozenset(_AROUND_CONTENT.split())


@cache
def stop_words(language: str) -> frozenset[str]:
    return frozenset(stopwordsiso.stopwords(language)).difference(_SUBJECTS.split())


@cache
def _stop_languages() -> dict[str, tuple[int, ...]]:
    found: dict[str, tuple[int, ...]] = {}
    for number, language in enumerate(_LANGUAGES):
        for word in stop_words(language):
            found[word] = (*found.get(word, ()), number)
    return found


def language_of(words: Iterable[str]) -> str:
    """The one with most stop words among these."""
    stops = _stop_languages()
    votes = Counter(number for word in words for number in stops.get(word, ()))
    return _LANGUAGES[min(votes, key=lambda number: (-votes[number], number), default=0)]


@lru_cache(6)
def frequencies(language: str) -> dict[str, float]:
    code = {"no": "nb", "tl": "fil", "hr": "sh"}.get(language, language)
    return wordfreq.get_frequency_dict(code, "small") if code in wordfreq.available_languages("small") else {}


def _rarity(term: str, language: str) -> float:
    """From 0 to 1: how rare the term is in its language. A dozen pages are too few to show that by themselves.

    An everyday word says little alone, but may in a phrase such as "time travel".
    """
    words = term.casefold().replace("-", " ").split()
    zipf = 9 + math.log10(min(frequencies(language).get(word, 1e-9) for word in words))
    if zipf >= _EVERYDAY and len(words) == 1:
        return EVERYDAY_RARITY
    rarity = max(_LEAST_RARITY, (_EVERYDAY - zipf) / (_EVERYDAY - _SPECIAL))
    return min(1.0, rarity + _PHRASE_RARITY * (len(words) > 1))


@cache
def _stemmer(language: str) -> Callable[[list[str]], list[str]]:
    try:
        stem: Callable[[list[str]], list[str]] = Stemmer.Stemmer(language, 0).stemWords
    except KeyError:  # Snowball has none for this language
        return list
    return stem


@lru_cache(2**16)
def key_of(term: str, language: str) -> str:
    """The stems of its words: the same for spellings that differ in case, hyphens or endings."""
    return " ".join(_stemmer(language)(_KOREAN_PARTICLE.sub("", term.lower()).replace("-", " ").split()))


def is_verb_form(spelling: str) -> bool:
    """Only English past tenses and adverbs can be told so simply."""
    return spelling.islower() and spelling.endswith(("ed", "lly", "tly")) and not spelling.endswith("eed")


def _words(spelling: str) -> list[str]:
    return spelling.lower().replace("’", "'").replace("-", " ").split()


def _is_usable(spelling: str) -> bool:
    is_term = _TERM.fullmatch(spelling) is not None and spelling.isprintable()
    return is_term and _USELESS.isdisjoint(_words(spelling)) and spelling.lower() not in _WEAK


class _Numbers(dict[str, int]):
    """Adds what it lacks, so that millions of terms are looked up with no step in Python."""

    def __init__(self, add: Callable[[str], int]) -> None:
        self._add = add

    def __missing__(self, spelling: str) -> int:
        number = self[spelling] = self._add(spelling)
        return number


class Vocabulary:
    """Numbers each spelling, and each key that spellings share."""

    def __init__(self) -> None:
        self.spellings: list[str] = []
        self.keys: dict[str, int] = {}
        self._numbers = _Numbers(self._add)
        self._meanings: dict[tuple[int, str], tuple[int, float]] = {}  # by spelling and language
        self._stops: list[tuple[int, int]] = []  # spelling, language

    def numbers(self, spellings: Iterable[str]) -> list[int]:
        return list(map(self._numbers.__getitem__, spellings))

    def _add(self, spelling: str) -> int:
        number = len(self.spellings)
        self.spellings.append(spelling)
        if not (spelling.isupper() and len(spelling) == 2):  # AI and EU are on the English list, as country codes
            stops, words = _stop_languages(), _words(spelling)
            self._stops += [(number, language) for language in {each for w in words for each in stops.get(w, ())}]
        return number

    def _meaning(self, number: int, language: str) -> tuple[int, float]:
        if (number, language) not in self._meanings:
            spelling = self.spellings[number]
            rarity = _rarity(spelling, language) if _is_usable(spelling) else 0
            key = self.keys.setdefault(key_of(spelling, language), len(self.keys)) if rarity else -1
            self._meanings[number, language] = key, rarity
        return self._meanings[number, language]

    def read(self, rows: Integers, spellings: Integers, pages: int) -> tuple[Integers, Floats, list[str]]:
        """For each term of each page: its key, or -1 if it says nothing there, and how rare it is in its language.

        Also each page's language: the one with most stop words on it, so "war" stays in English and goes in German.
        """
        pairs = np.array(self._stops, np.intp).reshape(-1, 2)
        stops = np.zeros((len(self.spellings), len(_LANGUAGES)), np.bool_)
        stops[pairs[:, 0], pairs[:, 1]] = True
        held = csr_array((np.ones(len(rows), np.int16), (rows, spellings)), shape=(pages, len(self.spellings)))
        votes = (held @ csr_array(stops, dtype=np.int16)).toarray()
        # A title alone has few stop words or none, so the person's usual languages come first.
        clear = votes[votes.max(axis=1, initial=0) > 1].argmax(axis=1)
        shares = np.bincount(clear, minlength=len(_LANGUAGES)) / max(len(clear), 1)
        of_pages = (votes + _USUAL_VOTES * (shares >= _USUAL_SHARE) + shares / 4).argmax(axis=1)
        languages = of_pages[rows]
        said = ~stops[spellings, languages]
        keys, rarity = np.full(len(rows), -1, np.intp), np.zeros(len(rows))
        for language in np.flatnonzero(np.bincount(languages[said])):
            chosen = (languages == language) & said
            places, distinct = pd.factorize(spellings[chosen])
            meanings = np.array([self._meaning(each, _LANGUAGES[language]) for each in distinct.tolist()])
            keys[chosen], rarity[chosen] = meanings[places].T
        return keys, rarity, [_LANGUAGES[each] for each in of_pages]
