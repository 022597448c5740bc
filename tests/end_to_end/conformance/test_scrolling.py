import pytest

from tests.end_to_end.desktop import wait_for
from tests.end_to_end.reader import REST, words
from tests.pdfs import pdf_of

TALL = "<body style='margin:0'><div style='height:20000px'>A long page</div>"
BOX = "<div style='height:550px;overflow:auto'><div style='height:9000px'>A long box</div></div>"
FRAME = "<body style='margin:0'>A page<iframe style='width:95%;height:550px' {}></iframe>"


def test_each_wheel_burst_is_one(reader):
    reader.read(TALL)
    reader.scroll(4, 1, -2)
    assert reader.only_view().scrolls == 3


def test_a_fling_of_thirty_events_is_one(reader):
    reader.read(TALL)
    reader.desktop.xdotool("click", "--repeat", 30, "--delay", 25, 5)
    assert reader.only_view(scrolls=1).scrolls == 1


def test_a_burst_is_one_though_the_page_rewrites_its_address_as_it_moves(reader):
    reader.read(TALL + "<script>onscroll = () => history.replaceState(0, '', '#at' + scrollY)</script>")
    reader.desktop.xdotool("click", "--repeat", 12, "--delay", 40, 5)
    assert reader.only_view(scrolls=1).scrolls == 1


def test_each_key_is_one(reader):
    reader.read(TALL + "<div style='width:9000px'>Wide</div>")
    keys = ("Down", "Next", "space", "End", "Up", "Prior", "shift+space", "Home", "Right", "Left")
    reader.scroll(*keys)
    assert reader.only_view().scrolls == len(keys)


def test_a_held_key_is_one_and_quick_presses_are_each_one(reader):
    reader.read(TALL)
    reader.desktop.xdotool("keydown", "Down", "sleep", 1.2, "keyup", "Down", "sleep", 0.5)
    reader.desktop.xdotool("key", "--delay", 120, "Next", "Next", "Next")
    assert reader.only_view(scrolls=4).scrolls == 4


@pytest.mark.parametrize("body", [TALL, "<body style='margin:0'>" + BOX], ids=["page", "box"])
def test_a_scrollbar_drag_and_a_scrollbar_click_are_one_each(reader, body):
    reader.read(body)
    edge = reader.page_size()[0] - 7
    reader.point(edge, 25)
    reader.desktop.xdotool("mousedown", 1, "sleep", 1.2)
    for y in (60, 100, 140):
        reader.point(edge, y)
        reader.desktop.xdotool("sleep", REST)
    reader.desktop.xdotool("mouseup", 1)
    reader.wait_for("scrolls", 1)
    reader.click(edge, 480)
    view = reader.only_view(scrolls=2)
    assert (view.scrolls, view.clicks) == (2, 0)


@pytest.mark.parametrize(
    "body",
    [
        BOX,
        f'<p></p><script>document.querySelector("p").attachShadow({{mode: "open"}}).innerHTML = "{BOX}"</script>',
        FRAME.format("src='OTHER'"),
        FRAME.format("sandbox src='OTHER'"),
        FRAME.format(f'srcdoc="{TALL}"'),
        f'<script>onload = () => {{ document.open(); document.write("{TALL}"); document.close() }}</script>',
    ],
    ids=["inner scroller", "shadow DOM", "cross-origin frame", "sandboxed frame", "srcdoc frame", "rewritten"],
)
def test_wheel_and_keys_count_wherever_they_move_something(reader, body):
    reader.read(body.replace("OTHER", reader.page(TALL).replace("127.0.0.1", "localhost")))
    reader.scroll(3, 2)
    reader.click(500, 300)
    reader.scroll("Next")
    assert reader.only_view().scrolls == 3


def test_a_wheel_over_a_short_frame_counts_for_the_page_that_it_moves(reader):
    reader.read(FRAME.format("srcdoc='Short'") + TALL)
    reader.scroll(2)
    assert reader.only_view().scrolls == 1


def test_a_pdf_counts_what_moved_it_and_has_its_words(reader):
    paper = reader.web.page("/paper.pdf", pdf_of([words(300)] * 8), Content_Type="application/pdf")
    reader.point(700, 300)
    reader.go(paper)
    reader.gesture(*[-2] * 6)  # against the top, while the viewer draws
    reader.wait_until_measured(paper)
    reader.read_on(1)  # nothing tells when it takes input
    reader.scroll(3, 2)
    reader.click(700, 300)
    reader.scroll("Next", "Home")
    view = reader.only_view()
    assert (view.scrolls, view.words, view.scroll_depth) == (4, 2400, None)


def test_nothing_counts_on_a_page_that_cannot_scroll(reader):
    reader.read("<p>A short page")
    reader.gesture(3)
    reader.gesture("Next", "End")
    view = reader.only_view()
    assert (view.scrolls, view.scroll_depth) == (0, None)


