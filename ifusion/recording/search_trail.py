"""Follows one tab from a typed search to its results pages, and from those to each result."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ifusion.recording.document import Document
from ifusion.recording.results_pages import ResultsPage, SearchAddress, Turn, is_same_query
from ifusion.recording.searches import Query, Searches
from ifusion.recording.typed_text import Entry, Form

_REMEMBERED = 200  # results pages that one can go back to, and clicks whose tabs have not opened yet
_PASSING = 10.0  # seconds within which a result that moves on by itself was only on the way
_TYPING = 2.0  # seconds within which a longer or shorter query is the same one, still being typed


@dataclass(frozen=True)
class Arrival:
    """How a document came to be in the tab."""

    document: Document
    url: str = field(repr=False)
    how: str  # link, typed, traverse or push
    form: Form
    is_redirected: bool
    is_untouched: bool  # the page before it moved on by itself


@dataclass(frozen=True, eq=False)
class _Click:
    link: str = field(repr=False)
    page: ResultsPage | None
    turn: Turn
    query: Query | None  # that it is a result of
    rank: int | None


class SearchTrail:
    """`tell` calls a function of the capture script in the present document."""

    def __init__(self, searches: Searches, tell: Callable[[str, object], None]) -> None:
        self._searches, self._tell = searches, tell
        self._visited: dict[str, ResultsPage] = {}
        self._clicks: deque[_Click] = deque(maxlen=_REMEMBERED)
        self._arrival: Arrival | None = None
        self._click: _Click | None = None  # the latest, until it has led somewhere
        self._result: _Click | None = None  # what led to the present document, if that is a result
        self._page: ResultsPage | None = None  # the present document, if that is one
        self._in_page: Query | None = None
        self._unsure: Query | None = None  # it led here, to its results or straight to the best of them
        self._left: tuple[Document, Query | None] | None = None  # the document before, whose text may still come
        self._turned: tuple[str, Turn] = ("", None)  # the first result when a control was last used, and the control

    def query_of(self, document: Document) -> Query | None:
        """That which the document is, or may turn out to be, a result of."""
        if self._arrival and document is self._arrival.document:
            return self._result.query if self._result else self._unsure
        return self._left[1] if self._left and document is self._left[0] else None

    def typed(self, message: Mapping[str, Any]) -> None:
        """A click may also send a form, or have a script tick the box that closes the results."""
        if message["kind"] == "entered" and not all(each["choice"] for each in message["entries"]):
            self._click = None

    def take_click(self, opener: "SearchTrail", address: str) -> None:
        """For a new tab. Tabs open in any order, and a script's own address is taken to be for the latest click."""
        self._click = next((each for each in reversed(opener._clicks) if each.link == address), opener._click)
        if self._click and self._click in opener._clicks:
            opener._clicks.remove(self._click)
        if self._click is opener._click:
            opener._click = None

    def hear(self, document: Document, message: Mapping[str, Any]) -> None:
        if not self._arrival or document is not self._arrival.document or not self._searches.may_follow(document):
            self._click = None
        elif message["kind"] == "search-shown":
            self._settle(self._arrival, message["text"])
        elif message["typed"]:
            query = self._ask_in_page(document, message["typed"], message["url"])
            if message["kind"] == "followed":
                self._note(_Click(message["link"], None, None, query, message["rank"]))
        else:
            self._clicked(message)

    def arrived(self, arrival: Arrival) -> None:
        previous, click, passed_on, unsure = self._arrival, self._click, self._result, self._unsure
        self._left = (previous.document, self.query_of(previous.document)) if previous else None
        page = click.page if click else self._page
        self._arrival, self._turned = arrival, ("", None)
        self._click = self._result = self._page = self._in_page = self._unsure = None
        if click and click in self._clicks:
            self._clicks.remove(click)
        if arrival.how in ("typed", "traverse"):
            click = None
        address, search = SearchAddress.of(arrival.url), _search_in(arrival.form)
        if arrival.how == "traverse" and arrival.url in self._visited:
            self._list(arrival.document, arrival.url, self._visited[arrival.url])
        elif passed_on and previous and arrival.is_untouched and _time_between(previous, arrival) < _PASSING:
            self._open(arrival.document, passed_on, previous.document)
        elif text := _listed_query(arrival, address, search, page, click):
            query = self._query(text, page, unsure, arrival, previous)
            is_continued = page and page.query is query
            before = page.before_page(address, click.turn if click else None) if page and is_continued else 0
            size = page.size if page and is_continued else 0
            self._list(arrival.document, arrival.url, ResultsPage(query, address, before, size))
        elif click and click.query:
            self._open(arrival.document, click)
        elif search and not (click and click.link):
            if arrival.how != "push" or address.holds(search.text):  # a route keeps the field, whatever it shows
                self._unsure = self._query(search.text, page if arrival.is_untouched else None, unsure, arrival, None)
                self._tell("mayListResults", [search.text])
        elif arrival.how in ("typed", "traverse") and address.parameters:
            self._tell("mayListResults", list(address.parameters.values()))

    def reloaded(self) -> None:
        if self._page:
            self._tell("listsResults", self._page.query.text)

    def _query(
        self, text: str, page: ResultsPage | None, unsure: Query | None, arrival: Arrival, previous: Arrival | None
    ) -> Query:
        if unsure and arrival.is_untouched:
            return unsure
        if page and is_same_query(page.query.text, text):
            return page.query
        if page and previous and arrival.how == "push" and not page.query.results and not arrival.form.action:
            shorter, longer = sorted((page.query.text, text), key=len)
            if longer.startswith(shorter) and _time_between(previous, arrival) < _TYPING:
                page.query.text, page.query.asked_in = text, None
                return page.query
        return Query(text)

    def _list(self, document: Document, url: str, page: ResultsPage) -> None:
        self._page = self._visited[url] = page
        if len(self._visited) > _REMEMBERED:
            del self._visited[next(iter(self._visited))]
        self._searches.listed(document, page.query)
        self._tell("listsResults", page.query.text)

    def _open(self, document: Document, click: _Click, instead_of: Document | None = None) -> None:
        assert click.query
        self._result = click
        self._searches.opened(document, click.query, click.rank, instead_of)

    def _settle(self, arrival: Arrival, shown: str | None) -> None:
        """A results page shows the query in its search field. A page that a search went straight to does not."""
        query, self._unsure = self._unsure, None
        if shown:
            address = SearchAddress.of(arrival.url)
            page = ResultsPage(query or Query(shown), address, None)
            page.before = ResultsPage(page.query, SearchAddress.of(""), 0).before_page(address, None)
            self._list(arrival.document, arrival.url, page)
        elif query and arrival.is_redirected:
            self._open(arrival.document, _Click("", None, None, query, None))

    def _ask_in_page(self, document: Document, text: str, url: str) -> Query:
        if not (self._in_page and is_same_query(self._in_page.text, text)):
            self._in_page = Query(text)
            if (address := SearchAddress.of(url)).holds(text):
                self._list(document, url, ResultsPage(self._in_page, address, 0))
            else:
                self._searches.asked(document, self._in_page)
        return self._in_page

    def _clicked(self, message: Mapping[str, Any]) -> None:
        page, rank = self._page, message["rank"]
        if page:
            first, turn = self._turned
            if turn is not None and first != message["first"]:  # a script has put other results in their place
                page.before, turn = page.before_page(page.address, turn), None
            self._turned = message["first"], message["turn"] or turn
            page.count, page.size = message["count"], max(page.size, message["count"])
            # The address may have been replaced, and is the one that going back leads to.
            self._visited[message["url"]] = page
        query = page.query if page and rank else None
        rank = page.before + rank if page and rank and page.before is not None else None
        self._note(_Click(message["link"], page, message["turn"], query, rank))

    def _note(self, click: _Click) -> None:
        self._click = click
        self._clicks.append(click)


def _time_between(earlier: Arrival, later: Arrival) -> float:
    return later.document.committed - earlier.document.committed


def _search_in(form: Form) -> Entry | None:
    typed = [each for each in form.entries.values() if each.is_search and not each.is_local and each.text.strip()]
    return next((each for each in reversed(typed) if each.name), typed[-1] if typed else None)


def _listed_query(
    arrival: Arrival, address: SearchAddress, search: Entry | None, page: ResultsPage | None, click: _Click | None
) -> str | None:
    """The query whose results the document lists, where that is sure before it has loaded."""
    is_result = bool(click and click.query)
    if search and not (is_result and click and click.page):
        names, by_link = address.names_of(search.text), bool(click and click.link)
        is_sent = arrival.form.action is not None or arrival.how == "typed"
        if search.name in names or (not arrival.is_redirected and not by_link and (names or is_sent)):
            return search.text
        if is_result and address.parameters.get(search.name, "").strip():  # a suggested search
            return address.parameters[search.name]
    if page and arrival.how != "typed":
        return page.query_in(address, click.turn if click else None, is_result)
    return None
