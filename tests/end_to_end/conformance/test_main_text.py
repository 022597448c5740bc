"""Words, depth and terms come from one text, wherever the page puts it."""

import html
import json
import sqlite3
from contextlib import closing

import pytest

from ifusion.store.folders import Folder
from tests.end_to_end.desktop import wait_for

FILLS = "style='border:0; width:100%; height:98vh'"


def prose(count, subject, height=None):
    """Paragraphs of 25 words, no two alike."""
    style = f"style='margin:0; height:{height}px'" if height else ""
    return "".join(
        f"<p {style}>{f'The {subject} is here, and ' * 4}that was all of {number}.</p>" for number in range(count // 25)
    )


def links(count, subject):
    return "".join(
        f"<div><a href=/to/{number}>The {subject} is number {number}</a></div>" for number in range(count // 5)
    )


def terms_of(reader, view):
    with closing(sqlite3.connect(f"file:{Folder.personal(reader.data_dir).database}?mode=ro", uri=True)) as database:
        row = database.execute("SELECT * FROM contents WHERE page = ?", (view.page,)).fetchone()
    return {term.lower() for term in json.loads(row[1])["terms"]} if row else set()


def assert_text(reader, words, subject, *others):
    """Returns the view, which is left only once it has its terms."""
    reader.wait_for("words", words)
    wait_for(lambda: subject in terms_of(reader, reader.views()[-1][1]), f"the term {subject}")
    view = reader.leave()[-1][1]
    assert view.words == words
    assert not set(others) & terms_of(reader, view)
    return view


def test_an_article_is_told_from_what_surrounds_it_with_no_help_from_the_markup(reader):
    reader.read(f"""<div>{links(200, "headline")}</div><div><div class=entry-content>{prose(400, "otter")}
        <p hidden>{"concealed " * 300}</p></div><div id=comments>{prose(600, "remark")}</div></div>""")
    assert_text(reader, 400, "otter", "headline", "remark", "concealed")


@pytest.mark.parametrize(("sentence", "count"), [("我们喜欢学习中文。", 4), ("ฉันรักแมว ", 3)], ids=["Chinese", "Thai"])
def test_an_article_is_found_in_scripts_without_spaces(reader, sentence, count):
    article = "".join(f"<p>{sentence * repeats}</p>" for repeats in range(10, 20))
    reader.read(f"<div>{links(200, 'headline')}</div><div>{article}</div><div id=comments><p>{sentence * 90}</div>")
    assert reader.views()[0][1].words == 145 * count


POST = (
    "<article class='post post-{0}'><a href=/{0}>Somebody</a>"
    + prose(75, "otter").replace("of", "of{0}")
    + "</article>"
)
CARD = "<div class=card><h2><a href=/{0}>The headline of {0}</a></h2><p>An otter was seen by {0}.</p></div>"
NO_ARTICLE = {
    "posts": ("".join(map(POST.format, range(12))), 12 * 76),
    "cards": ("".join(map(CARD.format, range(30))), 300),
    "links": (links(300, "headline"), 300),
    "an app": ("<h1>Inbox</h1><table>" + "<tr><td>Today<td><a href=/m>A short subject</a><td><button>Open" * 40, 201),
}


@pytest.mark.parametrize(("body", "count"), NO_ARTICLE.values(), ids=NO_ARTICLE)
def test_feeds_and_apps_count_all_but_their_menus(reader, body, count):
    reader.read(f"<nav>{links(50, 'menu')}</nav><div>{body}</div><footer>{prose(50, 'imprint')}</footer>")
    assert reader.views()[0][1].words == count


def test_editable_text_gives_no_terms(reader):
    reader.read(f"""<main>{prose(100, "otter")}<div contenteditable>{prose(100, "draft")}</div>
        <p>The <span role=textbox>reply reply reply</span> otter</p></main>""")
    assert_text(reader, 205, "otter", "draft", "reply")


def framed(reader, kind):
    text = f"<body style='margin:0'>{prose(1000, 'otter', 70)}"
    url = reader.page(text)
    return {
        "same site": f"<iframe {FILLS} src={url}></iframe>",
        "another site": f"<iframe {FILLS} src={url.replace('127.0.0.1', 'localhost')}></iframe>",
        "sandboxed": f"<iframe {FILLS} sandbox src={url}></iframe>",
        "srcdoc": f'<iframe {FILLS} srcdoc="{html.escape(text)}"></iframe>',
        "nested": f"<iframe {FILLS} src={reader.page(f'<body style=margin:0><iframe {FILLS} src={url}></iframe>')}>",
    }[kind]


@pytest.mark.parametrize("kind", ["same site", "another site", "sandboxed", "srcdoc", "nested"])
def test_a_frame_that_fills_the_page_is_its_text(reader, kind):
    reader.read(f"<body style='margin:0'>{framed(reader, kind)}")
    reader.wait_for("words", 1000)

    def scrolls():
        """Chromium drops the wheel until a frame in another process is drawn, which can be after it is measured."""
        reader.gesture(4)
        reader.read_on(2)
        return reader.latest("scrolls")

    wait_for(scrolls, "the frame to scroll")
    view = assert_text(reader, 1000, "otter")
    assert view.scroll_depth == pytest.approx((reader.page_size()[1] + 4 * 60) / 2800, abs=0.06)


def test_a_frameset_is_its_largest_frame_whichever_chapter_that_shows(reader):
    second = reader.page(prose(1500, "heron"))
    contents = reader.page(f"<a href={second} target=text style='display:block; height:90vh'>Chapter two</a>")
    first = reader.page(prose(1000, "otter"))
    reader.read(f"<frameset cols='200,*'><frame src={contents}><frame name=text src={first}></frameset>")
    reader.wait_for("words", 1000)
    reader.click(100, 300)
    assert assert_text(reader, 1500, "heron", "chapter").scroll_depth < 0.5


def test_a_frame_beside_an_article_is_not_its_text(reader):
    reader.read(f"<iframe {FILLS} src={reader.page(prose(1000, 'offer'))}></iframe>{prose(300, 'otter')}")
    reader.read_on(2)
    assert_text(reader, 300, "otter", "offer")


def test_a_frame_that_asks_for_consent_is_not_the_text_of_a_short_page(reader):
    notice = f"<div role=dialog style='position:fixed; inset:0'><iframe {FILLS} src={reader.page(prose(300, 'offer'))}>"
    reader.read(prose(50, "otter") + notice)
    reader.read_on(2)
    assert_text(reader, 50, "otter", "offer")


def test_a_page_past_the_limits_of_an_outline_goes_by_its_markup(reader):
    reader.read(f"<nav>{links(50, 'menu')}</nav><main>{'<div>otter</div>' * 40_001}</main>")
    assert_text(reader, 40_001, "otter", "menu")


@pytest.mark.parametrize("way_out_is_in", ["text", "menu"])
def test_a_framed_site_that_is_signed_in_gives_words_but_no_terms(reader, way_out_is_in):
    parts = {"menu": "<p>Menu</p>", "text": prose(300, "otter")}
    parts[way_out_is_in] += "<nav><button>Sign out</button></nav>"
    menu, text = (reader.page(body).replace("127.0.0.1", f"{way_out_is_in}.localhost") for body in parts.values())
    reader.read(f"<frameset cols='200,*'><frame src={menu}><frame src={text}></frameset>")
    reader.wait_for("words", 300)
    reader.read_on(2)
    assert not terms_of(reader, reader.only_view())


BOX = "width:700px; height:500px; overflow:auto; padding:0; background:white"
OVERLAYS = {
    "dialog": (f"<dialog id=post style='{BOX}'></dialog>", "over.showModal()", "over.close()"),
    "unmarked": (
        f"<div hidden style='position:fixed; inset:0'><div id=post style='margin:80px auto; {BOX}'></div></div>",
        "over.hidden = false",
        "over.hidden = true",
    ),
}


@pytest.mark.parametrize(("overlay", "show", "hide"), OVERLAYS.values(), ids=OVERLAYS)
def test_a_post_in_a_dialog_is_the_text_of_its_route(reader, overlay, show, hide):
    reader.read(f"""<main>{prose(2000, "teaser")}</main>{overlay}<script>const over = document.body.children[1];
        onclick = () => {{
          if (location.search) return {hide};
          history.pushState(null, '', '?post=7'); post.innerHTML = `{prose(500, "otter", 100)}`; {show};
        }}</script>""")
    reader.click(600, 300)
    wait_for(lambda: len(reader.views()) == 2 and reader.latest("words"), "the post to be measured")
    reader.scroll(5)
    reader.click(600, 300)  # the feed shows again, under the post's address
    reader.read_on(2)
    view = assert_text(reader, 500, "otter", "teaser")
    assert 0.35 <= view.scroll_depth <= 0.6
    assert reader.views()[0][1].words == 2000


@pytest.mark.parametrize(("subject", "words", "term"), [("otter", 500, "otter"), ("cookie", 200, "heron")])
def test_a_dialog_that_a_page_opens_with_is_its_text_unless_it_asks_for_consent(reader, subject, words, term):
    reader.read(f"""<div>{prose(200, "heron")}</div>
        <div role=dialog style='position:fixed; inset:50px; overflow:auto'>{prose(500, subject)}</div>""")
    assert_text(reader, words, term, *{subject, "heron"} - {term})
