import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.recording.results_pages import ResultsPage, SearchAddress
from ifusion.recording.searches import Query

FIRST = "https://a.example/find?q=sea+otters"


def page(size=10, before=0, url=FIRST):
    return ResultsPage(Query("Sea otters"), SearchAddress.of(url), before, size, size)


@pytest.mark.parametrize(
    ("size", "rest", "turn", "before"),
    [
        (8, "&start=10", "next", 10),
        (9, "&first=21", 3, 20),
        (3, "&offset=6", None, 6),
        (3, "&start=7", None, 6),
        (20, "&offset=0&limit=50", None, 0),
        (10, "&page=1", "next", 10),  # it counts pages from 0
        (10, "&page=3", None, 20),
        (10, "&cursor=abc", 4, 30),
        (10, "&sort=date&from=2020", None, 0),
        (0, "&page=3", None, None),
        (0, "&cursor=abc", "next", None),
    ],
)
def test_results_before_another_page(size, rest, turn, before):
    assert page(size).before_page(SearchAddress.of(FIRST + rest), turn) == before


@pytest.mark.parametrize(
    ("url", "is_result", "query"),
    [
        ("https://a.example/find?q=herons", False, "herons"),
        ("https://a.example/page/2/?q=sea%20otters", False, "sea otters"),
        ("https://a.example/item/7?q=sea+otters", True, None),
        ("https://a.example/out?q=https://b.example/", True, None),
        ("https://b.example/find?q=sea+otters", False, None),
        ("https://a.example/find?q=", False, None),
    ],
)
def test_which_addresses_list_results_too(url, is_result, query):
    assert page().query_in(SearchAddress.of(url), None, is_result) == query


@given(
    st.text(),
    st.sampled_from(["", "http://", FIRST + "&page=", FIRST + "&start=", "http://a/page/", "http://a/#/s?q="]),
)
def test_any_address_is_read(text, start):
    address = SearchAddress.of(start + text)
    page().query_in(address, None, False)
    assert 0 <= page().before_page(address, None) <= 10_000
