import psutil
import pytest

from ifusion.ui.widgets import has_keyboard
from tests.ui.browser.driver import FILL, PATIENCE
from tests.web import Web

FAILED, BLOCKED = "This page did not load", "This page is not available here"


def test_a_failed_address_stays_and_f5_tries_it_again(person, web):
    url = web.answer("/flaky", lambda request: request.connection.close())
    changes = []
    person.tab.placeholder_changed.connect(changes.append)
    person.browser.go(url)
    tab = person.shows(FAILED)
    assert "127.0.0.1" in tab.placeholder.text
    assert person.address == url
    assert has_keyboard(tab.placeholder)
    assert person.script("getComputedStyle(document.body).display") == "none"  # Chromium's own error page
    web.page("/flaky", "<title>back</title>")
    person.press("F5")
    person.shows("back")
    assert changes == [False, True, False]
    assert has_keyboard(tab.focusProxy())


def test_a_readable_404_is_shown_and_an_empty_one_explained(person, web):
    assert not person.visit(web.page("/a", "<title>Lost?</title><p>Try our search.</p>", 404)).shows_placeholder
    person.browser.go(web.page("/b", "", 404))
    assert person.shows(FAILED).placeholder.text == "There is nothing at this address."
    person.choose(person.tab.placeholder, "Go back")
    person.shows("Lost?")


def test_a_load_that_brings_no_page_leaves_the_cover(person, web):
    person.visit(web.page("/nothing", "", 204))
    assert person.shows("New tab").shows_placeholder
    person.browser.go(web.page("/broken", "", 500))
    person.shows(FAILED)
    person.visit(f"{web.root}/nothing")
    person.until(lambda: person.tab.shows_placeholder)
    assert person.tab.placeholder.title == FAILED


def test_a_bad_certificate_is_refused_until_the_person_insists(person, tmp_path):
    site = Web(certificate_folder=tmp_path)
    try:
        person.browser.go(f"{site.root}/a")
        person.shows("This connection is not safe")
        with person.qtbot.waitSignal(person.tab.loadFinished, timeout=PATIENCE):
            person.press("Return")  # the obvious next step is never the unsafe one
        person.shows("This connection is not safe")
        assert not site.requests
        person.choose(person.tab.placeholder, "Open it anyway (unsafe)")
        assert not person.shows("/a").is_secure
    finally:
        site.close()


def test_a_crashed_page_says_so_and_reloads(person, web):
    tab = person.visit(f"{web.root}/a")
    psutil.Process(tab.web_page.renderProcessPid()).kill()
    person.shows("This page stopped working")
    assert person.address == f"{web.root}/a"
    person.press("Return")
    person.shows("/a")
    assert person.script("document.body.innerText") == "The page at /a"


@pytest.fixture
def guarded(open_browser):
    return open_browser(allows=lambda url: "/forbidden" not in url)


@pytest.mark.parametrize(
    "way",
    [
        "<a href=/forbidden FILL>x</a>",
        "<a href=/redirect FILL>x</a>",
        "<a href=/forbidden target=_blank FILL>x</a>",
        "<button FILL onclick=\"location = '/forbidden'\">",
        "<form action=/forbidden method=post><button FILL></button></form>",
    ],
)
def test_the_guard_keeps_the_page_and_says_why(guarded, web, way):
    web.page("/redirect", "", 302, Location="/forbidden")
    tab = guarded.visit(web.page("/a", way.replace("FILL", FILL)))
    guarded.click()
    guarded.notice("not part of this study")
    assert not web.asked_for("/forbidden")
    assert guarded.browser.tabs == [tab]
    assert guarded.script("location.pathname") == "/a"
    assert not tab.shows_placeholder


def test_the_guard_covers_a_tab_that_has_no_page(guarded, web):
    guarded.browser.go(f"{web.root}/forbidden")
    guarded.shows(BLOCKED)
    web.page("/redirect", "", 302, Location="/forbidden")
    guarded.visit(web.page("/a", f"<a href=/redirect target=_blank {FILL}>x</a>"))
    guarded.click()
    guarded.shows(BLOCKED)
    assert not web.asked_for("/forbidden")


def test_the_guard_holds_through_the_history(open_browser, web):
    forbidden = {f"{web.root}/forbidden"}
    person = open_browser(allows=lambda url: url not in forbidden)
    person.visit(f"{web.root}/a")
    person.visit(f"{web.root}/b")
    person.script("history.pushState(0, '', '/forbidden')")
    person.choose(person.shows(BLOCKED).placeholder, "Go back")
    person.shows("/b")
    forbidden.add(f"{web.root}/a")
    person.press("Alt+Left")
    person.notice("not part of this study")
    assert person.script("location.pathname") == "/b"
    person.until(lambda: not person.tab.shows_placeholder)
