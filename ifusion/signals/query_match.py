"""How well a page matches a query. It needs no corpus, so one page in the browser and a table's row score alike."""

import re
import unicodedata

MOST_QUERY, MOST_TITLE, MOST_TEXT = 300, 300, 20_000  # characters; what follows is not looked at
_PASSAGE = 400  # characters, a little over a result's snippet: some part of a long page has every word by chance
_PIECE = 4  # letters, so that other forms of a word, and compounds, match in part

# Han, kana and Hangul, in which one or two characters make a word.
_SYLLABIC = re.compile("([\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U000323af]+)")
# Thai, Lao, Burmese and Khmer, which have letters but no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
# What people leave out when typing: accents, Hebrew and Arabic vowel signs, soft hyphens and joiners.
_OPTIONAL = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u00ad\u200c\u200d\ufe00-\ufe0f]")


def query_match(query: str, title: str, text: str) -> float | None:
    """From 0 to 1: the share of the query found in the title, averaged with the share in the text's best passage.

    A title or a text without words is left out. None if both are, or if the query has no words.
    """
    pieces = _pieces(query[:MOST_QUERY])
    parts = [part for part in (_words(title[:MOST_TITLE]), _words(text[:MOST_TEXT])) if part.strip()]
    if not pieces or not parts:
        return None
    return round(sum(_most_found(pieces, part) for part in parts) / (len(parts) * len(pieces)), 4)


def _most_found(pieces: frozenset[str], words: str) -> int:
    present = [piece for piece in pieces if piece in words]
    if len(words) <= _PASSAGE:
        return len(present)
    passages = (words[start : start + _PASSAGE] for start in range(0, len(words) - _PASSAGE // 2, _PASSAGE // 2))
    return max(sum(piece in passage for piece in present) for passage in passages)


def _pieces(query: str) -> frozenset[str]:
    pieces: set[str] = set()
    for word in _words(query).split():
        if _SYLLABIC.match(word):
            pieces.update(word, _runs(word, 2))
        else:
            pieces.update(_runs(word if _UNSPACED.match(word) else f" {word} ", _PIECE))
    return frozenset(pieces)


def _runs(word: str, length: int) -> list[str]:
    return [word[start : start + length] for start in range(max(len(word) - length, 0) + 1)]


def _words(text: str) -> str:
    """In one case and form, with a single space before and after each word."""
    text = unicodedata.normalize("NFC", _OPTIONAL.sub("", unicodedata.normalize("NFKD", text).casefold()))
    # A regular expression's \w would split the words of Indian scripts at each vowel sign.
    breaks = {ord(each): " " for each in set(text) if unicodedata.category(each)[0] not in "LMN"}
    words = " ".join(_SYLLABIC.split(text.translate(breaks))).split()
    return f" {' '.join(words)} "
