import pytest
from PySide6.QtGui import QImage

from tests.end_to_end.desktop import wait_for

DIALOG = "<div id=d style='position: fixed; inset: 0; background: red; transition: opacity .3s'>We use cookies</div>"
GREEN = "<body style='background: lime'><h1>Ferns</h1>"


def colours(reader):
    """Down the middle of the latest view's thumbnail."""
    with reader.store() as store:
        image = QImage.fromData(store.pages.thumbnail(reader.views()[-1][1].page) or b"")
    pixels = [image.pixelColor(image.width() // 2, y) for y in range(5, image.height() - 5, 10)]
    return {max(("red", "green", "blue"), key=lambda name, pixel=pixel: getattr(pixel, name)()) for pixel in pixels}


@pytest.mark.flaky(reruns=1, reason="once, on an overloaded machine, the first picture stayed; the cause is not known")
@pytest.mark.parametrize(
    "closing",
    ["d.remove()", "d.style.opacity = 0", "sessionStorage[location] = 1; location.reload()"],
    ids=["removed", "faded", "reloaded"],
)
def test_a_thumbnail_is_taken_again_once_a_dialog_is_gone(reader, closing):
    reader.read(
        f"{GREEN}{DIALOG}<script>if (sessionStorage[location]) d.remove(); onclick = () => {{ {closing} }}</script>"
    )
    wait_for(lambda: colours(reader) == {"red"}, "the first picture")
    reader.click(300, 200)
    wait_for(lambda: colours(reader) == {"green"}, "the second picture")


def test_a_page_that_shows_nothing_yet_has_no_thumbnail_until_it_does(reader):
    veil = "<div id=d style='position: absolute; inset: 0; background: red'></div>"
    reader.read(f"{GREEN}{veil}<script>onclick = () => d.remove()</script>")
    reader.read_on(1)
    assert colours(reader) == set()
    reader.click(300, 200)
    wait_for(lambda: colours(reader) == {"green"}, "the picture")


def test_a_route_that_follows_a_tidied_address_has_a_thumbnail(reader):
    turn = "history.replaceState(0, '', '?from=here'); history.pushState(0, '', '#/next')"
    first = reader.read(f"{GREEN}<script>onclick = () => {{ {turn} }}</script>")
    reader.click(300, 200)
    reader.wait_until_measured(f"{reader.web.root}{first}?from=here#/next")
    wait_for(lambda: colours(reader) == {"green"}, "the picture")


def test_a_next_article_s_thumbnail_shows_nothing_of_the_one_before(reader):
    articles = "".join(
        f"<article style='height: 900px; background: {colour}'><h1>On {colour}</h1></article>"
        for colour in ("red", "blue")
    )
    turn = "scrollTo(0, 600); history.replaceState(0, '', '/blue'); document.title = 'Blue'"
    reader.read(f"<title>Red</title><body style='margin: 0'>{articles}<script>onclick = () => {{ {turn} }}</script>")
    reader.click(300, 200)
    reader.wait_until_measured(reader.web.root + "/blue")
    assert wait_for(lambda: colours(reader), "the picture") == {"blue"}
