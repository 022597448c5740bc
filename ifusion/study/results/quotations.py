"""Taking out what other pages quote of a removed page, as a share button, a sign-in, a redirect or an archive does."""

import base64
import html
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from urllib.parse import unquote_plus

from ifusion.signals.recording import Page, QueryText

_CUT = "…"
_NESTING = 8
_SHORTEST_TITLE = 8  # "Home" and "News" are in other titles by chance
_ADDRESS = re.compile(r"((?:[^/?#]*//)?(?:www\.)?([^/?#]*))([^?#]*)(.*)", re.DOTALL)


def without_quotations(kept: Sequence[Page], removed: Sequence[Page]) -> list[Page]:
    """The kept pages, in order. Each keeps its id, and loses only a part of its address or its title."""
    return list(map(clearing(kept, removed), kept))


def clearing(kept: Sequence[Page], removed: Sequence[Page]) -> Callable[[Page], Page]:
    """The same for one kept page at a time."""
    traces = _traces(kept, removed) if removed else []
    return lambda page: _cleared(page, traces) if traces else page


def unquoting(queries: Sequence[QueryText], kept: Sequence[Page], removed: Sequence[Page]) -> list[QueryText]:
    """Those that do not search for a removed page by its title or its address."""
    traces = _traces(kept, removed) if queries else []
    texts = ((query, _decodings(query.text)) for query in queries)
    return [
        query for query, text in texts if not any(each.title_in(text) or each.address_in(text, "") for each in traces)
    ]


def _traces(kept: Sequence[Page], removed: Sequence[Page]) -> list["_Trace"]:
    shared = {(_parts(page.url)[1], part) for page in kept for part in _title_parts(page.title)}
    return [_Trace(page, shared) for page in removed]


def _cleared(page: Page, traces: Sequence["_Trace"]) -> Page:
    origin, host, path, query = _parts(page.url)
    in_path, in_query, in_title = map(_decodings, (path, query, page.title))
    # The title of such a page tends to hold some of the removed page's, which no search could be sure to find.
    if any(trace.address_in(in_path, host, after=in_query) for trace in traces):
        return replace(page, url=f"{origin}/{_CUT}", title="")
    if any(trace.address_in(in_query, host, relative=True) for trace in traces):
        return replace(page, url=origin + path, title="")
    others = [trace for trace in traces if trace.title != page.title]  # some sites give every page the same
    if any(trace.title_in(in_query) for trace in others):
        return replace(page, url=origin + path, title="")
    if any(trace.title_in(in_title) or trace.address_in(in_title, host) for trace in others):
        return replace(page, title="")
    return page


class _Trace:
    """What would give a removed page away."""

    def __init__(self, page: Page, shared: Collection[tuple[str, str]]) -> None:
        """`shared` has the parts of kept titles, by host. Such a part names the site or a section, not this page."""
        _, self._host, path, query = _parts(page.url)
        self._path = _plain(path).rstrip("/")
        self._parameters = [_plain(each) for each in re.split(r"[?&#]", query) if each and _CUT not in _plain(each)]
        self._is_front_page = not (self._path or self._parameters)
        own = [part for part in _title_parts(page.title) if (self._host, part) not in shared and part.count(" ") >= 2]
        self.title = page.title
        self._names = [name for name in (_plain(page.title), *own) if len(name) >= _SHORTEST_TITLE]

    def address_in(self, text: str, host: str, relative: bool = False, after: str = "") -> bool:
        """`host` is that of the page with this text, which may name a page of its own site by the path alone.

        An address that stands unescaped in a path has its parameters `after` it.
        """
        if self._path not in text or not self._host + self._path or (host == self._host and self._is_front_page):
            return False
        start = f"{re.escape(self._host)}(?::\\d+)?"
        if relative and host == self._host:
            start = f"(?:{start}|(?=/))"
        whole = rf"(?<![a-z0-9-]){start}{re.escape(self._path)}(?!/?[\w-]|\.\w)"
        return bool(re.search(whole, text)) and all(_has_words(f"{text} {after}", each) for each in self._parameters)

    def title_in(self, text: str) -> bool:
        """A front page's title is the site's name, which its other pages carry too."""
        return not self._is_front_page and any(_has_words(text, name) for name in self._names)


def _title_parts(title: str) -> list[str]:
    return re.split(r" [-|:\N{EN DASH}\N{EM DASH}·»]+ ", " ".join(title.casefold().split()))


def _has_words(text: str, words: str) -> bool:
    return words in text and bool(re.search(rf"(?<![a-z0-9]){re.escape(words)}(?![a-z0-9])", text))


def _parts(url: str) -> tuple[str, str, str, str]:
    """The origin, the bare host, the path, and all that follows it."""
    found = _ADDRESS.fullmatch(url)
    assert found
    return found[1], found[2].lower(), found[3], found[4]


def _unescaped(text: str) -> str:
    for _ in range(_NESTING):
        if not re.search(r"[%+&\\]", text):
            break
        # An entity needs its semicolon here, or "&copy=1" would turn into a sign.
        text = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), unquote_plus(text))
        text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), text).replace("\\/", "/")
    return text


def _plain(text: str) -> str:
    return " ".join(_unescaped(text).casefold().split())


def _decodings(text: str) -> str:
    """The text, and whatever it may carry in Base64 or hexadecimal, one to a line."""
    return "\n".join(map(_plain, (text, *_unpacked(_unescaped(text).replace(" ", "+")))))


def _unpacked(text: str) -> Iterator[str]:
    for run in re.findall(r"[A-Za-z0-9+/_-]{8,}", text):
        for skipped in range(4):  # some sites put letters of their own in front
            with suppress(ValueError):
                yield base64.urlsafe_b64decode(run[skipped:] + "==").decode(errors="replace")
    for run in re.findall(r"(?:[0-9a-fA-F]{2}){8,}", text):
        yield bytes.fromhex(run).decode(errors="replace")
