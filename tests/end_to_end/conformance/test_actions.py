import time

import pytest

from tests.end_to_end.desktop import wait_for
from tests.end_to_end.reader import words

COUNTS = ("scrolls", "printed", "saved", "bookmarked", "clicks", "selections", "copies", "finds", "media_time")
TALL = "<div style='height:9000px'>Three plain words</div>"
MISCHIEF = {
    "prints": "setInterval(() => print(), 100)",
    "fakes events": """setInterval(() => {
        for (const type of ['click', 'mousedown', 'mouseup', 'copy', 'scroll', 'keyup', 'playing', 'pagehide'])
            document.body.dispatchEvent(new MouseEvent(type, {bubbles: true, detail: 1}));
        document.body.dispatchEvent(new WheelEvent('wheel', {bubbles: true, deltaY: 99}));
        getSelection().selectAllChildren(document.body); document.execCommand('copy'); document.body.click();
        scrollBy(0, 9);
    }, 50)""",
    "imitates our messages": """setInterval(() => {
        for (const prefix of ['', '0'.repeat(32), 'undefined', 'ifusion'])
            for (const kind of ['click', 'open', 'look', 'moved'])
                console.debug(prefix + JSON.stringify({kind, document: null, words: 999, url: '/fake', how: 'push'}));
        console.debug = JSON.stringify = () => document.title = 'overheard';
    }, 50)""",
    "floods the console": "setInterval(() => { for (let i = 0; i < 300; i++) console.log('x'.repeat(200)) }, 20)",
}


@pytest.mark.parametrize("script", MISCHIEF.values(), ids=MISCHIEF)
def test_a_page_cannot_change_an_indicator_or_stop_the_window(reader, script):
    reader.read(f"{TALL}<script>{script}</script>")
    reader.read_on(0.5)
    view = reader.only_view()
    assert {name: getattr(view, name) for name in COUNTS} == dict.fromkeys(COUNTS, 0)
    assert (view.words, view.kept) == (3, False)


def test_clicks_selections_copies_and_pointer_time_are_counted(reader):
    reader.read(f"<p style='font-size:40px;margin:0'>{words(200)}")
    reader.click(700, 400)
    reader.wait_for("clicks", 1)
    reader.point(30, 30)
    began = time.monotonic()
    reader.desktop.xdotool("mousedown", 1, *["mousemove_relative", 10, 3, "sleep", 0.05] * 20, "mouseup", 1)
    dragged = time.monotonic() - began
    reader.desktop.key("ctrl+c")
    view = reader.only_view(copies=1)
    assert (view.clicks, view.selections, view.copies) == (2, 1, 1)
    assert view.mouse_time == pytest.approx(dragged, rel=0.5)


def test_selecting_and_copying_by_keyboard_count_and_copying_nothing_does_not(reader):
    reader.read(f"<p>{words(20)}")
    reader.desktop.key("ctrl+c", "ctrl+a", "ctrl+c")
    view = reader.only_view(selections=1, copies=1)
    assert (view.selections, view.copies) == (1, 1)


@pytest.mark.parametrize(
    ("keys", "dialog", "column"), [("ctrl+s", "Save page as", "saved"), ("ctrl+p", "Print", "printed")]
)
def test_saving_and_printing_count_only_when_confirmed(reader, keys, dialog, column):
    reader.read("<title>Worth keeping</title><p>Text")
    for answer in ("Escape", "Return"):
        reader.desktop.key(keys)
        reader.desktop.wait_for_title(dialog)
        reader.desktop.key(answer)
        wait_for(lambda: reader.desktop.title().startswith("Worth keeping"), "the dialog to close")
    reader.wait_for(column, 1)
    view = reader.only_view()
    assert (getattr(view, column), view.kept) == (1, True)
