import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QApplication

from ifusion.ui.browser.address_bar import resolve
from ifusion.ui.browser.page import SHOWN_SCHEMES

SEARCH = "https://search.example/?q={query}"


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("example.org", "https://example.org"),
        ("  www.example.org/a b?c=d#e ", "https://www.example.org/a%20b?c=d#e"),
        ("HTTP://Example.org/Path", "http://example.org/Path"),
        ("localhost:8000/x", "http://localhost:8000/x"),
        ("127.0.0.1:8000", "http://127.0.0.1:8000"),
        ("[::1]:8000", "http://[::1]:8000"),
        ("printer.local", "http://printer.local"),
        ("bücher.de", "https://xn--bcher-kva.de"),
        ("ifusion://demo/", "ifusion://demo/"),
        ("/tmp/a page.html", "file:///tmp/a%20page.html"),
    ],
)
def test_addresses_are_opened(typed, address):
    assert resolve(typed, SEARCH) == address


@pytest.mark.parametrize(
    "typed",
    [
        *("tides", "what is example.org", "3.14", "10:30", "site:example.org tides", "c++ & c#", "潮汐"),
        *("me@example.org", "javascript:alert(1)", "data: a history", "example.org is down", "~nobody/x"),
    ],
)
def test_everything_else_is_searched_for(typed):
    url = QUrl(resolve(typed, SEARCH))
    assert url.host() == "search.example"
    assert QUrl.fromPercentEncoding(url.toEncoded().data().partition(b"q=")[2].replace(b"+", b" ")) == typed


@given(st.text() | st.from_regex(r"(https?:/{0,2})?[\w.:@\[\]/?#% -]{0,20}", fullmatch=True))
def test_any_text_gives_an_address_that_can_be_shown(typed):
    url = QUrl(resolve(typed, SEARCH))
    assert url.isValid()
    assert url.scheme() in SHOWN_SCHEMES


def test_enter_searches_and_gives_the_page_the_keyboard(person, web):
    person.type("spring tides")
    person.press("Return")
    tab = person.shows("/search")
    assert web.asked_for("/search?q=spring+tides")
    assert QApplication.focusWidget() is tab.focusProxy()


def test_a_suggestion_is_chosen_with_the_arrow_keys(person, web):
    person.library.history = [(f"{web.root}/bread", "Bread"), (f"{web.root}/tides", "How <b>tides</b> work")]
    person.type("tid")
    person.press("Down", "Return")
    person.shows("/tides")
    assert QApplication.activePopupWidget() is None
    assert len(web.asked_for("/tides")) == 1


def test_enter_ignores_suggestions_that_were_not_chosen(person, web):
    person.library.history = [(f"{web.root}/tides", "Tides")]
    person.type("tid")
    person.press("Return")
    person.shows("/search")


def test_typing_outlasts_the_page_changing_its_address_and_escape_restores_it(person, web):
    person.visit(f"{web.root}/a")
    person.press("Ctrl+L")
    person.type("half")
    person.script("history.pushState(0, '', '/b'); document.title = 'moved'")
    person.shows("moved")
    assert person.address == "half"
    person.press("Esc")
    assert person.address == f"{web.root}/b"
    assert QApplication.focusWidget() is person.tab.focusProxy()


def test_credentials_are_not_shown(person, web):
    person.visit(f"http://me:hunter2@127.0.0.1:{web.port}/a")
    assert person.address == f"{web.root}/a"
