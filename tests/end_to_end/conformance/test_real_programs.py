"""Reading with real input in programs that others wrote."""

import pytest

from tests.end_to_end.desktop import wait_for
from tests.end_to_end.stopwatch import Stopwatch
from tests.real_programs import length_of, serve

CLOSE = 0.1  # of the article's length, for its title, links and table of contents


def arrive(reader, address):
    """Returns when the page's text has been counted. Some of these programs change their address as they start."""
    before = len(reader.views())
    reader.go(address)
    wait_for(lambda: len(reader.views()) > before and reader.latest("words") > 100, f"the text of {address}")
    reader.point(600, 400)


def read_to_the_end(reader):
    """Returns the number of gestures."""
    reader.scroll(3, 3)
    assert 0.1 < reader.latest("scroll_depth") < 0.8
    reader.click(600, 400)
    reader.scroll("End")
    reader.wait_for("scroll_depth", 0.85)  # in pdf.js, End leads to the top of the last sheet
    return 3


@pytest.mark.parametrize("program", ["mediawiki", "mkdocs", "docsify", "tiddlywiki"])
def test_two_articles_are_two_pages_with_their_time_words_and_scrolling(reader, program):
    with serve(program) as site:
        watch = Stopwatch()
        with watch.starting():
            arrive(reader, site.address("Rivers"))
        gestures = read_to_the_end(reader)
        with watch.stopping():
            arrive(reader, site.address("Forests"))
        reader.read_on(1)
        (_, read), (_, glanced) = reader.leave()
    watch.check(read.reading_time)
    assert read.page != glanced.page
    assert (read.scrolls, glanced.scrolls, read.clicks) == (gestures, 0, 1)
    assert read.words == pytest.approx(length_of("Rivers"), rel=CLOSE)
    assert glanced.words == pytest.approx(length_of("Forests"), rel=CLOSE)
    assert read.error_page is False
    assert 0.1 < glanced.scroll_depth < 0.6


def test_an_article_that_mediawiki_lacks_is_an_error_page_with_no_depth(reader):
    with serve("mediawiki") as site:
        reader.open(site.address("Deserts"))  # its title is that of any article
        view = reader.only_view()
    assert (view.error_page, view.scroll_depth) == (True, None)


def test_an_anchor_in_pythons_docs_is_the_same_page_and_no_depth(reader):
    with serve("python-docs") as site:
        arrive(reader, site.address("library/imaplib") + "#imap4-example")
        reader.read_on(1)
        landed = reader.latest("scroll_depth")
        reader.scroll(-5, "Prior")
        reader.go(site.address("library/imaplib") + "#imaplib.IMAP4.logout")
        reader.read_on(1)
        view = reader.only_view()
    assert 0 < landed < 0.12
    assert landed + 0.05 < view.scroll_depth < 0.4
    assert view.scrolls == 2
    assert 2000 < view.words < 4000


def test_a_paper_in_pdfjs(reader):
    with serve("pdfjs") as site:
        arrive(reader, site.address("Rivers"))
        gestures = read_to_the_end(reader)
        view = reader.only_view()
    assert view.scrolls == gestures
    assert 0.35 * length_of("Rivers") < view.words < (1 + CLOSE) * length_of("Rivers")  # it draws a few pages at a time


def test_the_sections_of_fullpage(reader):
    with serve("fullpage") as site:
        arrive(reader, site.address("Rivers"))
        reader.gesture(-3)
        for gesture in (3, "Down"):
            reader.read_on(1)  # it takes no input while it slides
            reader.scroll(gesture)
        view = reader.only_view(scroll_depth=0.6)
    assert (view.scrolls, view.scroll_depth) == (2, 0.6)
    assert view.words == pytest.approx(length_of("Rivers"), rel=CLOSE)


def test_the_wheel_thumb_and_track_of_simplebar(reader):
    with serve("simplebar") as site:
        arrive(reader, site.address("Rivers"))
        reader.scroll(1)
        edge = reader.page_size()[0] - 5
        reader.point(edge, 70)
        reader.desktop.xdotool("sleep", 0.3, "mousedown", 1, *["sleep", 0.1, "mousemove_relative", 0, 40] * 3)
        reader.desktop.xdotool("mouseup", 1)
        reader.wait_for("scrolls", 2)
        reader.click(edge, 560)
        view = reader.only_view(scrolls=3)
    assert (view.scrolls, view.clicks) == (3, 0)
    assert 0.3 < view.scroll_depth < 0.9
    assert view.words == pytest.approx(length_of("Rivers"), rel=CLOSE)
