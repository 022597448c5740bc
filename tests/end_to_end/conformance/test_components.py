"""Silent players inside web components, whose events do not reach the page."""

import pytest

from tests.end_to_end.conformance.test_time import sound

HOST = """<button style='height:100px'>Play</button><div id=host style='height:400px'></div><script>
    const inner = host.attachShadow({{mode: 'open'}}).appendChild(document.createElement('div'));
    const root = inner.attachShadow({{mode: 'open'}});
    const add = (more = '') => root.innerHTML = `<video src={source} muted width=600 height=400 ${{more}}></video>`;
    {script}</script>"""


def open_player(reader, script):
    reader.read(HOST.format(source=reader.web.page("/film.wav", sound(20), Content_Type="audio/wav"), script=script))


@pytest.mark.parametrize(
    ("script", "y"),
    [
        ("add(); onclick = () => root.firstChild.play()", 300),
        ("add(); onclick = () => root.firstChild.play()", 50),
        ("onclick = () => setTimeout(add, 300, 'autoplay')", 300),
    ],
    ids=["pressed", "by a button outside", "made when pressed"],
)
def test_a_video_that_the_person_starts_is_media_time(reader, script, y):
    open_player(reader, script)
    reader.click(20, y)
    reader.wait_for("media_time", 1)


def test_a_video_that_started_by_itself_is_not(reader):
    open_player(reader, "add('autoplay loop'); root.firstChild.ontimeupdate = () => document.title = 'Playing'")
    reader.desktop.wait_for_title("Playing")
    reader.read_on(1)
    reader.click(20, 50)
    reader.read_on(3)
    assert reader.only_view().media_time == 0
