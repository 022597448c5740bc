"""What counts as depth, beyond plain scrolling from the top."""

import pytest

from tests.end_to_end.reader import words


def screens(count, name="part"):
    return "".join(f"<p id={name}{number} style='height:100vh;margin:0'>{words(60)}." for number in range(count))


TEN = f"<body style='margin:0'><main>{screens(10)}</main>"


@pytest.mark.parametrize(
    "body",
    [
        f"<body style='height:100vh'><p>{words(50)}",
        f"<body style='overflow:hidden'>{screens(5)}",
        f"<p>{words(50)}<div style='height:60px;overflow:auto'><div style='height:200vh'></div></div>",
        f"<div id=filler>{screens(3)}</div><p>{words(400)}<script>onclick = () => filler.remove()</script>",
    ],
    ids=["only its margins overflow", "locked", "only a small box scrolls", "it has shrunk"],
)
def test_a_page_that_cannot_scroll_has_no_depth(reader, body):
    reader.read(body)
    reader.click(500, 300)
    reader.gesture(3)
    reader.read_on(1)
    assert reader.only_view().scroll_depth is None


@pytest.mark.parametrize(
    "more",
    [
        "",
        "<style>html {scroll-behavior:smooth}</style>",
        "<script>setTimeout(() => part9.scrollIntoView(), 900)</script>",
    ],
    ids=["at once", "smoothly", "by a script"],
)
def test_landing_on_an_anchor_is_not_depth(reader, more):
    url = reader.page(TEN + more)
    reader.go(url + ("#later" if "script" in more else "#part9"))
    reader.wait_until_measured(url)
    reader.read_on(2)
    assert reader.only_view().scroll_depth == 0.1


def test_what_a_link_jumps_over_is_left_out_and_what_is_scrolled_through_counts(reader):
    reader.read(f"<a href=#part7 style='position:absolute;padding:90px'>Jump</a>{TEN}")
    reader.click(60, 60)
    reader.wait_for("scroll_depth", 0.2)
    reader.scroll("End")
    assert reader.only_view(scroll_depth=0.4).scroll_depth == 0.4


def test_depth_goes_on_from_where_a_reload_puts_the_page_back(reader):
    reader.read(
        TEN + "<script>if (sessionStorage[location]) document.title = 'Again'; sessionStorage[location] = 1</script>"
    )
    reader.scroll("Next", "Next", "Next", "Next")
    reader.press("F5", until_title="Again")
    reader.read_on(1.5)
    reader.scroll("End")
    assert reader.only_view(scroll_depth=1).scroll_depth == 1


def test_depth_is_of_the_article_and_not_of_what_follows_it(reader):
    reader.read(f"<body style='margin:0'><main>{screens(4)}</main><footer style='height:600vh'>Imprint</footer>")
    assert reader.only_view(scroll_depth=0.1).scroll_depth == 0.25


def test_what_is_scrolled_through_during_a_pause_is_left_out(reader):
    reader.read(TEN + "<script>onscrollend = () => document.title = scrollY ? 'Down' : 'Up'</script>")
    reader.toggle_pause()
    reader.press("End", until_title="Down")
    reader.press("Home", until_title="Up")
    reader.toggle_pause()
    reader.scroll("Next")
    assert reader.only_view(scroll_depth=0.15).scroll_depth == pytest.approx(0.19, abs=0.01)
