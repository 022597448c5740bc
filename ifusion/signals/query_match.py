"""How well a page matches a query. It needs no corpus, so one page in the browser and a table's row score alike."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

MOST_QUERY, MOST_TITLE, MOST_TEXT = 300, 300, 20_000  # characters; what follows is not looked at
_PASSAGE = 400  # characters, a little over a result's snippet, so that a page's length does not decide its match
_PIECE = 4  # letters, so that other forms of a word, and compounds, match in part

# Han, kana and Hangul, in which one or two characters make a word.
_SYLLABIC = re.compile("([\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af]+)")
# Thai, Lao, Burmese and Khmer, which have letters but no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
# What people leave out when typing: accents, Hebrew and Arabic vowel signs, soft hyphens and joiners.
_OPTIONAL = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u00ad\u200c\u200d\ufe00-\ufe0f]")


def query_match(query: str, title: str, text: str) -> float | None:
    """From 0 to 1: the cosine between the query's pieces of words and those of the title with the text's best passage.

    None if the query has no words, or neither the title nor the text has.
    """
    asked = _pieces(_words(query[:MOST_QUERY]))
    found = _pieces(_words(title[:MOST_TITLE]) + _best_passage(_words(text[:MOST_TEXT]), asked))
    if not asked or not found:
        return None
    shared = sum(weight * found.get(piece, 0) for piece, weight in asked.items())
    return round(shared / (math.hypot(*asked.values()) * math.hypot(*found.values())), 4)


def _best_passage(words: str, pieces: Iterable[str]) -> str:
    if len(words) <= _PASSAGE:
        return words
    present = [piece for piece in pieces if piece in words]
    starts = (*range(0, len(words) - _PASSAGE, _PASSAGE // 2), len(words) - _PASSAGE)
    passages = (words[start : start + _PASSAGE] for start in starts)
    return max(passages, key=lambda passage: sum(piece in passage for piece in present))


def _pieces(words: str) -> dict[str, float]:
    """With their weights. A repeat adds less than the first time."""
    counts = Counter(chain.from_iterable(map(_pieces_of_word, words.split())))
    return {piece: 1 + math.log(count) for piece, count in counts.items()}


@lru_cache(maxsize=20_000)
def _pieces_of_word(word: str) -> list[str]:
    if _SYLLABIC.match(word):
        return [*word, *_runs(word, 2)]
    return _runs(word if _UNSPACED.match(word) else f" {word} ", _PIECE)


def _runs(word: str, length: int) -> list[str]:
    return [word[start : start + length] for start in range(max(len(word) - length, 0) + 1)]


def _words(text: str) -> str:
    """In one case and form, with a single space before and after each word."""
    text = unicodedata.normalize("NFC", _OPTIONAL.sub("", unicodedata.normalize("NFKD", text).casefold()))
    # A regular expression's \w would split the words of Indian scripts at each vowel sign.
    breaks = {ord(each): " " for each in set(text) if unicodedata.category(each)[0] not in "LMN"}
    words = " ".join(_SYLLABIC.split(text.translate(breaks))).split()
    return f" {' '.join(words)} "
