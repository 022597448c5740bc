"""From a typed search to the numbers in each view, in the real engine."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from PySide6.QtCore import Qt

from ifusion.i18n import tr
from ifusion.recording.privacy import PrivacyFilter
from ifusion.signals.queries import queries
from tests.pdfs import pdf_of
from tests.real_programs import serve
from tests.ui.capture.searcher import MIDDLE

FORM = "<form action=/find><input type=search name=q value='{}'></form>"
MENU = "<div class=top><a href=/about>About us</a> <a href=/help>Help</a> <a href=/terms>Terms</a></div>"


def result(number, query, link="/doc-{}"):
    return f"""<div class=hit><h3><a href='{link.format(number)}'>Document {number}</a></h3>
        <p>What is known of {query}. <a class=copy href=/copy-{number}>Saved copy</a></div>"""


@pytest.fixture
def engine(web):
    """Its pages have five results each, and no landmarks."""

    def set_up(link="/doc-{}", echoes=True):
        def answer(request):
            asked = dict(parse_qsl(urlsplit(request.path).query))
            query, page = asked["q"], int(asked.get("at", 1))
            hits = "".join(result(number, query, link) for number in range(5 * page - 4, 5 * page + 1))
            pages = " ".join(f"<a href='?q={query}&at={number}'>{number}</a>" for number in (1, 2, 3))
            request.reply(
                f"{MENU}{FORM.format(query * echoes)}<div>{hits}</div><p class=pages>{pages}"
                f" <a href='?q={query}&at={page + 1}'>Next</a><p><a class=other href='?q=herons'>herons</a>"
            )

        web.answer("/find", answer)
        return web.page("/", MENU + FORM.format(""))

    return set_up


def test_results_across_pages_and_going_back_with_no_search_terms_kept(searcher, engine, web, store):
    web.page("/doc-2", "<title>Quiet otters</title><p>All about quiet otters. <a href=/deeper>More</a>")
    person = searcher()
    person.go(engine(echoes=False))
    person.search("quiet otters")
    person.follow("h3 a", 1)
    person.follow("a")
    person.back()
    person.back()
    person.follow(".pages a", 3)  # next
    person.follow(".copy", 2)
    person.back()
    person.follow(".top a")
    assert person.trail() == [None, "list", (1, 2, 2), None, None, "list", "list", (1, 8, 2), "list", None]
    matches = [view.query_match for view in person.recording().views() if view.query_match is not None]
    assert matches[0] > 0.7 > 0.2 > matches[1]
    assert len(matches) == 2
    assert [(each.number, each.results_opened, each.text) for each in queries(person.recording())] == [(1, 2, None)]
    person.close()
    assert not any(b"otters" in path.read_bytes() for path in store.folder.path.glob("*.sqlite*"))


def test_the_address_bar_a_numbered_page_a_related_search_and_a_result_opened_twice(searcher, engine, web):
    engine()
    person = searcher(privacy=PrivacyFilter(keeps_queries=True), search_url=web.root + "/find?q={query}")
    person.go("quiet otters")
    person.follow(".pages a", 2)
    person.follow("h3 a")
    person.back()
    person.follow("h3 a")
    person.back()
    person.follow(".other")
    person.follow("h3 a", 4)
    assert [each for each in person.trail() if each != "list"] == [(1, 11, 1), (1, 11, 1), (2, 5, 1)]
    assert [each.text for each in queries(person.recording())] == ["quiet otters", "herons"]


def test_tabs_keep_their_ranks_and_count_once_they_are_read(searcher, engine):
    person = searcher()
    person.go(engine())
    person.search("otters")
    for index in (3, 2):
        person.click_on("h3 a", index, MIDDLE)
    person.click_on("h3 a", 0, Qt.MouseButton.RightButton)
    person.pick(tr("browser.open_link_in_tab"))
    person.until(lambda: sum(bool(person.recorded.document_of(tab)) for tab in person.browser.tabs) == 4)
    for name in ("doc-1", "doc-4"):
        tab = next(tab for tab in person.browser.tabs if tab.address.endswith(name))
        person.arrives(lambda tab=tab: person.browser.pages.select(tab))
    assert person.trail() == [None, "list", (1, 1, 2), (1, 4, 2)]


@pytest.mark.parametrize("how", ["server", "script", "script in a new tab"])
def test_a_result_link_that_redirects(searcher, engine, web, how):
    if how == "server":
        web.page("/out", "", 302, Location="/target")
    else:
        web.page("/out", "<script>location.replace('/target')</script>")
    person = searcher()
    person.go(engine("/out?q=elsewhere&n={}" + "' target='_blank" * ("tab" in how)))
    person.search("otters")
    person.follow("h3 a", 2)
    person.until(lambda: person.recorder.front and person.recorder.front.page.url.endswith("/target"))
    assert person.trail()[-1] == (1, 3, 1)


def test_a_pdf_is_matched_too(searcher, engine, web):
    web.page("/doc-1", pdf_of(["Where otters live"]), Content_Type="application/pdf")
    person = searcher()
    person.go(engine())
    person.search("otters")
    person.follow("h3 a")
    assert person.trail()[-1] == (1, 1, 1)
    assert person.recording().views()[-1].query_match > 0.4


def test_a_site_of_routes_that_searches_at_each_key(searcher, web):
    script = """<p>A site<input type=search><ul id=hits></ul><script>
        function show() {
            const query = new URLSearchParams(location.search).get("s");
            const items = [1, 2, 3].map((n) => `<li><a href=/doc-${n}>About ${query} ${n}</a>`);
            hits.innerHTML = query ? items.join("") : "Text";
        }
        const go = (address) => (history.pushState(0, "", address), show());
        oninput = ({target}) => go(`/find?s=${target.value}`);
        onclick = (event) => event.target.href && (event.preventDefault(), go(event.target.href));
        onpopstate = show</script>"""
    person = searcher(privacy=PrivacyFilter(keeps_queries=True))
    person.go(web.page("/", script))
    person.write("input", "otter")
    person.until(lambda: person.recorder.front.page.url.endswith("=otter"))
    person.follow("a", 1)
    person.back()
    person.follow("a", 2)
    assert person.trail()[-4:] == ["list", (1, 2, 2), "list", (1, 3, 2)]
    assert [each.text for each in queries(person.recording())] == ["otter"]


def test_a_posted_search_and_its_next_page(searcher, web):
    form = "<form method=post action=/find><input type={} name=q value=otters>{}</form>"
    more = form.format("hidden", "<input id=more type=submit value='Next'>").replace("/find", "/more")
    web.page("/find", "".join(result(number, "otters") for number in (1, 2, 3)) + more)
    web.page("/more", "".join(result(number, "otters") for number in (4, 5, 6)))
    person = searcher()
    person.go(web.page("/", "<p>Find" + form.format("search", "")))
    person.search("otters")
    person.follow("#more")
    person.follow("h3 a", 1)
    assert person.trail() == [None, "list", "list", (1, 5, 1)]


def test_typing_without_searching_and_a_form_that_is_no_search(searcher, engine, web):
    person = searcher()
    person.go(engine())
    person.write("input", "about")
    person.follow(".top a")
    person.go(web.page("/write", "<p>Write to us<form action=/find><input name=q placeholder='Your name'></form>"))
    person.search("Somebody")
    person.follow("h3 a")
    assert person.trail() == [None] * 5


def test_an_engine_outside_the_study_gives_numbers_and_no_text(searcher, engine):
    person = searcher(privacy=PrivacyFilter(records=lambda url: "/doc-" in url, keeps_queries=True))
    person.go(engine())
    person.search("otters")
    person.follow("h3 a", 1)
    assert person.trail() == [(1, 2, 1)]
    assert [each.text for each in queries(person.recording())] == [None]


def test_a_result_followed_while_paused_has_no_trail(searcher, engine):
    person = searcher()
    person.go(engine())
    person.search("otters")
    person.browser.pause_toggled.emit(True)
    person.click_on("h3 a")
    person.until(lambda: person.recorder.front.page.url.endswith("/doc-1"))
    person.browser.pause_toggled.emit(False)
    assert person.trail() == [None, "list", None]


def test_a_script_that_turns_the_page_in_place(searcher, web):
    first, second = ("".join(result(number, "otters") for number in numbers) for numbers in ((1, 2, 3), (4, 5, 6)))
    web.page("/find", f"<div id=hits>{first}</div><button onclick='hits.innerHTML = later.innerHTML'>Next</button>"
             f"<template id=later>{second}</template>")  # fmt: skip
    person = searcher()
    person.go(web.page("/", "<p>Find" + FORM.format("")))
    person.search("otters")
    person.click_on("button")
    person.follow("[href='/doc-5']")
    assert person.trail()[-1] == (1, 5, 1)


LAYOUTS = {  # written after the shapes of common engines, each with the third result to follow
    "adverts and sections": "<ol id=all><li class=x_ad><h2><a href=/advert>Buy otters</a></h2></li>"
    + "".join(
        f"<li class=own><h2><a href=/doc-{n}>Otters {n}</a></h2><p>On otters."
        f"<ul><li><a href=/part-{n}>Food</a><li><a href=/bit-{n}>Homes</a></ul></li>"
        for n in range(1, 5)
    )
    + "</ol>",
    "uneven nesting": "".join(
        "<div class=a>" * (n % 2 + 1) + f"<a href=/doc-{n}><h3 class=t>Otters {n}</h3></a>Text" + "</div>" * (n % 2 + 1)
        for n in range(1, 5)
    ),
    "rows of cards": "".join(
        "<div class=row>"
        + "".join(f"<div class=card><a href=/doc-{n}>Picture</a><a href=/doc-{n}>Otters {n}</a></div>" for n in row)
        + "</div>"
        for row in ((1, 2), (3, 4))
    ),
    "a table": "<table>"
    + "".join(f"<tr><td><a class=r href=/doc-{n}>Title {n}</a><tr><td>Where otters live" for n in range(1, 5))
    + "</table>",
    "short results under a lone link": "<a href=/>Home</a><h1>Results for otters</h1><ul>"
    + "".join(f"<li><a href=/doc-{n}>Otters {n}</a>" for n in range(1, 4))
    + "</ul>",
    "a wrapper with a link like the footer's": "<div><a href=/>Home</a><ul>"
    + "".join(f"<li><a href=/doc-{n}>Otters {n}</a>" for n in range(1, 4))
    + f"</ul><p>{'Some advice on searching. ' * 20}</div><div><a href=/imprint>Imprint</a></div>",
    "no word of the query": "<ul>"
    + "".join(f"<li><a href=/kind-{n}>Kind {n}</a>" for n in range(8))
    + "</ul><div id=results>"
    + "".join(f"<p><a href=/doc-{n}>Mammal {n}</a></p>" for n in range(1, 4))
    + "</div>",
    "bare links beside a long menu": "<ul class=side>"
    + "".join(f"<li><a href=/kind-{n}>Kind {n}</a>" for n in range(12))
    + "</ul><ol>"
    + "".join(f"<li><a href=/doc-{n}>Otters {n}</a>" for n in range(1, 5))
    + "</ol>",
}


def test_common_layouts_of_results(searcher, web):
    person = searcher(search_url=web.root + "/find?q={query}")
    ranks = {}
    for name, layout in LAYOUTS.items():
        web.page("/find", MENU + layout)
        person.go("otters")
        person.follow("[href='/doc-3']")
        ranks[name] = person.recording().views()[-1].rank
    assert ranks == dict.fromkeys(LAYOUTS, 3)
    web.page("/find", MENU + "<p>Nothing was found.")
    person.go("otters")
    person.follow(".top a")
    assert person.trail()[-2:] == ["list", None]


def test_the_demo_site(searcher):
    person = searcher()
    person.go("ifusion://demo/")
    person.search("the golden record on Voyager")
    person.follow("#results a")
    assert person.tab.address.endswith("voyager.html")
    person.back()
    person.follow("[rel=next]")
    person.follow("#results a", 1)
    assert person.trail() == [None, "list", (1, 1, 2), "list", "list", (1, 7, 2)]


@pytest.mark.reference
def test_mediawiki(searcher):
    person = searcher()
    with serve("mediawiki") as site:
        person.go(site.address("Forests"))
        person.search("surveyor", "#searchInput")
        person.follow(".mw-search-result-heading a", 2)
        person.write("#searchInput", "Rivers")
        person.follow("#searchButton")  # goes straight to the article
        person.until(lambda: person.trail()[-1])
        person.follow("#mw-content-text p a")
        person.go(site.root + "/index.php?title=Special:Search&search=harbour&fulltext=1&limit=2")
        person.follow("a.mw-nextlink")
        person.follow(".mw-search-result-heading a")
    assert person.trail() == [None, "list", (1, 3, 1), (2, None, 1), None, "list", "list", (3, 3, 1)]


@pytest.mark.reference
def test_pythons_documentation(searcher):
    person = searcher()
    with serve("python-docs") as site:
        person.go(site.address("library/imaplib"))
        person.search("deque", ".related input[name=q]")
        for index in (3, 0):
            # Results arrive one by one, and on coming back the page scrolls once there are enough.
            person.until(lambda: "finished" in person.script("document.body.innerText.slice(0, 2000)"))
            person.follow("ul.search > li > a", index)
            person.back()
    assert person.trail() == [None, "list", (1, 4, 2), "list", (1, 1, 2), "list"]


@pytest.mark.reference
def test_mkdocs_which_lists_results_within_the_page(searcher):
    person = searcher()
    with serve("mkdocs") as site:
        person.go(site.root)
        person.write(".md-search__input", "surveyor")
        person.follow(".md-search-result__item > a:first-child", 1)
        person.go(site.root)
        person.write(".md-search__input", "mountains")
        person.until(
            lambda: (
                "mountains"
                in person.script("document.querySelector('.md-search-result mark')?.innerText ?? ''").lower()
            )
        )
        person.arrives(lambda: person.press("Return"))
    assert person.trail() == [None, (1, 2, 1), None, (2, 1, 1)]
