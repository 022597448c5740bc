"""Public pages keep their titles, and those behind a sign-in do not. Each case has a site of its own."""

import itertools

import pytest

from tests.end_to_end.desktop import wait_for
from tests.histories import files_holding
from tests.real_programs import WIKI_PASSWORD, WIKI_USER, serve

TOKEN = "Zx81kQw7Lm42Rt95Vb"
SESSION = {"Set_Cookie": "s=1; HttpOnly; Path=/"}
_numbers = itertools.count(1)


@pytest.fixture
def root(reader):
    return reader.web.root.replace("127.0.0.1", f"site{next(_numbers)}.localhost")


def titles(reader):
    views = reader.leave()
    with reader.store() as store:
        return [store.pages.get(view.page).title for _, view in views]


@pytest.mark.parametrize(
    ("body", "headers", "is_public"),
    [
        ("<a href=/logout>Sign out</a> <a href=/in>Sign in / Register</a>", SESSION, True),
        ("<a href=/logout hidden>Sign out</a> <a href=/login hidden></a>", SESSION, True),
        ("<a href=/logout hidden>Sign out</a>", {}, True),
        ("<a href=#logout>Logout</a> <a href=/api#x.logout>x.logout()</a><h2 id=logout>Logout</h2>", SESSION, True),
        ("<a href=/why-you-should-log-off>Why</a> <a href=//other.localhost/logout>Other</a>", SESSION, True),
        ("<button>Sign out</button> <a href=/login hidden>Sign in</a>", SESSION, False),
        ("<button>Sign out</button> <meta property=og:title content=Ferns>", {}, True),
        ("<button>Sign out</button>", {}, False),
        ("<details><summary>Ann</summary><form action=/logout><button>Bye</button></form></details>", SESSION, False),
    ],
)
def test_a_way_out_counts_only_where_there_is_no_way_in(reader, root, body, headers, is_public):
    reader.open(reader.page(f"<title>Ferns</title><p>Text</p>{body}", **headers).replace(reader.web.root, root))
    assert titles(reader) == ["Ferns" if is_public else ""]


@pytest.mark.parametrize("link", [f"/l/{TOKEN}", f"/auth/callback?token={TOKEN}"])
def test_an_emailed_link_signs_in_and_takes_nothing_from_the_pages_before(reader, root, link):
    field = "<input type=email name=mail style='width: 900px; height: 400px'>"
    reader.web.page("/enter", f"<title>Welcome</title><p>Hello<form method=post action=/sent>{field}</form>")
    reader.web.page(link.partition("?")[0], "", 302, Location="/inbox", **SESSION)
    reader.web.page("/inbox", "<title>Inbox of Zanzibar</title><p>Zanzibar Zanzibar letters")
    reader.open(f"{root}/enter")
    reader.click(300, 200)
    reader.desktop.type("ann@example.org")
    reader.desktop.key("Return")
    reader.wait_until_measured(f"{root}/sent")
    reader.go(root + link)
    reader.wait_until_measured(f"{root}/inbox")
    reader.open(f"{root}/letter")
    assert titles(reader) == ["Welcome", "/sent", "", ""]
    assert files_holding(reader.data_dir, "anzibar") == []


def test_a_newsletter_s_link_to_a_public_article_is_no_sign_in(reader, root):
    reader.web.page("/gift", "<title>Ferns</title><p>Text", **SESSION)
    reader.go(f"{root}/gift?token={TOKEN}")
    reader.wait_until_measured(f"{root}/gift")
    assert titles(reader) == ["Ferns"]


def test_python_s_manual_on_logging_out_keeps_its_title(reader):
    with serve("python-docs") as site:
        reader.open(site.address("library/imaplib"))
        assert titles(reader)[0].startswith("imaplib")


def test_mediawiki_is_public_until_the_person_signs_in(reader):
    with serve("mediawiki") as site:
        reader.open(site.address("Rivers"))
        assert titles(reader) == ["Rivers - Field notes"]
        reader.open(site.address("Special:UserLogin") + "&returnto=Forests")
        reader.desktop.type(f"{WIKI_USER}\t{WIKI_PASSWORD}")
        reader.desktop.key("Return")
        wait_for(lambda: reader.desktop.title().startswith("Forests"), "the sign-in")
        reader.begin()
        reader.open(site.address("Mountains"))
        assert set(titles(reader)) == {""}
    assert files_holding(reader.data_dir, WIKI_PASSWORD) == []
