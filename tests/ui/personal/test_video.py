import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from ifusion.ui.browser.unplayable import open_in_system_browser
from tests.ui.browser.conftest import downloads, open_browser, person  # noqa: F401

# ruff: noqa: F811 (fixtures)


@pytest.fixture
def handed_over(monkeypatch):
    urls = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: urls.append(url.toString()))
    return urls


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """MPEG-4, which OpenCV can write, and which Chromium refuses in the same way as H.264."""
    import cv2
    import numpy as np

    file = tmp_path_factory.mktemp("film") / "film.mp4"
    writer = cv2.VideoWriter(str(file), cv2.VideoWriter.fourcc(*"mp4v"), 10, (64, 64))
    writer.write(np.zeros((64, 64, 3), np.uint8))
    writer.release()
    return file.read_bytes()


@pytest.mark.parametrize(
    "markup",
    [
        "<video controls src=/film></video>",
        "<video controls><source src=/film type='video/mp4; codecs=\"avc1.42E01E\"'></video>",
        "<iframe width=500 height=400 src=/film></iframe>",
    ],
)
def test_it_says_why_and_hands_the_page_over_only_on_a_click(owner, web, film, handed_over, markup):
    web.page("/film", film, Content_Type="video/mp4")
    url = web.page("/a", markup)
    owner.start(url.replace("//", "//me:secret@"))
    notice = owner.notice("H.264")
    assert handed_over == []
    owner.choose(notice, "Open in the system's browser")
    assert handed_over == [url]


def test_missing_hidden_and_decorative_videos_are_not_blamed_on_the_format(person, web, film):
    web.page("/film", film, Content_Type="video/mp4")
    web.page("/gone.mp4", "", 404)
    markup = """<script>errors = 0; addEventListener("error", () => errors++, true)</script>
        <video controls src=/gone.mp4></video><video controls><source src=/gone.mp4></video>
        <video autoplay muted loop src=/film></video><video id=late hidden controls src=/film></video>"""
    person.visit(web.page("/a", markup))
    person.until(lambda: person.script("errors") == 4)
    person.script("new IntersectionObserver(() => setTimeout(() => window.seen = true)).observe(document.body)")
    person.until(lambda: person.script("window.seen"))
    assert person.notices() == []
    person.script("late.hidden = false")
    assert person.notice("H.264").buttons == []  # as in a study


@pytest.mark.parametrize("url", ["file:///tmp/a.html", "ifusion://demo/", "data:text/html,a", "mailto:a@b.example"])
def test_only_web_addresses_are_handed_over(handed_over, url):
    open_in_system_browser(QUrl(url))
    assert handed_over == []
