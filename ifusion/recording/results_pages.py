"""What an address says about a search: which query it is for, and how many results came before it."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from ifusion.recording.searches import Query

Turn = str | int | None  # the control that was used on a results page: "next", "previous" or a page's number

_MOST_READ = 8192  # characters of an address
_MOST_BEFORE = 1000  # a larger number is a year or a price
_OFFSET = re.compile(r"start|offset|first|skip|from|start_?index", re.IGNORECASE)
_PAGE = re.compile(r"(\w*[_.-])?(p|pg|paged?|page_?(no|num|number))", re.IGNORECASE)


def is_same_query(one: str, other: str) -> bool:
    return re.findall(r"\w+", one.casefold()) == re.findall(r"\w+", other.casefold())


@dataclass(frozen=True)
class SearchAddress:
    """A route's path and parameters count as the address's own."""

    host: str
    path: str
    parameters: dict[str, str] = field(repr=False)

    @classmethod
    def of(cls, url: str) -> "SearchAddress":
        try:
            parts = urlsplit(url[:_MOST_READ])
        except ValueError:  # not an address
            return cls("", "", {})
        route, _, query = parts.fragment.partition("?")
        if "=" in route:
            route, query = "", route
        return cls(
            parts.netloc, parts.path + route * route.startswith(("/", "!")), dict(parse_qsl(f"{parts.query}&{query}"))
        )

    def names_of(self, query: str) -> list[str]:
        return [name for name, value in self.parameters.items() if is_same_query(value, query)]

    def has_in_path(self, query: str) -> bool:
        return any(is_same_query(unquote_plus(part), query) for part in self.path.split("/"))

    def holds(self, query: str) -> bool:
        return bool(self.names_of(query)) or self.has_in_path(query)

    def number(self, name: re.Pattern[str]) -> int | None:
        values = (value for each, value in self.parameters.items() if name.fullmatch(each))
        return next(
            (int(value) for value in values if value.isdecimal() and len(value) < 5 and int(value) <= _MOST_BEFORE),
            None,
        )


@dataclass(eq=False)
class ResultsPage:
    query: Query
    address: SearchAddress
    before: int | None  # results on earlier pages, if that is known
    size: int = 0  # the most results seen on one of the query's pages
    count: int = 0  # on this one, when it was last used

    def query_in(self, address: SearchAddress, turn: Turn, is_result: bool) -> str | None:
        """The query of a page that this one led to, if that is a results page too."""
        own, text = self.address, self.query.text
        if address.host != own.host:
            return None
        for name in own.names_of(text):
            value = address.parameters.get(name, "")
            # Some sites hand the query on to each result, and others keep later pages at another path.
            if value.strip() and (address.path == own.path or (is_same_query(value, text) and not is_result)):
                return value
        in_both_paths = own.has_in_path(text) and address.has_in_path(text)
        return text if not is_result and (turn is not None or in_both_paths) else None

    def before_page(self, address: SearchAddress, turn: Turn) -> int | None:
        """For another page of the same query. Sorting and filtering begin again from the top."""
        offset = address.number(_OFFSET)
        if offset is not None and address != self.address:
            steps = (self.size, 10) if self.size else (10,)  # some count from 0, and some from 1
            return next((offset - offset % step for step in steps if offset % step < 2), offset)
        if turn == "next":
            return self.before + self.count if self.before is not None and self.count else None
        if turn == "previous":
            return max(self.before - self.size, 0) if self.before is not None and self.size else None
        in_path = re.search(r"/page/(\d{1,3})\b", address.path)
        page = turn if isinstance(turn, int) else int(in_path[1]) if in_path else address.number(_PAGE) or 1
        return (page - 1) * self.size if self.size or page == 1 else None