def test_input_against_the_top_of_the_page_is_not_credited_with_the_next_movement(reader):
    reader.read(TALL)
    reader.desktop.xdotool("click", 4, "sleep", 0.45, "key", "Up", "sleep", 0.1, "key", "Down")
    assert reader.only_view(scrolls=1).scrolls == 1


def test_a_script_is_none(reader):
    reader.read(TALL + "<script>setInterval(() => { scrollBy(0, 30); document.title = scrollY }, 100)</script>")
    reader.click(500, 300)
    reader.gesture("a")
    before = reader.desktop.title()
    wait_for(lambda: reader.desktop.title() != before, "the page to move on")
    assert reader.only_view().scrolls == 0


@pytest.mark.parametrize(("overflow", "y"), [("hidden", 40), ("auto", 400)], ids=["under the pointer", "elsewhere"])
def test_a_ticker_confirms_no_input(reader, overflow, y):
    reader.read(
        f"<div id=ticker style='height:100px;overflow:{overflow}'><div style='height:90000px'>News</div></div>"
        "<script>setInterval(() => document.title = ticker.scrollTop += 3, 30)</script>"
    )
    reader.point(500, y)
    for gesture in (3, "Down"):
        reader.gesture(gesture)
        before = reader.desktop.title()
        wait_for(lambda before=before: reader.desktop.title() != before, "the ticker to move on")
    assert reader.only_view().scrolls == 0


def test_an_anchor_find_and_zoom_are_none(reader):
    reader.read(f"<a href=#far style='display:block;height:200px'>Jump</a>{TALL}<p id=far>Far{TALL}<p>needle")
    reader.click(300, 100)
    reader.wait_for("scroll_depth", 0.03)  # two screens
    reader.desktop.xdotool("keydown", "ctrl", "click", 4, "sleep", 0.5, "click", 5, "keyup", "ctrl")
    reader.gesture("ctrl+f")
    reader.desktop.type("needle")
    reader.gesture("Return", "Escape")
    view = reader.only_view(finds=1)
    assert (view.scrolls, view.finds, view.clicks) == (0, 1, 1)


def test_typing_in_a_field_is_none(reader):
    reader.read(f"<textarea style='width:300px;height:60px'>{words(400)}</textarea>{TALL}")
    reader.click(100, 30)
    reader.gesture("ctrl+End", "space", "Return", "Return", "Up", "Prior", "ctrl+Home")
    assert reader.only_view().scrolls == 0


@pytest.mark.parametrize("wrapped", [False, True], ids=["page", "inner scroller"])
def test_depth_is_the_furthest_share_shown(reader, wrapped):
    body = "<main style='height:400vh'>Four screens</main>"
    reader.read(
        "<body style='margin:0'>" + (f"<div style='height:100vh;overflow:auto'>{body}</div>" if wrapped else body)
    )
    reader.wait_for("scroll_depth", 0.25)
    assert reader.views()[-1][1].scroll_depth == 0.25
    reader.click(500, 300)
    reader.scroll("End")
    reader.wait_for("scroll_depth", 1)
    reader.scroll("Home")
    assert reader.only_view().scroll_depth == 1


def test_a_reload_keeps_the_depth(reader):
    reader.read(
        TALL + "<script>if (sessionStorage[location]) document.write('Again'); sessionStorage[location] = 1</script>"
    )
    reader.scroll("End")
    reader.wait_for("scroll_depth", 1)
    reader.scroll("Home")
    reader.desktop.key("F5")
    reader.wait_for("words", 4)
    assert reader.only_view().scroll_depth == 1


@pytest.mark.parametrize("doctype", ["<!doctype html>", ""], ids=["standards", "quirks"])
def test_the_body_may_be_what_scrolls(reader, doctype):
    style = "<style>html {height:100%; overflow:hidden} body {height:100%; overflow:auto; margin:0}</style>"
    reader.open(reader.web.page(f"/body-{len(doctype)}", f"{doctype}{style}<div style='height:400vh'>Text</div>"))
    reader.scroll(2)
    reader.click(500, 300)
    reader.scroll("End")
    view = reader.only_view(scroll_depth=1)
    assert (view.scrolls, view.scroll_depth) == (2, 1)


@pytest.mark.parametrize("wrapper", ["<div style='position:fixed;inset:0'>", "<html style='overflow:hidden'>"])
def test_a_page_that_a_library_slides_in_place_of_scrolling_has_its_gestures_and_depth(reader, wrapper):
    reader.read(
        wrapper
        + """<body style='margin:0'>
        <main id=main style='height:400vh;transition:transform .3s'>Four screens</main>
        <script>let at = 0; onwheel = (event) => {
            at = Math.max(0, at + 50 * Math.sign(event.deltaY)); main.style.transform = `translateY(-${at}vh)` }
        </script>"""
    )
    reader.gesture(-1)
    reader.scroll(1, 1)
    view = reader.only_view(scroll_depth=0.5)
    assert (view.scrolls, view.scroll_depth) == (2, 0.5)
