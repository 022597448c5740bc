"""What the person has entered in pages, held in memory only, and the places where a site repeats it."""

import base64
import html
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from os.path import commonprefix
from urllib.parse import unquote, unquote_to_bytes

from ifusion.signals.addresses import EMAIL, REMOVED

MOST_ENTRIES = 2000
_DISTINCT = 16  # bytes of letters, from which a value's beginning is no coincidence
_HEAD = 4
_CHARSETS = ("cp1252", "cp1250", "cp1251", "koi8_r", "cp1253", "cp1254", "cp1255", "cp1256", "cp874")
_CHARSETS_OF_ASIA = ("cp932", "euc_jp", "gb18030", "big5", "cp949")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7ff"  # any letter of these scripts may begin a word
_MARKS = "\u0300-\u036f\u0900-\u0963"
_WORD = re.compile(rf"\d+|(?:[^\W\d_]|[{_MARKS}])+")
_TOKEN = re.compile(rf"\d+|(?=\w)[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]|[{_MARKS}])+")
_PLAIN = str.maketrans("øłđıð", "oldid")
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "æ": "ae", "œ": "oe"})
_REMOVED_IN_A_ROW = re.compile(rf"{REMOVED}(?:\W{{0,3}}{REMOVED})+")
_ESCAPE = re.compile(r"[%\\]u([0-9a-fA-F]{4})")
_PATH_PART = re.compile(r"[^/#!]+")
_SPELLS_NO_EMAIL = re.compile(r"[a-z\d:/._?=+-]*")  # an @ needs an escape, or in Base64 a capital


@lru_cache(maxsize=4096)
def _letters(text: str) -> str:
    """Without case, accents, spaces and punctuation, which sites change at will."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)))


def _is_short(letters: str) -> bool:
    return len(letters) < 2 or len(letters.encode()) < (4 if letters.isdigit() else 3)


@dataclass(frozen=True)
class Entry:
    """The value of one field."""

    text: str = field(repr=False)
    name: str = ""
    is_search: bool = False
    is_local: bool = False  # a choice or a password: a gap wherever that word stood would give it away

    @cached_property
    def spellings(self) -> frozenset[str]:
        lower = self.text.lower()
        spellings = lower, lower.translate(_SPELLED_OUT), lower.encode("ascii", "ignore").decode()
        return frozenset(_letters(each) for each in spellings if 2 * len(each.strip()) > len(lower.strip())) - {""}

    @cached_property
    def marks(self) -> frozenset[str]:
        """The spellings by which it is known on any page."""
        return frozenset(() if self.is_local else (each for each in self.spellings if not _is_short(each)))

    @cached_property
    def words(self) -> frozenset[str]:
        lower = self.text.lower()
        return frozenset(map(_letters, _WORD.findall(f"{lower} {lower.translate(_SPELLED_OUT)}"))) - {""}

    @cached_property
    def beginnings(self) -> frozenset[str]:
        return frozenset(word[:size] for word in self.words for size in range(1, 30))


@dataclass
class Form:
    """What was entered in a document, and so may be repeated by the one that follows."""

    entries: dict[str, Entry] = field(default_factory=dict)  # by field
    action: str | None = None  # where it was submitted to
    is_posted: bool = False


class _Text:
    """A text's letters run together, and where its words begin and end in them."""

    def __init__(self, text: str) -> None:
        self.tokens = list(_TOKEN.finditer(text))
        self.words = [_letters(token[0]) for token in self.tokens]
        self.letters = "".join(self.words)
        self.edges = list(accumulate(map(len, self.words), initial=0))
        self._is_edge = frozenset(self.edges).__contains__

    def find(self, value: str, cut_from: int = _DISTINCT) -> Iterator[range]:
        """Where the value stands as whole words, or at least `cut_from` bytes of its beginning do."""
        head = value.encode()[:cut_from].decode(errors="ignore")
        is_long = len(value.encode()) >= cut_from
        start = self.letters.find(head)
        while start >= 0:
            end = start + len(commonprefix([value, self.letters[start : start + len(value)]]))  # noqa: RUF071
            if (self._is_edge(start) and (is_long or self._is_edge(end))) or end - start >= 10:
                yield range(start, end)
            start = self.letters.find(head, start + 1)

    def find_words(self, entry: Entry) -> Iterator[range]:
        """Also cut short or completed, as sites do with searches."""
        for value in entry.words | entry.spellings:
            if not _is_short(value):
                yield from self.find(value, 6)
        for (start, end), word in zip(pairwise(self.edges), self.words, strict=True):
            is_completed = any(word[:size] in entry.words for size in range(4, min(len(word), 30)))
            if not _is_short(word) and (word in entry.beginnings or is_completed):
                yield range(start, end)


