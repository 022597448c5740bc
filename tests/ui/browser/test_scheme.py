import pytest

from ifusion.ui.browser.scheme import folder_handler, serve
from tests.ui.browser.driver import FILL


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site" / "part").mkdir(parents=True)
    (tmp_path / "site" / "index.html").write_text("home")
    (tmp_path / "site" / "part" / "a é.css").write_text("style")
    (tmp_path / "outside.txt").write_text("private")
    (tmp_path / "site" / "link.txt").symlink_to(tmp_path / "outside.txt")
    return folder_handler(tmp_path / "site")


@pytest.fixture
def asked(person):
    paths = []

    def handler(path):
        paths.append(path)
        return "<title>Ours é</title><a href=/next FILL>next</a>".replace("FILL", FILL).encode(), "text/html"

    serve(person.profile, "ours", handler)
    return paths


def test_a_folder_is_served_with_its_types(site):
    assert site("/") == site("/index.html?x=1") == (b"home", "text/html")
    assert site("/part/a%20%C3%A9.css") == (b"style", "text/css")


@pytest.mark.parametrize(
    "path", ["/../outside.txt", "/%2e%2e%2foutside.txt", "/link.txt", "/part", "/%00", "/" + "a" * 5000, "/missing"]
)
def test_nothing_else_is(site, path):
    assert site(path) is None


def test_our_pages_link_to_and_fetch_from_each_other(person, asked):
    person.visit("ifusion://ours/item?id=a%20b")
    person.shows("Ours é")
    person.script("fetch('/data').then(answer => answer.text()).then(() => document.title = 'fetched'); 0")
    person.shows("fetched")
    person.click()
    person.until(lambda: "/next" in asked)
    assert asked[:2] == ["/item?id=a%20b", "/data"]


@pytest.mark.parametrize(
    "attempt",
    [
        "<img src=ifusion://ours/x><iframe src=ifusion://ours/x></iframe><script src=ifusion://ours/x></script>",
        "<iframe sandbox src='data:text/html,<img src=ifusion://ours/x>'></iframe>",
        "<button FILL onclick=\"fetch('ifusion://ours/x', {mode: 'no-cors'})\">",
        "<a href=ifusion://ours/x FILL>x</a>",
        "<a href=ifusion://ours/x target=_blank FILL>x</a>",
        "<a href=/redirect FILL>x</a>",
        "<button FILL onclick=\"window.open('').location = 'ifusion://ours/x'\">",
    ],
)
def test_web_pages_cannot_reach_ours(person, web, asked, attempt):
    web.page("/redirect", "", 302, Location="ifusion://ours/x")
    tab = person.visit(web.page("/a", attempt.replace("FILL", FILL)))
    person.click()
    person.script("fetch('/settled').then(() => document.title = 'settled'); 0", tab)
    person.until(lambda: tab.title() == "settled")
    person.browser.open_tab("ifusion://ours/typed")
    person.shows("Ours é")
    assert asked == ["/typed"]


def test_a_typed_address_cannot_redirect_to_ours(person, web, asked):
    person.visit(web.page("/redirect", "", 302, Location="ifusion://ours/x"))
    assert asked == []
