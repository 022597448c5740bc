"""From a title and a text to terms. In the browser, `capture/content.js` makes the same choice inside the page."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

import regex  # type: ignore[import-untyped]

from ifusion.preferences.topics.vocabulary import frequencies, language_of, stop_words

MOST_TERMS, MOST_CHARACTERS = 60, 8000
_LANGUAGE_MARKS = 3  # stop words that are kept, since they tell the page's language
_PHRASE_WORTH, _TITLE_WORTH = 1.5, 2
_LONGEST_UNSPACED = 6  # characters in a word
_RAREST = 1e-8  # the frequency given to a character that no list has

_HAN = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_SOUTHEAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED = regex.compile(rf"([{_HAN}]+)|([{_SOUTHEAST_ASIAN}]+)")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_SCRIPT_RUN = regex.compile(r"[\p{Katakana}ー]+|\p{Han}+")  # hiragana is grammar
_LETTER = regex.compile(r"\X")
_ADDRESS = regex.compile(r"(?<!\S)(?:https?://|www\.|[^\s@]+@)\S+")
_ELISION = regex.compile(r"\b(?:[cdjlmnst]|qu|dell|all|nell|un)['’]|['’]s\b", regex.IGNORECASE)
_WORD_OR_BREAK = regex.compile(r"(\p{L}[\p{L}\p{M}'’\u200c]*(?<!['’]))\w*|[^\p{L} -]+")


def words_in(text: str) -> list[str]:
    """In order, with an empty one wherever a phrase cannot run on."""
    text = _ELISION.sub("", _ADDRESS.sub(",", text[:MOST_CHARACTERS]))
    if not text.isascii():
        language = "ja" if _KANA.search(text) else "zh"
        text = _UNSPACED.sub(lambda run: f",{','.join(_split(run[0], language) if run[1] else _runs(run[0]))},", text)
    return [word if 1 < len(word) <= 30 else "" for word in _WORD_OR_BREAK.findall(text)]


def terms_in(text: str) -> list[str]:
    """Every word, and every pair of neighbouring words."""
    words = words_in(text)
    return [*filter(None, words), *(f"{one} {other}" for one, other in pairwise(words) if one and other)]


def stored_terms(title: str, text: str) -> dict[str, int]:
    """What is kept of a page's text: its main words and two-word phrases, each with its count."""
    words = words_in(f"{title}\n{text}")
    lowered = [word.lower() for word in words]
    counts = Counter(filter(None, lowered))
    stops = stop_words(language_of(counts))
    marks = [word for word, _ in counts.most_common(20) if word in stops][:_LANGUAGE_MARKS]
    spellings = {word.lower(): word for word, _ in reversed(Counter(words).most_common())}
    headed = {word.lower() for word in words_in(title)}
    worth: dict[str, float] = {
        word: count + _TITLE_WORTH * (word in headed)
        for word, count in counts.items()
        if word not in stops or (len(word) == 2 and spellings[word].isupper())
    }
    for (one, other), count in Counter(pairwise(lowered)).items():
        if count > 1 and one in worth and other in worth:
            phrase = f"{one} {other}"
            counts[phrase], worth[phrase] = count, count * _PHRASE_WORTH
            spellings[phrase] = f"{spellings[one]} {spellings[other]}"
    best = sorted(worth, key=worth.__getitem__, reverse=True)[: MOST_TERMS - len(marks)]
    return {spellings[term]: counts[term] for term in (*best, *marks)}


def _split(run: str, language: str) -> Iterator[str]:
    """Chinese or Japanese as words. Characters that make no known word are taken in overlapping pairs."""
    for part in _SCRIPT_RUN.findall(run):
        if _KANA.match(part):
            yield part
            continue
        for is_single, words in groupby(_likeliest_words(part, frequencies(language)), lambda word: len(word) == 1):
            if is_single:
                yield from map("".join, pairwise("," if word in stop_words(language) else word for word in words))
            else:
                yield from words


def _likeliest_words(run: str, known: dict[str, float]) -> list[str]:
    """Viterbi's algorithm, from the end, over the frequencies of single words."""
    best = {len(run): (0.0, 0)}  # by start: the log probability of the rest, and where its first word ends
    for start in reversed(range(len(run))):
        best[start] = max(
            (math.log(known.get(run[start:end], _RAREST)) + best[end][0], end)
            for end in range(start + 1, min(start + _LONGEST_UNSPACED, len(run)) + 1)
            if end == start + 1 or run[start:end] in known
        )
    words, start = [], 0
    while start < len(run):
        words.append(run[start : (start := best[start][1])])
    return words


def _runs(text: str) -> list[str]:
    """There is no list of words for these scripts, so every four letters in a row stand for one."""
    letters = _LETTER.findall(text)
    return ["".join(letters[start : start + 4]) for start in range(max(1, len(letters) - 3))]
