"""Pages that move in other ways than down, or by other means than the browser's."""

import pytest

from tests.end_to_end.reader import REST, words

LINES = f"<p>{words(10)}" * 500
FIXED = "<body style='margin:0;overflow:hidden;height:100vh'>"
SECTIONS = f"<section style='flex:none;width:100vw;height:100vh;background:white'>{words(50)}</section>" * 10
STEP = "let at = 0; onwheel = (event) => {{ at = Math.max(0, at + Math.sign(event.deltaY)); {} }}"
TICKER = (
    "<div id=ticker style='height:550px;overflow:hidden'><div style='height:90000px'>News</div></div>"
    "<script>setInterval(() => ticker.scrollTop += 3, 30)</script>"
)


def drag(reader, x, *heights):
    reader.point(x, heights[0])
    reader.desktop.xdotool("mousedown", 1)
    for y in heights[1:]:
        reader.point(x, y)
        reader.desktop.xdotool("sleep", REST)
    reader.desktop.xdotool("mouseup", 1)


@pytest.mark.parametrize(
    ("style", "step"),
    [
        ("main {height:100%; transition:transform .4s}", "main.style.transform = `translateY(${-100 * at}vh)`"),
        ("main {display:flex; transition:transform .4s}", "main.style.transform = `translateX(${-100 * at}vw)`"),
        ("main {position:relative}", "main.style.top = `${-100 * at}vh`"),
        (
            "section {position:absolute} section:first-child {z-index:1}",
            "[...main.children].forEach((each, number) => each.style.zIndex = number === at ? 2 : 0)",
        ),
        ("main {height:100%; overflow:hidden}", "main.scrollTo({top: at * innerHeight, behavior: 'smooth'})"),
    ],
    ids=["down", "sideways", "by position", "in a pile", "by scrolling a locked box"],
)
def test_sliding_sections(reader, style, step):
    reader.read(f"<style>{style}</style>{FIXED}<main id=main>{SECTIONS}</main><script>{STEP.format(step)}</script>")
    reader.gesture(-1)
    reader.scroll(1, 1, 1)
    view = reader.only_view(scroll_depth=0.4)
    assert (view.scrolls, view.scroll_depth) == (3, 0.4)


def test_sections_that_slide_by_themselves_confirm_no_input(reader):
    slide = "let at = 0; setInterval(() => main.style.transform = `translateY(${at -= 2}px)`, 30)"
    reader.read(f"{FIXED}<main id=main>{SECTIONS}</main><script>{slide}</script>")
    reader.read_on(1)
    reader.gesture(2, "Down", 2)
    view = reader.only_view()
    assert (view.scrolls, view.scroll_depth) == (0, None)


@pytest.mark.parametrize(
    ("body", "gestures"),
    [
        (f"<body style='writing-mode:vertical-rl'>{LINES}", ("space", "space", "Left", "Right")),
        (f"<body style='writing-mode:vertical-lr'>{LINES}", ("space", "Right")),
        (
            f"<body style='writing-mode:vertical-rl'>{LINES}<script>addEventListener('wheel', (event) => "
            "{ event.preventDefault(); scrollBy(-event.deltaY, 0) }, {passive: false})</script>",
            (3, 3, -1),
        ),
        (f"<main style='columns:400px;height:90vh;column-fill:auto'>{LINES}", ("Right", "Right")),
        (f"<html dir=rtl><main style='columns:400px;height:90vh;column-fill:auto'>{LINES}", ("Left", "Left")),
    ],
    ids=["vertical", "vertical from the left", "vertical with a wheel", "columns", "columns from the right"],
)
def test_text_that_runs_sideways(reader, body, gestures):
    reader.read(body)
    reader.wait_for("scroll_depth", 0.01)
    at_first = reader.latest("scroll_depth")
    reader.scroll(*gestures)
    reader.gesture("Up")
    view = reader.only_view()
    assert view.scrolls == len(gestures)
    assert at_first <= view.scroll_depth < 0.3


@pytest.mark.parametrize(
    ("overflow", "move"),
    [
        ("auto", "box.scrollTop = 8 * event.clientY"),
        ("hidden", "box.scrollTop = 8 * event.clientY"),
        ("hidden", "box.firstChild.style.transform = `translateY(${-8 * event.clientY}px)`"),
    ],
    ids=["beside a box", "beside a box that only scripts scroll", "beside text that slides"],
)
def test_dragging_a_drawn_scrollbar_is_one_scroll_and_no_click(reader, overflow, move):
    reader.read(f"""<body style='margin:0'>
        <main id=box style='height:100vh;width:780px;overflow:{overflow};scrollbar-width:none'><div>{LINES}</div></main>
        <div id=thumb style='position:fixed;left:780px;top:0;width:30px;height:150px;background:grey'></div><script>
        thumb.onpointerdown = (event) => thumb.setPointerCapture(event.pointerId);
        thumb.onpointermove = (event) => {{ if (event.buttons) {move} }}</script>""")
    drag(reader, 795, 50, 100, 200, 300)
    reader.wait_for("scrolls", 1)
    reader.click(795, 100)  # which moves nothing
    view = reader.only_view(clicks=1)
    assert (view.scrolls, view.clicks, view.selections) == (1, 1, 0)
    assert 0.1 < view.scroll_depth < 0.3


def test_a_drag_over_a_ticker_a_button_that_scrolls_and_selecting_past_the_edge_are_none(reader):
    button = "<button style='position:fixed;right:20px;top:0;height:90px' onclick='scrollBy(0, 600)'>On</button>"
    reader.read(f"<body style='margin:0'>{TICKER}{button}{LINES}")
    width, height = reader.page_size()
    drag(reader, 500, 200, 250, 300)
    reader.click(width - 50, 40)
    reader.wait_for("clicks", 2)
    drag(reader, 100, 200, 400, height - 2, height - 1)
    assert reader.only_view(selections=1).scrolls == 0
