"""Which page a view belongs to, where the address alone does not say."""

import pytest

from tests.end_to_end.desktop import wait_for
from tests.real_programs import length_of, serve


def story(word, count):
    return f"<p>{f'{word} ' * 9}{word}.</p>" * (count // 10)


def title_of(reader, view):
    with reader.store() as store:
        return store.pages.get(view.page).title


def wait_for_views(reader, *paths):
    def are_measured():
        views = reader.views()
        return [path for path, _ in views] == list(paths) and views[-1][1].words is not None

    wait_for(are_measured, f"measured views of {paths}")


def follow_link(reader, text):
    """By finding it, as the place of a link in another's program is not ours to know."""
    reader.desktop.key("ctrl+f")
    reader.desktop.type(text)
    reader.desktop.xdotool("sleep", 0.7)
    reader.desktop.key("Escape")
    reader.desktop.xdotool("sleep", 0.3)
    reader.desktop.key("Return")


def test_an_article_is_one_page_whatever_it_was_shared_with(reader):
    url = reader.web.page("/item", f"<title>Item</title><link rel=canonical href=/item><main>{story('pebble', 200)}")
    for count, query in enumerate(["?si=Ab3dE", "", "?amp=1", "?ref_=nav_1&friend=f97c"], 1):
        reader.go(url + query)
        wait_for_views(reader, *["/item"] * count)
    assert [view.visit for _, view in reader.leave()] == [1, 2, 3, 4]


@pytest.mark.parametrize("link", ["/", "/piece"])
def test_one_canonical_link_for_every_page_joins_none(reader, link):
    head = f"<title>Site</title><link rel=canonical href={link}>"
    reader.web.answer("/piece", lambda request: request.reply(head + story(request.path[-4:], 100)))
    paths = [f"/piece?{link[1:]}of={name}" for name in ("fern", "moss")]
    for count, path in enumerate(paths, 1):
        reader.go(reader.web.root + path)
        wait_for(lambda count=count: len(reader.views()) == count and reader.latest("words"), "the page")
    assert reader.paths() == paths


def test_parameters_that_a_page_takes_out_of_its_own_address_make_no_other_page(reader):
    url = reader.page("<title>Tidy</title><p>Text<script>history.replaceState(0, '', location.pathname)</script>")
    reader.go(f"{url}?friend=Ab3dE")
    reader.wait_until_measured(url)


@pytest.mark.parametrize(
    ("tag", "heading", "how"),
    [("article", "", "replace"), ("div", "<h1>News</h1>", "replace"), ("article", "", "push")],
)
def test_a_next_article_is_a_view_with_its_own_words_and_title(reader, tag, heading, how):
    first = reader.read(
        f"""<title>Glaciers</title><main><{tag}>{heading}{story("glacier", 400)}</{tag}>
        <{tag} id=two>{heading}{story("sourdough", 1200)}</{tag}></main><script>onscroll = () => {{
        if (two.getBoundingClientRect().top > innerHeight / 2 || document.title === 'Sourdough') return;
        history.{how}State(0, '', '/sourdough'); document.title = 'Sourdough' }}</script>"""
    )
    reader.gesture("Next", "Next", "Next")
    wait_for_views(reader, first, "/sourdough")
    views = [view for _, view in reader.leave()]
    assert [title_of(reader, view) for view in views] == ["Glaciers", "Sourdough"]
    assert [view.words for view in views] == pytest.approx([400, 1200], abs=1)
    assert views[0].scroll_depth == 1 and views[1].scroll_depth < 0.5


@pytest.mark.parametrize(("tag", "when"), [("article", "onload"), ("section", "onscroll")])
def test_a_next_article_that_was_never_reached_adds_no_words(reader, tag, when):
    reader.read(
        f"""<title>Glaciers</title><main id=m><{tag}><h1>Glaciers</h1>{story("glacier", 600)}</{tag}></main><script>
        {when} = () => {{ {when} = null; m.insertAdjacentHTML('beforeend',
        '<{tag}><h1>Sourdough</h1>{story("sourdough", 1200)}</{tag}>') }}</script>"""
    )
    reader.scroll("Next")
    reader.read_on(2)
    view = reader.only_view()
    assert view.words == pytest.approx(600, abs=1) and view.scroll_depth > 0.4


def test_a_manual_with_several_headlines_is_one_text(reader):
    parts = "".join(f"<section><h1>{name}</h1>{story(name, 400)}</section>" for name in ("Setup", "Use"))
    reader.read(f"<title>Setup</title><main>{parts}</main>")
    reader.scroll("Next")
    assert reader.only_view().words == 802


def test_a_bookmark_keeps_a_wiki_s_article_and_no_anchor(reader):
    def bookmarks():
        with reader.store() as store:
            return {url for url, _ in store.pages.bookmarks()}

    wiki, plain = (reader.page(f"<title>Notes</title><h2 {more}>Rivers</h2>") for more in ("", "id=Rivers"))
    reader.open(f"{wiki}#Rivers")
    reader.desktop.key("ctrl+d")
    reader.go(f"{plain}#Rivers")
    reader.wait_until_measured(plain)
    reader.desktop.key("ctrl+d")
    wait_for(lambda: len(bookmarks()) == 2, "both bookmarks")
    assert bookmarks() == {f"{wiki}#Rivers", plain}


@pytest.mark.parametrize("home", ["", "#/start"])
def test_a_router_s_first_route_is_one_page_on_arrival_and_on_coming_back(reader, home):
    url = reader.page(f"""<main id=m style='height: 500px'></main><script>
        const draw = () => m.innerHTML = location.hash === '#/item' ? '{story("fern", 300)}' : '{story("home", 100)}';
        history.replaceState(0, '', '{home or "#/"}'); draw(); onpopstate = draw;
        onclick = () => {{ history.pushState(0, '', '#/item'); draw() }}</script>""")
    path = url.removeprefix(reader.web.root)
    reader.go(url)
    wait_for_views(reader, path + home)
    reader.click(300, 200)
    wait_for_views(reader, path + home, f"{path}#/item")
    reader.desktop.key("alt+Left")
    wait_for_views(reader, path + home, f"{path}#/item", path + home)


@pytest.mark.parametrize("fragment", ["Rivers", "Uses", "Zx81kQw7Lm42Rt95Vb"])
def test_a_section_or_a_key_in_the_fragment_is_no_page(reader, fragment):
    url = reader.page("<title>Rivers</title><h1 id=user-content-Rivers>Rivers</h1><h2>Names</h2><h2>Uses</h2>")
    reader.go(f"{url}#{fragment}")
    reader.wait_until_measured(url)
    assert reader.paths() == [url.removeprefix(reader.web.root)]


def test_a_wiki_that_rewrites_its_fragment_as_it_loads_has_one_view(reader):
    url = reader.page("<title>Notes</title><h2>Rivers</h2><script>location.replace('#Rivers:Rivers')</script>")
    reader.open(f"{url}#Rivers")
    assert reader.paths() == [url.removeprefix(reader.web.root) + "#Rivers"]


def test_a_route_s_parameter_that_names_no_section_names_a_page(reader):
    first = reader.read(
        "<p style='height: 500px'>Shop<script>n = 0; onclick = () => location = `#/a?id=${++n}`</script>"
    )
    for count in (1, 2):
        reader.click(300, 200)
        reader.wait_until_measured(f"{reader.web.root}{first}#/a?id={count}")


def test_docsify_has_a_page_for_each_route_and_none_for_its_sections(reader):
    with serve("docsify") as site:
        rivers, forests = site.address("Rivers"), site.address("Forests")
        reader.go(f"{rivers}?id=travel")
        wait_for_views(reader, rivers)
        follow_link(reader, "Outlook")
        reader.go(f"{rivers}?id=trade")
        reader.go(f"{forests}?id=seasons")
        wait_for_views(reader, rivers, forests)
        assert reader.paths() == [rivers, forests]


def test_tiddlywiki_has_a_page_for_each_article(reader):
    with serve("tiddlywiki") as site:
        rivers, forests = site.address("Rivers"), site.address("Forests")
        reader.open(rivers)
        reader.wait_for("words", 1000)  # it can be measured once before its script has drawn the article
        follow_link(reader, "Forests")
        wait_for_views(reader, rivers, forests)
        reader.desktop.key("alt+Left")
        wait_for_views(reader, rivers, forests, rivers)
        views = [view for _, view in reader.leave()]
    assert [title_of(reader, view).split()[0] for view in views] == ["Rivers", "Forests", "Rivers"]
    assert [view.words for view in views] == pytest.approx(
        list(map(length_of, ["Rivers", "Forests", "Rivers"])), rel=0.1
    )