def _decodings(part: str) -> set[str]:
    """What a part of an address may spell. Nothing in an address says how it was encoded."""
    data = part.encode(errors="ignore")
    for _ in range(3):
        data = unquote_to_bytes(data)
    try:
        texts = [data.decode()]
    except UnicodeDecodeError:
        texts = [data.decode(charset, "ignore") for charset in _CHARSETS + _CHARSETS_OF_ASIA]
    if re.fullmatch(rb"[\w+/-]{6,}=*", data):
        with suppress(ValueError):
            texts.append(base64.urlsafe_b64decode(data + b"==").decode())
    return {html.unescape(_ESCAPE.sub(lambda found: f"&#x{found[1]};", text)) for text in texts}


class TypedText:
    """The latest MOST_ENTRIES values. `near` are those that a page came from, whose single words count too."""

    def __init__(self) -> None:
        self._entries: dict[Entry, None] = {}
        self._by_head: dict[str, set[Entry]] = {}  # by the first letters of each mark, to keep searching quick

    def __bool__(self) -> bool:
        return bool(self._entries)

    def add(self, entry: Entry) -> None:
        self.discard(entry)
        self._entries[entry] = None
        for mark in entry.marks:
            self._by_head.setdefault(mark[:_HEAD], set()).add(entry)
        if len(self._entries) > MOST_ENTRIES:
            self.discard(next(iter(self._entries)))

    def discard(self, entry: Entry) -> None:
        self._entries.pop(entry, None)
        for mark in entry.marks:
            self._by_head.get(mark[:_HEAD], set()).discard(entry)

    def __contains__(self, entry: Entry) -> bool:
        return entry in self._entries

    def _whole(self, text: _Text) -> Iterator[tuple[Entry, range]]:
        letters = text.letters
        heads = {letters[start : start + size] for start in range(len(letters)) for size in range(2, _HEAD + 1)}
        for entry in {entry for head in heads & self._by_head.keys() for entry in self._by_head[head]}:
            yield from ((entry, places) for mark in entry.marks for places in text.find(mark))

    def _found(self, text: _Text, near: Iterable[Entry]) -> Iterator[range]:
        yield from (places for _, places in self._whole(text))
        for entry in near:
            yield from text.find_words(entry)

    def is_in(self, text: str, near: Iterable[Entry] = ()) -> bool:
        return bool(self._entries or near) and any(self._found(_Text(text), near))

    def repeated_in(self, terms: Iterable[str]) -> set[Entry]:
        """The entries with most of their longer words among these terms."""
        words = {_letters(word) for term in terms for word in _WORD.findall(term)}
        longer = ((entry, {word for word in entry.words if len(word) > 3}) for entry in self._entries if entry.marks)
        return {entry for entry, own in longer if 2 * len(own & words) >= len(own) > 0}

    def out_of_text(self, text: str, near: Collection[Entry] = ()) -> str:
        decoded = html.unescape(unquote(text))
        if decoded != text and (EMAIL.search(decoded) or self.is_in(decoded, near)):
            text = decoded
        text = EMAIL.sub(REMOVED, text) if "@" in text else text
        if self._entries or near:
            text = self._without_entries(text, near)
        return _REMOVED_IN_A_ROW.sub(REMOVED, text)

    def _without_entries(self, text: str, near: Collection[Entry]) -> str:
        read = _Text(text)
        found = {place for places in self._found(read, near) for place in places}
        goes = [not found.isdisjoint(range(*edges)) for edges in pairwise(read.edges)]
        typed_words = {word for entry in near for word in entry.words}
        for order in (range(len(goes)), reversed(range(len(goes)))):  # short words go with their neighbours
            for before, index in pairwise(order):
                goes[index] |= goes[before] and read.words[index] in typed_words
        for token, is_typed in zip(reversed(read.tokens), reversed(goes), strict=True):
            if is_typed:
                text = text[: token.start()] + REMOVED + text[token.end() :]
        return text

    def echoed_by(self, url: str) -> set[Entry]:
        """The entries that an address repeats: whole, cut short, split up, or under their field's name."""
        if not self._entries:
            return set()
        _, path, pairs = _parts(url)
        parts = [*_PATH_PART.findall(path), *(value or name for name, value in pairs)]
        text = _Text(" ".join(decoding for part in parts for decoding in _decodings(part)))
        named = {(_name(name), _letters(decoding)) for name, value in pairs for decoding in _decodings(value)}
        words = set(text.words)
        # As in a link to a corrected or related search.
        named_words = {
            (_name(name), word)
            for name, value in pairs
            for decoding in _decodings(value)
            for word in _Text(decoding).words
            if len(word) > 3
        }
        names = {name for name, _ in named}
        under_its_name = {
            entry
            for entry in self._entries
            if entry.name in names
            and (
                any((entry.name, spelling) in named for spelling in entry.spellings)
                or any((entry.name, word) in named_words for word in entry.words)
            )
        }
        split = {entry for entry in self._entries if entry.words <= words and entry.marks and len(entry.words) > 1}
        return {entry for entry, _ in self._whole(text)} | under_its_name | split

    def out_of_address(self, url: str, near: Collection[Entry], action: str | None = None) -> tuple[str, list[str]]:
        """Without the parameters and path segments that hold typed text or an email address; and what those said."""
        removed: list[str] = []
        if not (self._entries or near) and _SPELLS_NO_EMAIL.fullmatch(url):  # as for most of an import
            return url, removed
        whole_values = {each for entry in near for each in entry.words | entry.spellings}
        submitted = {entry.name for entry in near if entry.name and action}
        # The form's own address was there before anything was typed.
        own = set(_PATH_PART.findall(_parts(action or "")[1]))

        def goes(part: str, is_field: bool = False) -> bool:
            decodings = _decodings(part)
            found = is_field or any(
                ("@" in text and EMAIL.search(text))
                or self.is_in(text, () if part in own else near)
                or (near and part not in own and _letters(text) in whole_values)
                for text in decodings
            )
            if found:
                removed.extend(text.replace("+", " ") for text in decodings)
            return found

        def without(piece: str) -> str:
            path, _, query = piece.partition("?")
            path = _PATH_PART.sub(lambda part: "-" if goes(part[0]) else part[0], path)
            pairs = [(pair, *pair.partition("=")[::2]) for pair in query.split("&") if pair]
            kept = [pair for pair, name, value in pairs if not goes(value or name, _name(name) in submitted)]
            return f"{path}?{'&'.join(kept)}" if kept else path

        origin = _parts(url)[0]
        cleaned = origin + "#".join(map(without, url[len(origin) :].split("#")))
        return (cleaned if removed else url), removed


def _name(name: str) -> str:
    return unquote(name.replace("+", " "))


def _parts(url: str) -> tuple[str, str, list[tuple[str, str]]]:
    """The origin, the path with any route, and the parameters of both."""
    origin = found[0] if (found := re.match(r"[\w:+.-]+://[^/?#]*", url)) else ""
    pieces = [piece.partition("?") for piece in url[len(origin) :].split("#")]
    pairs = [pair.partition("=")[::2] for _, _, query in pieces for pair in query.split("&") if pair]
    return origin, "#".join(path for path, _, _ in pieces), pairs
