"""capture/content.js, in the real engine."""

import json

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWebEngineWidgets import QWebEngineView

from ifusion.resources import resource_path
from ifusion.ui.browser.profile import close_profile, delete_now, open_profile
from tests.histories import summary_of_pages

FILES = ("dom", "outline", "main-text", "content")
SOURCE = "\n".join(resource_path("capture", f"{name}.js").read_text("utf-8") for name in FILES)
READ = """const steps = readVisible(document.body, () => {});
    let step;
    while (!(step = steps.next()).done);
    const main = markedContent(step.value.passages);"""


@pytest.fixture(scope="module")
def view(qapp):
    profile = open_profile(None)
    made = QWebEngineView(profile)
    made.resize(900, 600)
    made.show()
    yield made
    delete_now(made)
    close_profile(profile)


@pytest.fixture
def read(view, qtbot):
    def run(html=None, seen_to=10_000, url=None):
        with qtbot.waitSignal(view.loadFinished, timeout=60_000):
            view.load(QUrl(url)) if url else view.setHtml(html, QUrl("ifusion://demo/here"))
        call = f"readContent(main, document.querySelector('main') ?? document.body, {seen_to})"
        with qtbot.waitCallback(timeout=60_000) as answer:
            view.page().runJavaScript(f"(() => {{ {SOURCE}; {READ}; return JSON.stringify({call}) }})()", 1, answer)
        return json.loads(answer.args[0])

    return run


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def test_terms_and_phrases_come_from_the_visible_prose_alone(read):
    terms = read("""
        <header>Masthead</header><nav>Navigation</nav><ul><li><a href=/a>Unmarked menu</a></ul>
        <h1>Black Holes</h1><p>The black holes near Saturn are not <a href=/b>quasars</a> at all. Two black holes met.
        <p hidden>Concealed</p><p style="visibility: hidden">Invisible</p><div style="display: contents">Wrapped</div>
        <aside>Sidebar</aside><footer>Imprint</footer><script>var scripted</script>""")["terms"]
    assert terms["black holes"] == 3
    assert {"Saturn", "quasars", "Wrapped"} <= terms.keys()
    unwanted = "masthead navigation unmarked concealed invisible sidebar imprint scripted the are"
    assert not set(unwanted.split()) & {term.lower() for term in terms}


def test_nothing_that_a_person_can_type_is_read(read):
    content = read("""
        <form itemscope itemtype="https://schema.org/Product"><p itemprop=name>Ordinary words</p>
        <input itemprop=brand value=secretone><textarea itemprop=author>secrettwo</textarea>
        <select><option>secretthree</select><div role=textbox>secretfour</div>
        <div contenteditable><b itemprop=genre>secretfive</b> <a href="/secretsix">a pasted link</a></div>
        <a href="/card">A card's name <span contenteditable>secretseven</span></a></form>""")
    assert "secret" not in json.dumps(content)
    assert content["items"] == [{"type": "Product", "name": "Ordinary words"}]
    assert read("<p>A draft letter</p><script>document.designMode = 'on'</script>")["terms"] == {}


def test_links_are_those_shown_in_the_content(read):
    links = read(
        """<nav><a href=/menu>In the menu</a></nav><a href=/card><h2>The headline</h2><p>A teaser</p></a>
        <a href="#top">Back to the top</a> <a href="javascript:go()">Runs a script</a>
        <a href=/unseen hidden>Never drawn</a><div style="height: 3000px"></div><a href=/below>Not scrolled to</a>""",
        seen_to=600,
    )["links"]
    assert links == [["ifusion://demo/card", "The headline"]]


def test_items_come_from_json_ld_and_microdata(read):
    book = {
        "@type": ["Thing", "Book"],
        "name": "Emma",
        "author": [{"name": "Austen"}, "Editor"],
        "offers": [{"price": "1.299,50", "priceCurrency": "EUR"}],
    }
    items = read(f"""
        <script type="application/ld+json">{{broken</script>{json_ld([None, 3, {"@type": "Book", "name": [[]]}])}
        {json_ld({"@graph": [{"@type": "WebSite", "name": "Shop"}, book]})}
        {json_ld({"@type": "Recipe", "name": "Soup", "totalTime": "PT1H15M"})}
        <div itemscope itemtype="http://schema.org/Product"><p itemprop=brand itemscope><b itemprop=name>Acme</b></p>
        <h2 itemprop=name>Kettle</h2><p itemprop=offers itemscope><i itemprop=price>$1,012.99</i></p></div>""")["items"]
    assert sorted(items, key=lambda item: item["type"]) == [
        {"type": "Book", "name": "Emma", "author": "Austen;Editor", "price": 1299.5, "currency": "EUR"},
        {"type": "Product", "name": "Kettle", "brand": "Acme", "price": 1012.99},
        {"type": "Recipe", "name": "Soup", "minutes": 75},
    ]


def test_a_huge_page_gives_a_bounded_answer(read):
    letters = "abcdefghijklmnopqrst"
    prose = " ".join(f"term{a}{b}{c}" for a in letters for b in letters for c in letters)
    links = "".join(f"<a href=/{n}>Link number {n}</a> " for n in range(3000))
    items = json_ld([{"@type": "Book", "name": f"{n}" + "x" * 900} for n in range(40)])
    content = read(f"<p>{prose}</p>{links}{items}", seen_to=10**7)
    assert [len(content[part]) for part in ("terms", "links", "items")] == [60, 40, 5]
    assert len(json.dumps(content)) < 10_000


TEXTS = {
    "Vulkan": "Der Vulkan war lange ruhig. Als der Vulkan jedoch ausbrach, war die Lava schnell im Tal. Es war damals "
    "nicht klar, warum der Vulkan wieder aktiv wurde, denn die Lava war bereits kalt.",
    "Fromage": "Le fromage est toujours affiné dans une cave. Chaque fromage demande beaucoup de lait, mais le fromage "
    "de chèvre demande moins de temps. Depuis toujours, l'affinage change aussi le goût du lait.",
    "Ajedrez": "El ajedrez es un juego muy antiguo. Aunque el ajedrez tiene pocas reglas, cada partida es distinta. "
    "Todos los días se juega al ajedrez en el parque, donde siempre hay una partida.",
    "Балет": "Русский балет очень известен. Когда балет появился в театре, он был только для двора. Сегодня балет "
    "можно увидеть в каждом городе, потому что театр есть везде.",
    "熊猫": "熊猫生活在中国的山区。因为熊猫主要吃竹子，所以我们需要保护竹子。"
    "现在熊猫的数量已经增加了，但是熊猫还是很少。",
    "ラーメン": "ラーメンは日本でとても人気があります。このラーメンのスープは濃いですが、ラーメンの麺は細いです。",
}


@pytest.mark.parametrize("topic", TEXTS)
def test_topics_are_real_in_other_languages(read, store, topic):
    content = read(f"<meta charset=utf-8><p>{TEXTS[topic]}")
    assert [each["name"] for each in summary_of_pages(store, [("", content)])["topics"]] == [topic]


def test_the_demo_articles_give_their_subjects_as_topics(read, store):
    names = ("octopus", "voyager", "aurora")
    pages = [("", read(url=f"ifusion://demo/{name}.html")) for name in names]
    topics = {topic["name"] for topic in summary_of_pages(store, pages)["topics"]}
    assert topics == {"Octopus", "Probe", "Aurora"}  # a proper name gives way to the subject
